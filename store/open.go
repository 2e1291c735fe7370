package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"

	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/schema"
)

// Reader is an archive opened for reading. It is safe for concurrent use, also during a sync.
type Reader struct {
	path      string
	pool      *sql.DB
	copyDir   string // the folder of the upgraded copy, if one is read in place of the file
	copyLock  *flock.Flock
	upgrade   *Upgrade
	pinned    *db.Conn    // see On
	abandoned atomic.Bool // an interrupted statement may still be running
}

// OpenReader opens an archive for reading. It never creates or changes the file.
// If the file has an earlier format, it upgrades a temporary copy, which Close removes.
func OpenReader(ctx context.Context, path string) (*Reader, error) {
	a, outdated, err := openAsIs(ctx, path)
	if err != nil || !outdated {
		return a, err
	}
	if err := a.switchToCopy(ctx); err != nil {
		return nil, errors.Join(err, a.Close())
	}
	return a, nil
}

// Exists gives an error unless there is an archive at path, of any format that this program knows.
func Exists(ctx context.Context, path string) error {
	a, _, err := openAsIs(ctx, path)
	if err != nil {
		return err
	}
	return a.Close()
}

func openAsIs(ctx context.Context, path string) (a *Reader, outdated bool, err error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, false, noArchive(path)
	case err != nil:
		return nil, false, fmt.Errorf("cannot open the archive: %w", err)
	case info.IsDir():
		return nil, false, isFolder(path)
	}
	a = &Reader{path: path}
	if a.pool, err = db.Open(path, db.ReadOnly); err != nil {
		return nil, false, err
	}
	// An idle connection would keep a writer from taking the file out of WAL mode when it ends.
	a.pool.SetConnMaxIdleTime(time.Second)
	outdated, err = Ask(ctx, a, func(c *db.Conn) (bool, error) {
		version, err := schema.Version(c, path)
		if err != nil {
			return false, err
		}
		if version == 0 {
			return false, noArchive(path)
		}
		if outdated, err := schema.Outdated(c, version); err != nil || outdated {
			return outdated, err
		}
		derived, err := schema.Derived(c)
		return !derived, err
	})
	if err != nil {
		return nil, false, errors.Join(err, a.Close())
	}
	return a, outdated, nil
}

// Close releases the file. It does not wait for a query that was interrupted.
func (a *Reader) Close() error {
	if a.abandoned.Load() {
		go a.pool.Close()
		return a.removeCopy()
	}
	return errors.Join(a.pool.Close(), a.removeCopy())
}

// Path gives the file's name as it was given.
func (a *Reader) Path() string { return a.path }

// Upgraded says how the temporary copy was upgraded. It gives nil if the file itself is being read.
func (a *Reader) Upgraded() *Upgrade { return a.upgrade }

// On gives a Reader whose every Ask uses a connection that an Ask has given, and so sees the same moment.
// It is for one goroutine, and is not closed.
func (a *Reader) On(c *db.Conn) *Reader {
	return &Reader{path: a.path, pool: a.pool, copyDir: a.copyDir, upgrade: a.upgrade, pinned: c}
}

// Ask runs work on one consistent moment of the archive.
func Ask[T any](ctx context.Context, a *Reader, work func(*db.Conn) (T, error)) (result T, err error) {
	if a.pinned != nil {
		return work(a.pinned)
	}
	c, err := db.Connect(ctx, a.pool)
	if err != nil {
		return result, db.Explain(a.path, err)
	}
	defer c.Close()
	err = c.Read(func(c *db.Conn) (err error) {
		result, err = work(c)
		return err
	})
	return result, db.Explain(a.path, err)
}

// Interruptible returns as soon as ctx ends. The driver cannot stop a statement that is busy
// finding its next row, so work is left to run until that row, or until the process ends.
func Interruptible[T any](ctx context.Context, a *Reader, work func() (T, error)) (T, error) {
	var result T
	done := make(chan error, 1)
	go func() {
		var err error
		result, err = work()
		done <- err
	}()
	select {
	case err := <-done:
		return result, err
	case <-ctx.Done():
		a.abandoned.Store(true)
		return *new(T), context.Cause(ctx)
	}
}

// Connect gives a connection that only reads. The caller closes it.
func (a *Reader) Connect(ctx context.Context) (*sql.Conn, error) {
	conn, err := db.Patiently(ctx, func() (*sql.Conn, error) { return a.pool.Conn(ctx) })
	return conn, db.Explain(a.path, err)
}
