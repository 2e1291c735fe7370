package model

// Entry is what a cheap listing shows of a pull request.
type Entry struct {
	Number    int
	CreatedAt Time
	UpdatedAt Time
	// Fingerprint is a digest of all that the listing showed. It starts with the source's name, because only two
	// fingerprints from the same source can be compared.
	Fingerprint string
	// Items and Threads estimate the pull request's size. Items is 0 when there is no estimate.
	Items, Threads int
}

// Cause says why a pull request is to be read.
type Cause string

// The causes.
const (
	CauseNew      Cause = "it is new"
	CauseChanged  Cause = "it has changed"
	CauseAsked    Cause = "it was asked for"
	CauseUnlisted Cause = "GitHub no longer lists it"
	CauseDoubt    Cause = "a batched read left a doubt"
	CauseRecheck  Cause = "its last read may have been too early"
	CauseRolling  Cause = "it has not been checked for a long time"
	CauseBroken   Cause = "its rows do not match the ledger"
	CauseGap      Cause = "the token may now read more of it"
)

// Want is a pull request that is due to be read.
type Want struct {
	Entry
	Cause Cause
	Alone bool // it must not share a request with another timeline
	// Edits gives the time of each text's last archived edit, by anchor. Its history need not be read again.
	Edits map[string]Time
}

// Watch is a digest of what can change on an open pull request without leaving a trace elsewhere: which threads are
// resolved, and the state of its checks.
type Watch struct {
	Number int
	Digest string
}

// Marks says where a repository's next sync carries on. Its times come from GitHub's data, never from our clock.
type Marks struct {
	// Covered is set once a listing has reached every pull request updated since CoveredSince.
	Covered      bool `json:"covered,omitzero"`
	CoveredSince Time `json:"covered_since,omitzero"`
	// Via is the source that Listed, Updated and Sweep belong to.
	Via     Source `json:"via,omitzero"`
	Listed  bool   `json:"listed,omitzero"`  // that source has itself listed all that is covered
	Updated Time   `json:"updated,omitzero"` // the newest updated_at when the last listing began
	Sweep   Sweep  `json:"sweep,omitzero"`

	// Shortfall says how the last listing fell short of GitHub's count of pull requests, if it did.
	Shortfall string `json:"shortfall,omitzero"`

	Counted int `json:"counted,omitzero"` // the highest number that a crawl has dealt with
	// Lengths has the number of items in each timeline, by pull request.
	// A small repository can have it in place of Events.
	Lengths  map[int]int `json:"lengths,omitzero"`
	Labels   []Label     `json:"labels,omitzero"`
	Events   Feed        `json:"events,omitzero"`
	Comments Feed        `json:"comments,omitzero"`
}

// Sweep is a position in the listing of all pull requests, oldest first.
type Sweep struct {
	Cursor  string `json:"cursor,omitzero"`
	Created Time   `json:"created,omitzero"` // when the last pull request before Cursor was created
	Count   int    `json:"count,omitzero"`   // how many came before Cursor
}

// Feed is a position in one of a repository's feeds.
type Feed struct {
	ETag string `json:"etag,omitzero"`
	ID   int64  `json:"id,omitzero"`
	Time Time   `json:"time,omitzero"`
}

// Sighting is an item as a repository's feed shows it.
type Sighting struct {
	Number int
	Anchor string
	Body   string
	Text   bool // the feed shows the item's Body
}
