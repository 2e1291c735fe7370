// Package model holds the types that sources and the store share, and the table of event kinds.
//
// A source turns what GitHub shows into a Snapshot of one pull request. The store merges each Snapshot into a Record,
// which is all that the archive knows of that pull request. Both are made of a Pull and its Items.
package model

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
)

// Repo identifies a repository.
type Repo struct {
	ID         int64  // GitHub's id, or 0 when the source does not show it
	Name       string // owner/name
	Host       string // the host of its web URLs, or "" when the source does not show it
	Visibility Visibility
}

// Visibility says who can read a repository. It is "" when that is not known.
type Visibility string

// The visibilities. An enterprise's internal repositories count as private.
const (
	Public  Visibility = "public"
	Private Visibility = "private"
)

// VisibilityOf converts the flag that REST's objects have, if it is there.
func VisibilityOf(private *bool) Visibility {
	switch {
	case private == nil:
		return ""
	case *private:
		return Private
	}
	return Public
}

// Split gives the two halves of the name.
func (r Repo) Split() (owner, name string) {
	owner, name, _ = strings.Cut(r.Name, "/")
	return owner, name
}

// Ref names one pull request or issue.
type Ref struct {
	Repo   string `json:"repo"`
	Number int    `json:"number"`
}

func (r Ref) String() string { return fmt.Sprintf("%s#%d", r.Repo, r.Number) }

// State is where a pull request stands.
type State string

// The states.
const (
	Open   State = "open"
	Closed State = "closed"
	Merged State = "merged"
)

// Pull is a pull request's own values, without its timeline.
type Pull struct {
	Number    int
	ID        int64
	Title     string
	Body      string
	EditedAt  Time // when Body was written, if not at the start
	State     State
	Draft     bool
	Author    Account
	CreatedAt Time
	UpdatedAt Time
	ClosedAt  Time
	MergedAt  Time
	MergedBy  Account
	MergeSHA  string
	BaseRef   string
	BaseSHA   string
	HeadRepo  string
	HeadRef   string
	HeadSHA   string
	Milestone string
	Size      Size
	Checks    string
	Labels    []Label
	Files     []File
	Assignees []Account
	Reviewers []Account // those whose review is still asked for
	Closes    []Ref
	Reactions Reactions
	Detail    string // a JSON object

	Silent Field // the fields that the source does not speak of

	// The store sets these.
	Origin       Origin
	FieldTimes   FieldTimes
	BodySince    Instant // when Body was first seen, if it has been seen again since
	ChecksHead   string  // the head that Checks is about; they say nothing of a later one
	FormerAuthor Account // who the author was, once that account is deleted
	GoneAt       Instant
}

// Who names the author, also once that account is deleted, if it was seen before.
func (p *Pull) Who() Account { return cmp.Or(p.Author, p.FormerAuthor) }

// Size is the extent of a pull request's diff.
type Size struct{ Additions, Deletions, Files int }

// Label is one of a repository's labels.
type Label struct {
	ID   int64  `json:"id"`
	Name string `json:"name"`
}

// File is one changed file.
type File struct {
	Path                 string
	Additions, Deletions int
}

// PullSlots lists where each field of a Pull lives.
var PullSlots = []Slot[Pull]{
	value(FieldID, func(p *Pull) *int64 { return &p.ID }),
	value(FieldSubject, func(p *Pull) *string { return &p.Title }),
	value(FieldBody, func(p *Pull) *string { return &p.Body }),
	value(FieldBody, func(p *Pull) *Time { return &p.EditedAt }),
	value(FieldState, func(p *Pull) *State { return &p.State }),
	value(FieldDraft, func(p *Pull) *bool { return &p.Draft }),
	value(FieldActor, func(p *Pull) *Account { return &p.Author }),
	value(FieldTime, func(p *Pull) *Time { return &p.CreatedAt }),
	value(FieldUpdated, func(p *Pull) *Time { return &p.UpdatedAt }),
	value(FieldClosed, func(p *Pull) *Time { return &p.ClosedAt }),
	value(FieldMerged, func(p *Pull) *Time { return &p.MergedAt }),
	value(FieldMergedBy, func(p *Pull) *Account { return &p.MergedBy }),
	value(FieldMergeSHA, func(p *Pull) *string { return &p.MergeSHA }),
	value(FieldBaseRef, func(p *Pull) *string { return &p.BaseRef }),
	value(FieldBaseSHA, func(p *Pull) *string { return &p.BaseSHA }),
	value(FieldHeadRepo, func(p *Pull) *string { return &p.HeadRepo }),
	value(FieldHeadRef, func(p *Pull) *string { return &p.HeadRef }),
	value(FieldHeadSHA, func(p *Pull) *string { return &p.HeadSHA }),
	value(FieldMilestone, func(p *Pull) *string { return &p.Milestone }),
	value(FieldSize, func(p *Pull) *Size { return &p.Size }),
	value(FieldChecks, func(p *Pull) *string { return &p.Checks }),
	value(FieldChecks, func(p *Pull) *string { return &p.ChecksHead }),
	list(FieldLabels, func(p *Pull) *[]Label { return &p.Labels }),
	list(FieldFiles, func(p *Pull) *[]File { return &p.Files }),
	list(FieldAssignees, func(p *Pull) *[]Account { return &p.Assignees }),
	list(FieldReviewers, func(p *Pull) *[]Account { return &p.Reviewers }),
	list(FieldCloses, func(p *Pull) *[]Ref { return &p.Closes }),
	value(FieldReactions, func(p *Pull) *Reactions { return &p.Reactions }),
	value(FieldDetail, func(p *Pull) *string { return &p.Detail }),
}

// Empty gives the fields that hold no value. A source that cannot tell an empty field from a missing one
// sets Silent to these.
func (p *Pull) Empty() Field { return emptyFields(PullSlots, p) }

// ParseRef is the inverse of Ref.String.
func ParseRef(text string) (Ref, bool) {
	repo, digits, _ := strings.Cut(text, "#")
	number, err := strconv.Atoi(digits)
	return Ref{repo, number}, err == nil
}
