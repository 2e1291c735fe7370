package merge

import (
	"cmp"
	"slices"

	"github.com/prarchive/prarchive/store/model"
)

// leads reports whether a's order of items is to be trusted over b's: it has a higher rank, or was read later.
func leads(a, b *model.Record) bool {
	ra, rb := a.Sources().Rank(), b.Sources().Rank()
	if ra != rb {
		return ra > rb
	}
	// A fragment is only in the order of its times.
	ordered := ra.Sources() &^ model.Fragments
	return cmp.Or(cmp.Compare(a.LastRead(ordered), b.LastRead(ordered)),
		cmp.Compare(a.LastRead(ra.Sources()), b.LastRead(ra.Sources()))) > 0
}

// interleave keeps the order of lead, and adds the items that only other has. Each of those stays between the
// neighbours that it has in other. Among the items that only lead has, its time decides its place.
func interleave(lead, other []model.Item) []model.Item {
	if len(other) == 0 {
		return lead
	}
	place := make(map[string]int, len(lead))
	for i := range lead {
		place[lead[i].Anchor] = i
	}
	shared := make([]bool, len(lead))
	for i := range other {
		if at, ok := place[other[i].Anchor]; ok {
			shared[at] = true
		}
	}
	joined := make([]model.Item, 0, len(lead)+len(other))
	next := 0
	for _, it := range other {
		if at, ok := place[it.Anchor]; ok {
			if it.Kind != model.ReviewComment && at >= next {
				joined, next = append(joined, lead[next:at+1]...), at+1
			}
			continue
		}
		for it.Kind != model.ReviewComment && next < len(lead) && comesAfter(&it, &lead[next], shared[next]) {
			joined, next = append(joined, lead[next]), next+1
		}
		joined = append(joined, it)
	}
	return append(joined, lead[next:]...)
}

// comesAfter reports whether an item that lead lacks belongs after lead's next item.
// Shared says that both lists have next.
func comesAfter(it, next *model.Item, shared bool) bool {
	switch {
	case next.Kind == model.ReviewComment:
		return true
	case shared || it.OccurredAt == "":
		return false
	case next.OccurredAt == it.OccurredAt && next.Kind.Info().Prefix == it.Kind.Info().Prefix && it.ID != 0:
		return next.ID < it.ID
	}
	return next.OccurredAt <= it.OccurredAt
}

// number moves review comments to the end, and numbers the timeline from 1 with no holes, so that seq does not depend
// on what has vanished. A vanished item shares the seq of the row before it. The slice is changed in place.
func number(items []model.Item) []model.Item {
	seq, timeline := 0, 0
	for i := range items {
		it := &items[i]
		if it.Kind == model.ReviewComment {
			continue
		}
		if it.InTimeline() {
			seq++
		}
		it.Seq = seq
		if i != timeline {
			items[timeline], items[i] = items[i], items[timeline]
		}
		timeline++
	}
	slices.SortFunc(items[timeline:], func(a, b model.Item) int {
		return cmp.Or(cmp.Compare(a.ID, b.ID), cmp.Compare(a.Anchor, b.Anchor))
	})
	return items
}
