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
	page.Next, page.Others = next, len(issues)-len(page.Entries)
	return page, withheld(req.Repo, err)
}

// ListPulls is List for a caller without a token, who cannot afford to page through issues as well.
func (c *Collector) ListPulls(ctx context.Context, req source.Request) (*source.Page, error) {
	var pulls []Pull
	next, err := listPage(ctx, c, "pulls", req, &pulls)
	if err != nil {
		return nil, unavailable(req.Repo, err)
	}
	if len(pulls) == 0 {
		return c.getRepo(ctx, req.Repo)
	}
	page := &source.Page{
		Next: next, Repo: pulls[0].Base.Repo.repo(), Newest: pulls[0].UpdatedAt, At: pulls[0].UpdatedAt.Instant(),
	}
	for _, p := range pulls {
		page.Entries = append(page.Entries, model.Entry{
			Number: p.Number, CreatedAt: p.CreatedAt, UpdatedAt: p.UpdatedAt,
		})
	}
	return page, nil
}

func listPage[T any](
	ctx context.Context, c *Collector, family string, req source.Request, into *[]T,
) (next string, err error) {
	query := "state=all&per_page=100&" + walkOrder[req.Walk]
	if req.Cursor != "" {
		query = req.Cursor
	}
	reply, err := get(ctx, c, fmt.Sprintf("repos/%s/%s?%s", req.Repo, family, query), "", into)
	if err != nil {
		return "", err
	}
	_, next, _ = strings.Cut(reply.Next, "?")
	return next, nil
}

func (i *issue) entry() model.Entry {
	parts := []string{string(i.UpdatedAt), i.Title, i.User.Login, i.Milestone.Title, strconv.Itoa(i.Comments)}
	for _, label := range i.Labels {
		parts = append(parts, label.Name)
	}
	return model.Entry{
		Number: i.Number, CreatedAt: i.CreatedAt, UpdatedAt: i.UpdatedAt,
		Fingerprint: source.Fingerprint(model.REST, parts...),
	}
}

// CountPulls counts a repository's pull requests.
func (c *Collector) CountPulls(ctx context.Context, repo string) (int, error) {
	page, err := c.describe(ctx, source.Request{Repo: repo, Walk: source.OldestFirst})
	if err != nil {
		return 0, err
	}
	return page.Total, nil
}

// describe gives the part of a page that describes the repository.
func (c *Collector) describe(ctx context.Context, req source.Request) (*source.Page, error) {
	page, err := c.getRepo(ctx, req.Repo)
	if err != nil || req.Walk == source.NoWalk {
		return page, err
	}
	var newest []Pull
	reply, err := get(ctx,
		c, fmt.Sprintf("repos/%s/pulls?state=all&sort=updated&direction=desc&per_page=1", page.Repo.Name), "", &newest)
	if err != nil {
		return nil, withheld(req.Repo, err)
	}
	// With one pull request on each page, the number of the last page is their count.
	page.Total = reply.LastPage
	if reply.Next == "" {
		page.Total = len(newest)
	}
	for _, p := range newest {
		page.Newest = p.UpdatedAt
	}
	return page, nil
}

func (c *Collector) getRepo(ctx context.Context, name string) (*source.Page, error) {
	r, at, err := c.getRepository(ctx, name)
	if err != nil {
		return nil, err
	}
	return &source.Page{Repo: r.repo(), At: at}, nil
}

func (c *Collector) getRepository(ctx context.Context, name string) (r repository, at model.Instant, err error) {
	reply, err := get(ctx, c, "repos/"+name, "", &r)
	if err != nil {
		return r, 0, unavailable(name, err)
	}
	if r.ID == 0 || r.FullName == "" {
		return r, 0, fmt.Errorf("%w about %s: it does not describe a repository. Check --api-url", transport.ErrServer,
			name)
	}
	return r, reply.At, nil
}

func unavailable(name string, err error) error {
	switch {
	case transport.NotFound(err):
		return source.Unavailable(name, err.Error())
	case errors.Is(err, transport.ErrUnavailable):
		return source.Refused(name, err.Error())
	}
	return err
}

// withheld explains a refused list of a repository that GitHub has just shown.
func withheld(name string, err error) error {
	if errors.Is(err, transport.ErrUnavailable) {
		return source.PullsWithheld(name, err.Error())
	}
	return err
}
