package store

import (
	"context"
	"fmt"

	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/forget"
	"github.com/prarchive/prarchive/store/merge"
	"github.com/prarchive/prarchive/store/model"
)

// Preview says what Forget would remove.
func (a *Reader) Preview(ctx context.Context, r forget.Request) (forget.Loss, error) {
	return Ask(ctx, a, func(c *db.Conn) (forget.Loss, error) {
		plan, err := forget.NewPlan(c, r)
		if err != nil {
			return forget.Loss{}, err
		}
		return plan.Preview(c)
	})
}

// Forget removes something for good. Its bytes leave the file, and no later sync or import brings it back.
func (w *Writer) Forget(ctx context.Context, r forget.Request) (forget.Loss, error) {
	plan, err := forget.NewPlan(w.conn, r)
	if err != nil {
		return forget.Loss{}, db.Explain(w.path, err)
	}
	loss, err := w.remove(ctx, plan)
	if err != nil {
		return loss, err
	}
	removeAbandonedCopies()
	return loss, w.eraseDeleted()
}

// Forgotten reports whether a whole pull request was removed with Forget.
// With the number 0 it asks about the repository.
func (w *Writer) Forgotten(repo model.Repo, number int) bool {
	return w.tombstones.Whole(repo, number)
}

func (w *Writer) remove(ctx context.Context, plan forget.Plan) (loss forget.Loss, err error) {
	var tombstones *model.Tombstones
	err = w.write(ctx, func(c *db.Conn) error {
		w.book.Forgetting(plan.Named)
		removed, err := plan.Apply(c)
		if err != nil {
			return err
		}
		loss = removed
		if len(loss.Touched)+loss.Texts > 0 {
			if err := c.SetSetting(eraseSetting, "yes"); err != nil {
				return err
			}
		}
		tombstones, err = forget.InForce(c)
		return err
	})
	if err != nil {
		return forget.Loss{}, err
	}
	w.tombstones = tombstones
	return loss, nil
}

// forgetIn takes what is forgotten out of a record that is about to be written,
// and remembers the copies that it finds there.
func (w *Writer) forgetIn(c *db.Conn, r *model.Record) error {
	_, copies := merge.Forget(r, w.tombstones)
	for _, t := range copies {
		if !w.tombstones.Add(t) {
			continue
		}
		if err := forget.Put(c, t); err != nil {
			return err
		}
		w.unspread = append(w.unspread, t)
	}
	return nil
}

// spreadCopies takes the copies that this run has found out of the other pull requests that hold them.
func (w *Writer) spreadCopies() error {
	if len(w.unspread) == 0 {
		return nil
	}
	plan, err := forget.Spread(w.conn, w.unspread)
	w.unspread = nil
	if err == nil {
		_, err = w.remove(context.Background(), plan)
	}
	return err
}

// eraseSetting marks an archive in which removed rows may still have their bytes.
// If a run cannot erase them, the next one does.
const eraseSetting = "erase pending"

func (w *Writer) eraseIfPending() error {
	if pending, err := w.conn.Setting(eraseSetting); err != nil || pending == "" || w.eraseTried {
		return db.Explain(w.path, err)
	}
	return w.eraseDeleted()
}

// eraseDeleted rewrites the file, because deleted rows linger in its free pages and in its log.
func (w *Writer) eraseDeleted() error {
	w.eraseTried = true
	if err := w.vacuum(); err != nil {
		return fmt.Errorf("what was forgotten is removed, but its bytes stay in the file until a command that writes "+
			"can erase them: %w", db.Explain(w.path, err))
	}
	return nil
}

func (w *Writer) vacuum() error {
	if err := w.updateIndexes(); err != nil {
		return err
	}
	// The search index only marks words as deleted. They go when it is optimized.
	if err := w.conn.Script(`INSERT INTO _search (_search) VALUES ('optimize'); VACUUM`); err != nil {
		return err
	}
	if err := w.conn.EmptyLog(); err != nil {
		return err
	}
	return w.write(context.Background(), func(c *db.Conn) error { return c.SetSetting(eraseSetting, "") })
}
