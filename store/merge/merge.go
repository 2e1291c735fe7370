package merge

import (
	"cmp"
	"slices"

	"github.com/prarchive/prarchive/store/model"
)

// Result is a merged record, with what the merge found out.
type Result struct {
	*model.Record
	// Doubted is set when a later read lacks an item but cannot prove that it was deleted.
	// Reading the pull request alone will tell.
	Doubted bool
	// Changed lists the accounts that have been renamed or deleted, as they were before.
	Changed []model.Account
}

// Records merges incoming into stored, which is nil for a new pull request. It changes neither of them.
func Records(stored, incoming *model.Record) Result {
	m := merger{stored: cmp.Or(stored, &model.Record{}), incoming: incoming}
	m.Record = &model.Record{
		Repo: incoming.Repo, FormerNames: incoming.FormerNames, Rules: incoming.Rules,
		Comparisons: m.stored.Comparisons, Found: m.stored.Found, Findings: m.stored.Findings,
	}
	m.mergeReads()
	m.mergeItems()
	m.mergePull()
	m.mergeTexts()
	m.mergeGaps()
	m.SeenHeads = mergeSeenHeads(slices.Concat(m.stored.SeenHeads, incoming.SeenHeads))
	m.Silenced = distinctSilenced(slices.Concat(m.stored.Silenced, incoming.Silenced))
	Checks(m.Record, slices.Concat(m.stored.Checks, incoming.Checks),
		slices.Concat(m.stored.CheckReads, incoming.CheckReads))
	return m.Result
}

type merger struct {
	Result
	stored, incoming *model.Record
	byAnchor         map[string]*model.Item // the merged items
}

// mergeReads keeps each source's latest read, and every proof.
func (m *merger) mergeReads() {
	m.Reads = slices.Clone(m.stored.Reads)
	for _, read := range m.incoming.Reads {
		i := slices.IndexFunc(m.Reads, func(r model.Read) bool { return r.Source == read.Source })
		if i < 0 {
			m.Reads = append(m.Reads, read)
			continue
		}
		r := &m.Reads[i]
		r.At, r.WholeAt, r.ProofAt = max(r.At, read.At), max(r.WholeAt, read.WholeAt), max(r.ProofAt, read.ProofAt)
		r.Lists |= read.Lists
	}
	slices.SortFunc(m.Reads, func(a, b model.Read) int { return cmp.Compare(a.Source, b.Source) })

	latest, all := proofs(m.Record), append(proofs(m.stored), proofs(m.incoming)...)
	slices.SortFunc(all, func(a, b model.Proof) int {
		return cmp.Or(cmp.Compare(a.At, b.At), cmp.Compare(a.Source, b.Source))
	})
	m.EarlierProofs = slices.DeleteFunc(slices.Compact(all), func(p model.Proof) bool {
		return slices.Contains(latest, p)
	})
}

// mergeSeenHeads keeps the first and the last time at which each head was seen.
func mergeSeenHeads(all []model.SeenHead) (merged []model.SeenHead) {
	slices.SortFunc(all, func(a, b model.SeenHead) int {
		return cmp.Or(cmp.Compare(a.SHA, b.SHA), cmp.Compare(a.First, b.First))
	})
	for _, s := range all {
		if last := len(merged) - 1; last >= 0 && merged[last].SHA == s.SHA {
			merged[last].Last, merged[last].Showed = max(merged[last].Last, s.Last), max(merged[last].Showed, s.Showed)
		} else {
			merged = append(merged, s)
		}
	}
	return merged
}

func (m *merger) mergePull() {
	a, b := &m.stored.Pull, &m.incoming.Pull
	p := *a
	p.Origin, p.FieldTimes = mergeFields(model.PullSlots, &p, pullSide(a), pullSide(b), 0)
	p.Number = b.Number
	p.Author = withID(p.Author, a.Author, b.Author)
	p.MergedBy = withID(p.MergedBy, a.MergedBy, b.MergedBy)
	p.FormerAuthor = formerAccount(p.Author, a.Author, b.Author, a.FormerAuthor, b.FormerAuthor)
	p.GoneAt = firstAfter(lastSeen(p.Origin), a.GoneAt, b.GoneAt)
	m.Pull = p
	m.noteChangedAccount(a.Author, p.Author, a.Origin, b.Origin)
}

// formerAccount remembers whose a row was once the account is deleted, so that forget can still find the row.
func formerAccount(now model.Account, earlier ...model.Account) model.Account {
	if now.Login != "" {
		return model.Account{}
	}
	return cmp.Or(earlier...)
}

// noteChangedAccount notes a user who was renamed or deleted, because other pull requests still show the old login.
// A difference between two ranks does not count: it may only be another source's spelling.
func (m *merger) noteChangedAccount(was, now model.Account, a, b model.Origin) {
	changed := was.Type == model.User && was.ID != 0 && now.Login != was.Login && (now.ID == was.ID || now.Login == "")
	if changed && a.RankOf(model.FieldActor) == b.RankOf(model.FieldActor) && !slices.Contains(m.Changed, was) {
		m.Changed = append(m.Changed, was)
	}
}
