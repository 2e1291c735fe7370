package graphql

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/prarchive/prarchive/scrape/source"
	"github.com/prarchive/prarchive/scrape/transport"
	"github.com/prarchive/prarchive/store/model"
)

type listedRepo struct {
	batchRepo                        // its Pulls are those that are watched
	Name       string                `json:"nameWithOwner"`
	Visibility visibility            `json:"visibility"`
	URL        string                `json:"url"`
	Newest     connection[entryNode] `json:"newest"`
	Labels     connection[object]    `json:"labels"`
	Listed     connection[entryNode] `json:"listed"`
}

type listingData struct {
	Repository *listedRepo `json:"repository"`
}

// listingSize shrinks when a listing fails, and grows back after a run of successes.
type listingSize struct{ size, successes int }

const (
	smallestListing = 10
	listingFetches  = 3 // The listing, the newest pull request and the labels take one each.
)

var walkOrder = map[source.Walk]string{
	source.OldestFirst:   "{field: CREATED_AT, direction: ASC}",
	source.LatestUpdated: "{field: UPDATED_AT, direction: DESC}",
}

// List gives one page of a listing, which costs one point. If GitHub fails on it, List asks for smaller and smaller
// pages.
func (c *Collector) List(ctx context.Context, req source.Request) (*source.Page, error) {
	if err := c.prepare(ctx); err != nil {
		return nil, err
	}
	for l := &c.listing; ; l.size, l.successes = max(l.size/2, smallestListing), 0 {
		persistence := transport.Yield
		if l.size == smallestListing {
			persistence = transport.Insist
		}
		page, err := c.list(ctx, req, l.size, persistence)
		if errors.Is(err, transport.ErrServer) && l.size > smallestListing {
			continue
		}
		l.successes++
		if l.successes%8 == 0 {
			l.size = min(l.size*2, maxPage)
		}
		return page, err
	}
}

func (c *Collector) list(
	ctx context.Context, req source.Request, size int, persistence transport.Persistence,
) (*source.Page, error) {
	checks, checkFetches := c.fragments.checks()
	room := size
	if req.Walk != source.NoWalk {
		room = min(size, maxFetches-size-listingFetches)
	}
	watch := req.Watch[:min(len(req.Watch), room/(1+checkFetches))]
	answer, err := ask[listingData](ctx, c, persistence, func() string {
		return inRepo(req.Repo, listingSelection(req, size, watch, checks))
	})
	if err != nil {
		return nil, err
	}
	return c.pageOf(ctx, req, watch, answer.Data.Repository, answer.Errors, answer.At)
}

func (c *Collector) pageOf(
	ctx context.Context, req source.Request, watch []int, repo *listedRepo, errs []transport.QueryError,
	at model.Instant,
) (page *source.Page, err error) {
	switch {
	case repo == nil:
		return nil, repoError(req.Repo, errs)
	case req.Walk != source.NoWalk && (repo.Listed.null || repo.Listed.Nodes == nil || repo.Newest.null):
		return nil, repoError(req.Repo, errs)
	case slices.ContainsFunc(errs, func(e transport.QueryError) bool { return !isDenial(e) }):
		return nil, fmt.Errorf("%w: the listing of %s has holes%s", transport.ErrServer, req.Repo, firstMessage(errs))
	}
	page = repo.page(watch)
	page.At = at
	if req.Opening {
		page.Labels, err = c.allLabels(ctx, repo)
	}
	return page, err
}

func labelsSelection(cursor string) string {
	return fmt.Sprintf("labels(first: %d%s) { %s nodes { id name } }\n", maxPage, after(cursor), pageInfo)
}

func listingSelection(req source.Request, size int, watch []int, checks string) string {
	var s strings.Builder
	s.WriteString("nameWithOwner url visibility\n")
	if req.Opening {
		fmt.Fprintf(&s, "newest: pullRequests(first: 1, orderBy: %s) { totalCount nodes { updatedAt } }\n",
			walkOrder[source.LatestUpdated])
		s.WriteString(labelsSelection(""))
	}
	if req.Walk != source.NoWalk {
		fmt.Fprintf(&s, "listed: pullRequests(first: %d%s, orderBy: %s) { %s nodes { ...Entry } }\n", size,
			after(req.Cursor), walkOrder[req.Walk], pageInfo)
	}
	for _, number := range watch {
		fmt.Fprintf(&s, "%s: pullRequest(number: %d) { %s reviewThreads(first: %d) { nodes { isResolved } } }\n",
			pullAlias(number), number, checks, maxPage)
	}
	return s.String()
}

func (l *listedRepo) page(watch []int) *source.Page {
	page := &source.Page{
		Repo:  model.Repo{ID: l.ID, Name: l.Name, Visibility: l.Visibility.model()},
		Total: max(l.Newest.TotalCount, l.Listed.TotalCount),
	}
	if u, err := url.Parse(l.URL); err == nil {
		page.Repo.Host = u.Host
	}
	for n := range l.Newest.all {
		page.Newest = n.UpdatedAt
	}
	for n := range l.Listed.all {
		page.Entries = append(page.Entries, n.entry())
	}
	page.Hidden = len(l.Listed.Nodes) - len(page.Entries)
	if l.Listed.PageInfo.HasNextPage {
		page.Next = l.Listed.PageInfo.EndCursor
	}
	// With over a hundred threads the digest never matches, and the pull request is simply read again.
	for _, number := range watch {
		watched := model.Watch{Number: number}
		if p := l.Pulls[pullAlias(number)]; p != nil {
			watched.Digest = p.watch()
		}
		page.Watched = append(page.Watched, watched)
	}
	return page
}

// allLabels gives nil if the list is short, since the labels that it lacks would pass for deleted ones.
func (c *Collector) allLabels(ctx context.Context, repo *listedRepo) ([]model.Label, error) {
	repo.Labels.begun = true
	for pending, cursor, _ := repo.Labels.next(); pending; pending, cursor, _ = repo.Labels.next() {
		answer, err := ask[listingData](ctx, c, transport.Insist, func() string {
			return inRepo(repo.Name, labelsSelection(cursor))
		})
		if err != nil {
			return nil, err
		}
		if answer.Data.Repository == nil {
			return nil, repoError(repo.Name, answer.Errors)
		}
		repo.Labels.extend(&answer.Data.Repository.Labels)
	}
	if repo.Labels.shortfall() != "" {
		return nil, nil
	}
	labels, names := []model.Label{}, map[string]bool{}
	for l := range repo.Labels.all {
		labels = append(labels, model.Label{ID: source.DatabaseID(l.ID), Name: model.CleanText(l.Name)})
		names[l.Name] = true
	}
	c.labels[repo.ID] = names
	return labels, nil
}
