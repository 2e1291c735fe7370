package model

// Closing says that a pull request closes an issue.
type Closing struct {
	Ref
	How string `json:"how"`
}

// The ways in which a Closing is known.
const (
	ClosingLinked = "linked" // GitHub has linked the two
	ClosingWords  = "words"
)

// Issue is one read of an issue that a pull request closes.
type Issue struct {
	Ref
	Visibility                     Visibility // of its repository
	Title, Body                    string
	Author                         Account
	State                          State
	CreatedAt, UpdatedAt, ClosedAt Time
	Labels                         []string
	// GoneAt is when its repository was found not to have it. Such a read has no other fields.
	GoneAt Time
}
