package merge

import (
	"cmp"
	"slices"

	"github.com/prarchive/prarchive/store/model"
)

// leads reports whether a's order of items counts before b's.
func leads(a, b *model.Record) bool {
	ra, rb := a.Sources().Rank(), b.Sources().Rank()
	if ra != rb {
		return ra > rb
	}
	return lastOfRank(a, ra) > lastOfRank(b, rb)
}

func lastOfRank(r *model.Record, rank model.Rank) model.Instant {
	var last model.Instant
	for _, read := range r.Reads {
		if read.Source.Rank() == rank {
			last = max(last, read.At)
		}
	}
	return last
}

// weave keeps the order of lead, and places each item that only other has between the
// neighbours that it has there, by time among the items that other lacks.
func weave(lead, other []model.Item) []model.Item {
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
	woven := make([]model.Item, 0, len(lead)+len(other))
	next := 0
	for _, it := range other {
		if at, ok := place[it.Anchor]; ok {
			if it.Kind != model.ReviewComment && at >= next {
				woven, next = append(woven, lead[next:at+1]...), at+1
			}
			continue
		}
		for it.Kind != model.ReviewComment && next < len(lead) && passes(&it, &lead[next], shared[next]) {
			woven, next = append(woven, lead[next]), next+1
		}
		woven = append(woven, it)
	}
	return append(woven, lead[next:]...)
}

// passes reports whether it belongs after next.
func passes(it, next *model.Item, shared bool) bool {
	return next.Kind == model.ReviewComment || !shared && it.OccurredAt != "" && next.OccurredAt <= it.OccurredAt
}

// number moves review comments to the end and counts the timeline from 1, with no holes, so that seq
// does not depend on what has vanished. A vanished item shares the seq of the row before it.
// It works in place.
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
		if it.Seq = seq; i != timeline {
			items[timeline], items[i] = items[i], items[timeline]
		}
		timeline++
	}
	slices.SortFunc(items[timeline:], func(a, b model.Item) int { return cmp.Or(cmp.Compare(a.ID, b.ID), cmp.Compare(a.Anchor, b.Anchor)) })
	return items
}
