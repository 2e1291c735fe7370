package merge

import (
	"cmp"
	"slices"

	"github.com/prarchive/prarchive/store/model"
)

// Checks adds checks and their reads to a record. GitHub deletes checks after a time, so none is ever taken away,
// except that an unfinished run gives way to its own result.
func Checks(r *model.Record, checks []model.Check, reads []model.CheckRead) {
	r.Checks = mergeChecks(slices.Concat(r.Checks, checks))
	r.CheckReads = mergeCheckReads(slices.Concat(r.CheckReads, reads))
}

// checkID names a run or a status.
type checkID struct {
	sha, name string
	kind      model.CheckKind
	id        int64
}

func idOf(c model.Check) checkID { return checkID{c.SHA, c.Name, c.Kind, c.ID} }

// mergeChecks keeps each result that a run has had, since some apps try again under the same id.
func mergeChecks(all []model.Check) (merged []model.Check) {
	type result struct {
		checkID
		state string
		at    model.Time
	}
	results, lastEnd := map[result]model.Check{}, map[checkID]model.Time{}
	for _, c := range all {
		key := result{idOf(c), c.State, c.CompletedAt}
		known := results[key]
		c.App = max(c.App, known.App)
		c.Workflow = max(c.Workflow, known.Workflow)
		c.Event, c.Suite = max(c.Event, known.Event), max(c.Suite, known.Suite)
		c.URL = max(c.URL, known.URL)
		c.StartedAt = max(c.StartedAt, known.StartedAt)
		results[key], lastEnd[idOf(c)] = c, max(lastEnd[idOf(c)], c.CompletedAt)
	}
	for _, c := range results {
		if end := lastEnd[idOf(c)]; c.State != model.CheckPending || end == "" || end < c.StartedAt {
			merged = append(merged, c)
		}
	}
	slices.SortFunc(merged, model.CompareChecks)
	model.MarkReplaced(merged)
	return merged
}

func mergeCheckReads(all []model.CheckRead) (merged []model.CheckRead) {
	slices.SortFunc(all, func(a, b model.CheckRead) int {
		return cmp.Or(cmp.Compare(a.SHA, b.SHA), cmp.Compare(b.At, a.At), cmp.Compare(a.Refusal, b.Refusal),
			cmp.Compare(a.Digest, b.Digest))
	})
	for _, read := range all {
		if last := len(merged) - 1; last >= 0 && merged[last].SHA == read.SHA {
			merged[last].WholeAt = max(merged[last].WholeAt, read.WholeAt)
		} else {
			merged = append(merged, read)
		}
	}
	return merged
}
