package store

import (
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"os"

	"github.com/prarchive/prarchive/store/model"
)

// Writer is an archive opened for writing. There is one at a time, for use by one goroutine.
type Writer struct {
	path       string
	lock       lock
	db         *sql.DB
	session    *session
	created    bool
	saves      int // since it was opened
	tombstones []model.Tombstone
	items      [256]model.Item // room for those of a usual pull request, while it is saved
}

// OpenWriter opens an archive for writing, creating or migrating it as needed.
func OpenWriter(ctx context.Context, path string) (*Writer, error) {
	info, err := os.Stat(path)
	if err == nil && info.IsDir() {
		return nil, isFolder(path)
	}
	w := &Writer{path: path, created: errors.Is(err, fs.ErrNotExist)}
	if w.lock, err = acquire(path); err != nil {
		return nil, err
	}
	if w.db, err = connect(path, "_pragma=synchronous(NORMAL)"); err != nil {
		return nil, errors.Join(err, w.lock.release())
	}
	if err := w.start(ctx); err != nil {
		return nil, errors.Join(explain(path, err), w.release(w.created))
	}
	return w, nil
}

func (w *Writer) start(ctx context.Context) error {
	version, err := formatVersion(ctx, w.db, w.path)
	if err != nil {
		return err
	}
	if w.session, err = newSession(ctx, w.db); err != nil {
		return err
	}
	// The schema goes in before WAL mode starts, so that the main file alone is always an archive.
	if err := w.write(ctx, func(s *session) error { return migrate(s, version) }); err != nil {
		return err
	}
	if err := w.session.direct.EnterWAL(); err != nil {
		return err
	}
	if w.tombstones, err = loadTombstones(w.session); err != nil {
		return err
	}
	return w.rederive(ctx)
}

// Close leaves the archive as one plain file, which opens in a read-only folder too.
// If this Writer created the file and its run failed with nothing archived, the file is removed.
func (w *Writer) Close() error {
	var used bool
	err := errors.Join(w.settle(true),
		w.session.get(`SELECT EXISTS (SELECT 1 FROM _repos) OR EXISTS (SELECT 1 FROM _tombstones)
			OR EXISTS (SELECT 1 FROM _runs WHERE outcome IN ('done', 'unfinished'))`, nil, &used))
	// With a reader attached this fails. The file then stays in WAL mode, whole, until the next run.
	_ = w.session.script(`PRAGMA busy_timeout = 1000; PRAGMA wal_checkpoint(PASSIVE); PRAGMA journal_mode = DELETE`)
	return errors.Join(explain(w.path, err), w.release(w.created && err == nil && !used))
}

func (w *Writer) release(remove bool) error {
	var errs []error
	if w.session != nil {
		errs = append(errs, w.session.close())
	}
	errs = append(errs, w.db.Close())
	if remove {
		_ = os.Remove(w.path) // it may never have come to exist
	}
	return errors.Join(append(errs, w.lock.release())...)
}

// write runs one transaction. Once begun it is not interrupted: each is short, and what was read is worth keeping.
func (w *Writer) write(ctx context.Context, work func(*session) error) error {
	if err := context.Cause(ctx); err != nil {
		return err
	}
	s := w.session
	err := s.exec("BEGIN IMMEDIATE")
	if err == nil {
		err = work(s)
	}
	if err == nil {
		err = s.direct.Commit()
	}
	if err != nil {
		s.unsettled = false
		_ = s.exec("ROLLBACK") // after some faults SQLite has already rolled back
	}
	return explain(w.path, err)
}
