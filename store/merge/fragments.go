package merge

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/prarchive/prarchive/store/model"
)

// trail is how long after a deed the Events API can date it.
const trail = 10 * time.Minute

// needlessAmong gives a test for the items of a partial import that only duplicate other items. A full read would
// replace them too, but an archive may never get one.
func needlessAmong(lists ...[]model.Item) func(model.Item) bool {
	type likeness struct {
		kind    model.Kind
		subject string
	}
	like := func(it *model.Item) likeness {
		if it.Kind == model.MergedEvent {
			return likeness{kind: it.Kind}
		}
		return likeness{it.Kind, strings.ToLower(it.Subject)}
	}
	alike, inReview, sources := map[likeness][]model.Item{}, map[int64]map[int64]bool{}, map[string]model.Source{}
	for _, it := range slices.Concat(lists...) {
		sources[it.Anchor] |= it.Sources
		if it.Kind.IssueEvent() {
			alike[like(&it)] = append(alike[like(&it)], it)
		}
		if it.Kind == model.ReviewComment && it.ReviewID != 0 {
			if inReview[it.ReviewID] == nil {
				inReview[it.ReviewID] = map[int64]bool{}
			}
			inReview[it.ReviewID][it.ID] = inReview[it.ReviewID][it.ID] || it.ThreadID != 0 && it.ThreadID != it.ID
		}
	}
	return func(it model.Item) bool {
		// GitHub wraps a lone reply in an empty review, which is in no timeline.
		if it.Kind == model.Reviewed && it.Subject == model.ReviewCommented && it.Body == "" &&
			sources[it.Anchor]&^model.Fragments == 0 {
			return slices.Equal(slices.Collect(maps.Values(inReview[it.ID])), []bool{true})
		}
		return it.Provisional() &&
			slices.ContainsFunc(alike[like(&it)], func(other model.Item) bool { return standsFor(&it, &other) })
	}
}

// standsFor reports whether an event with no id is a poorer copy of another one like it.
func standsFor(it, other *model.Item) bool {
	better := !other.Provisional() || other.Sources.Rank() > it.Sources.Rank()
	near := it.Kind == model.MergedEvent || it.OccurredAt.Std().Sub(other.OccurredAt.Std()).Abs() <= trail
	return better && near && (it.Sources|other.Sources)&model.Fragments != 0
}
