package store

import (
	"context"

	"github.com/prarchive/prarchive/store/internal/db"
	"github.com/prarchive/prarchive/store/internal/derive"
	"github.com/prarchive/prarchive/store/internal/repos"
	"github.com/prarchive/prarchive/store/internal/rows"
	"github.com/prarchive/prarchive/store/model"
)

// Findings are the result of a check.
type Findings struct {
	Damage []string `json:"damage"` // faults of the file itself
	// Mismatches are timelines that do not lead to their pull request's state, although they did when they were read.
	Mismatches []Mismatch `json:"mismatches"`
	// Oddities are timelines that already disagreed with the state when GitHub gave them.
	Oddities []Mismatch `json:"oddities"`
	Replayed int        `json:"replayed"`
	Skipped  int        `json:"skipped"` // pull requests known only from pages, which do not show every event
}

// Mismatch is one way in which a timeline and its pull request disagree.
type Mismatch struct {
	model.Ref
	Problem string `json:"problem"`
}

// Sound reports whether nothing is wrong with the archive itself.
func (f Findings) Sound() bool { return len(f.Damage)+len(f.Mismatches) == 0 }

// Check verifies the file, and replays each timeline against its pull request's state.
func (a *Archive) Check(ctx context.Context, progress func(done, total int)) (Findings, error) {
	return interruptible(ctx, a, func() (Findings, error) {
		return read(ctx, a, func(c *db.Conn) (f Findings, err error) {
			if f.Damage, err = damage(c); err != nil || len(f.Damage) > 0 {
				return f, err
			}
			all, err := repos.All(c)
			if err != nil {
				return f, err
			}
			labels := map[int64][]model.Label{}
			for _, r := range all {
				labels[r.ID] = append([]model.Label{}, r.Marks.Labels...)
			}
			err = eachStored(ctx, c, Selection{}, progress, func(stored rows.Stored) error {
				f.replay(stored, labels[stored.Record.Repo.ID])
				return nil
			})
			return f, err
		})
	})
}

func damage(c *db.Conn) ([]string, error) {
	found, err := db.All(c, `SELECT * FROM pragma_integrity_check WHERE integrity_check <> 'ok' LIMIT 20`, nil, db.One[string])
	if err != nil || len(found) > 0 {
		return found, err
	}
	return db.All(c, `
		SELECT repo || '#' || number || ' has items but no pull request' FROM (
			SELECT repo, number FROM _items EXCEPT SELECT repo, number FROM _pulls)
		UNION ALL
		SELECT repo || ' has pull requests but is no repository' FROM (SELECT repo FROM _pulls EXCEPT SELECT repo FROM _repos)
		LIMIT 20`, nil, db.One[string])
}

func (f *Findings) replay(stored rows.Stored, labels []model.Label) {
	r := stored.Record
	if stored.HasDuplicates() {
		f.Damage = append(f.Damage, r.Ref().String()+" holds an item twice")
	}
	if r.Sources().Rank() < model.APIRank {
		f.Skipped++
		return
	}
	f.Replayed++
	list, problems := &f.Mismatches, derive.Mismatches(r, nil)
	if len(problems) <= stored.Sync.Mismatches {
		// Deleting a label takes it off without an event, so only labels that still exist are worth a mention.
		list, problems = &f.Oddities, derive.Mismatches(r, labels)
	}
	for _, problem := range problems {
		*list = append(*list, Mismatch{r.Ref(), problem})
	}
}
