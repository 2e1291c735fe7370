package store

import (
	"context"
	"slices"

	"github.com/prarchive/prarchive/store/model"
)

// Findings are the result of a check.
type Findings struct {
	Damage []string `json:"damage"` // of the file
	// Mismatches are timelines that do not lead to their pull request's state, although they did when they were read.
	Mismatches []Mismatch `json:"mismatches"`
	// Oddities are those that did not on GitHub either.
	Oddities []Mismatch `json:"oddities"`
	Replayed int        `json:"replayed"`
	Skipped  int        `json:"skipped"` // known only from pages, which do not show every event
}

// Mismatch is one way in which a timeline and its pull request disagree.
type Mismatch struct {
	model.Ref
	Problem string `json:"problem"`
}

// Sound reports whether nothing is wrong with the archive itself.
func (f Findings) Sound() bool { return len(f.Damage)+len(f.Mismatches) == 0 }

func anyLabel(model.Label) bool { return true }

// Check verifies the file, and replays each timeline against its pull request's state.
func (a *Archive) Check(ctx context.Context, progress func(done, total int)) (Findings, error) {
	return interruptible(ctx, func() (Findings, error) {
		return read(ctx, a, func(s *session) (f Findings, err error) {
			if f.Damage, err = damage(s); err != nil || len(f.Damage) > 0 {
				return f, err
			}
			repos, err := repoStates(s)
			if err != nil {
				return f, err
			}
			labels := map[int64][]model.Label{}
			for _, r := range repos {
				labels[r.ID] = r.Marks.Labels
			}
			err = eachHeld(ctx, s, Selection{}, progress, func(h held) error {
				f.replay(h, labels[h.record.Repo.ID])
				return nil
			})
			return f, err
		})
	})
}

func damage(s *session) ([]string, error) {
	found, err := all(s, `SELECT * FROM pragma_integrity_check WHERE integrity_check <> 'ok' LIMIT 20`, nil, single[string])
	if err != nil || len(found) > 0 {
		return found, err
	}
	return all(s, `
		SELECT repo || '#' || number || ' has items but no pull request' FROM (
			SELECT repo, number FROM _items EXCEPT SELECT repo, number FROM _pulls)
		UNION ALL
		SELECT repo || ' has pull requests but is no repository' FROM (SELECT repo FROM _pulls EXCEPT SELECT repo FROM _repos)
		LIMIT 20`, nil, single[string])
}

func (f *Findings) replay(h held, labels []model.Label) {
	r := h.record
	if len(h.items) != len(r.Items) {
		f.Damage = append(f.Damage, r.Ref().String()+" holds an item twice")
	}
	if r.Sources()&model.APIs == 0 {
		f.Skipped++
		return
	}
	f.Replayed++
	items := shownByAPI(r)
	list, problems := &f.Mismatches, model.Replay(&r.Pull, items, anyLabel)
	if len(problems) <= h.mark.atOdds {
		list, problems = &f.Oddities, model.Replay(&r.Pull, items, func(l model.Label) bool { return slices.Contains(labels, l) })
	}
	for _, problem := range problems {
		*list = append(*list, Mismatch{r.Ref(), problem})
	}
}

// shownByAPI leaves out what only a later page has shown, which is ahead of the state and has its gap.
func shownByAPI(r *model.Record) []model.Item {
	if r.Sources()&^model.APIs == 0 {
		return r.Items
	}
	return slices.DeleteFunc(slices.Clone(r.Items), func(it model.Item) bool { return it.Sources&model.APIs == 0 })
}

func atOdds(r *model.Record) int { return len(model.Replay(&r.Pull, shownByAPI(r), anyLabel)) }
