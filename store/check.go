package store

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/prarchive/prarchive/store/backport"
	"github.com/prarchive/prarchive/store/branch"
	"github.com/prarchive/prarchive/store/dataset"
	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/derive"
	"github.com/prarchive/prarchive/store/forget"
	"github.com/prarchive/prarchive/store/ledger"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/revert"
	"github.com/prarchive/prarchive/store/rows"
	"github.com/prarchive/prarchive/store/schema"
	"github.com/prarchive/prarchive/store/uploads"
)

// Findings are the result of a check.
type Findings struct {
	Damage []string `json:"damage"` // faults of the file itself
	// Doctored is what does not match the ledger, since another program has changed it.
	Doctored []Mismatch `json:"doctored"`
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
	ledger.Mark
	Since *Since `json:"since,omitzero"`
}

// Since is what has become of the file that had some seal.
type Since struct {
	Run      int64           `json:"run"` // 0 if this file did not grow out of that one
	Landings []ledger.Change `json:"changed_landings"`
	Rules    []int64         `json:"rules_set_in"` // the later runs that replaced the rules
}

// Mismatch is one way in which a pull request is wrong, or with no Ref the archive.
type Mismatch struct {
	model.Ref
	Problem string `json:"problem"`
}

// Sound reports whether nothing is wrong with the archive itself.
func (f Findings) Sound() bool {
	return len(f.Damage)+len(f.Doctored)+len(f.Mismatches)+len(f.Wrong) == 0 && (f.Since == nil || f.Since.Run != 0)
}

func (f *Findings) add(other Findings) {
	join := func(to *[]Mismatch, more []Mismatch) {
		*to = append(*to, more...)
		slices.SortStableFunc(*to, func(a, b Mismatch) int {
			return cmp.Or(cmp.Compare(a.Repo, b.Repo), cmp.Compare(a.Number, b.Number))
		})
	}
	join(&f.Doctored, other.Doctored)
	join(&f.Mismatches, other.Mismatches)
	join(&f.Oddities, other.Oddities)
	join(&f.Wrong, other.Wrong)
	f.Damage = append(f.Damage, other.Damage...)
	f.Replayed += other.Replayed
	f.Skipped += other.Skipped
	f.Unfinished = f.Unfinished || other.Unfinished
	f.Mark, f.Since = cmp.Or(f.Mark, other.Mark), cmp.Or(f.Since, other.Since)
}

// checkTask is a share of a check. Each has a connection and a moment of its own, so it must judge by that alone.
type checkTask func(*db.Conn, *Findings) error

// Check verifies the file, holds it to its ledger, replays each timeline against its pull request's state, and derives
// everything again to compare it. Given a seal, it also looks for that among the file's own.
func (a *Reader) Check(ctx context.Context, seal string, progress func(done, total int)) (Findings, error) {
	tasks := []checkTask{checkFile, a.checkSeals, checkIndexes}
	if seal != "" {
		tasks = append(tasks, func(c *db.Conn, f *Findings) error { return f.checkSince(c, seal) })
	}
	var turn sync.Mutex
	done := 0
	step := func(total int) {
		turn.Lock()
		defer turn.Unlock()
		done++
		if progress != nil {
			progress(min(done, total), total)
		}
	}
	// With more shares than processors, none of those waits long for the last share.
	shares := 4 * runtime.GOMAXPROCS(0)
	for share := range shares {
		tasks = append(tasks, a.checkPulls(ctx, share, shares, step))
	}
	return Interruptible(ctx, a, func() (Findings, error) { return a.runChecks(ctx, tasks) })
}

func (a *Reader) runChecks(ctx context.Context, tasks []checkTask) (all Findings, err error) {
	found := make([]Findings, len(tasks))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, task := range tasks {
		group.Go(func() (err error) {
			found[i], err = Ask(ctx, a, func(c *db.Conn) (f Findings, err error) {
				err = task(c, &f)
				return f, err
			})
			return err
		})
	}
	err = group.Wait()
	for _, f := range found {
		all.add(f)
	}
	// What cannot be read in a damaged or doctored file is no news. Nor is what follows from it, and deriving that
	// again would mend nothing.
	if ctx.Err() == nil && len(all.Damage)+len(all.Doctored) > 0 {
		all.Wrong, err = nil, nil
	}
	return all, err
}

func checkFile(c *db.Conn, f *Findings) (err error) {
	if f.Damage, err = damage(c); err != nil || len(f.Damage) > 0 {
		return err
	}
	f.Damage, err = uploads.Damage(c)
	return err
}

// checkPulls takes one share of the pull requests.
func (a *Reader) checkPulls(ctx context.Context, share, shares int, step func(total int)) checkTask {
	return func(c *db.Conn, f *Findings) error {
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
		return a.checkDigests(ctx, share, shares, func(ref model.Ref, total int) error {
			defer step(total)
			stored, err := rows.Require(c, ref)
			if err != nil {
				return err
			}
			f.replay(stored, labels[stored.Record.Repo.ID])
			if slices.Contains(renamed, ref.Repo) {
				return nil
			}
			return f.checkDerived(c, stored)
		})(c, f)
	}
}

func (f *Findings) checkDerived(c *db.Conn, stored rows.Stored) error {
	r := stored.Record
	wrong, err := stored.WrongDerived(c)
	switch {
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

func checkIndexes(c *db.Conn, f *Findings) error {
	views, err := schema.ChangedViews(c)
	for _, view := range views {
		f.Wrong = append(f.Wrong, Mismatch{Problem: "the view " + view + " is not the one that prarchive made"})
	}
	if err != nil {
		return err
	}
	if f.Unfinished, err = rows.Outdated(c); err != nil || f.Unfinished {
		return err
	}
	if err := f.checkBranches(c); err != nil {
		return err
	}
	switch holds, err := backport.Holds(c); {
	case err != nil:
		return err
	case !holds:
		f.Wrong = append(f.Wrong, Mismatch{Problem: "the backports are not those that the archived texts give"})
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
		SELECT DISTINCT repo || ' has items of another repository' FROM _items JOIN _repos AS r USING (repo)
		WHERE repo_id IS NOT r.id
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
