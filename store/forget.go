package store

import (
	"context"
	"errors"
	"fmt"

	"github.com/prarchive/prarchive/store/internal/db"
	"github.com/prarchive/prarchive/store/internal/removal"
	"github.com/prarchive/prarchive/store/model"
)

// Removal says what to forget: the texts of an account, or else a repository, narrowed by Number and then by Item.
type Removal struct {
	Account string
	Repo    string
	Number  int
	Item    string // an anchor such as issuecomment-12, a github_id, a commit's hash, or "description"
}

// Loss is what a Removal takes out of the archive.
type Loss struct {
	Pulls     int // pull requests that are removed whole
	Items     int // items that are removed whole
	Texts     int // texts that are blanked in rows that stay
	Revisions int
	Touched   []model.Ref
	Repeated  bool // it had been forgotten before
}

// Preview says what Forget would remove.
func (a *Archive) Preview(ctx context.Context, r Removal) (Loss, error) {
	return read(ctx, a, func(c *db.Conn) (Loss, error) {
		plan, err := removal.NewPlan(c, removal.Request(r))
		if err != nil {
			return Loss{}, err
		}
		loss, err := plan.Preview(c)
		return Loss(loss), err
	})
}

// Forget removes something for good. Its bytes leave the file, and no later sync or import brings it back.
func (w *Writer) Forget(ctx context.Context, r Removal) (Loss, error) {
	plan, err := removal.NewPlan(w.conn, removal.Request(r))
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
		removed, err := plan.Apply(c)
		loss = Loss(removed)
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
