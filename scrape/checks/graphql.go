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

// Batch is one repository's part of a read.
type Batch struct {
	Reader *Reader
	Heads  []model.Head
}

// ReadGraphQL reads heads, many in one query, from one repository or from several.
// It reads a head through REST if GraphQL keeps failing on it.
func ReadGraphQL(ctx context.Context, client *transport.Client, batches ...Batch) error {
	var jobs []*job
	for _, batch := range batches {
		for _, head := range batch.Heads {
			jobs = append(jobs, &job{Result: Result{Head: head}, reader: batch.Reader})
		}
	}
	b := &batcher{client: client, maxWeight: topWeight}
	for len(jobs)+len(b.queue) > 0 {
		// Heads that are partly read go first, so that few results are in memory and an interrupted run loses little.
		for len(jobs) > 0 && len(b.queue) < maxFetches {
			b.add(page{job: jobs[0]})
			jobs[0], jobs = nil, jobs[1:]
		}
		if err := b.send(ctx, b.pack()); err != nil {
			return err
		}
	}
	return nil
}

type batcher struct {
	client    *transport.Client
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
		fetches, weight = fetches+p.fetches(), weight+p.weight()
		if n > 0 && (fetches > maxFetches || weight > b.maxWeight) {
			break
		}
		n++
	}
	pages := slices.Clone(b.queue[:n])
	b.queue = slices.Delete(b.queue, 0, n)
	slices.SortStableFunc(pages, func(a, b page) int { return cmp.Compare(a.job.reader.Repo.ID, b.job.reader.Repo.ID) })
	return pages
}

type answerData struct {
	Repos map[string]*struct {
		ID      int64              `json:"databaseId"`
		Commits map[string]*commit `json:",embed"` // by alias
	} `json:",embed"` // by alias
}

func alias(i int) string { return fmt.Sprint("c", i) }

func repoAlias(repo model.Repo) string {
	return fmt.Sprint("r", repo.ID)
}

// query takes pages that are grouped by repository.
func query(pages []page) string {
	var s strings.Builder
	for i, p := range pages {
		repo := p.job.reader.Repo
		if i == 0 || repo != pages[i-1].job.reader.Repo {
			owner, name := repo.Split()
			fmt.Fprintf(&s, "} %s: repository(owner: %q, name: %q) { databaseId\n", repoAlias(repo), owner, name)
		}
		fmt.Fprintf(&s, "%s: object(oid: %q) { ... on Commit { %s } }\n", alias(i), p.job.Head.SHA, p.selection())
	}
	return "query { rateLimit { cost " + s.String() + "} }"
}

// send runs one query. If GitHub fails on it, each half is sent by itself.
func (b *batcher) send(ctx context.Context, pages []page) error {
	answer, err := transport.Ask[answerData](ctx, b.client, query(pages), transport.Yield)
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
		b.client.ExpectCost(answer.Cost)
	default:
		b.maxWeight = min(b.maxWeight+b.maxWeight/4, topWeight)
	}
	return b.distribute(ctx, pages, answer)
}

// distribute gives each page its share of an answer, which has no data if the query failed or was refused.
func (b *batcher) distribute(ctx context.Context, pages []page, answer *transport.Answer[answerData]) error {
	repos := cmp.Or(answer.Data, &answerData{}).Repos
	errs := map[string][]transport.QueryError{}
	for _, e := range answer.Errors {
		switch len(e.Path) {
		case 0:
			repos = nil
		case 1:
			delete(repos, string(e.Path[0]))
		default:
			errs[string(e.Path[1])] = append(errs[string(e.Path[1])], e)
		}
	}
	for i, p := range pages {
		j, reader := p.job, p.job.reader
		repo := repos[repoAlias(reader.Repo)]
		if repo != nil && repo.ID != reader.Repo.ID {
			return source.Blame(reader.Repo, source.Replaced(reader.Repo))
		}
		j.failed = j.failed || repo == nil
		if !j.failed {
			j.At = cmp.Or(j.At, answer.At)
			b.add(p.take(repo.Commits[alias(i)], errs[alias(i)])...)
		}
		j.unanswered--
		if j.unanswered > 0 {
			continue
		}
		if err := reader.deliver(ctx, j.finish(ctx)); err != nil {
			return source.Blame(reader.Repo, err)
		}
	}
	return nil
}

// finish asks REST for what GraphQL could not give.
func (j *job) finish(ctx context.Context) Result {
	if j.failed {
		return j.reader.readHead(ctx, j.Head)
	}
	if slices.ContainsFunc(j.Checks,
		func(c model.Check) bool { return c.Kind == model.CheckRun && c.State == model.CheckPending }) {
		j.Digest = ""
	}
	// GraphQL shows only the last status of each name. One that came after the merge may hide a failure before it.
	late := func(c model.Check) bool { return c.Kind == model.CommitStatus && c.StartedAt > j.Head.ClosedAt }
	if !j.Unchanged && j.Head.ClosedAt != "" && slices.ContainsFunc(j.Checks, late) {
		all := j.reader.readList(ctx, j.Head, statusList, "")
		j.Checks, j.Refusal, j.Err = append(j.Checks, all.Checks...), cmp.Or(j.Refusal, all.Refusal), all.Err
	}
	return j.Result
}
