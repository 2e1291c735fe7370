package merge

import (
	"cmp"
	"slices"
	"strings"

	"github.com/prarchive/prarchive/store/model"
)

// mergeItems merges the items that both records have, and puts those that only one has in their places.
func (m *merger) mergeItems() {
	stored, incoming := slices.Clone(m.stored.Items), slices.Clone(m.incoming.Items)
	if m.Sources()&model.Fragments != 0 {
		needless := needlessAmong(stored, incoming)
		stored, incoming = slices.DeleteFunc(stored, needless), slices.DeleteFunc(incoming, needless)
	}
	paired := map[string]bool{}
	for i, j := range pair(stored, incoming) {
		stored[j] = m.mergeItem(&stored[j], &incoming[i])
		incoming[i] = stored[j]
		paired[stored[j].Anchor] = true
	}
	// The pairs came in no fixed order.
	slices.SortFunc(m.Changed, func(a, b model.Account) int { return cmp.Compare(a.Login, b.Login) })

	for i := range stored {
		m.Doubted = m.Doubted || !paired[stored[i].Anchor] && m.missedAt(&stored[i], m.incoming) != 0
	}
	for i := range incoming {
		it := &incoming[i]
		if at := m.missedAt(it, m.stored); at != 0 && !paired[it.Anchor] {
			m.Doubted = true
			// An old file must not bring back a comment that a newer read no longer had.
			// An issue event is another matter, since a batched read can lose those.
			if !it.Kind.IssueEvent() {
				it.GoneAt = at
			}
		}
	}

	if leads(m.incoming, m.stored) {
		stored, incoming = incoming, stored
	}
	m.Items = interleave(slices.DeleteFunc(stored, m.replaced), slices.DeleteFunc(incoming, m.replaced))
	all := proofs(m.Record)
	for i := range m.Items {
		m.Items[i].GoneAt = m.goneAt(&m.Items[i], all)
	}
	m.Items, m.byAnchor = number(m.Items), make(map[string]*model.Item, len(m.Items))
	for i := range m.Items {
		m.byAnchor[m.Items[i].Anchor] = &m.Items[i]
	}
}

// pair maps the index of each incoming item to the index of the same item among the stored ones.
func pair(stored, incoming []model.Item) map[int]int {
	free := make(map[string]int, len(stored))
	for j := range stored {
		free[stored[j].Anchor] = j
	}
	partners := map[int]int{}
	for i := range incoming {
		if j, ok := free[incoming[i].Anchor]; ok {
			partners[i] = j
			delete(free, incoming[i].Anchor)
		}
	}
	// A cross-reference's anchor names the repository that it comes from, which may have been renamed since.
	// So those that are left over are matched by their number and their time.
	moved := map[string]int{}
	for j := range stored {
		if _, ok := free[stored[j].Anchor]; ok && stored[j].Kind == model.CrossReferenced {
			moved[numberAndTime(&stored[j])] = j
		}
	}
	for i := range incoming {
		_, paired := partners[i]
		if paired || incoming[i].Kind != model.CrossReferenced || incoming[i].OccurredAt == "" {
			continue
		}
		if j, ok := moved[numberAndTime(&incoming[i])]; ok {
			partners[i] = j
			delete(moved, numberAndTime(&incoming[i]))
		}
	}
	return partners
}

func numberAndTime(reference *model.Item) string {
	_, number, _ := strings.Cut(reference.Subject, "#")
	return number + " " + string(reference.OccurredAt)
}

func (m *merger) mergeItem(a, b *model.Item) model.Item {
	it := *a
	// GitHub moves an approving review's commit on to a later head, so the first one that was seen is kept.
	var keepFirst model.Field
	if a.Kind == model.Reviewed {
		keepFirst = model.FieldSHA
	}
	it.Origin, it.FieldTimes = mergeFields(model.ItemSlots, &it, itemSide(a), itemSide(b), keepFirst)
	it.Sources, it.Actor = a.Sources|b.Sources, withID(it.Actor, a.Actor, b.Actor)
	it.Standing = a.FirstStanding().Earlier(b.FirstStanding())
	it.FormerActor = formerAccount(it.Actor, a.Actor, b.Actor, a.FormerActor, b.FormerActor)
	it.GoneAt = firstAfter(lastSeen(it.Origin), a.GoneAt, b.GoneAt)
	m.noteChangedAccount(a.Actor, it.Actor, a.Origin, b.Origin)
	return it
}

// replaced reports whether an item has no id, and a whole read has since given whatever it stood for in a better form.
// Such an item is dropped. It has not vanished.
func (m *merger) replaced(it model.Item) bool {
	return it.Provisional() && slices.ContainsFunc(m.Reads, func(read model.Read) bool {
		if read.Source.Rank() > it.Sources.Rank() {
			return read.WholeAt != 0 && it.Earliest().Instant() <= read.WholeAt
		}
		return read.Source.Rank() == it.Sources.Rank() && read.WholeAt > it.Origin.Seen() && !it.Kind.Info().Text
	})
}
