// Package merge joins two records of one pull request. It holds every rule on whose word counts,
// what has vanished and what is a revision, and it knows nothing of SQL.
//
// The rules look at ranks and at when each side was read, never at which side came first,
// so sources can arrive in any order.
package merge

import (
	"cmp"
	"slices"

	"github.com/prarchive/prarchive/store/model"
)

// Result is a merged record, with what the merge found out.
type Result struct {
	*model.Record
	// Doubted is set when an item is missing from a later read that cannot prove its deletion.
	// Reading the pull request alone settles it.
	Doubted bool
	// Changed lists accounts, as they were, that have since been renamed or deleted.
	Changed []model.Account
}

// Records merges incoming into held, which is nil for a pull request that is new. It leaves held as it is, and uses incoming up.
func Records(held, incoming *model.Record) Result {
	if held == nil {
		held = &model.Record{}
	}
	m := merger{held: held, incoming: incoming}
	m.Record = &model.Record{Repo: incoming.Repo, Reads: mergeReads(held.Reads, incoming.Reads)}
	m.Revisions = mergeRevisions(held.Revisions, incoming.Revisions)
	m.mergeItems()
	m.mergePull()
	m.finishRevisions()
	m.mergeGaps()
	return m.Result
}

type merger struct {
	Result
	held, incoming *model.Record
}

func mergeReads(a, b []model.Read) []model.Read {
	reads := slices.Clone(a)
	for _, read := range b {
		i := slices.IndexFunc(reads, func(r model.Read) bool { return r.Source == read.Source })
		if i < 0 {
			reads = append(reads, read)
			continue
		}
		r := &reads[i]
		r.At, r.WholeAt, r.ProofAt = max(r.At, read.At), max(r.WholeAt, read.WholeAt), max(r.ProofAt, read.ProofAt)
	}
	slices.SortFunc(reads, func(a, b model.Read) int { return cmp.Compare(a.Source, b.Source) })
	return reads
}

func (m *merger) mergePull() {
	a, b := &m.held.Pull, &m.incoming.Pull
	c := contest{a.Origin, b.Origin, cmp.Or(
		cmp.Compare(b.UpdatedAt, a.UpdatedAt), cmp.Compare(b.EditedAt, a.EditedAt),
		cmp.Compare(b.Body, a.Body), cmp.Compare(b.Title, a.Title))}
	p := combine(model.PullSlots, a, b, c)
	p.Number, p.Origin = b.Number, c.origin()
	p.FormerAuthor = m.formerAccount(c, p.Author, a.Author, b.Author, cmp.Or(a.FormerAuthor, b.FormerAuthor))
	p.GoneAt = goneAt(c, a.GoneAt, b.GoneAt)
	p.EditedAt = editedAt(c, text{a.Body, a.EditedAt}, text{b.Body, b.EditedAt})
	m.Pull = p

	if loser := loserOf(c, model.FieldBody, a, b); loser != nil && loser.Body != p.Body {
		m.observe(model.Revision{Anchor: model.PullAnchor, Kind: model.PullRequest, Body: loser.Body, WrittenAt: cmp.Or(loser.EditedAt, loser.CreatedAt)})
	}
	if loser := loserOf(c, model.FieldSubject, a, b); loser != nil && loser.Title != p.Title {
		m.observe(model.Revision{Anchor: model.PullAnchor, Kind: model.PullRequest, Subject: loser.Title, TitleOnly: true})
	}
}

// formerAccount remembers who a row belonged to once its account is deleted, so that a removal
// request can still find it, and notes accounts whose other rows are now out of date.
func (m *merger) formerAccount(c contest, now, held, incoming, former model.Account) model.Account {
	changed := held.Type == model.User && held.ID != 0 && now.Login != held.Login && (now.ID == held.ID || now.Login == "")
	if changed && c.rivals(model.FieldActor) && !slices.Contains(m.Changed, held) {
		m.Changed = append(m.Changed, held)
	}
	if now.Login != "" {
		return model.Account{}
	}
	return cmp.Or(held, incoming, former)
}

// goneAt decides between one side's word that a row is gone and the other's sight of it.
func goneAt(c contest, a, b model.Instant) model.Instant {
	restored := func(gone model.Instant, own, other model.Origin) bool {
		for rank := own.RankOf(^model.Field(0)); rank > model.NoRank && rank <= model.APIRank; rank++ {
			if other[rank].Seen > gone {
				return true
			}
		}
		return false
	}
	if restored(a, c.a, c.b) {
		a = 0
	}
	if restored(b, c.b, c.a) {
		b = 0
	}
	if a != 0 && b != 0 {
		return min(a, b)
	}
	return max(a, b)
}
