package merge

import (
	"cmp"
	"strings"

	"github.com/prarchive/prarchive/store/model"
)

func (m *merger) mergeItems() {
	held, incoming := m.held.Items, m.incoming.Items
	if len(m.held.Reads) == 0 {
		m.Items = number(incoming)
		return
	}
	partners := pair(held, incoming)
	merged := make(map[int]model.Item, len(partners))
	second := make([]model.Item, 0, len(incoming))
	for i := range incoming {
		if j, ok := partners[i]; ok {
			merged[j] = m.mergeItem(&held[j], &incoming[i])
			second = append(second, merged[j])
		} else if it, keep := m.judge(incoming[i], m.held, true); keep {
			second = append(second, it)
		}
	}
	first := make([]model.Item, 0, len(held))
	for j := range held {
		if it, ok := merged[j]; ok {
			first = append(first, it)
		} else if it, keep := m.judge(held[j], m.incoming, false); keep {
			first = append(first, it)
		}
	}
	if leads(m.incoming, m.held) {
		first, second = second, first
	}
	m.Items = number(weave(first, second))
}

// pair maps the index of each incoming item to that of the same item among the held.
func pair(held, incoming []model.Item) map[int]int {
	free := make(map[string]int, len(held))
	for j := range held {
		free[held[j].Anchor] = j
	}
	partners := make(map[int]int, min(len(held), len(incoming)))
	for i := range incoming {
		if j, ok := free[incoming[i].Anchor]; ok {
			partners[i] = j
			delete(free, incoming[i].Anchor)
		}
	}
	// A cross-reference is known by its source, whose repository may have been renamed since.
	moved := map[string]int{}
	for j := range held {
		if _, ok := free[held[j].Anchor]; ok && held[j].Kind == model.CrossReferenced {
			moved[referenceMoment(&held[j])] = j
		}
	}
	for i := range incoming {
		if _, paired := partners[i]; paired || incoming[i].Kind != model.CrossReferenced || incoming[i].OccurredAt == "" {
			continue
		}
		moment := referenceMoment(&incoming[i])
		if j, ok := moved[moment]; ok {
			partners[i] = j
			delete(moved, moment)
		}
	}
	return partners
}

func referenceMoment(it *model.Item) string {
	_, number, _ := strings.Cut(it.Subject, "#")
	return number + " " + string(it.OccurredAt)
}

func (m *merger) mergeItem(a, b *model.Item) model.Item {
	c := contest{a.Origin, b.Origin, cmp.Or(
		cmp.Compare(b.EditedAt, a.EditedAt), cmp.Compare(b.Body, a.Body),
		cmp.Compare(b.Subject, a.Subject), cmp.Compare(b.Detail, a.Detail))}
	it := combine(model.ItemSlots, a, b, c)
	it.Sources, it.Origin = a.Sources|b.Sources, c.origin()
	it.FormerActor = m.formerAccount(c, it.Actor, a.Actor, b.Actor, cmp.Or(a.FormerActor, b.FormerActor))
	it.GoneAt = goneAt(c, a.GoneAt, b.GoneAt)
	if it.Kind.Info().Text {
		it.EditedAt = editedAt(c, text{a.Body, a.EditedAt}, text{b.Body, b.EditedAt})
	}

	// REST's events keep a label's name of the day. An event that knows the label's id has its current name.
	if (it.Kind == model.Labeled || it.Kind == model.Unlabeled) && (a.TargetID == 0) != (b.TargetID == 0) {
		it.Subject = a.Subject
		if b.TargetID != 0 {
			it.Subject = b.Subject
		}
	}
	if loser := loserOf(c, model.FieldBody, a, b); loser != nil && loser.Body != it.Body && it.Kind.Info().Text {
		m.observe(model.Revision{Anchor: it.Anchor, Kind: it.Kind, ID: it.ID, Body: loser.Body, WrittenAt: cmp.Or(loser.EditedAt, loser.OccurredAt)})
	}
	return it
}

// judge decides on an item that the other side does not have.
func (m *merger) judge(it model.Item, other *model.Record, arriving bool) (_ model.Item, keep bool) {
	for _, read := range other.Reads {
		switch {
		case read.WholeAt == 0 || read.Source.Rank() < it.Sources.Rank():
		case it.Provisional():
			if replaces(read, &it) {
				return it, false
			}
		case it.GoneAt != 0 || !shows(read.Source, &it):
		case read.ProofAt > it.Origin.Seen():
			it.GoneAt = read.ProofAt
		case read.WholeAt > it.Origin.Seen() && read.Source.Rank() == model.APIRank:
			m.Doubted = true
			// An old capture must not bring back what a newer read no longer had.
			// Only issue events go missing from a batch for any other reason.
			if arriving && !it.Kind.IssueEvent() {
				it.GoneAt = read.WholeAt
			}
		}
	}
	return it, true
}

// replaces reports whether a whole read holds, in its own form, what a row without an id stood for.
func replaces(read model.Read, it *model.Item) bool {
	if read.Source.Rank() > it.Sources.Rank() {
		return it.Earliest().Instant() <= read.WholeAt
	}
	return read.WholeAt > it.Origin.Seen() && !it.Kind.Info().Text
}

func shows(source model.Source, it *model.Item) bool {
	shownBy := it.Kind.Info().ShownBy
	if source.Rank() == model.APIRank {
		shownBy |= it.Sources
	}
	return shownBy&source != 0
}
