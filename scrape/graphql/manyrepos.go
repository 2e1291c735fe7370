package graphql

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/prarchive/prarchive/scrape/source"
	"github.com/prarchive/prarchive/scrape/transport"
	"github.com/prarchive/prarchive/store/model"
)

// The queries in this file ask about many repositories at once. They only save requests: a repository that
// they leave out, for whatever reason, is asked about by itself, and its error is dealt with there.

// inHalves runs a query for some things, and for each half of them if GitHub fails on that.
func inHalves[T any](things []T, query func([]T) error) error {
	err := query(things)
	if !errors.Is(err, transport.ErrServer) || len(things) == 1 {
		return err
	}
	if err := inHalves(things[:len(things)/2], query); err != nil {
		return err
	}
	return inHalves(things[len(things)/2:], query)
}

type sizedRepos struct {
	Repos map[string]*struct {
		Pulls    *count     `json:"pullRequests"`
		PushedAt model.Time `json:"pushedAt"`
		Default  object     `json:"defaultBranchRef"`
	} `json:",embed"`
}

// Sizes counts the pull requests of repositories, by name. What it has learnt before an error can be used.
func Sizes(ctx context.Context, client *transport.Client, names []string) (map[string]source.Size, error) {
	sizes := map[string]source.Size{}
	query := func(names []string) error {
		var s strings.Builder
		for place, name := range names {
			s.WriteString(inRepoAt(place, name, "pullRequests { totalCount } pushedAt defaultBranchRef { name }"))
		}
		answer, err := transport.Ask[sizedRepos](ctx, client, "query { rateLimit { cost }\n"+s.String()+"}",
			transport.Yield)
		if err != nil || answer.Data == nil {
			return err
		}
		for place, name := range names {
			if repo := answer.Data.Repos[repoAlias(place)]; repo != nil && repo.Pulls != nil {
				size := source.Size{Pulls: repo.Pulls.TotalCount, Default: repo.Default.Name}
				// A second push in the same second would not move the time.
				if repo.PushedAt != "" && repo.PushedAt.Add(time.Minute).Instant() < answer.At {
					size.Pushed = fmt.Sprint(repo.PushedAt, " ", repo.Default.Name)
				}
				sizes[name] = size
			}
		}
		return nil
	}
	for some := range slices.Chunk(names, maxPage) {
		if err := inHalves(some, query); err != nil {
			return sizes, err
		}
	}
	return sizes, nil
}

type listedRepos struct {
	Repos map[string]*listedRepo `json:",embed"`
}

// ListMany gives first pages, by the name in each request. What it has listed before an error can be used.
func (c *Collector) ListMany(ctx context.Context, requests []source.Request) (map[string]*source.Page, error) {
	if err := c.prepare(ctx); err != nil {
		return nil, err
	}
	pages := map[string]*source.Page{}
	checks, checkFetches := c.fragments.checks()
	query := func(requests []source.Request) error {
		answer, err := ask[listedRepos](ctx, c, transport.Yield, func() string {
			var s strings.Builder
			for place, req := range requests {
				s.WriteString(inRepoAt(place, req.Repo, listingSelection(req, req.Expect, req.Watch, checks)))
			}
			return s.String()
		})
		if err != nil {
			return err
		}
		for place, req := range requests {
			page, err := c.pageOf(ctx, req, req.Watch, answer.Data.Repos[repoAlias(place)],
				errorsAt(place, answer.Errors), answer.At)
			switch {
			case err == nil:
				pages[req.Repo] = page
			case transport.Fatal(err):
				return err
			}
		}
		return nil
	}
	for _, some := range packListings(requests, 1+checkFetches) {
		if err := inHalves(some, query); err != nil {
			return pages, err
		}
	}
	return pages, nil
}

// packListings divides requests into queries of one point. It leaves out those that need a whole query anyway.
func packListings(requests []source.Request, watchFetches int) (queries [][]source.Request) {
	room := 0
	for _, req := range requests {
		fetches := listingFetches + req.Expect + watchFetches*len(req.Watch)
		if req.Expect == 0 || req.Expect > maxPage || fetches > maxFetches {
			continue
		}
		if fetches > room {
			queries, room = append(queries, nil), maxFetches
		}
		queries[len(queries)-1], room = append(queries[len(queries)-1], req), room-fetches
	}
	return queries
}
