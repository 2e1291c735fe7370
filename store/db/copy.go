package db

import (
	"cmp"
	"context"

	"modernc.org/sqlite"
)

// backuper is the part of the driver's connection that gives SQLite's online backup.
type backuper interface {
	NewBackup(uri string) (*sqlite.Backup, error)
}

// CopyPages copies one moment of the database to a new file, page by page. Unlike VACUUM INTO it mends nothing,
// so a check of the copy finds any damage that the original has.
func (c *Conn) CopyPages(ctx context.Context, path string) error {
	uri, err := URI(path)
	if err != nil {
		return err
	}
	return c.Read(func(c *Conn) error {
		// A transaction takes its moment from its first read.
		// Without one, each commit of a writer would restart the copy.
		if err := c.Exec(`SELECT count(*) FROM sqlite_schema`); err != nil {
			return err
		}
		return c.conn.Raw(func(conn any) error {
			backup, err := conn.(backuper).NewBackup(uri)
			if err != nil {
				return err
			}
			const pagesPerStep = 4096
			for more := true; more && err == nil && ctx.Err() == nil; {
				more, err = backup.Step(pagesPerStep)
			}
			return cmp.Or(err, backup.Finish(), context.Cause(ctx))
		})
	})
}
