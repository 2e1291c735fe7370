package model

import "strings"

// Source is one way of learning about a pull request. Sources combine with | into a set.
type Source uint8

// The sources.
const (
	GraphQL Source = 1 << iota
	REST
	Backup
	Page
	Listing

	// APIs is the set of sources that speak with the API's authority.
	APIs = GraphQL | REST | Backup
)

var sourceNames = [...]string{"graphql", "rest", "backup", "page", "listing"}

// String lists the set's members with commas, as the timeline's sources column does.
func (s Source) String() string {
	list := ""
	for i, name := range sourceNames {
		switch {
		case s&(1<<i) == 0:
		case list == "":
			list = name
		default:
			list += "," + name
		}
	}
	return list
}

// ParseSource is the inverse of String.
func ParseSource(list string) Source {
	var s Source
	for i, name := range sourceNames {
		if strings.Contains(list, name) {
			s |= 1 << i
		}
	}
	return s
}

// MarshalText spells the set as String does.
func (s Source) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText is the inverse of MarshalText.
func (s *Source) UnmarshalText(text []byte) error {
	*s = ParseSource(string(text))
	return nil
}

// Rank says whose word counts when sources differ. The higher wins.
type Rank int

// The ranks.
const (
	NoRank Rank = iota - 1
	ListingRank
	PageRank
	APIRank
)

// Rank is that of the set's highest member.
func (s Source) Rank() Rank {
	switch {
	case s&APIs != 0:
		return APIRank
	case s&Page != 0:
		return PageRank
	case s&Listing != 0:
		return ListingRank
	}
	return NoRank
}

// Claim is what the sources of one rank have said about a row.
type Claim struct {
	Fields Field   // the fields they have spoken of
	Seen   Instant // their latest sight of the row
}

// Origin holds a row's claims, by rank.
type Origin [APIRank + 1]Claim

// RankOf is the highest rank that has spoken of f.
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

// Seen is the latest sight of the row by any source.
func (o Origin) Seen() Instant {
	return max(o[ListingRank].Seen, o[PageRank].Seen, o[APIRank].Seen)
}
