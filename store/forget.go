package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/prarchive/prarchive/store/merge"
	"github.com/prarchive/prarchive/store/model"
)

// Removal says what to forget: an account's texts; or a repository, narrowed by Number and then by Item.
type Removal struct {
	Account string
	Repo    string
	Number  int
	// Item is an anchor such as issuecomment-12, a github_id, a commit's hash, or "description".
	Item string
}

// Loss is what a Removal takes out of the archive.
type Loss struct {
	Pulls     int // removed whole
	Items     int // removed whole
	Texts     int // blanked, in rows that stay
	Revisions int
	Touched   []model.Ref
	Repeated  bool // it had been forgotten before
}

// removalPlan is a Removal, resolved against the archive.
type removalPlan struct {
	tombstones []model.Tombstone
	affected   []model.Ref
	repeated   bool
}

// Preview says what Forget would remove.
func (a *Archive) Preview(ctx context.Context, r Removal) (Loss, error) {
	return read(ctx, a, func(s *session) (Loss, error) {
		plan, err := r.plan(s)
		if err != nil {
			return Loss{}, err
		}
		return plan.walk(s, func(*held, *model.Record) error { return nil })
	})
}

// Forget removes something for good: its bytes leave the file, and no later sync or import brings it back.
func (w *Writer) Forget(ctx context.Context, r Removal) (loss Loss, err error) {
	err = w.write(ctx, func(s *session) error {
		plan, err := r.plan(s)
		if err == nil {
			loss, err = plan.apply(s)
		}
		return err
	})
	if err != nil {
		return loss, err
	}
	if w.tombstones, err = loadTombstones(w.session); err != nil {
		return loss, err
	}
	return loss, w.scrub()
}

// scrub rewrites the file, because deleted rows linger in free pages and in the log.
func (w *Writer) scrub() error {
	var blocked, logged, moved int
	err := w.settle(true)
	if err == nil {
		// The index only marks words as deleted, until its parts are merged.
		err = w.session.script(`INSERT INTO _search (_search) VALUES ('optimize'); VACUUM`)
	}
	if err == nil {
		err = w.session.get(`PRAGMA wal_checkpoint(TRUNCATE)`, nil, &blocked, &logged, &moved)
	}
	if err == nil && blocked != 0 {
		err = errors.New("another program is reading the archive")
	}
	if err != nil {
		return fmt.Errorf("the rows are removed, but their bytes may still be in the file: %w. Run the same forget again", explain(w.path, err))
	}
	return nil
}

// walk shows change each affected pull request with what is to be left of it, which is nil for nothing.
func (p removalPlan) walk(s *session, change func(h *held, left *model.Record) error) (Loss, error) {
	loss := Loss{Repeated: p.repeated}
	for _, ref := range p.affected {
		h, err := loadNamed(s, ref)
		if err != nil {
			return loss, err
		}
		var left *model.Record
		if !coversWhole(p.tombstones, h.record.Repo, ref.Number) {
			copied := *h.record
			copied.Items, copied.Revisions = slices.Clone(copied.Items), slices.Clone(copied.Revisions)
			left = &copied
			merge.Forget(left, p.tombstones)
		}
		if loss.add(h.record, left) {
			if err := change(&h, left); err != nil {
				return loss, err
			}
		}
	}
	return loss, nil
}

// add counts the difference between two records, and reports whether there is one.
func (l *Loss) add(before, after *model.Record) bool {
	was := l.Pulls + l.Items + l.Texts + l.Revisions
	if after == nil {
		l.Pulls++
	} else if before.Pull.Title != after.Pull.Title || before.Pull.Body != after.Pull.Body {
		l.Texts++
	}
	after = cmp.Or(after, &model.Record{})
	l.Items, l.Revisions = l.Items+len(before.Items)-len(after.Items), l.Revisions+len(before.Revisions)-len(after.Revisions)
	for _, it := range after.Items {
		if old := before.Item(it.Anchor); old.Body != it.Body || old.Subject != it.Subject || old.Detail != it.Detail {
			l.Texts++
		}
	}
	if l.Pulls+l.Items+l.Texts+l.Revisions == was {
		return false
	}
	l.Touched = append(l.Touched, before.Ref())
	return true
}

func (p removalPlan) apply(s *session) (Loss, error) {
	loss, err := p.walk(s, func(h *held, left *model.Record) error {
		if left == nil {
			return h.remove(s)
		}
		h.mark.atOdds = atOdds(left)
		return h.put(s, left)
	})
	for i := 0; i < len(p.tombstones) && err == nil; i++ {
		err = addTombstone(s, p.tombstones[i])
	}
	return loss, err
}
