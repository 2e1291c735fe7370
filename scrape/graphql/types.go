package graphql

import (
	"github.com/prarchive/prarchive/scrape/source"
	"github.com/prarchive/prarchive/store/model"
)

// The types in this file hold GitHub's answers. Their tags are the names in fragments.graphql.

// object is any of the small things that a pull request or an event points to, such as an account, a commit or a label.
// The same tags spell it in an event's detail.
type object struct {
	Type         string      `json:"__typename,omitzero"`
	ID           string      `json:"id,omitzero"`
	Login        string      `json:"login,omitzero"`
	CombinedSlug string      `json:"combinedSlug,omitzero"`
	OID          string      `json:"oid,omitzero"`
	Message      string      `json:"message,omitzero"`
	Name         string      `json:"name,omitzero"`
	Color        string      `json:"color,omitzero"`
	Number       int         `json:"number,omitzero"`
	Title        string      `json:"title,omitzero"`
	Repository   *repoName   `json:"repository,omitzero"`
	Rest         source.Rest `json:",embed"`
}

type repoName struct {
	NameWithOwner string     `json:"nameWithOwner"`
	Visibility    visibility `json:"visibility,omitzero"`
}

// visibility is PUBLIC, PRIVATE or INTERNAL.
type visibility string

func (v visibility) model() model.Visibility {
	if v == "" {
		return ""
	}
	return model.VisibilityOf(new(v != "PUBLIC"))
}

// text is what everything with a body has.
type text struct {
	ID              string         `json:"id"`
	Author          *object        `json:"author"`
	Association     string         `json:"authorAssociation"`
	Body            string         `json:"body"`
	CreatedAt       model.Time     `json:"createdAt"`
	LastEditedAt    model.Time     `json:"lastEditedAt"`
	Editor          *object        `json:"editor"`
	MinimizedReason string         `json:"minimizedReason"`
	State           string         `json:"state"`
	Reactions       reactionGroups `json:"reactionGroups"`
	edits           connection[edit]
}

type reactionGroups []struct {
	Content  string `json:"content"`
	Reactors count  `json:"reactors"`
}

func (groups reactionGroups) counts() (all model.Reactions) {
	counts := map[string]*int{
		"THUMBS_UP": &all.ThumbsUp, "THUMBS_DOWN": &all.ThumbsDown, "LAUGH": &all.Laugh, "HOORAY": &all.Hooray,
		"CONFUSED": &all.Confused, "HEART": &all.Heart, "ROCKET": &all.Rocket, "EYES": &all.Eyes,
	}
	for _, group := range groups {
		if count := counts[group.Content]; count != nil {
			*count = group.Reactors.TotalCount
		}
	}
	return all
}

type count struct {
	TotalCount    int `json:"totalCount"`
	FilteredCount int `json:"filteredCount"`
}

type edit struct {
	Diff      *string    `json:"diff"`      // the whole text, despite its name
	DeletedAt model.Time `json:"deletedAt"` // once someone has deleted the revision, Diff is null or reads "deleted"
	EditedAt  model.Time `json:"editedAt"`
	Editor    *object    `json:"editor"`
}

// checks is the state of the checks on a pull request or a commit.
type checks struct {
	Rollup struct {
		State string `json:"state"`
	} `json:"statusCheckRollup"`
}

type headCommit struct {
	Commit checks `json:"commit"`
}

type pullNode struct {
	text
	checks
	Head           connection[headCommit] `json:"head"`
	Number         int                    `json:"number"`
	Title          string                 `json:"title"`
	IsDraft        bool                   `json:"isDraft"`
	Locked         bool                   `json:"locked"`
	UpdatedAt      model.Time             `json:"updatedAt"`
	ClosedAt       model.Time             `json:"closedAt"`
	MergedAt       model.Time             `json:"mergedAt"`
	MergedBy       *object                `json:"mergedBy"`
	MergeCommit    object                 `json:"mergeCommit"`
	BaseRefName    string                 `json:"baseRefName"`
	BaseRefOID     string                 `json:"baseRefOid"`
	HeadRefName    string                 `json:"headRefName"`
	HeadRefOID     string                 `json:"headRefOid"`
	HeadRepository repoName               `json:"headRepository"`
	Milestone      object                 `json:"milestone"`
	Additions      int                    `json:"additions"`
	Deletions      int                    `json:"deletions"`
	ChangedFiles   int                    `json:"changedFiles"`
	Commits        count                  `json:"commits"`

	Timeline  connection[itemNode]      `json:"timelineItems"`
	NotEvents *count                    `json:"notEvents"` // counts the timeline's items that are not issue events
	Threads   connection[thread]        `json:"reviewThreads"`
	Files     connection[file]          `json:"files"`
	Labels    connection[object]        `json:"labels"`
	Assignees connection[object]        `json:"assignees"`
	Requests  connection[reviewRequest] `json:"reviewRequests"`
	Closes    connection[object]        `json:"closingIssuesReferences"`
}

type file struct {
	Path      string `json:"path"`
	Additions int    `json:"additions"`
	Deletions int    `json:"deletions"`
}

type reviewRequest struct {
	Reviewer *object `json:"requestedReviewer"`
}

type thread struct {
	ID         string              `json:"id"`
	IsResolved bool                `json:"isResolved"`
	ResolvedBy object              `json:"resolvedBy"`
	Comments   connection[comment] `json:"comments"`
}

// comment is a review comment or a comment on a commit.
type comment struct {
	text
	Path           string `json:"path"`
	Line           int    `json:"line"`
	OriginalLine   int    `json:"originalLine"`
	StartLine      int    `json:"startLine"`
	DiffHunk       string `json:"diffHunk"`
	OriginalCommit object `json:"originalCommit"`
	Review         object `json:"pullRequestReview"`
}

// itemNode is a timeline item of any type.
type itemNode struct {
	text
	Type        string     `json:"__typename"`
	Actor       *object    `json:"actor"`
	SubmittedAt model.Time `json:"submittedAt"`
	CanPush     *bool      `json:"authorCanPushToRepository"`
	Reviewed    object     `json:"reviewed"`  // the commit of a review
	Discussed   object     `json:"discussed"` // the commit of a thread on a commit
	Pushed      *commit    `json:"pushed"`
	eventFields

	kind     model.Kind
	comments connection[comment] // the comments of a thread on a commit
	withheld string              // GitHub's reason for leaving out a part of it
}

// eventFields say what an event is about, such as a label or a commit. We call them its operands. Those that no column
// takes become the event's detail.
type eventFields struct {
	namedOperands
	Rest source.Rest `json:",embed"`
}

// namedOperands are the operands that the code reads.
type namedOperands struct {
	Label               *object   `json:"label,omitzero"`
	MilestoneTitle      string    `json:"milestoneTitle,omitzero"`
	CurrentTitle        string    `json:"currentTitle,omitzero"`
	PreviousTitle       string    `json:"previousTitle,omitzero"`
	CurrentRefName      string    `json:"currentRefName,omitzero"`
	PreviousRefName     string    `json:"previousRefName,omitzero"`
	Assignee            *object   `json:"assignee,omitzero"`
	RequestedReviewer   *object   `json:"requestedReviewer,omitzero"`
	Commit              *object   `json:"commit,omitzero"`
	BeforeCommit        *object   `json:"beforeCommit,omitzero"`
	AfterCommit         *object   `json:"afterCommit,omitzero"`
	Source              *object   `json:"source,omitzero"`
	WillCloseTarget     bool      `json:"willCloseTarget,omitzero"`
	CommitRepository    *repoName `json:"commitRepository,omitzero"`
	IsCrossRepository   bool      `json:"isCrossRepository,omitzero"`
	IsDirectReference   bool      `json:"isDirectReference,omitzero"`
	Review              *object   `json:"review,omitzero"`
	PreviousReviewState string    `json:"previousReviewState,omitzero"`
	DismissalMessage    string    `json:"dismissalMessage,omitzero"`
}

type commit struct {
	OID           string     `json:"oid"`
	Message       string     `json:"message"`
	AuthoredDate  model.Time `json:"authoredDate"`
	CommittedDate model.Time `json:"committedDate"`
	Author        gitActor   `json:"author"`
	Committer     gitActor   `json:"committer"`
	Parents       count      `json:"parents"`
}

type gitActor struct {
	Name  string  `json:"name"`
	Email string  `json:"email"`
	User  *object `json:"user"`
}
