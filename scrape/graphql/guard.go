package graphql

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/prarchive/prarchive/scrape/transport"
)

// When one query reads several timelines, GitHub can drop issue events without a word, and
// totalCount shrinks with them. The reports fit a hidden cap on the issue events of all the
// timelines in a query. So a batch is proved whole by counting it again in two parts, and later
// batches that are clearly smaller need no proof. Because the cap is only inferred, two checks in reread.go
// do not rely on it: a replay of each timeline, and a random second reading.

const (
	// maxTimelines is the most in one query. Losses have been reported from 25 up, on busy pull requests.
	maxTimelines = 30
	// clearlyUnder leaves a margin for events that count against the cap but are not shown to us.
	clearlyUnder = 0.8
	// sampleEvery is how many batches pass, on average, between two random second readings.
	sampleEvery = 12
)

type guard struct {
	proven       int // so many issue events fit in one query
	ceiling      int // a query with so many has lost some; 0 if none has
	maxTimelines int
	density      float64 // the expected number of issue events for each item that a listing counts
	untilSample  int     // how many batches until the next random second reading
}

func newGuard() guard {
	return guard{maxTimelines: maxTimelines, density: 0.5, untilSample: 1 + rand.N(sampleEvery)}
}

// room gives how many issue events a query should hold at most, given how many timelines it has. A proof
// costs two more queries. So a query that is nearly full stays under the proven figure, and only a smaller
// one may exceed it and be proved.
func (g *guard) room(timelines int) int {
	room := math.MaxInt
	if g.ceiling > 0 {
		room = g.ceiling * 6 / 10
	}
	if g.proven > 0 && 4*timelines >= 3*g.maxTimelines {
		const margin = 0.9 // The events of a timeline that has not been read are only estimated.
		room = min(room, int(margin*clearlyUnder*float64(g.proven)))
	}
	return room
}

func (g *guard) expect(j *job) int {
	return max(j.events, int(math.Round(g.density*float64(sizeOf(j)))))
}

// longestFirst moves the longest timelines to the front of a run's first read, and keeps the order otherwise. One proof
// of those then covers most later batches. Batches that grew little by little would each need their own.
func (g *guard) longestFirst(jobs []*job) []*job {
	if g.proven > 0 || len(jobs) <= g.maxTimelines {
		return jobs
	}
	// Each thread takes a fetch, so a query has room for few pull requests with many.
	const threadItems = 10
	worth := func(j *job) int { return min(j.want.Items, maxPage) - threadItems*j.want.Threads }
	longest := slices.SortedStableFunc(slices.Values(jobs), func(a, b *job) int {
		return worth(b) - worth(a)
	})[:g.maxTimelines]
	return slices.Concat(longest, slices.DeleteFunc(jobs, func(j *job) bool { return slices.Contains(longest, j) }))
}

func sizeOf(j *job) int { return j.want.Items + 5 }

func withTimelines(parts []part) []part {
	return slices.DeleteFunc(slices.Clone(parts), func(p part) bool { return !p.hasTimeline() })
}

// issueEvents gives the least and the most issue events that a whole timeline can have, given one more page of it.
func issueEvents(j *job, page *pullNode) (least, most int) {
	total, others, seen := page.Timeline.TotalCount, 0, 0
	nodes := page.Timeline.Nodes
	if j.pull != nil {
		nodes, page = slices.Concat(j.pull.Timeline.Nodes, nodes), j.pull
	}
	if page.NotEvents != nil {
		return max(total-page.NotEvents.FilteredCount, 0), max(total-page.NotEvents.FilteredCount, 0)
	}
	for _, n := range nodes {
		if n == nil || n.kind.IssueEvent() {
			seen++
		} else {
			others++
		}
	}
	return seen, max(seen, total-others)
}

// verify reports whether an answer can be trusted to hold all its timelines' events.
func (r *reading) verify(ctx context.Context, parts []part, a batchAnswer) (bool, error) {
	parts = slices.DeleteFunc(withTimelines(parts), func(p part) bool { return a.pull(p.job) == nil })
	least, most, size := 0, 0, 0
	var mates []pullOf
	for _, p := range parts {
		mates = append(mates, p.job.key())
		low, high := issueEvents(p.job, a.pull(p.job))
		p.job.events, least, most, size = high, least+low, most+high, size+sizeOf(p.job)
	}
	g := &r.guard
	if len(parts) > 0 {
		g.density += (float64(most)/float64(size) - g.density) / 4
	}
	switch {
	case len(parts) < 2:
		return true, nil
	case float64(most) <= clearlyUnder*float64(g.proven):
		r.unproven = append(r.unproven, mates...)
	case g.ceiling > 0 && least >= g.ceiling:
		return false, nil
	default:
		whole, err := r.prove(ctx, parts, a)
		if err != nil {
			return false, err
		}
		// An answer that lost events still proves that the events which it does hold fit in one query.
		g.proven = max(g.proven, least)
		if !whole {
			g.ceiling = max(least, 1)
			return false, nil
		}
	}
	for _, p := range parts {
		p.job.batchMates = append(p.job.batchMates, mates...)
	}
	g.untilSample--
	if g.untilSample <= 0 {
		g.untilSample = 1 + rand.N(2*sampleEvery)
		parts[rand.N(len(parts))].job.sampled = true
	}
	return true, nil
}

// prove counts a batch's timelines again in two parts. If at least two timelines have issue events, both parts get
// some. Each part then has fewer than the batch, and so would show any that the batch has lost.
func (r *reading) prove(ctx context.Context, parts []part, batch batchAnswer) (bool, error) {
	parts = slices.SortedFunc(slices.Values(parts), func(a, b part) int { return b.job.events - a.job.events })
	var halves [2][]*job
	for i, p := range parts {
		half := i % 2
		if p.job.events == 0 {
			half = min(i, 1) // This leaves the only timeline with events by itself.
		}
		halves[half] = append(halves[half], p.job)
	}
	for _, jobs := range halves {
		a, err := r.query(ctx, transport.Insist, countsOf(jobs))
		if err != nil {
			return false, err
		}
		for _, j := range jobs {
			if again := a.pull(j); again == nil || again.Timeline.TotalCount > batch.pull(j).Timeline.TotalCount {
				return false, nil
			}
		}
	}
	return true, nil
}

func countsOf(jobs []*job) *question {
	q := &question{}
	for _, j := range jobs {
		q.ofPull(j.from, j.want.Number, "timelineItems(first: 1) { totalCount }")
	}
	return q
}
