package model

import (
	"strings"
	"unicode"
)

// Kind is REST's name for an event, with underscores. Kinds that are not listed here are stored too.
type Kind string

// The kinds that the code treats specially.
const (
	Commented             Kind = "commented"
	Reviewed              Kind = "reviewed"
	Committed             Kind = "committed"
	CommitCommented       Kind = "commit_commented"
	CrossReferenced       Kind = "cross_referenced"
	Referenced            Kind = "referenced"
	Labeled               Kind = "labeled"
	Unlabeled             Kind = "unlabeled"
	Milestoned            Kind = "milestoned"
	Demilestoned          Kind = "demilestoned"
	Renamed               Kind = "renamed"
	Assigned              Kind = "assigned"
	Unassigned            Kind = "unassigned"
	ReviewRequested       Kind = "review_requested"
	ReviewRequestRemoved  Kind = "review_request_removed"
	ReviewDismissed       Kind = "review_dismissed"
	ForcePushed           Kind = "head_ref_force_pushed"
	BaseForcePushed       Kind = "base_ref_force_pushed"
	CommentDeleted        Kind = "comment_deleted"
	BaseChanged           Kind = "base_ref_changed"
	MergedEvent           Kind = "merged"
	ClosedEvent           Kind = "closed"
	Reopened              Kind = "reopened"
	ReadyForReview        Kind = "ready_for_review"
	ConvertToDraft        Kind = "convert_to_draft"
	AddedToMergeQueue     Kind = "added_to_merge_queue"
	RemovedFromMergeQueue Kind = "removed_from_merge_queue"
	Unknown               Kind = "unknown"

	// These two are never rows of the timeline.
	ReviewComment Kind = "review_comment"
	PullRequest   Kind = "pull_request"
)

// The states of a review, which are its subject.
const (
	Approved         = "approved"
	ChangesRequested = "changes_requested"
	ReviewCommented  = "commented"
	Dismissed        = "dismissed"
)

// KindInfo describes a kind.
type KindInfo struct {
	GraphQLType string // its type in GraphQL, if the kind does not follow from the type's name
	Prefix      string // how its anchors start; GitHub numbers the items of each prefix separately
	Text        bool   // its body is a text that someone wrote, and can edit
	ShownBy     Source // the sources whose whole read is sure to hold every such item
	Phrase      string // what its actor did; %s stands for the subject
	Lasting     Field  // the fields that GitHub may lose, but whose values cannot become untrue
	// Guarded is set if REST leaves such items out, with no sign, for a token that lacks a further permission.
	Guarded bool
}

// commitFields are those in which an event names a commit. They turn null once GitHub has collected it.
const commitFields = FieldSubject | FieldBody | FieldPrior

const eventPrefix = "event-"

// kinds describes each kind that we know. A kind with no Prefix is an issue event. A kind with no ShownBy can only be
// declared vanished by a source that has shown that very item before.
var kinds = map[Kind]KindInfo{
	Commented: {
		GraphQLType: "IssueComment", Prefix: "issuecomment-", Text: true, ShownBy: APIs | Page | Capture,
		Phrase: "commented",
	},
	Reviewed: {
		GraphQLType: "PullRequestReview", Prefix: "pullrequestreview-", Text: true, ShownBy: APIs | Page | Capture,
		Phrase: "reviewed", Lasting: FieldSHA,
	},
	ReviewComment: {
		Prefix: "discussion_r", Text: true, ShownBy: APIs | Page | Capture, Phrase: "commented",
		Lasting: FieldSHA | FieldHunk | FieldPath,
	},
	CommitCommented: {
		GraphQLType: "PullRequestCommitCommentThread", Prefix: "commitcomment-", Text: true,
		Phrase: "commented on commit %s", Lasting: FieldSubject,
	},
	Committed: {
		GraphQLType: "PullRequestCommit", Prefix: "commit-", ShownBy: APIs | Page | Capture, Phrase: "committed %s",
		Lasting: FieldDetail,
	},
	CrossReferenced: {Prefix: "ref-", ShownBy: GraphQL, Guarded: true, Phrase: "mentioned this in %s"},

	Referenced:           {ShownBy: APIs, Phrase: "referenced this in commit %s", Lasting: commitFields},
	Labeled:              {ShownBy: APIs, Phrase: "added the label %s", Lasting: FieldSubject | FieldTarget},
	Unlabeled:            {ShownBy: APIs, Phrase: "removed the label %s", Lasting: FieldSubject | FieldTarget},
	Milestoned:           {ShownBy: APIs, Phrase: "added this to the milestone %s", Lasting: FieldSubject},
	Demilestoned:         {ShownBy: APIs, Phrase: "removed this from the milestone %s", Lasting: FieldSubject},
	Renamed:              {GraphQLType: "RenamedTitleEvent", ShownBy: APIs, Phrase: "changed the title to %s"},
	Assigned:             {ShownBy: APIs, Phrase: "assigned %s"},
	Unassigned:           {ShownBy: APIs, Phrase: "unassigned %s"},
	ReviewRequested:      {ShownBy: APIs, Phrase: "requested a review from %s"},
	ReviewRequestRemoved: {ShownBy: APIs, Phrase: "removed the review request for %s"},
	ReviewDismissed:      {ShownBy: APIs, Phrase: "dismissed a review", Lasting: FieldTarget | FieldPrior},
	ForcePushed:          {ShownBy: APIs, Phrase: "force-pushed to %s", Lasting: commitFields},
	MergedEvent:          {ShownBy: APIs, Phrase: "merged this as %s", Lasting: commitFields},
	ClosedEvent:          {ShownBy: APIs, Phrase: "closed this"},
	Reopened:             {ShownBy: APIs, Phrase: "reopened this"},
	ReadyForReview:       {ShownBy: APIs, Phrase: "marked this as ready for review"},
	ConvertToDraft:       {ShownBy: APIs, Phrase: "marked this as a draft"},
	"head_ref_deleted":   {ShownBy: APIs, Phrase: "deleted the branch"},
	"head_ref_restored":  {ShownBy: APIs, Phrase: "restored the branch"},
	"locked":             {ShownBy: APIs, Phrase: "locked the conversation"},
	"unlocked":           {ShownBy: APIs, Phrase: "unlocked the conversation"},
	"mentioned":          {ShownBy: APIs, Phrase: "was mentioned"},
	"subscribed":         {ShownBy: APIs, Phrase: "subscribed"},
	"unsubscribed":       {ShownBy: APIs, Phrase: "unsubscribed"},
	CommentDeleted:       {ShownBy: APIs, Phrase: "deleted a comment"},

	BaseForcePushed:       {Phrase: "force-pushed the base branch to %s", Lasting: commitFields},
	BaseChanged:           {Phrase: "changed the base branch to %s", Lasting: FieldSubject | FieldPrior},
	AddedToMergeQueue:     {Phrase: "added this to the merge queue"},
	RemovedFromMergeQueue: {Phrase: "removed this from the merge queue"},
	"auto_merge_enabled":  {Phrase: "enabled auto-merge"},
	"auto_merge_disabled": {Phrase: "disabled auto-merge"},
	"connected":           {Phrase: "linked an issue", Guarded: true},
	"disconnected":        {Phrase: "unlinked an issue", Guarded: true},
	"deployed":            {Phrase: "deployed this", Guarded: true},
	Unknown:               {Phrase: "did something that the source does not name"},
}

// Info describes k, also when the code has never met it.
func (k Kind) Info() KindInfo {
	info := kinds[k]
	if info.Prefix == "" {
		info.Prefix = eventPrefix
	}
	if info.Phrase == "" {
		// The events of projects and deployments are among these.
		info.Phrase, info.Guarded = strings.ReplaceAll(string(k), "_", " "), true
	}
	return info
}

// IssueEvent reports whether GitHub counts k among its issue events: those that the repository's
// event feed lists, and that a batched query can lose.
func (k Kind) IssueEvent() bool { return kinds[k].Prefix == "" }

// KindOfType names the kind of a GraphQL timeline type. As a rule, HeadRefDeletedEvent becomes head_ref_deleted.
func KindOfType(typeName string) Kind {
	for kind, info := range kinds {
		if info.GraphQLType == typeName && typeName != "" {
			return kind
		}
	}
	var name strings.Builder
	for i, r := range strings.TrimSuffix(typeName, "Event") {
		if i > 0 && unicode.IsUpper(r) {
			name.WriteByte('_')
		}
		name.WriteRune(unicode.ToLower(r))
	}
	return Kind(name.String())
}

// KindOfEvent names the kind of a REST event.
func KindOfEvent(event string) Kind { return Kind(strings.ReplaceAll(event, "-", "_")) }
