// Package graphql reads pull requests through GitHub's GraphQL API, many in one query,
// without losing the events that GitHub silently drops from such queries.
package graphql

import (
	"context"
	"errors"
	"fmt"
	"strconv"

	"github.com/prarchive/prarchive/scrape/jsonread"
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
type Fallback func(context.Context, model.Repo, model.Want, source.Sink) error

// Collector reads through GraphQL. What it learns of the server's limits lasts for one run.
type Collector struct {
	client   *transport.Client
	cache    Cache
	fallback Fallback

	fitting     *fitting
	denied      denials
	freshSchema bool
	guard       guard
	maxWeight   int
	listing     listingSize
	labels      map[int64]map[string]bool // of each repository, by its id
}

// New makes a Collector.
func New(client *transport.Client, cache Cache, fallback Fallback) *Collector {
	return &Collector{
		client: client, cache: cache, fallback: fallback,
		denied: denials{fields: map[string]bool{}}, guard: newGuard(), maxWeight: topWeight,
		listing: listingSize{size: maxPage}, labels: map[int64]map[string]bool{},
	}
}

const schemaCache = "graphql schema"

func (c *Collector) prepare(ctx context.Context) error {
	if c.fitting != nil {
		return nil
	}
	stored, err := c.cache.Cached(schemaCache)
	if err != nil {
		return err
	}
	if s := cachedSchema(stored); s != nil {
		c.fitting = fit(s, &c.denied)
		return nil
	}
	return c.renewSchema(ctx)
}

func (c *Collector) renewSchema(ctx context.Context) error {
	s, err := fetchSchema(ctx, c.client)
	if err != nil {
		return err
	}
	c.fitting, c.freshSchema = fit(s, &c.denied), true
	return c.cache.Cache(ctx, schemaCache, s.encode(fit(s, &denials{}).used))
}

var errRefused = errors.New("GitHub refused the query")

// ask sends a query. If GitHub refuses it as a whole, it is fitted anew and sent again.
func ask[T any, P jsonread.Pointer[T]](ctx context.Context, c *Collector, persistence transport.Persistence, selection func() string) (*transport.Answer[T], error) {
	for {
		answer, err := transport.Query[T, P](ctx, c.client, c.fitting.document(selection()), persistence)
		switch {
		case err != nil:
			return nil, err
		case c.denied.learn(answer.Errors):
			c.fitting = fit(c.fitting.schema, &c.denied)
		case answer.Data != nil:
			return answer, nil
		case !c.freshSchema:
			if err := c.renewSchema(ctx); err != nil {
				return nil, err
			}
		default:
			return nil, fmt.Errorf("%w%s. Try --via rest, or another token", errRefused, firstMessage(answer.Errors))
		}
	}
}

// inRepo wraps a selection on a repository. Its id is always asked for, since a name can change hands.
func inRepo(name, selection string) string {
	owner, repo := model.Repo{Name: name}.Split()
	return fmt.Sprintf("repository(owner: %s, name: %s) { databaseId\n%s}\n", strconv.Quote(owner), strconv.Quote(repo), selection)
}

func after(cursor string) string {
	if cursor == "" {
		return ""
	}
	return ", after: " + strconv.Quote(cursor)
}

// repoError explains a null repository.
func repoError(name string, errs []transport.QueryError) error {
	for _, e := range errs {
		if len(e.Path) == 1 && (e.Type == "NOT_FOUND" || e.Type == "FORBIDDEN") {
			return source.Unavailable(name, "GitHub answered: "+e.Message)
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
