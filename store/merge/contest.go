package merge

import (
	"cmp"

	"github.com/prarchive/prarchive/store/model"
)

// contest decides, field by field, between two versions of a row.
type contest struct {
	a, b model.Origin
	// tie is positive if b should win against an a of the same rank and age.
	// It comes from their contents, so that the order of arrival does not matter.
	tie int
}

func (c contest) secondWins(f model.Field) bool {
	ra, rb := c.a.RankOf(f), c.b.RankOf(f)
	if ra != rb || ra == model.NoRank {
		return rb > ra
	}
	return cmp.Or(cmp.Compare(c.b[rb].Seen, c.a[ra].Seen), c.tie) > 0
}

// rivals reports whether both sides speak of f with the same rank. Only then is a difference
// a change on GitHub, and not another source's spelling.
func (c contest) rivals(f model.Field) bool {
	return c.a.Knows(f) && c.a.RankOf(f) == c.b.RankOf(f)
}

func (c contest) origin() model.Origin {
	var o model.Origin
	for rank := range o {
		o[rank] = model.Claim{Fields: c.a[rank].Fields | c.b[rank].Fields, Seen: max(c.a[rank].Seen, c.b[rank].Seen)}
	}
	return o
}

func combine[T any](slots []model.Slot[T], a, b *T, c contest) T {
	result := *a
	for _, slot := range slots {
		if c.secondWins(slot.Field) {
			slot.Copy(&result, b)
		}
	}
	return result
}

// loserOf gives the rival whose f is outdated, or nil if the two are not rivals.
func loserOf[T any](c contest, f model.Field, a, b *T) *T {
	switch {
	case !c.rivals(f):
		return nil
	case c.secondWins(f):
		return a
	}
	return b
}
