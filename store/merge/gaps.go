package merge

import (
	"cmp"
	"slices"

	"github.com/dustin/go-humanize/english"

	"github.com/prarchive/prarchive/store/model"
)

// mergeGaps keeps the gaps of each source's latest read, unless another source has closed them.
func (m *merger) mergeGaps() {
	m.Gaps = slices.DeleteFunc(append(latestGaps(m.stored, m.incoming), latestGaps(m.incoming, m.stored)...), m.closed)
	if m.pageIsAhead() {
		m.Gaps = append(m.Gaps, model.Gap{
			Reason: model.GapStale, Source: model.Page,
			Detail: "a page shows activity after the last API read, so the state may be out of date; sync with a token",
		})
	}
	if from := m.Sources() & model.Fragments; from != 0 && len(m.MissingLists()) > 0 {
		m.Gaps = append(m.Gaps, model.Gap{
			Reason: model.GapMissing, Source: from,
			Detail: "no source has given all its " + english.WordSeries(m.MissingLists(), "and") +
				", so what depends on them is NULL; a sync reads them",
		})
	}
	slices.SortFunc(m.Gaps, func(a, b model.Gap) int {
		return cmp.Or(cmp.Compare(a.Source, b.Source), cmp.Compare(a.Reason, b.Reason), cmp.Compare(a.Anchor, b.Anchor),
			cmp.Compare(a.Detail, b.Detail))
	})
	m.Gaps = slices.Compact(m.Gaps)
}

// latestGaps gives the gaps of r that no read in the other record has overtaken.
// Two files can show the same moment, such as a page saved before and after "Load more". Then both must have the gap.
func latestGaps(r, other *model.Record) []model.Gap {
	return slices.DeleteFunc(slices.Clone(r.Gaps), func(gap model.Gap) bool {
		if own, theirs := r.LastRead(gap.Source), other.LastRead(gap.Source); own != theirs {
			return own < theirs
		}
		return !slices.ContainsFunc(other.Gaps, func(o model.Gap) bool {
			return o.Source == gap.Source && o.Reason == gap.Reason && o.Anchor == gap.Anchor
		})
	})
}

// closed reports whether what a gap says is missing has come from elsewhere.
func (m *merger) closed(gap model.Gap) bool {
	outranked := slices.ContainsFunc(m.Reads, func(read model.Read) bool {
		// A GraphQL read closes the gaps of every other source of its rank, and any API read closes those
		// of a partial import.
		fuller := (read.Source == model.GraphQL && gap.Source != model.GraphQL ||
			read.Source&model.APIs != 0 && gap.Source&model.Fragments != 0) &&
			read.WholeAt >= m.LastRead(gap.Source)
		return fuller || read.WholeAt != 0 && read.Source.Rank() > gap.Source.Rank()
	})
	switch {
	case outranked || gap.Reason == model.GapStale ||
		gap.Reason == model.GapMissing: // mergeGaps works these out afresh
		return true
	case gap.Field == 0:
		return false
	case gap.Anchor == model.PullAnchor:
		return knowsAll(m.Pull.Origin, gap.Field)
	}
	it := m.byAnchor[gap.Anchor]
	return it == nil || knowsAll(it.Origin, gap.Field)
}

func knowsAll(o model.Origin, fields model.Field) bool {
	for _, claim := range o {
		fields &^= claim.Fields
	}
	return fields == 0
}

// pageIsAhead reports whether a page has shown something that happened after the last API read.
func (m *merger) pageIsAhead() bool {
	api := m.LastAPIRead()
	return api != 0 && slices.ContainsFunc(m.Items, func(it model.Item) bool {
		return it.Sources.Rank() < model.APIRank && it.Earliest().Instant() > api
	})
}
