package graphql

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/prarchive/prarchive/scrape/transport"
	"github.com/prarchive/prarchive/store/model"
)

// counting is what a run has learnt about how many timelines one query can count.
//
// When GitHub drops events it drops the newest, so a timeline that has grown can show its old count. A
// query that was cut short shows as many issue events as the cap allows. So a query that shows clearly
// fewer than another has shown was not cut short.
type counting struct {
	size   int // how many timelines the next query counts
	proven int // the most issue events that a query has shown
}

// judge reports whether an answer is whole, and sizes the next query so that it is likely to be.
func (c *counting) judge(asked, timelines, events int) (whole bool) {
	whole = timelines < 2 || float64(events) <= clearlyUnder*float64(c.proven)
	if timelines >= 2 {
		c.proven = max(c.proven, events)
	}
	const aim = 0.7 // just below clearlyUnder
	c.size = min(2*c.size, maxFetches)
	if events > 0 && timelines >= 2 {
		c.size = max(min(c.size, int(aim*float64(asked*c.proven)/float64(events))), 1)
	}
	return whole
}

// Lengths counts the items of timelines. It leaves out those that GitHub does not count.
// What it has counted before an error can be used.
func (c *Collector) Lengths(ctx context.Context, pulls []model.Ref) (map[model.Ref]int, error) {
	lengths := map[model.Ref]int{}
	for failures := 0; len(pulls) > 0; {
		some := pulls[:min(len(pulls), c.counting.size)]
		got, events, err := c.count(ctx, some)
		switch {
		case err == nil:
			failures = 0
			if c.counting.judge(len(some), len(got), events) {
				maps.Copy(lengths, got)
				pulls = pulls[len(some):]
			}
		case !errors.Is(err, transport.ErrServer) || failures == maxFailures:
			return lengths, err
		case len(some) == 1:
			pulls, failures = pulls[1:], failures+1
		default:
			c.counting.size = len(some) / 2
		}
	}
	return lengths, nil
}

// count gives the lengths that one query shows, and how many issue events those hold.
func (c *Collector) count(ctx context.Context, pulls []model.Ref) (lengths map[model.Ref]int, events int, err error) {
	q, origins := &question{}, map[string]*origin{}
	for _, p := range pulls {
		if origins[p.Repo] == nil {
			origins[p.Repo] = &origin{place: len(origins), repo: model.Repo{Name: p.Repo}}
		}
		q.ofPull(origins[p.Repo], p.Number, countNotEvents)
	}
	answer, err := ask[batchData](ctx, c, transport.Yield, q.String)
	if err != nil {
		return nil, 0, err
	}
	// A timeline that is withheld or has failed may still have used up a share of the cap.
	if len(pulls) > 1 && slices.ContainsFunc(answer.Errors,
		func(e transport.QueryError) bool { return !isDenial(e) || len(e.Path) > 2 }) {
		return nil, 0, transport.ErrServer
	}
	lengths = map[model.Ref]int{}
	for _, p := range pulls {
		repo := cmp.Or(batchAnswer{answer}.repo(origins[p.Repo]), &topNode{})
		if n := cmp.Or(repo.Pulls[pullAlias(p.Number)], &pullNode{}).NotEvents; n != nil {
			lengths[p], events = n.TotalCount, events+max(n.TotalCount-n.FilteredCount, 0)
		}
	}
	return lengths, events, nil
}
