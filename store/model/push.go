package model

import "strings"

// Push is one update of a branch, from a repository's activity.
type Push struct {
	ID            int64
	In            string // the repository that has the branch, if it is a fork
	Branch        string
	Actor         Account
	At            Time
	How           string // GitHub's activity_type
	Before, After string // "" if the branch was created or deleted
}

// The values of Push.How that the code tells apart.
const (
	PushMerge      = "pr_merge"
	PushQueueMerge = "merge_queue_merge"
)

// Merges reports whether GitHub made the push itself, to merge a pull request.
func (p Push) Merges() bool { return p.How == PushMerge || p.How == PushQueueMerge }

// ForgottenAccount is the Type of a push's actor who was removed with forget.
const ForgottenAccount AccountType = "forgotten"

// Activity says for which period the archive has all the pushes of one branch.
type Activity struct {
	In, Branch string // as in Push
	Lands      bool   // work lands on the branch; otherwise it was only read to date a pull request's heads
	Default    bool
	// From is the time of the oldest push that GitHub listed. Of earlier times nothing is known.
	From   Time
	ReadAt Time // when it was last known to be up to date
	// Between LostFrom and LostTo pushes can be missing, because GitHub's list no longer reached the read before.
	LostFrom, LostTo Time
	// PushedAt is what GitHub gave as the repository's last push at that read.
	PushedAt Time
	ETag     string
	Newest   Time   // the latest push that is archived; the store sets it
	Refusal  string // why the last try failed
}

// Covers reports whether every push between two times is known.
func (a Activity) Covers(from, to Time) bool {
	return a.From != "" && a.From <= from && to <= a.ReadAt && (to <= a.LostFrom || a.LostTo <= from)
}

// HeadIn gives the value of Push.In for the pull request's own branch.
func (r *Record) HeadIn() string {
	if r.HasName(r.Pull.HeadRepo) {
		return ""
	}
	return strings.ToLower(r.Pull.HeadRepo)
}

// SeenHead is a period in which reads showed an open pull request with one head.
type SeenHead struct {
	SHA         string
	First, Last Instant
	// Showed is the latest thing that those reads showed. The head was still there after that, whatever any clock says.
	Showed Time
}
