package store

import (
	"context"
	"fmt"

	"github.com/prarchive/prarchive/store/internal/db"
	"github.com/prarchive/prarchive/store/internal/removal"
	"github.com/prarchive/prarchive/store/merge"
	"github.com/prarchive/prarchive/store/model"
)

// Removal says what to forget: the texts of an account, or else a repository, narrowed by Number and then by Item.
type Removal struct {
	Account string // a login, or login~id if several accounts have had it
	Repo    string
	Number  int
	Item    string // an anchor such as issuecomment-12, a github_id, a commit's hash, or "description"
	Host    string // the GitHub that the user's link was on, if any; it must be the archive's
}

// Loss is what a Removal takes out of the archive.
type Loss struct {
	Pulls     int // pull requests that are removed whole
	Items     int // items that are removed whole
	Texts     int // texts that are blanked in rows that stay
	Revisions int
	Touched   []model.Ref
	Repeated  bool // it had been forgotten before
	Uploads   int  // attachments whose bytes go, since no other text names them
	// Repeats are the texts of others that stay although they repeat what is forgotten, each as the arguments that would forget it.
	Repeats []string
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
	removeAbandonedCopies()
	return loss, w.eraseDeleted()
}

// Forgotten reports whether a whole pull request was removed with Forget. With the number 0 it asks about the repository.
func (w *Writer) Forgotten(repo model.Repo, number int) bool {
	return w.tombstones.Whole(repo, number)
}

func (w *Writer) remove(ctx context.Context, plan removal.Plan) (loss Loss, err error) {
	var tombstones *model.Tombstones
	err = w.write(ctx, func(c *db.Conn) error {
		removed, err := plan.Apply(c)
		if err != nil {
			return err
		}
		if loss = Loss(removed); len(loss.Touched)+loss.Texts > 0 {
			if err := c.SetSetting(eraseSetting, "yes"); err != nil {
				return err
			}
		}
		tombstones, err = removal.InForce(c)
		return err
	})
	if err != nil {
		return Loss{}, err
	}
	w.tombstones = tombstones
	return loss, nil
}

// forgetIn takes what is forgotten out of a record that is about to be written, and remembers the copies that it finds there.
func (w *Writer) forgetIn(c *db.Conn, r *model.Record) error {
	_, copies := merge.Forget(r, w.tombstones)
	for _, t := range copies {
		if !w.tombstones.Add(t) {
			continue
		}
		if err := removal.Put(c, t); err != nil {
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
	plan, err := removal.Spread(w.conn, w.unspread)
	if w.unspread = nil; err == nil {
		_, err = w.remove(context.Background(), plan)
	}
	return err
}

// eraseSetting marks an archive in which removed rows may still have their bytes. If a run cannot erase them, the next one does.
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
		return fmt.Errorf("what was forgotten is removed, but its bytes stay in the file until a command that writes can erase them: %w", db.Explain(w.path, err))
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
	return w.conn.SetSetting(eraseSetting, "")
}
