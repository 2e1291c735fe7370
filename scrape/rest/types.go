package rest

import (
	"net/url"
	"strings"

	"github.com/prarchive/prarchive/scrape/source"
	"github.com/prarchive/prarchive/store/model"
)

// These types stand in for go-github's, which drop many fields and keep no unknown ones.

type user struct {
	Login string `json:"login"`
	ID    int64  `json:"id"`
	Type  string `json:"type"`
}

func (u *user) account() model.Account {
	if u == nil {
		return model.Account{}
	}
	return model.NewAccount(u.Login, u.ID, u.Type)
}

type team struct {
	ID   int64  `json:"id"`
	Slug string `json:"slug"`
}

// account names a team as org/slug. Only a team of the repository's owner can be asked for a review.
func (t *team) account(repo model.Repo) model.Account {
	owner, _ := repo.Split()
	return model.Account{Login: owner + "/" + t.Slug, ID: t.ID, Type: model.Team}
}

type repository struct {
	ID       int64  `json:"id"`
	FullName string `json:"full_name"`
	HTMLURL  string `json:"html_url"`
	Private  *bool  `json:"private"`
	Fork     bool   `json:"fork"`
	Archived bool   `json:"archived"`
	HasPulls *bool  `json:"has_pull_requests"` // older servers do not have the setting
}

func (r *repository) repo() model.Repo {
	repo := model.Repo{ID: r.ID, Name: r.FullName, Visibility: model.VisibilityOf(r.Private)}
	if u, err := url.Parse(r.HTMLURL); err == nil {
		repo.Host = u.Host
	}
	return repo
}

type branch struct {
	Ref  string     `json:"ref"`
	SHA  string     `json:"sha"`
	Repo repository `json:"repo"`
}

type milestone struct {
	Title string `json:"title"`
}

// Pull is a pull request as REST gives it.
type Pull struct {
	ID                 int64         `json:"id"`
	Number             int           `json:"number"`
	HTMLURL            string        `json:"html_url"`
	Title              string        `json:"title"`
	Body               string        `json:"body"`
	State              model.State   `json:"state"`
	Draft              bool          `json:"draft"`
	Locked             bool          `json:"locked"`
	Association        string        `json:"author_association"`
	User               *user         `json:"user"`
	CreatedAt          model.Time    `json:"created_at"`
	UpdatedAt          model.Time    `json:"updated_at"`
	ClosedAt           model.Time    `json:"closed_at"`
	MergedAt           model.Time    `json:"merged_at"`
	MergedBy           *user         `json:"merged_by"`
	MergeCommitSHA     string        `json:"merge_commit_sha"`
	Base               branch        `json:"base"`
	Head               branch        `json:"head"`
	Milestone          milestone     `json:"milestone"`
	Labels             []model.Label `json:"labels"`
	Assignees          []*user       `json:"assignees"`
	RequestedReviewers []*user       `json:"requested_reviewers"`
	RequestedTeams     []team        `json:"requested_teams"`
	Additions          int           `json:"additions"`
	Deletions          int           `json:"deletions"`
	ChangedFiles       int           `json:"changed_files"`
	Commits            int           `json:"commits"`
	Comments           int           `json:"comments"`
	ReviewComments     int           `json:"review_comments"`
}

// Comment is a review comment or a comment on a commit.
type Comment struct {
	ID               int64            `json:"id"`
	ReviewID         int64            `json:"pull_request_review_id"`
	InReplyTo        int64            `json:"in_reply_to_id"`
	User             *user            `json:"user"`
	Body             string           `json:"body"`
	CreatedAt        model.Time       `json:"created_at"`
	UpdatedAt        model.Time       `json:"updated_at"`
	Path             string           `json:"path"`
	Line             int              `json:"line"`
	OriginalLine     int              `json:"original_line"`
	StartLine        int              `json:"start_line"`
	DiffHunk         string           `json:"diff_hunk"`
	CommitID         string           `json:"commit_id"`
	OriginalCommitID string           `json:"original_commit_id"`
	Association      string           `json:"author_association"`
	Reactions        *model.Reactions `json:"reactions"`
	PullRequestURL   string           `json:"pull_request_url"`
}

type issue struct {
	Number        int           `json:"number"`
	Title         string        `json:"title"`
	HTMLURL       string        `json:"html_url"`
	RepositoryURL string        `json:"repository_url"`
	Repository    repository    `json:"repository"`
	PullRequest   *struct{}     `json:"pull_request"`
	User          user          `json:"user"`
	CreatedAt     model.Time    `json:"created_at"`
	UpdatedAt     model.Time    `json:"updated_at"`
	Comments      int           `json:"comments"`
	Milestone     milestone     `json:"milestone"`
	Labels        []model.Label `json:"labels"`
}

func (i *issue) ref() model.Ref {
	name := i.Repository.FullName
	if _, path, ok := strings.Cut(i.RepositoryURL, "/repos/"); ok && name == "" {
		name = path
	}
	return model.Ref{Repo: name, Number: i.Number}
}

// Event is an entry of a timeline.
type Event struct {
	Event       string           `json:"event"`
	ID          int64            `json:"id"`
	Actor       *user            `json:"actor"`
	User        *user            `json:"user"`
	CreatedAt   model.Time       `json:"created_at"`
	UpdatedAt   model.Time       `json:"updated_at"`
	SubmittedAt model.Time       `json:"submitted_at"`
	CommitID    string           `json:"commit_id"`
	Body        string           `json:"body"`
	Reactions   *model.Reactions `json:"reactions"`

	SHA       string          `json:"sha"`
	Message   string          `json:"message"`
	Author    model.GitPerson `json:"author"`
	Committer model.GitPerson `json:"committer"`
	Parents   []struct{}      `json:"parents"`

	State             string    `json:"state"`
	Label             *label    `json:"label"`
	Milestone         milestone `json:"milestone"`
	Assignee          *user     `json:"assignee"`
	RequestedReviewer *user     `json:"requested_reviewer"`
	RequestedTeam     *team     `json:"requested_team"`
	Comments          []Comment `json:"comments"`
	Rename            struct {
		From string `json:"from"`
		To   string `json:"to"`
	} `json:"rename"`
	Source struct {
		Issue issue `json:"issue"`
	} `json:"source"`
	DismissedReview struct {
		State    string `json:"state"`
		ReviewID int64  `json:"review_id"`
		Message  string `json:"dismissal_message"`
	} `json:"dismissed_review"`

	Rest source.Rest `json:",embed"`
}

type label struct {
	Name  string `json:"name"`
	Color string `json:"color"`
}

// Commit gives the accounts behind a commit, which the timeline does not.
type Commit struct {
	SHA       string `json:"sha"`
	Author    *user  `json:"author"`
	Committer *user  `json:"committer"`
}

// File is one changed file.
type File struct {
	Filename  string `json:"filename"`
	Additions int    `json:"additions"`
	Deletions int    `json:"deletions"`
}
