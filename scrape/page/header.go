package page

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"github.com/prarchive/prarchive/scrape/source"
	"github.com/prarchive/prarchive/scrape/target"
	"github.com/prarchive/prarchive/store/model"
)

var (
	pullTitle   = regexp.MustCompile(`^(.*) · Pull Request #(\d{1,9}) · ([\w.-]+/[\w.-]+)(?: · [^·]*)?$`)
	titleBy     = regexp.MustCompile(` by \S+$`)
	reactStates = map[string]string{
		"pullOpened": "open", "pullQueued": "open", "pullClosed": "closed", "pullMerged": "merged", "draft": "draft",
	}
)

// embedded is the JSON behind the React header.
type embedded struct {
	Payload struct {
		Layout struct {
			Pull *embeddedPull `json:"pullRequest"`
			Repo struct {
				ID    int64  `json:"id"`
				Name  string `json:"name"`
				Owner string `json:"ownerLogin"`
			} `json:"repository"`
		} `json:"pullRequestsLayoutRoute"`
		List *struct {
			Results []struct {
				Number int `json:"number"`
			} `json:"results"`
			Page  int `json:"currentPage"`
			Pages int `json:"totalPages"`
		} `json:"repoPullsDashboardContentRoute"`
	} `json:"payload"`
}

type embeddedPull struct {
	Number int    `json:"number"`
	ID     int64  `json:"id"`
	Title  string `json:"title"`
	State  string `json:"state"`
	Author struct {
		Login string `json:"login"`
	} `json:"author"`
	BaseBranch string     `json:"baseBranch"`
	HeadBranch string     `json:"headBranch"`
	HeadOwner  string     `json:"headRepositoryOwnerLogin"`
	HeadName   string     `json:"headRepositoryName"`
	HeadSHA    string     `json:"headSha"`
	MergedBy   string     `json:"mergedBy"`
	Created    model.Time `json:"createdTime"`
	Closed     model.Time `json:"closedTime"`
	Merged     model.Time `json:"mergedTime"`
}

func (d *Document) embedded() (data embedded) {
	if d.landmarks.embedded != nil {
		// Whatever is missing is taken from the markup.
		_ = source.Decode([]byte(within(d.landmarks.embedded).Text()), &data)
	}
	return data
}

// identify finds out which pull request the page shows, by its title. A page saved from a browser can keep the meta
// tags and the JSON of the page that was visited before it, so those count only if they agree with the title.
func (r *reader) identify() (*embeddedPull, error) {
	layout := r.embedded().Payload.Layout
	inJSON := model.Ref{
		Repo: layout.Repo.Owner + "/" + layout.Repo.Name, Number: cmp.Or(layout.Pull, &embeddedPull{}).Number,
	}
	inMeta, metaIsPull, _ := target.ParseLink(r.landmarks.meta["og:url"]).Issue()
	var ref model.Ref
	match := pullTitle.FindStringSubmatch(words(r.landmarks.title))
	switch {
	case match != nil:
		ref.Repo, r.Pull.Title = match[3], titleBy.ReplaceAllString(match[1], "")
		ref.Number, _ = strconv.Atoi(match[2]) // at most nine digits
	case inJSON.Number > 0 && layout.Repo.Owner != "" && layout.Repo.Name != "":
		ref = inJSON
	case metaIsPull && r.landmarks.discussion != nil && !strings.Contains(words(r.landmarks.title), "· Issue #"):
		ref = inMeta
	}
	if ref.Number <= 0 {
		return nil, r.notAPull()
	}
	r.Repo, r.Pull.Number = r.repo(ref.Repo), ref.Number
	if id, ok := strings.CutPrefix(r.landmarks.meta["hovercard-subject-tag"], "pull_request:"); ok && inMeta == ref {
		r.Pull.ID, _ = strconv.ParseInt(id, 10, 64)
	}
	if inJSON.Number != ref.Number || !strings.EqualFold(inJSON.Repo, ref.Repo) {
		return nil, nil
	}
	r.Repo.ID = cmp.Or(layout.Repo.ID, r.Repo.ID)
	return layout.Pull, nil
}

func (d *Document) repo(name string) model.Repo {
	meta := d.landmarks.meta
	repo := model.Repo{
		Name: name, Host: cmp.Or(meta["hostname"], meta["expected-hostname"], target.ParseLink(meta["og:url"]).Host),
	}
	if strings.EqualFold(meta["octolytics-dimension-repository_nwo"], name) {
		repo.ID, _ = strconv.ParseInt(meta["octolytics-dimension-repository_id"], 10, 64)
		if public, err := strconv.ParseBool(meta["octolytics-dimension-repository_public"]); err == nil {
			repo.Visibility = model.VisibilityOf(new(!public))
		}
	}
	return repo
}

func (d *Document) notAPull() error {
	title := words(d.landmarks.title)
	switch {
	case d.landmarks.password != nil && d.landmarks.discussion == nil || strings.HasPrefix(title, "Sign in to"):
		return unreadable("it is a sign-in page. Save the pull request's page while signed in, or sync with a token")
	case strings.Contains(title, "· Issue #"):
		return unreadable("it is an issue's page, and only pull requests are archived")
	case strings.HasPrefix(strings.ToLower(title), "pull requests ·"):
		return unreadable("it is a list of pull requests. Save the page of each, or use `prarchive sync --via html`")
	}
	return unreadable(`its title, %.80q, has no "Pull Request #N · owner/repo". If it is an error page, load it again`,
		title)
}

func (r *reader) readHeader(data *embeddedPull) error {
	state := r.readMarkupHeader()
	p := &r.Pull
	if data != nil {
		state = cmp.Or(strings.ToLower(data.State), state)
		p.ID, p.Title, p.HeadSHA = cmp.Or(data.ID, p.ID), cmp.Or(data.Title, p.Title), data.HeadSHA
		p.BaseRef, p.HeadRef = cmp.Or(data.BaseBranch, p.BaseRef), cmp.Or(data.HeadBranch, p.HeadRef)
		p.CreatedAt, p.ClosedAt, p.MergedAt = data.Created, data.Closed, data.Merged
		p.Author, p.MergedBy = model.NewAccount(data.Author.Login, 0, ""), model.NewAccount(data.MergedBy, 0, "")
		if data.HeadOwner != "" && data.HeadName != "" {
			p.HeadRepo = data.HeadOwner + "/" + data.HeadName
		}
	}
	switch state {
	case "open", "draft", "queued":
		r.Pull.State, r.Pull.Draft, r.Pull.ClosedAt = model.Open, state == "draft", ""
		r.known |= model.FieldDraft | model.FieldClosed | unmerged
	case "closed":
		r.Pull.State = model.Closed
		r.known |= unmerged
	case "merged":
		r.Pull.State = model.Merged
	default:
		return unreadable("its header does not say whether it is open, closed or merged. " + redesign)
	}
	return nil
}

const (
	unmerged = model.FieldMerged | model.FieldMergedBy | model.FieldMergeSHA
	redesign = "GitHub may have redesigned its pages: upgrade prarchive, or sync with a token"
)

// readMarkupHeader reads the Rails header, or what the React one has drawn, and gives the state.
func (r *reader) readMarkupHeader() string {
	header, isBranch := r.landmarks.railsHeader, class("commit-ref")
	// SingleFile leaves out what is hidden, as the main header is while the title is edited.
	if first(header, class("State")) == nil && first(r.landmarks.stickyHeader, class("State")) != nil {
		header = r.landmarks.stickyHeader
	}
	state := strings.ToLower(words(first(header, class("State"))))
	title := func() *html.Node { return first(r.Nodes[0], class("js-issue-title")) }
	if header == nil && r.landmarks.reactStatus != nil {
		state, header = reactStates[attr(r.landmarks.reactStatus, "data-status")], r.landmarks.reactStatus
		isBranch = func(n *html.Node) bool { return href(n).Branch() != "" }
		for header.Parent != nil && first(header, isBranch) == nil &&
			first(header.Parent, class("js-discussion")) == nil {
			header = header.Parent
		}
		title = func() *html.Node {
			return cmp.Or(first(r.landmarks.reactTitle, class("markdown-title")), r.landmarks.reactTitle)
		}
	}
	if r.Pull.Title == "" && title() != nil {
		r.Pull.Title = titleText(title())
	}
	// The base comes first. A merged header does not mark it as such.
	base := first(header, isBranch)
	head := first(header, func(n *html.Node) bool { return n != base && isBranch(n) })
	_, r.Pull.BaseRef = branchOf(base)
	r.Pull.HeadRepo, r.Pull.HeadRef = branchOf(head)
	return state
}

// branchOf reads a branch as it is drawn: "name" or "owner:name", with "owner/repo:name" as its title.
func branchOf(n *html.Node) (repo, name string) {
	if to := href(n); to.Branch() != "" {
		return to.Repo(), to.Branch()
	}
	text := cmp.Or(attr(n, "title"), words(n))
	if strings.Contains(text, "unknown repository") || strings.Contains(text, "has been deleted") {
		text = strings.TrimPrefix(words(n), "unknown repository")
	}
	repo, name, qualified := strings.Cut(strings.ReplaceAll(text, " ", ""), ":")
	if !qualified {
		return "", repo
	}
	if !strings.Contains(repo, "/") {
		repo = ""
	}
	return repo, name
}
