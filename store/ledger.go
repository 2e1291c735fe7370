package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/ledger"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/syncstate"
)

const firstFormatWithLedger = 3

// openBook has every later transaction of this Writer recorded. The file must be in WAL mode.
func (w *Writer) openBook(ctx context.Context) (err error) {
	if w.committedPool, err = db.Open(w.path, db.ReadOnly); err != nil {
		return err
	}
	if w.committed, err = db.Connect(ctx, w.committedPool); err != nil {
		return err
	}
	run := w.openRun
	if w.temporary {
		run = nil
	}
	if w.book, err = ledger.Open(w.conn, w.committed, run); err != nil {
		return err
	}
	w.conn.BeforeCommit = w.book.Record
	return w.write(ctx, func(*db.Conn) error { return w.book.Begin() })
}

// closeBook lets go of the second connection, which would keep the file in WAL mode.
func (w *Writer) closeBook() {
	if w.committed != nil {
		_ = w.committed.Close() // It has only read.
	}
	if w.committedPool != nil {
		_ = w.committedPool.Close()
	}
	w.committed, w.committedPool = nil, nil
}

// admit comes before a source is merged into a pull request. Rows that another program has changed would pass for its
// history then, so a whole read replaces them, and anything less is refused.
func (w *Writer) admit(c *db.Conn, ref model.Ref, whole bool) error {
	holds, err := w.book.Holds(ref)
	switch {
	case err != nil || holds:
		return err
	case !whole:
		return fmt.Errorf("another program has changed %s in the archive. Mend it first, with `prarchive sync %[1]s`",
			ref)
	}
	if err := w.book.Repair(ref); err != nil {
		return err
	}
	// Without these notes its checks and its code are read again too.
	for _, table := range []string{"_check_reads", "_heads"} {
		if err := c.Exec(`DELETE FROM `+table+` WHERE repo = ? AND number = ?`, ref.Repo, ref.Number); err != nil {
			return err
		}
	}
	return nil
}

// queueBroken has the next sync mend the pull requests that this Writer could not seal.
func (w *Writer) queueBroken() error {
	if w.book == nil || len(w.book.Broken) == 0 || w.queuedBroken {
		return nil
	}
	w.queuedBroken = true
	return w.write(context.Background(), func(c *db.Conn) error {
		for _, ref := range w.book.Broken {
			want := model.Want{Entry: model.Entry{Number: ref.Number}, Cause: model.CauseBroken}
			if err := syncstate.AddDue(c, ref.Repo, want); err != nil {
				return err
			}
		}
		return nil
	})
}

// Doctored lists the pull requests that this Writer found changed by another program: those that it has left so,
// and those that it has read anew.
func (w *Writer) Doctored() (broken, mended []model.Ref) {
	if w.book == nil {
		return nil, nil
	}
	return w.book.Broken, w.book.Mended
}

// accept holds an archive that is to be merged in to its own ledger, and notes its seal in this run's row.
func (m *archiveMerge) accept(ctx context.Context, other *Reader, from *db.Conn) error {
	var found Findings
	for _, check := range []checkTask{other.checkSeals, other.checkDigests(ctx, 0, 1, nil)} {
		if err := check(from, &found); err != nil {
			return err
		}
	}
	if !found.Sound() {
		return errors.New("it does not match its ledger, so nothing of it was taken. `prarchive check` on it says more")
	}
	last, err := ledger.Last(from)
	if err != nil {
		return err
	}
	return m.ours(m.write(ctx, func(c *db.Conn) error {
		run, err := m.openRun()
		if err != nil {
			return err
		}
		return c.Exec(`UPDATE _runs SET targets = concat_ws(' ', targets, ?) WHERE id = ?`,
			"archive:"+cmp.Or(last.Seal, "unsealed"), run)
	}))
}
