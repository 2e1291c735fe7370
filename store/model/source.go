package model

import (
	"fmt"
	"slices"
	"strings"
)

// Source is one way of learning about a pull request. Each source is one bit, so sources combine with | into a set.
// Archives store a source by its name, not by its bit.
type Source uint64

// The sources. A new one also needs a line in the table below.
const (
	GraphQL Source = 1 << iota
	REST
	Backup
	Page
	Listing
	GitHubBackup // python-github-backup
	Events       // GH Archive and the Events API
	Migration
	Capture // a page with the time at which it was fetched

	// APIs is the set of sources that give GitHub's own API replies, live or from a backup.
	// To ask whose word counts, use Rank: other sources can have the API's rank too.
	APIs = GraphQL | REST | Backup

	// Fragments is the set of sources that give texts as they were typed,
	// but never show that they hold all of a pull request.
	Fragments = GitHubBackup | Events | Migration
)

type sourceInfo struct {
	source Source
	name   string
	rank   Rank
	// provesGone is set if an item that a whole read of this source lacks can be taken as deleted.
	// A source that leaves it out can add to an archive, but can never make an item vanish.
	provesGone bool
}

var sources = []sourceInfo{
	{source: GraphQL, name: "graphql", rank: APIRank, provesGone: true},
	{source: REST, name: "rest", rank: APIRank, provesGone: true},
	{source: Backup, name: "backup", rank: APIRank, provesGone: true},
	{source: Page, name: "page", rank: PageRank, provesGone: true},
	{source: Listing, name: "listing", rank: ListingRank},
	{source: GitHubBackup, name: "github-backup", rank: APIRank},
	{source: Events, name: "events", rank: APIRank},
	{source: Migration, name: "migration", rank: APIRank},
	{source: Capture, name: "capture", rank: PageRank, provesGone: true},
}

func sourcesWhere(matches func(sourceInfo) bool) (set Source) {
	for _, info := range sources {
		if matches(info) {
			set |= info.source
		}
	}
	return set
}

// ProvesGone reports whether a whole read by one of the set's members may declare an item vanished.
func (s Source) ProvesGone() bool {
	return s&sourcesWhere(func(info sourceInfo) bool { return info.provesGone }) != 0
}

// String lists the set's members with commas, as the timeline's sources column does.
func (s Source) String() string {
	var names []string
	for _, info := range sources {
		if s&info.source != 0 {
			names = append(names, info.name)
		}
	}
	return strings.Join(names, ",")
}

// ParseSource is the inverse of String. It leaves out any name that is not exactly that of a source.
func ParseSource(list string) Source {
	names := strings.Split(list, ",")
	return sourcesWhere(func(info sourceInfo) bool { return slices.Contains(names, info.name) })
}

// MarshalText spells the set as String does.
func (s Source) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText is the inverse of MarshalText. It refuses an unknown name,
// which would be lost when the row is written back.
func (s *Source) UnmarshalText(text []byte) error {
	for name := range strings.SplitSeq(string(text), ",") {
		if name != "" && ParseSource(name) == 0 {
			return fmt.Errorf("%q is not a source that this prarchive knows", name)
		}
	}
	*s = ParseSource(string(text))
	return nil
}

// Rank says whose word counts when sources differ. The higher rank wins.
type Rank int

// The ranks.
const (
	NoRank Rank = iota - 1
	ListingRank
	PageRank
	APIRank
)

// Rank gives the rank of the set's highest member.
func (s Source) Rank() Rank {
	rank := NoRank
	for _, info := range sources {
		if s&info.source != 0 {
			rank = max(rank, info.rank)
		}
	}
	return rank
}

// Sources gives the set of sources that have this rank.
func (r Rank) Sources() Source {
	return sourcesWhere(func(info sourceInfo) bool { return info.rank == r })
}
