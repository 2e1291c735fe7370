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
	"github.com/prarchive/prarchive/store/ledger"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/schema"
	"github.com/prarchive/prarchive/store/syncstate"
)

// Writer is an archive opened for writing. There is one at a time, for use by one goroutine.
type Writer struct {
	// State tells a sync what is due.
	State *syncstate.State

	path                     string
	lock                     db.Lock
	pool                     *sql.DB
	conn                     *db.Conn
	created                  bool // the file did not exist before
	upgrade                  *Upgrade
	temporary                bool // the file is a reader's upgraded copy
	command                  string
	book                     *ledger.Book // nil for a temporary copy of a file that has no ledger
	sealed                   ledger.Mark
	committedPool            *sql.DB
	committed                *db.Conn // see ledger.Book
	eraseTried, queuedBroken bool
	saves                    int // how many pull requests this Writer has saved
	tombstones               *model.Tombstones
	unspread                 []model.Tombstone         // found, and not yet applied to other pull requests
	resolved                 map[model.Repo]model.Repo // what each repository that a source showed is in the archive
}

// OpenWriter opens an archive for writing. It creates the file if there is none, and upgrades one of an earlier format.
func OpenWriter(ctx context.Context, path string) (*Writer, error) {
	return openWriter(ctx, path, false)
}

func openWriter(ctx context.Context, path string, temporary bool) (*Writer, error) {
	info, err := os.Stat(path)
	if err == nil && info.IsDir() {
		return nil, isFolder(path)
	}
	w := &Writer{
		path: path, created: errors.Is(err, fs.ErrNotExist), tombstones: model.NewTombstones(),
		resolved: map[model.Repo]model.Repo{}, temporary: temporary, command: "upgrade",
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
		w.closeBook()
		_ = w.conn.LeaveWAL() // The upgrade's own error says more.
		return err
	}
	if w.upgrade != nil {
		w.upgrade.Closed = closed
	}
	return nil
}

// bringUpToDate seals a run that was killed, and gives an upgrade a run of its own.
func (w *Writer) bringUpToDate(ctx context.Context, version int) error {
	if version >= firstFormatWithLedger {
		if err := w.openBook(ctx); err != nil {
			return err
		}
		// We hold the lock, so no other run can still be running.
		if err := w.sealOpenRun(Killed); err != nil {
			return err
		}
	}
	outdated, err := schema.Outdated(w.conn, version)
	if err == nil && outdated {
		w.upgrade, err = w.upgradeFrom(ctx, version)
	}
	if err == nil && w.book == nil && !w.temporary {
		err = w.openBook(ctx)
	}
	if err != nil {
		return err
	}
	if w.tombstones, err = forget.InForce(w.conn); err != nil {
		return err
	}
	derived, err := schema.Derived(w.conn)
	if err == nil && !derived {
		err = w.deriveAll(ctx)
	}
	if err != nil {
		return err
	}
	return w.sealOpenRun(Done)
}

func (w *Writer) upgradeFrom(ctx context.Context, version int) (*Upgrade, error) {
	done := &Upgrade{From: version}
	return done, w.write(ctx, func(c *db.Conn) (err error) {
		var run int64
		if done.Renamed, err = schema.Upgrade(ctx, c, version); err != nil {
			return err
		}
		switch {
		case w.book != nil:
			return w.book.ViewsChanged()
		case w.temporary:
			return nil
		case version == 0:
			err = schema.MarkDerived(c)
		default:
			run, err = w.openRun()
		}
		if err != nil {
			return err
		}
		return ledger.Start(c, run)
	})
}

// Upgraded says how OpenWriter upgraded the file. It gives nil if the file was new or up to date.
func (w *Writer) Upgraded() *Upgrade { return w.upgrade }

// Close leaves the archive as one plain file, which opens in a read-only folder too. If it gives no error,
// that file alone holds everything. If this Writer created the file and its run failed with nothing
// archived, the file is removed.
func (w *Writer) Close() error { return w.CloseAs(Done) }

// CloseAs is Close, and gives the outcome of a run that no FinishRun has ended.
func (w *Writer) CloseAs(outcome Outcome) error {
	err := w.finish()
	sealErr := w.sealOpenRun(outcome)
	err = cmp.Or(err, sealErr)
	used := true
	if err == nil {
		err = w.conn.Get(`
			SELECT EXISTS (SELECT 1 FROM _repos) OR EXISTS (SELECT 1 FROM _tombstones)
				OR EXISTS (SELECT 1 FROM _runs WHERE outcome IN ('done', 'unfinished'))`, nil, &used)
	}
	if w.created && !used {
		w.sealed = ledger.Mark{}
	}
	w.closeBook()
	if walErr := w.conn.LeaveWAL(); walErr != nil {
		err = errors.Join(err, fmt.Errorf("nothing is lost, but part of the archive is still in %s-wal, so keep the "+
			"two files together: %w", w.path, db.Explain(w.path, walErr)))
	}
	return errors.Join(err, w.release(w.created && err == nil && !used))
}

// finish does what was put off until the end of a run.
func (w *Writer) finish() error {
	// What was forgotten is erased even if these fail.
	err := w.spreadCopies()
	if err == nil {
		err = w.updateIndexes()
	}
	if err == nil {
		err = w.queueBroken()
	}
	eraseErr := w.eraseIfPending()
	return cmp.Or(db.Explain(w.path, err), eraseErr)
}

func (w *Writer) release(remove bool) error {
	w.closeBook()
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
	if w.book != nil {
		defer w.book.Reset()
	}
	return db.Explain(w.path, w.conn.Write(ctx, work))
}
