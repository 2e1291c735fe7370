package store

import (
	"context"
	"errors"
	"fmt"

	"github.com/prarchive/prarchive/store/internal/db"
	"github.com/prarchive/prarchive/store/internal/removal"
	"github.com/prarchive/prarchive/store/model"
)

// Removal says what to forget: the texts of an Account, or else a Repo, narrowed by Number and then by Item.
type Removal = removal.Removal

// Loss counts the Pulls, Items, Texts and Revisions that a Removal takes out of the archive.
type Loss = removal.Loss

// Preview says what Forget would remove.
func (a *Archive) Preview(ctx context.Context, r Removal) (Loss, error) {
	return read(ctx, a, func(c *db.Conn) (Loss, error) {
		plan, err := removal.NewPlan(c, r)
		if err != nil {
			return Loss{}, err
		}
		return plan.Preview(c)
	})
}

// Forget removes something for good. Its bytes leave the file, and no later sync or import brings it back.
func (w *Writer) Forget(ctx context.Context, r Removal) (Loss, error) {
	plan, err := removal.NewPlan(w.conn, r)
	if err != nil {
		return Loss{}, db.Explain(w.path, err)
	}
	loss, err := w.remove(ctx, plan)
	if err != nil {
		return loss, err
	}
	return loss, w.eraseDeleted()
}

// Forgotten reports whether a whole pull request was removed with Forget. With the number 0 it asks about the repository.
func (w *Writer) Forgotten(repo model.Repo, number int) bool {
	return removal.CoversWhole(w.tombstones, repo, number)
}

func (w *Writer) remove(ctx context.Context, plan removal.Plan) (loss Loss, err error) {
	err = w.write(ctx, func(c *db.Conn) error {
		loss, err = plan.Apply(c)
		return err
	})
	if err != nil {
		return loss, err
	}
	w.tombstones = append(w.tombstones, plan.Tombstones...)
	return loss, nil
}

// eraseDeleted rewrites the file, because deleted rows linger in its free pages and in its log.
func (w *Writer) eraseDeleted() error {
	if err := w.vacuum(); err != nil {
		return fmt.Errorf("the rows are removed, but their bytes may still be in the file: %w. Run the same forget again", db.Explain(w.path, err))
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
	var blocked bool
	if err := w.conn.Get(`PRAGMA wal_checkpoint(TRUNCATE)`, nil, &blocked, new(int), new(int)); err != nil {
		return err
	}
	if blocked {
		return errors.New("another program is reading the archive")
	}
	return nil
}
