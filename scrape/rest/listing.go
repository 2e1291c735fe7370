package rest

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/prarchive/prarchive/scrape/source"
	"github.com/prarchive/prarchive/scrape/transport"
	"github.com/prarchive/prarchive/store/model"
)

var walkOrder = map[source.Walk]string{
	source.OldestFirst:   "sort=created&direction=asc",
	source.LatestUpdated: "sort=updated&direction=desc",
}

// List gives one page of a listing. It reads the list of issues, which includes pull requests,
// because only that one counts comments, and so shows that one was deleted.
func (c *Collector) List(ctx context.Context, req source.Request) (*source.Page, error) {
	page := &source.Page{}
	if req.Opening {
		var err error
		if page, err = c.describe(ctx, req); err != nil {
			return nil, err
		}
	}
	if req.Walk == source.NoWalk {
		return page, nil
	}
	var issues []issue
	next, err := listPage(ctx, c, "issues", req, &issues)
	for _, i := range issues {
		if i.PullRequest != nil {
			page.Entries = append(page.Entries, i.entry())
		}
	}
	page.Next = next
	return page, err
}

// ListPulls is List for a caller without a token, who cannot afford to page through issues as well.
func (c *Collector) ListPulls(ctx context.Context, req source.Request) (*source.Page, error) {
	var pulls []Pull
	next, err := listPage(ctx, c, "pulls", req, &pulls)
	if err != nil {
		return nil, err
	}
	if len(pulls) == 0 {
		return c.getRepo(ctx, req.Repo)
	}
	page := &source.Page{Next: next, Repo: pulls[0].Base.Repo.repo(), Newest: pulls[0].UpdatedAt, At: pulls[0].UpdatedAt.Instant()}
	for _, p := range pulls {
		page.Entries = append(page.Entries, model.Entry{Number: p.Number, CreatedAt: p.CreatedAt, UpdatedAt: p.UpdatedAt})
	}
	return page, nil
}

func listPage[T any](ctx context.Context, c *Collector, family string, req source.Request, into *[]T) (next string, err error) {
	query := "state=all&per_page=100&" + walkOrder[req.Walk]
	if req.Cursor != "" {
		query = req.Cursor
	}
	reply, err := get(ctx, c, fmt.Sprintf("repos/%s/%s?%s", req.Repo, family, query), "", into)
	if err != nil {
		return "", unavailable(req.Repo, err)
	}
	_, next, _ = strings.Cut(reply.Next, "?")
	return next, nil
}

func (i *issue) entry() model.Entry {
	parts := []string{string(i.UpdatedAt), i.Title, i.User.Login, i.Milestone.Title, strconv.Itoa(i.Comments)}
	for _, label := range i.Labels {
		parts = append(parts, label.Name)
	}
	return model.Entry{Number: i.Number, CreatedAt: i.CreatedAt, UpdatedAt: i.UpdatedAt, Fingerprint: source.Fingerprint(model.REST, parts...)}
}

// describe gives the part of a page that describes the repository.
func (c *Collector) describe(ctx context.Context, req source.Request) (*source.Page, error) {
	page, err := c.getRepo(ctx, req.Repo)
	if err != nil || req.Walk == source.NoWalk {
		return page, err
	}
	var newest []Pull
	if _, err := get(ctx, c, fmt.Sprintf("repos/%s/pulls?state=all&sort=updated&direction=desc&per_page=1", page.Repo.Name), "", &newest); err != nil {
		return nil, unavailable(req.Repo, err)
	}
	for _, p := range newest {
		page.Newest = p.UpdatedAt
	}
	return page, nil
}

func (c *Collector) getRepo(ctx context.Context, name string) (*source.Page, error) {
	var r repository
	reply, err := get(ctx, c, "repos/"+name, "", &r)
	if err != nil {
		return nil, unavailable(name, err)
	}
	if r.ID == 0 || r.FullName == "" {
		return nil, fmt.Errorf("%w about %s: it does not describe a repository. Check --api-url", transport.ErrServer, name)
	}
	return &source.Page{Repo: r.repo(), At: reply.At}, nil
}

func unavailable(name string, err error) error {
	if errors.Is(err, transport.ErrUnavailable) {
		return source.Unavailable(name, err.Error())
	}
	return err
}

// Repos lists an organisation's or a user's repositories.
func (c *Collector) Repos(ctx context.Context, owner string) ([]source.Owned, error) {
	repos, err := getAll[repository](ctx, c, "orgs/"+owner+"/repos?type=all&per_page=100", true)
	if transport.NotFound(err) {
		repos, err = getAll[repository](ctx, c, c.userRepos(ctx, owner), true)
	}
	owned := make([]source.Owned, len(repos))
	for i, r := range repos {
		owned[i] = source.Owned{Repo: r.repo(), Fork: r.Fork, Archived: r.Archived}
	}
	return owned, unavailable(owner, err)
}

// userRepos gives the path that lists a user's repositories. Only the user's own token can list the private ones.
func (c *Collector) userRepos(ctx context.Context, owner string) string {
	var viewer user
	if c.client.HasToken() {
		_, _ = get(ctx, c, "user", "", &viewer) // GitHub refuses this for an App's token, which is no user.
	}
	if strings.EqualFold(viewer.Login, owner) {
		return "user/repos?affiliation=owner&per_page=100"
	}
	return "users/" + owner + "/repos?type=owner&per_page=100"
}
