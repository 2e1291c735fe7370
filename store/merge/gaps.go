package merge

import (
	"cmp"
	"slices"

	"github.com/prarchive/prarchive/store/model"
)

// mergeGaps keeps, of each source, the gaps of its latest read that no other source has closed.
func (m *merger) mergeGaps() {
	for _, gap := range m.held.Gaps {
		if m.held.LastRead(gap.Source) > m.incoming.LastRead(gap.Source) {
			m.Gaps = append(m.Gaps, gap)
		}
	}
	for _, gap := range m.incoming.Gaps {
		if m.incoming.LastRead(gap.Source) >= m.held.LastRead(gap.Source) {
			m.Gaps = append(m.Gaps, gap)
		}
	}
	m.Gaps = slices.DeleteFunc(m.Gaps, m.closed)
	if m.pageAhead() {
		m.Gaps = append(m.Gaps, model.Gap{
			Reason: model.GapStale, Source: model.Page,
			Detail: "a page shows activity after the last API read, so the state may be out of date; sync with a token",
		})
	}
	slices.SortFunc(m.Gaps, func(a, b model.Gap) int {
		return cmp.Or(cmp.Compare(a.Source, b.Source), cmp.Compare(a.Reason, b.Reason), cmp.Compare(a.Anchor, b.Anchor), cmp.Compare(a.Detail, b.Detail))
	})
	m.Gaps = slices.Compact(m.Gaps)
}

func (m *merger) closed(gap model.Gap) bool {
	outranked := slices.ContainsFunc(m.Reads, func(read model.Read) bool {
		// GraphQL shows all that a backup or REST can, and so closes their gaps too.
		fuller := read.Source == model.GraphQL && gap.Source != model.GraphQL && read.WholeAt >= m.LastRead(gap.Source)
		return fuller || read.WholeAt != 0 && read.Source.Rank() > gap.Source.Rank()
	})
	switch {
	case outranked || gap.Reason == model.GapStale:
		return true
	case gap.Field == 0:
		return false
	case gap.Anchor == model.PullAnchor:
		return knowsAll(m.Pull.Origin, gap.Field)
	}
	it := m.Item(gap.Anchor)
	return it == nil || knowsAll(it.Origin, gap.Field)
}

func knowsAll(o model.Origin, fields model.Field) bool {
	for _, claim := range o {
		fields &^= claim.Fields
	}
	return fields == 0
}

func (m *merger) pageAhead() bool {
	api := m.LastRead(model.APIs)
	return api != 0 && slices.ContainsFunc(m.Items, func(it model.Item) bool {
		return it.Sources&model.APIs == 0 && it.Earliest().Instant() > api
	})
}
