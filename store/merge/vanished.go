package merge

import (
	"slices"

	"github.com/prarchive/prarchive/store/model"
)

// proofs lists all the reads of a record that can prove a deletion.
func proofs(r *model.Record) []model.Proof {
	all := slices.Clone(r.EarlierProofs)
	for _, read := range r.Reads {
		if read.ProofAt != 0 {
			all = append(all, model.Proof{Source: read.Source, At: read.ProofAt})
		}
	}
	return all
}

// goneAt dates an item's deletion by the first proof after it was last seen. It gives 0 if the item is still there.
func (m *merger) goneAt(it *model.Item, proofs []model.Proof) model.Instant {
	var times []model.Instant
	// A date that came from one of the proofs is worked out again, since a higher rank may have seen the item by now.
	if !slices.ContainsFunc(proofs, func(p model.Proof) bool { return p.At == it.GoneAt }) {
		times = append(times, it.GoneAt)
	}
	for _, proof := range proofs {
		if proof.At > lastSeen(it.Origin) && m.wouldShow(proof.Source, it) {
			times = append(times, proof.At)
		}
	}
	return firstAfter(lastSeen(it.Origin), times...)
}

// missedAt gives the time of a whole API read, in the other record, that should have shown the item but proves nothing.
// It gives 0 if there is none, or if the item is known to be gone anyway.
func (m *merger) missedAt(it *model.Item, other *model.Record) model.Instant {
	for _, read := range other.Reads {
		missed := read.Source.Rank() == model.APIRank && read.WholeAt > it.Origin.Seen() && m.wouldShow(read.Source, it)
		if missed && m.goneAt(it, proofs(m.Record)) == 0 {
			return read.WholeAt
		}
	}
	return 0
}

// wouldShow reports whether a whole read by a source is sure to hold the item, for as long as GitHub has it.
func (m *merger) wouldShow(source model.Source, it *model.Item) bool {
	if !source.ProvesGone() || source.Rank() < it.Sources.Rank() || it.Provisional() || m.fromElsewhere(it) {
		return false
	}
	// An API that has shown an item once will show it again, unless that depends on the token.
	info := it.Kind.Info()
	return info.ShownBy&source != 0 ||
		source.Rank() == model.APIRank && it.Sources&source != 0 && (source == model.GraphQL || !info.Guarded)
}

// fromElsewhere reports whether an item is a reference from another repository. GitHub leaves such an item out,
// with no sign, when the token cannot read that repository, so its absence proves nothing.
func (m *merger) fromElsewhere(it *model.Item) bool {
	switch it.Kind {
	case model.CrossReferenced:
		source, _ := model.ParseRef(it.Subject)
		return !m.HasName(source.Repo)
	case model.Referenced:
		repo := model.DetailOf[model.MentionDetail](it).Repo
		return repo != "" && !m.HasName(repo)
	}
	return false
}

// lastSeen gives the last time that a row was seen by its highest rank. A lower rank cannot bring a row back.
func lastSeen(o model.Origin) model.Instant {
	for _, claim := range slices.Backward(o[:]) {
		if claim != (model.Claim{}) {
			return claim.Seen
		}
	}
	return 0
}

// firstAfter gives the earliest of some times that is later than start, or 0 if none is.
func firstAfter(start model.Instant, times ...model.Instant) (first model.Instant) {
	for _, at := range times {
		if at > start && (first == 0 || at < first) {
			first = at
		}
	}
	return first
}
