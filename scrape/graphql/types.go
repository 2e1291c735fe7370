package graphql

import (
	"github.com/prarchive/prarchive/scrape/source"
	"github.com/prarchive/prarchive/store/model"
)

// connection is a list, of which more pages may follow. Its nodes can be null.
type connection[T any] struct {
	TotalCount int
	Nodes      []*T
	PageInfo   pageEnd
	begun      bool // a page has been read, not just the count
}

type pageEnd struct {
	HasNextPage bool
	EndCursor   string
}

// pager is a connection of any node type.
type pager interface {
	// next says whether a page is still to be read, where it starts, and how many nodes are thought to be left.
	next() (pending bool, cursor string, left int)
	extend(page pager)
}

func (c *connection[T]) next() (bool, string, int) {
	return c.PageInfo.HasNextPage || !c.begun && c.TotalCount > 0, c.PageInfo.EndCursor, max(c.TotalCount-len(c.Nodes), 1)
}

func (c *connection[T]) extend(page pager) {
	if p := page.(*connection[T]); p != c {
		// A cursor that does not move would page for ever.
		stuck := c.begun && p.PageInfo.EndCursor == c.PageInfo.EndCursor
		c.TotalCount, c.PageInfo, c.Nodes = p.TotalCount, p.PageInfo, append(c.Nodes, p.Nodes...)
		c.PageInfo.HasNextPage = c.PageInfo.HasNextPage && !stuck
	}
	c.begun = true
}

// all gives the nodes that are not null.
func (c *connection[T]) all(yield func(*T) bool) {
	for _, node := range c.Nodes {
		if node != nil && !yield(node) {
			return
		}
	}
}

// object is any of the small things that a pull request or an event points to. The tags spell it in an event's detail.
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
	NameWithOwner string `json:"nameWithOwner"`
}

// text is what everything with a body has.
type text struct {
	ID              string
	Author          model.Account
	Association     string
	Body            string
	CreatedAt       model.Time
	LastEditedAt    model.Time
	MinimizedReason string
	State           string
	Reactions       model.Reactions
	edits           connection[edit]
}

type reactionGroup struct {
	Content  string
	Reactors count
}

type count struct {
	TotalCount    int
	FilteredCount int
}

type edit struct {
	Diff     *string // despite its name, the whole text; null once that revision is deleted
	EditedAt model.Time
	Editor   model.Account
}

// checks is the state of the checks on a pull request or a commit.
type checks struct{ State string }

type pullNode struct {
	text
	Checks         checks
	Head           connection[checks]
	Number         int
	Title          string
	IsDraft        bool
	Locked         bool
	UpdatedAt      model.Time
	ClosedAt       model.Time
	MergedAt       model.Time
	MergedBy       model.Account
	MergeCommit    string
	BaseRefName    string
	BaseRefOID     string
	HeadRefName    string
	HeadRefOID     string
	HeadRepository repoName
	Milestone      string
	Additions      int
	Deletions      int
	ChangedFiles   int
	Commits        count

	Timeline  connection[itemNode]
	NotEvents *count // the timeline's items that are no issue events
	Threads   connection[thread]
	Files     connection[file]
	Labels    connection[object]
	Assignees connection[object]
	Requests  connection[reviewRequest]
	Closes    connection[object]
}

type file struct {
	Path      string
	Additions int
	Deletions int
}

type reviewRequest struct {
	Reviewer *object
}

type thread struct {
	ID         string
	IsResolved bool
	ResolvedBy string
	Comments   connection[comment]
}

// comment is a review comment or a comment on a commit.
type comment struct {
	text
	Path           string
	Line           int
	OriginalLine   int
	StartLine      int
	DiffHunk       string
	OriginalCommit string
	Review         string
}

type itemNode struct {
	text
	Type        string
	Actor       model.Account
	SubmittedAt model.Time
	About       string // the commit that was reviewed or commented on
	Pushed      *commit
	eventFields

	kind     model.Kind
	comments connection[comment] // of a thread on a commit
	withheld string              // GitHub's reason for leaving out a part of it
}

// eventFields are an event's operands. Those that no column takes become its detail.
type eventFields struct {
	namedOperands
	Rest source.Rest `json:",embed"`
}

// namedOperands are those that the code reads.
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
	OID           string
	Message       string
	AuthoredDate  model.Time
	CommittedDate model.Time
	Author        gitActor
	Committer     gitActor
}

type gitActor struct {
	Name  string
	Email string
	User  model.Account
}
