package checks

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/prarchive/prarchive/scrape/source"
	"github.com/prarchive/prarchive/scrape/transport"
	"github.com/prarchive/prarchive/store/model"
)

// A head is read in two steps. A survey lists its statuses and its suites, and counts the runs of each suite. That is
// one connection, so a point pays for a hundred heads. Only if the survey differs from the last one are the runs read,
// with every attempt. The head's rollup would be cheaper, but it hides a run once that is tried again.

const (
	// maxFetches is the most connections that cost one point.
	maxFetches = 149
	// topWeight is how many nodes a query may be expected to give, to stay well within GitHub's ten seconds.
	topWeight = 1200
)

// ReadGraphQL reads heads, many in one query. It reads a head through REST if GraphQL keeps failing on it.
func (r *Reader) ReadGraphQL(ctx context.Context, heads []model.Head) error {
	b := &batcher{Reader: r, maxWeight: topWeight}
	for len(heads)+len(b.queue) > 0 {
		// What is begun is finished first, so that few heads are in memory and an interrupted run loses little.
		for len(heads) > 0 && len(b.queue) < maxFetches {
			b.add(page{job: &job{Result: Result{Head: heads[0]}}})
			heads = heads[1:]
		}
		if err := b.send(ctx, b.pack()); err != nil {
			return err
		}
	}
	return nil
}

type batcher struct {
	*Reader
	queue     []page
	maxWeight int
}

func (b *batcher) add(pages ...page) {
	for _, p := range pages {
		p.job.unanswered++
	}
	if len(pages) > 0 && pages[0].suite != nil {
		b.queue = slices.Insert(b.queue, 0, pages...)
	} else {
		b.queue = append(b.queue, pages...)
	}
}

// pack takes as many pages off the queue as fit in one query.
func (b *batcher) pack() []page {
	n, fetches, weight := 0, 0, 0
	for _, p := range b.queue {
		if fetches, weight = fetches+p.fetches(), weight+p.weight(); n > 0 && (fetches > maxFetches || weight > b.maxWeight) {
			break
		}
		n++
	}
	pages := slices.Clone(b.queue[:n])
	b.queue = slices.Delete(b.queue, 0, n)
	return pages
}

type answerData struct {
	Repository *struct {
		ID      int64              `json:"databaseId"`
		Commits map[string]*commit `json:",embed"` // by alias
	} `json:"repository"`
}

func alias(i int) string { return fmt.Sprint("c", i) }

func (b *batcher) query(pages []page) string {
	var s strings.Builder
	owner, name := b.Repo.Split()
	fmt.Fprintf(&s, "query { rateLimit { cost } repository(owner: %q, name: %q) { databaseId\n", owner, name)
	for i, p := range pages {
		fmt.Fprintf(&s, "%s: object(oid: %q) { ... on Commit { %s } }\n", alias(i), p.job.Head.SHA, p.selection())
	}
	return s.String() + "} }"
}

// send runs one query. If GitHub fails on it, each half is sent by itself.
func (b *batcher) send(ctx context.Context, pages []page) error {
	answer, err := transport.Ask[answerData](ctx, b.Client, b.query(pages), transport.Yield)
	switch {
	case err != nil && !errors.Is(err, transport.ErrServer):
		return err
	case err != nil && len(pages) > 1:
		b.maxWeight = max(b.maxWeight/2, maxPage)
		if err := b.send(ctx, pages[:len(pages)/2]); err != nil {
			return err
		}
		return b.send(ctx, pages[len(pages)/2:])
	case err != nil:
		answer = &transport.Answer[answerData]{}
	case answer.Cost > 1:
		b.Client.ExpectCost(answer.Cost)
	default:
		b.maxWeight = min(b.maxWeight+b.maxWeight/4, topWeight)
	}
	return b.distribute(ctx, pages, answer)
}

// distribute gives each page its share of an answer, which has no data if the query failed or was refused.
func (b *batcher) distribute(ctx context.Context, pages []page, answer *transport.Answer[answerData]) error {
	repo := cmp.Or(answer.Data, &answerData{}).Repository
	if repo != nil && repo.ID != b.Repo.ID {
		return source.Replaced(b.Repo)
	}
	errs := map[string][]transport.QueryError{}
	for _, e := range answer.Errors {
		if len(e.Path) < 2 {
			repo = nil
		} else {
			errs[string(e.Path[1])] = append(errs[string(e.Path[1])], e)
		}
	}
	for i, p := range pages {
		j := p.job
		if j.failed = j.failed || repo == nil; !j.failed {
			j.At = cmp.Or(j.At, answer.At)
			b.add(p.take(repo.Commits[alias(i)], errs[alias(i)])...)
		}
		if j.unanswered--; j.unanswered > 0 {
			continue
		}
		if err := b.deliver(ctx, b.finish(ctx, j)); err != nil {
			return err
		}
	}
	return nil
}

// finish asks REST for what GraphQL could not give.
func (b *batcher) finish(ctx context.Context, j *job) Result {
	if j.failed {
		return b.readHead(ctx, j.Head)
	}
	if slices.ContainsFunc(j.Checks, func(c model.Check) bool { return c.Kind == model.CheckRun && c.State == model.CheckPending }) {
		j.Digest = ""
	}
	// GraphQL shows only the last status of each name. One that came after the merge may hide a failure before it.
	late := func(c model.Check) bool { return c.Kind == model.CommitStatus && c.StartedAt > j.Head.ClosedAt }
	if !j.Unchanged && j.Head.ClosedAt != "" && slices.ContainsFunc(j.Checks, late) {
		all := b.readList(ctx, j.Head, statusList, "")
		j.Checks, j.Refusal, j.Err = append(j.Checks, all.Checks...), cmp.Or(j.Refusal, all.Refusal), all.Err
	}
	return j.Result
}
