package model

import (
	"cmp"
	"strconv"
	"strings"

	"encoding/json"
)

// Item is one row of a timeline, or one review comment.
type Item struct {
	// Anchor identifies the item within its pull request, in every source. It is the
	// anchor on GitHub's page where there is one. NewItem and its siblings set it.
	Anchor     string
	Kind       Kind
	ID         int64
	OccurredAt Time
	Actor      Account
	Subject    string
	Body       string
	EditedAt   Time   // when Body was written, if not at the start
	SHA        string // the commit that a review or a review comment is about
	Prior      string // what the event replaced: a head, a title, a base branch, a review's state
	TargetID   int64  // the id of the label, account or review that the event is about
	Committer  Account
	Reactions  Reactions
	Detail     string // a JSON object: all else that the source gave

	// Only review comments have these.
	ReviewID int64
	ThreadID int64
	Path     string
	Line     int
	Hunk     string
	Resolved bool

	Silent Field // the fields that the source does not speak of

	// The store sets these.
	Seq         int
	Sources     Source
	Origin      Origin
	FieldTimes  FieldTimes
	BodySince   Instant // when Body was first seen, if it has been seen again since
	FormerActor Account // who the actor was, once that account is deleted
	GoneAt      Instant
	Standing    Standing // see FirstStanding
}

// PullAnchor stands for the pull request's own title and description.
const PullAnchor = "description"

const provisionalMark = "~"

// NewItem starts an item that GitHub numbers.
func NewItem(kind Kind, id int64) Item {
	return Item{Anchor: kind.Info().Prefix + strconv.FormatInt(id, 10), Kind: kind, ID: id}
}

// NewCommit starts a commit, which is known by its hash.
func NewCommit(sha string) Item {
	return Item{Anchor: "commit-" + sha, Kind: Committed, Subject: sha}
}

// NewCrossReference starts a cross-reference, which is known by its source.
func NewCrossReference(source Ref) Item {
	return Item{Anchor: "ref-" + strings.ToLower(source.String()), Kind: CrossReferenced, Subject: source.String()}
}

// NewProvisional starts an item whose number the source does not show. The name must be the same whenever that row is
// read. When a better source reads the pull request, its own item replaces this one.
func NewProvisional(kind Kind, name string) Item {
	return Item{Anchor: provisionalMark + name, Kind: kind}
}

// Provisional reports whether the item came from NewProvisional.
func (it *Item) Provisional() bool { return strings.HasPrefix(it.Anchor, provisionalMark) }

// Who names the item's actor, also once that account is deleted, if it was seen before.
func (it *Item) Who() Account { return cmp.Or(it.Actor, it.FormerActor) }

// InTimeline reports whether the item is a row of the timeline view.
func (it *Item) InTimeline() bool { return it.GoneAt == 0 && it.Kind != ReviewComment }

// ItemSlots lists where each field of an Item lives.
var ItemSlots = []Slot[Item]{
	value(FieldKind, func(it *Item) *Kind { return &it.Kind }),
	value(FieldTime, func(it *Item) *Time { return &it.OccurredAt }),
	value(FieldActor, func(it *Item) *Account { return &it.Actor }),
	value(FieldSubject, func(it *Item) *string { return &it.Subject }),
	value(FieldBody, func(it *Item) *string { return &it.Body }),
	value(FieldBody, func(it *Item) *Time { return &it.EditedAt }),
	value(FieldSHA, func(it *Item) *string { return &it.SHA }),
	value(FieldPrior, func(it *Item) *string { return &it.Prior }),
	value(FieldTarget, func(it *Item) *int64 { return &it.TargetID }),
	value(FieldCommitter, func(it *Item) *Account { return &it.Committer }),
	value(FieldReactions, func(it *Item) *Reactions { return &it.Reactions }),
	value(FieldDetail, func(it *Item) *string { return &it.Detail }),
	value(FieldReview, func(it *Item) *int64 { return &it.ReviewID }),
	value(FieldThread, func(it *Item) *int64 { return &it.ThreadID }),
	value(FieldPath, func(it *Item) *string { return &it.Path }),
	value(FieldLine, func(it *Item) *int { return &it.Line }),
	value(FieldHunk, func(it *Item) *string { return &it.Hunk }),
	value(FieldResolved, func(it *Item) *bool { return &it.Resolved }),
}

// Empty gives the fields that hold no value. A source that cannot tell an empty field from a missing one
// sets Silent to these.
func (it *Item) Empty() Field { return emptyFields(ItemSlots, it) }

// GitPerson is a name in a commit, which need not belong to any account.
type GitPerson struct {
	Name  string `json:"name,omitzero"`
	Email string `json:"email,omitzero"`
	Date  Time   `json:"date,omitzero"`
}

// CommitDetail is the Detail of a commit. The commits view reads it, so every source spells it alike.
type CommitDetail struct {
	Author    GitPerson `json:"author,omitzero"`
	Committer GitPerson `json:"committer,omitzero"`
	Parents   int       `json:"parents,omitzero"` // how many it has, if the source says
}

// ReferenceDetail is the Detail of a cross-reference. Package revert reads it, so every source spells it alike.
type ReferenceDetail struct {
	Title       string     `json:"title,omitzero"`
	PullRequest bool       `json:"pull_request,omitzero"`
	WillClose   bool       `json:"will_close,omitzero"`
	Visibility  Visibility `json:"visibility,omitzero"` // of the repository that it comes from
	// State is the state of the referring pull request when a page was saved. It is not taken from the APIs, because it
	// changes without any event that would make us read it again.
	State State `json:"state,omitzero"`
}

// MentionDetail is the Detail of a commit that references the pull request. Package revert reads it.
type MentionDetail struct {
	Repo       string     `json:"commit_repo,omitzero"`
	Visibility Visibility `json:"visibility,omitzero"`
	// A link listing has no messages, but shows how one starts and what it links to.
	Headline string   `json:"headline,omitzero"`
	Commits  []string `json:"linked_commits,omitempty"`
	Numbers  []int    `json:"linked_numbers,omitempty"`
	Date     string   `json:"date,omitzero"`
}

// Earliest gives the time at which the item occurred. If a listing gave only the day, it gives the start of that day.
func (it *Item) Earliest() Time {
	if it.OccurredAt != "" {
		return it.OccurredAt
	}
	first, _, _ := ParsePeriod(DetailOf[MentionDetail](it).Date)
	return first
}

// DetailOf decodes as much of an item's Detail as fits a T.
func DetailOf[T any](it *Item) (detail T) {
	if it.Detail != "" {
		_ = json.Unmarshal([]byte(it.Detail), &detail) // what does not fit stays zero
	}
	return detail
}
