package store

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/prarchive/prarchive/store/branch"
	"github.com/prarchive/prarchive/store/dataset"
	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/derive"
	"github.com/prarchive/prarchive/store/forget"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/revert"
	"github.com/prarchive/prarchive/store/rows"
	"github.com/prarchive/prarchive/store/uploads"
)

// Findings are the result of a check.
type Findings struct {
	Damage []string `json:"damage"` // faults of the file itself
	// Mismatches are pull requests that have lost items since they were read, or no longer lead to their state.
	Mismatches []Mismatch `json:"mismatches"`
	// Oddities are timelines that already disagreed with the state when GitHub gave them.
	Oddities []Mismatch `json:"oddities"`
	Replayed int        `json:"replayed"`
	Skipped  int        `json:"skipped"` // pull requests known only from pages, which do not show every event
	// Wrong are derived values that do not follow from the rows. Writer.Rederive mends them.
	Wrong []Mismatch `json:"wrong"`
	// Unfinished means that a writer is at work or was killed, so that reverts and the search index
	// could not be compared.
	Unfinished bool `json:"unfinished"`
}

// Mismatch is one way in which a timeline and its pull request disagree.
type Mismatch struct {
	model.Ref
	Problem string `json:"problem"`
}

// Sound reports whether nothing is wrong with the archive itself.
func (f Findings) Sound() bool { return len(f.Damage)+len(f.Mismatches)+len(f.Wrong) == 0 }

// Check verifies the file, replays each timeline against its pull request's state,
// and derives everything again to compare it.
func (a *Reader) Check(ctx context.Context, progress func(done, total int)) (Findings, error) {
	return Interruptible(ctx, a, func() (Findings, error) {
		return Ask(ctx, a, func(c *db.Conn) (f Findings, err error) {
			if f.Damage, err = damage(c); err != nil || len(f.Damage) > 0 {
				return f, err
			}
			if f.Damage, err = uploads.Damage(c); err != nil {
				return f, err
			}
			if err := f.checkPulls(ctx, c, progress); err != nil {
				return f, err
			}
			if f.Unfinished, err = rows.Outdated(c); err != nil || f.Unfinished {
				return f, err
			}
			err = f.checkIndexes(c)
			return f, err
		})
	})
}

func (f *Findings) checkPulls(ctx context.Context, c *db.Conn, progress func(done, total int)) error {
	all, err := rows.Repos(c)
	if err != nil {
		return err
	}
	labels := map[int64][]model.Label{}
	for _, r := range all {
		labels[r.ID] = append([]model.Label{}, r.Marks.Labels...)
	}
	renamed, err := rows.RenamedRepos(c)
	if err != nil {
		return err
	}
	refs, err := rows.All(c)
	if err != nil {
		return err
	}
	return rows.Each(ctx, c, refs, progress, func(stored rows.Stored) error {
		f.replay(stored, labels[stored.Record.Repo.ID])
		if slices.Contains(renamed, stored.Record.Repo.Name) {
			return nil
		}
		return f.checkDerived(c, stored)
	})
}

func (f *Findings) checkDerived(c *db.Conn, stored rows.Stored) error {
	r := stored.Record
	switch wrong, err := stored.WrongDerived(c); {
	case err != nil:
		return err
	case slices.Contains(wrong, dataset.ItemCount):
		f.Mismatches = append(f.Mismatches, Mismatch{r.Ref(), "it does not have as many items as were archived"})
	case !numberedInOrder(r):
		f.Mismatches = append(f.Mismatches, Mismatch{r.Ref(), "its timeline is not numbered from 1 without holes"})
	case len(wrong) > 0:
		f.Wrong = append(f.Wrong, Mismatch{r.Ref(), "its rows give other values for " + strings.Join(wrong, ", ")})
	}
	return nil
}

func numberedInOrder(r *model.Record) bool {
	seq := 0
	for i := range r.Items {
		if it := &r.Items[i]; it.InTimeline() {
			seq++
			if it.Seq != seq {
				return false
			}
		}
	}
	return true
}

func (f *Findings) checkIndexes(c *db.Conn) error {
	if err := f.checkBranches(c); err != nil {
		return err
	}
	refs, err := revert.Faults(c)
	if err != nil {
		return err
	}
	for _, ref := range refs {
		f.Wrong = append(f.Wrong, Mismatch{ref, "its reverts are not those that the archived texts give"})
	}
	faults, err := rows.SearchFaults(c)
	if faults > 0 {
		f.Wrong = append(f.Wrong, Mismatch{
			Problem: fmt.Sprintf("the search index is wrong about %d of the texts", faults),
		})
	}
	return err
}

func (f *Findings) checkBranches(c *db.Conn) error {
	tombstones, err := forget.InForce(c)
	if err != nil {
		return err
	}
	names, err := db.All(c, `SELECT repo FROM _branches UNION SELECT repo FROM _activity`, nil, db.One[string])
	for _, name := range names {
		untied, err := branch.Untied(c, name)
		if err != nil {
			return err
		}
		if untied {
			f.Wrong = append(f.Wrong, Mismatch{Problem: "some pushes of " + name + " have the wrong pull request"})
		}
		_, history, err := readHistory(c, name, tombstones)
		if err != nil {
			return err
		}
		if history.Differs() {
			f.Wrong = append(f.Wrong, Mismatch{
				Problem: "the branches of " + name + " have commits with the wrong pull request",
			})
		}
	}
	return err
}

func damage(c *db.Conn) ([]string, error) {
	found, err := db.All(c, `SELECT * FROM pragma_integrity_check WHERE integrity_check <> 'ok' LIMIT 20`,
		nil, db.One[string])
	if err != nil || len(found) > 0 {
		return found, err
	}
	return db.All(c, `
		SELECT repo || '#' || number || ' has items but no pull request; a sync reads it again' FROM (
			SELECT repo, number FROM _items EXCEPT SELECT repo, number FROM _pulls)
		UNION ALL
		SELECT repo || ' has pull requests but is no repository'
		FROM (SELECT repo FROM _pulls EXCEPT SELECT repo FROM _repos)
		UNION ALL
		SELECT repo || ' lacks the commit ' || sha || ' of its branch'
		FROM (SELECT repo, sha FROM _branch_commits EXCEPT SELECT repo, sha FROM _commits)
		LIMIT 20`, nil, db.One[string])
}

func (f *Findings) replay(stored rows.Stored, labels []model.Label) {
	r := stored.Record
	if stored.HasDuplicates() {
		f.Damage = append(f.Damage, r.Ref().String()+" holds an item twice")
	}
	if r.Sources()&model.APIs == 0 {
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
