package graphql

import (
	"context"
	"errors"
	"fmt"
	"strconv"

	"github.com/prarchive/prarchive/scrape/source"
	"github.com/prarchive/prarchive/scrape/transport"
	"github.com/prarchive/prarchive/store/model"
)

// Cache keeps the server's schema between runs.
type Cache interface {
	Cached(name string) (string, error)
	Cache(ctx context.Context, name, value string) error
}

// Fallback reads a pull request on which GraphQL always fails.
type Fallback func(context.Context, model.Repo, model.Want, source.Receiver) error

// Collector reads through GraphQL. What it learns of the server's limits lasts for one run.
type Collector struct {
	Note func(text string) // is told when GitHub charges more than predicted; may be nil

	client   *transport.Client
	cache    Cache
	fallback Fallback

	fragments   *fragmentSet
	denied      denials
	freshSchema bool
	guard       guard
	maxWeight   int
	costs       Costs
	lastCost    int
	listing     listingSize
	counting    counting
	labels      map[int64]map[string]bool // the names of each repository's labels, by the repository's id
}

// New makes a Collector.
func New(client *transport.Client, cache Cache, fallback Fallback) *Collector {
	return &Collector{
		client: client, cache: cache, fallback: fallback,
		denied: denials{refused: map[string]bool{}}, guard: newGuard(), maxWeight: topWeight,
		listing: listingSize{size: maxPage}, counting: counting{size: maxFetches}, labels: map[int64]map[string]bool{},
	}
}

const schemaCache = "graphql schema"

// prepare fits the fragments to the schema, which it takes from the archive if that has a fresh one.
func (c *Collector) prepare(ctx context.Context) error {
	if c.fragments != nil {
		return nil
	}
	stored, err := c.cache.Cached(schemaCache)
	if err != nil {
		return err
	}
	if s := cachedSchema(stored); s != nil {
		c.fragments = fitFragments(s, &c.denied)
		return nil
	}
	return c.renewSchema(ctx)
}

func (c *Collector) renewSchema(ctx context.Context) error {
	s, err := fetchSchema(ctx, c.client)
	if err != nil {
		return err
	}
	c.fragments, c.freshSchema = fitFragments(s, &c.denied), true
	return c.cache.Cache(ctx, schemaCache, s.encode(fitFragments(s, &denials{}).used))
}

var errRefused = errors.New("GitHub refused the query")

// ask sends a query. If GitHub refuses the whole of it, because of a scope, an outdated schema or a retired field,
// ask fits the fragments anew and sends it again.
func ask[T any](
	ctx context.Context, c *Collector, persistence transport.Persistence, selection func() string,
) (*transport.Answer[T], error) {
	for searches := 0; ; {
		answer, err := sendInScope[T](ctx, c, selection(), persistence)
		switch {
		case err != nil:
			return nil, err

		case answer.Data != nil:
			return answer, nil
		case !c.freshSchema:
			if err := c.renewSchema(ctx); err != nil {
				return nil, err
			}
			continue
		}
		found := false
		searches++
		if searches <= maxSearches {
			if found, err = c.findRefused(ctx, selection(), answer.Errors); err != nil {
				return nil, err
			}
		}
		if !found {
			return nil, fmt.Errorf("%w%s. Try --via rest, or another token", errRefused, firstMessage(answer.Errors))
		}
	}
}

// maxSearches ends the search on a server that refuses queries at random.
const maxSearches = 2

// inRepo wraps a selection on a repository. Its id is always asked for, since a name can change hands.
func inRepo(name, selection string) string {
	owner, repo := model.Repo{Name: name}.Split()
	return fmt.Sprintf("repository(owner: %s, name: %s) { databaseId\n%s}\n", strconv.Quote(owner), strconv.Quote(repo),
		selection)
}

func after(cursor string) string {
	if cursor == "" {
		return ""
	}
	return ", after: " + strconv.Quote(cursor)
}

// repoError explains a repository, or a list of its pull requests, that is null.
func repoError(name string, errs []transport.QueryError) error {
	for _, e := range errs {
		switch {
		case len(e.Path) == 1 && e.Type == "NOT_FOUND":
			return source.Unavailable(name, "GitHub answered: "+e.Message)
		case len(e.Path) == 1 && e.Type == "FORBIDDEN":
			return source.Refused(name, "GitHub answered: "+e.Message)
		case len(e.Path) == 2 && isDenial(e):
			return source.PullsWithheld(name, "GitHub answered: "+e.Message)
		}
	}
	return fmt.Errorf("%w about %s%s", transport.ErrServer, name, firstMessage(errs))
}

func firstMessage(errs []transport.QueryError) string {
	if len(errs) == 0 {
		return ""
	}
	return " (" + errs[0].Message + ")"
}
