package model

import (
	"cmp"
	"math/bits"
	"slices"
)

// Claim says which fields of a row some sources have spoken of, and when they last saw it.
type Claim struct {
	Fields Field
	Seen   Instant
}

// Origin says where the values of a row came from. It holds one Claim for each rank.
type Origin [APIRank + 1]Claim

// RankOf gives the highest rank that has spoken of f.
func (o Origin) RankOf(f Field) Rank {
	for rank := APIRank; rank > NoRank; rank-- {
		if o[rank].Fields&f != 0 {
			return rank
		}
	}
	return NoRank
}

// Knows reports whether any source has spoken of f.
func (o Origin) Knows(f Field) bool { return o.RankOf(f) != NoRank }

// Seen gives the last time that any source saw the row.
func (o Origin) Seen() Instant {
	return max(o[ListingRank].Seen, o[PageRank].Seen, o[APIRank].Seen)
}

// FieldTimes says when each field of a row was last spoken of by the rank that its value comes from.
// It only needs an entry for a field that the rank's last read was silent on. For all others the Origin has the time.
type FieldTimes struct {
	// An array keeps Item comparable. It must have room for every Field.
	at [32]Instant
}

// Inferred is the time to Set for a value that was worked out from an event.
// Any source that states the value is then later.
const Inferred Instant = 1

// Of gives the time at which a single field was last spoken of, in a row with this origin.
func (t *FieldTimes) Of(f Field, o Origin) Instant {
	if !o.Knows(f) {
		return 0
	}
	return cmp.Or(t.at[bits.TrailingZeros64(uint64(f))], o[o.RankOf(f)].Seen)
}

// Set records that some fields were last spoken of at a time.
func (t *FieldTimes) Set(fields Field, at Instant) {
	for bit := range t.at {
		if fields&(1<<bit) != 0 {
			t.at[bit] = at
		}
	}
}

// Entries lists what was Set, with one Claim for each distinct time.
func (t *FieldTimes) Entries() (entries []Claim) {
	for bit, at := range t.at {
		if i := slices.IndexFunc(entries, func(c Claim) bool { return c.Seen == at }); i >= 0 {
			entries[i].Fields |= 1 << bit
		} else if at != 0 {
			entries = append(entries, Claim{Fields: 1 << bit, Seen: at})
		}
	}
	return entries
}
