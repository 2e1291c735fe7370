package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/forget"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/schema"
	"github.com/prarchive/prarchive/store/syncstate"
)

// Writer is an archive opened for writing. There is one at a time, for use by one goroutine.
type Writer struct {
	// State tells a sync what is due.
	State *syncstate.State

	path       string
	lock       db.Lock
	pool       *sql.DB
	conn       *db.Conn
	created    bool // the file did not exist before
	upgrade    *Upgrade
	run        int64 // the id of the run that this Writer has started, if any
	eraseTried bool
	saves      int // how many pull requests this Writer has saved
	tombstones *model.Tombstones
	unspread   []model.Tombstone         // those that this Writer has found, and not yet applied to other pull requests
	resolved   map[model.Repo]model.Repo // what each repository that a source showed is in the archive
}

// OpenWriter opens an archive for writing. It creates the file if there is none, and upgrades one of an earlier format.
func OpenWriter(ctx context.Context, path string) (*Writer, error) {
	info, err := os.Stat(path)
	if err == nil && info.IsDir() {
		return nil, isFolder(path)
	}
	w := &Writer{
		path: path, created: errors.Is(err, fs.ErrNotExist), tombstones: model.NewTombstones(),
		resolved: map[model.Repo]model.Repo{},
	}
	if w.lock, err = db.TakeLock(path); err != nil {
		return nil, err
	}
	if w.created {
		if err := createForOwner(path); err != nil {
			return nil, errors.Join(err, w.lock.Release())
		}
	}
	if w.pool, err = db.Open(path, db.ReadWrite); err != nil {
		return nil, errors.Join(err, w.lock.Release())
	}
	if err := w.start(ctx); err != nil {
		return nil, errors.Join(db.Explain(path, err), w.release(w.created))
	}
	return w, nil
}

func (w *Writer) start(ctx context.Context) (err error) {
	if w.conn, err = db.Connect(ctx, w.pool); err != nil {
		return err
	}
	w.State = syncstate.New(w.conn, w.path, w.Forgotten)
	version, err := schema.Version(w.conn, w.path)
	if err != nil {
		return err
	}
	// Earlier formats were made readable to all. SQLite gives its log the file's mode, so this comes first.
	const firstPrivateFormat = 3
	closed := version < firstPrivateFormat && closeToOthers(w.path)
	// A new file gets its tables before WAL mode starts, so that the file alone is always an archive.
	if version == 0 {
		if _, err := w.upgradeFrom(ctx, 0); err != nil {
			return err
		}
		version = schema.Current()
	}
	// An old file is upgraded in WAL mode. If that is killed, the file is unchanged and readers can still open it.
	if err := w.conn.Script(`PRAGMA journal_mode = WAL`); err != nil {
		return err
	}
	if err := w.bringUpToDate(ctx, version); err != nil {
		_ = w.conn.LeaveWAL() // The upgrade's own error says more.
		return err
	}
	if w.upgrade != nil {
		w.upgrade.Closed = closed
	}
	return nil
}

func (w *Writer) bringUpToDate(ctx context.Context, version int) error {
	outdated, err := schema.Outdated(w.conn, version)
	if err != nil {
		return err
	}
	if outdated {
		if w.upgrade, err = w.upgradeFrom(ctx, version); err != nil {
			return err
		}
	}
	if w.tombstones, err = forget.InForce(w.conn); err != nil {
		return err
	}
	if derived, err := schema.Derived(w.conn); err != nil || derived {
		return err
	}
	return w.deriveAll(ctx)
}

func (w *Writer) upgradeFrom(ctx context.Context, version int) (*Upgrade, error) {
	done := &Upgrade{From: version}
	return done, w.write(ctx, func(c *db.Conn) (err error) {
		done.Renamed, err = schema.Upgrade(ctx, c, version)
		return err
	})
}

// Upgraded says how OpenWriter upgraded the file. It gives nil if the file was new or up to date.
func (w *Writer) Upgraded() *Upgrade { return w.upgrade }

// Close leaves the archive as one plain file, which opens in a read-only folder too. If it gives no error,
// that file alone holds everything. If this Writer created the file and its run failed with nothing
// archived, the file is removed.
func (w *Writer) Close() error {
	used, err := w.finish()
	if walErr := w.conn.LeaveWAL(); walErr != nil {
		err = errors.Join(err, fmt.Errorf("nothing is lost, but part of the archive is still in %s-wal, so keep the "+
			"two files together: %w", w.path, db.Explain(w.path, walErr)))
	}
	return errors.Join(err, w.release(w.created && err == nil && !used))
}

// finish does what was put off until the end, and reports whether the archive holds anything.
func (w *Writer) finish() (used bool, err error) {
	// What was forgotten is erased even if these two fail.
	err = w.spreadCopies()
	if err == nil {
		err = w.updateIndexes()
	}
	if eraseErr := w.eraseIfPending(); err != nil || eraseErr != nil {
		return true, cmp.Or(db.Explain(w.path, err), eraseErr)
	}
	err = w.conn.Get(`
		SELECT EXISTS (SELECT 1 FROM _repos) OR EXISTS (SELECT 1 FROM _tombstones)
			OR EXISTS (SELECT 1 FROM _runs WHERE outcome IN ('done', 'unfinished'))`, nil, &used)
	return used, err
}

func (w *Writer) release(remove bool) error {
	var errs []error
	if w.conn != nil {
		errs = append(errs, w.conn.Close())
	}
	errs = append(errs, w.pool.Close())
	if remove {
		_ = os.Remove(db.RealPath(w.path)) // The file may never have come to exist.
	}
	return errors.Join(append(errs, w.lock.Release())...)
}

// write runs one transaction. Once begun it is not interrupted: each is short, and what was read is worth keeping.
func (w *Writer) write(ctx context.Context, work func(*db.Conn) error) error {
	return db.Explain(w.path, w.conn.Write(ctx, work))
}

// exec runs one statement as a transaction.
func (w *Writer) exec(ctx context.Context, query string, params ...any) error {
	return w.write(ctx, func(c *db.Conn) error { return c.Exec(query, params...) })
}
