package store

import (
	"context"

	"github.com/prarchive/prarchive/store/db"
)

// Miswrite runs statements as if prarchive itself had, so that the ledger covers them.
func Miswrite(w *Writer, statements string) error {
	return w.write(context.Background(), func(c *db.Conn) error { return c.Script(statements) })
}

// StopGrowing makes SQLite answer as it does on a full disk.
func StopGrowing(w *Writer) error { return w.conn.Script(`PRAGMA max_page_count = 1`) }
