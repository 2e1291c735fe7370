// Package source holds what the scheduler and the collectors say to each other, and what the collectors share.
//
// A collector reads GitHub in one way: through GraphQL, through REST, or from HTML pages. The scheduler
// sends it a Request for each Page of a listing, and then gives it the pull requests to read. The collector
// hands each result to a Receiver.
package source

import (
	"fmt"
	"hash/fnv"
	"strings"

	"github.com/prarchive/prarchive/store/model"
)

// Walk is an order in which to list pull requests.
type Walk int

// The walks.
const (
	NoWalk        Walk = iota // list none: only the repository, and what is watched
	OldestFirst               // by creation, the one order that a change cannot disturb
	LatestUpdated             // by updated_at, newest first
)

// Request asks for one page of a listing.
type Request struct {
	Repo   string
	Walk   Walk
	Cursor string
	// Opening marks the first request for a repository, which also gets Page.Repo, Newest, Total and Labels.
	Opening bool
	// Expect is how many pull requests there are thought to be, so that a page in a shared query need be no larger.
	// 0 is not known.
	Expect int
	// Watch offers pull requests for which a model.Watch is wanted. A source answers for as many as cost nothing extra.
	Watch []int
	// Above is the last Page.Counted, for a source that cannot list and has to try the numbers in turn.
	Above int
}

// Page is the answer to a Request.
type Page struct {
	Repo   model.Repo
	At     model.Instant
	Newest model.Time // the latest updated_at of any pull request
	Total  int        // how many pull requests the repository has; 0 if the source cannot say
	Labels []model.Label

	Entries []model.Entry
	Hidden  int    // how many more the page has, which GitHub withholds
	Others  int    // how many of its rows are issues
	Next    string // "" on the last page
	// Counted is set by a source that could not list. It is the highest number in use, and
	// Entries holds the numbers past Request.Above and the open pull requests, all without times.
	Counted int
	Watched []model.Watch // for as many of Request.Watch as there was room for, in order
}

// Owned is one of an owner's repositories.
type Owned struct {
	model.Repo
	Fork, Archived bool
}

// Receiver receives what a collector reads. An error from it ends the read.
type Receiver interface {
	// Got takes a snapshot, with its model.Watch digest if the source has one.
	Got(want model.Want, snapshot *model.Snapshot, watch string) error
	// Missing reports that GitHub has no such pull request.
	Missing(want model.Want, at model.Instant, alone bool) error
	// Failed reports that one pull request could not be read.
	Failed(want model.Want, cause error) error
	// Doubt takes back earlier snapshots: those pull requests have to be read again, alone.
	Doubt(numbers []int) error
}

// Fingerprint digests what a source's listing showed.
func Fingerprint(of model.Source, parts ...string) string {
	hash := fnv.New64a()
	hash.Write([]byte(strings.Join(parts, "\x00")))
	return fmt.Sprintf("%s:%x", of, hash.Sum64())
}

// Comparable reports whether two fingerprints come from one source.
func Comparable(a, b string) bool {
	first, _, _ := strings.Cut(a, ":")
	return first != "" && strings.HasPrefix(b, first+":")
}
