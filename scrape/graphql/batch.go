package graphql

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/prarchive/prarchive/scrape/source"
	"github.com/prarchive/prarchive/scrape/transport"
	"github.com/prarchive/prarchive/store/model"
)

const (
	// maxFetches is the most connections that cost one point, since GitHub divides by 100 and rounds.
	maxFetches = 149
	// topWeight keeps a query near the sizes that GitHub is reported to answer in three or four seconds.
	topWeight = 1600
	// slowAnswer is so close to GitHub's limit of ten seconds that the next query should ask for less.
	slowAnswer = 6 * time.Second
	// Up to fewPulls pull requests are read one by one, because a batch and its proof would cost as much.
	fewPulls = 3
	// smallRead is how many pull requests leave room to ask for all their lists at once, which saves a second query.
	smallRead = 12
	// maxFailures is how often a query for one pull request may fail before REST takes over.
	maxFailures = 4
)

// reading is one call of ReadMany.
type reading struct {
	*Collector
	waiting    []*job
	active     []*job
	countsOnly bool // see job.firstPart
	// answered is whether any query has succeeded since the last pull request went to REST.
	answered bool
	// unproven lists the pull requests whose batches were accepted without a proof, since the last random second
	// reading.
	unproven []pullOf
}

// Read reads pull requests of one repository.
func (c *Collector) Read(ctx context.Context, repo model.Repo, wants []model.Want, receiver source.Receiver) error {
	return c.ReadMany(ctx, []source.Batch{{Repo: repo, Wants: wants, Receiver: receiver}})
}

// ReadMany reads pull requests of several repositories. Queries are packed with first pages of new ones and further
// pages of earlier ones alike. An error that concerns only one repository is a *source.RepoError.
func (c *Collector) ReadMany(ctx context.Context, batches []source.Batch) error {
	if err := c.prepare(ctx); err != nil {
		return err
	}
	var batched, alone []*job
	for place, b := range batches {
		from := &origin{place, b.Repo, b.Receiver}
		for _, want := range b.Wants {
			if want.Alone {
				alone = append(alone, newJob(from, want))
			} else {
				batched = append(batched, newJob(from, want))
			}
		}
	}
	r := &reading{Collector: c, countsOnly: len(batched)+len(alone) > smallRead, answered: true}
	for _, j := range batched {
		j.alone = len(batched) <= fewPulls && c.guard.proven == 0
	}
	r.waiting = slices.Concat(c.guard.longestFirst(batched), alone)
	for len(r.waiting)+len(r.active) > 0 {
		if err := r.send(ctx, r.pack()); err != nil {
			return err
		}
		if err := r.advance(ctx); err != nil {
			return err
		}
	}
	return nil
}

// pack fills the next query, finishing what is begun before beginning more.
func (r *reading) pack() []part {
	if i := slices.IndexFunc(r.active, func(j *job) bool { return j.alone && j.timelinePending() }); i >= 0 {
		return []part{r.plan(r.active[i], maxFetches, true)}
	}
	var parts []part
	var fetches, weight, events, timelines int
	add := func(j *job) bool {
		expected := r.guard.expect(j)
		withTimeline := timelines == 0 || timelines < r.guard.maxTimelines && events+expected <= r.guard.room(timelines)
		if j.pull == nil && (!withTimeline || j.alone && timelines > 0) {
			return false
		}
		p := r.plan(j, maxFetches-fetches, withTimeline)
		if p.empty() || len(parts) > 0 && (fetches+p.fetches > maxFetches || weight+p.weight > r.maxWeight) {
			return false
		}
		if p.hasTimeline() {
			events, timelines = events+expected, timelines+1
		}
		parts, fetches, weight = append(parts, p), fetches+p.fetches, weight+p.weight
		return true
	}
	for _, j := range r.active {
		add(j)
	}
	for len(r.waiting) > 0 && add(r.waiting[0]) {
		j := r.waiting[0]
		r.waiting[0] = nil // Otherwise the array would keep every finished job in memory.
		r.active, r.waiting = append(r.active, j), r.waiting[1:]
		if j.alone {
			break
		}
	}
	return parts
}

func (r *reading) plan(j *job, room int, withTimeline bool) part {
	if j.pull == nil {
		// If GitHub charges for counts, it charges for the whole page size, however few items there are.
		if r.costs.Charged > r.costs.Predicted && j.want.Items > 0 {
			j.pageSize = min(j.pageSize, j.want.Items+10)
		}
		return j.firstPart(r.fragments, room, r.countsOnly && !j.alone)
	}
	return j.nextPart(room, withTimeline)
}

// send runs one query. If it fails or lost events, each half is sent by itself.
func (r *reading) send(ctx context.Context, parts []part) error {
	started, waited := time.Now(), r.client.Cost().Waited
	a, err := r.query(ctx, transport.Yield, questionFor(parts))
	took := time.Since(started) - (r.client.Cost().Waited - waited)
	if err != nil {
		return r.sendHalves(ctx, parts, err)
	}
	r.adapt(parts, took)
	if whole, err := r.verify(ctx, parts, a); !whole {
		return r.sendHalves(ctx, parts, err)
	}
	return r.distribute(ctx, parts, a)
}

// sendHalves follows a query that failed with err, or that lost events if err is nil.
func (r *reading) sendHalves(ctx context.Context, parts []part, err error) error {
	switch {
	case err != nil && !errors.Is(err, transport.ErrServer):
		return err
	case len(parts) == 1:
		return r.fail(ctx, parts[0].job, err)
	case err != nil && !errors.Is(err, transport.ErrCrash):
		r.maxWeight = min(r.maxWeight, max(weightOf(parts)/2, maxPage))
	}
	if err := r.send(ctx, parts[:len(parts)/2]); err != nil {
		return err
	}
	return r.send(ctx, parts[len(parts)/2:])
}

// query sends a question, and refuses an answer that is not about the expected repositories. If the answer has a type
// that the stored schema lacks, it renews the schema and asks again, to get that type's fields too.
func (r *reading) query(ctx context.Context, persistence transport.Persistence, q *question) (batchAnswer, error) {
	answer, err := ask[batchData](ctx, r.Collector, persistence, q.String)
	a := batchAnswer{answer}
	if err != nil {
		return a, err
	}
	for _, from := range q.origins {
		repo := a.repo(from)
		switch {
		case repo == nil:
			return a, source.Blame(from.repo, repoError(from.repo.Name, errorsAt(from.place, a.Errors)))
		case repo.ID != from.repo.ID:
			return a, source.Blame(from.repo, source.Replaced(from.repo))
		}
	}
	switch {
	case slices.ContainsFunc(a.Errors, func(e transport.QueryError) bool { return len(e.Path) == 0 }):
		return a, fmt.Errorf("%w%s", transport.ErrServer, firstMessage(a.Errors))
	case !a.classify(r.fragments) && !r.freshSchema:
		if err := r.renewSchema(ctx); err != nil {
			return a, err
		}
		return r.query(ctx, persistence, q)
	}
	r.answered = true
	return a, nil
}

func weightOf(parts []part) (weight int) {
	for _, p := range parts {
		weight += p.weight
	}
	return weight
}

// adapt makes the next queries smaller after a slow answer, and lets them grow back after a quick one.
func (r *reading) adapt(parts []part, took time.Duration) {
	if took > slowAnswer {
		r.maxWeight = min(r.maxWeight, max(weightOf(parts)*3/4, maxPage))
	} else {
		r.maxWeight = min(r.maxWeight+r.maxWeight/20, topWeight)
	}
}

// distribute gives each job its share of an answer.
func (r *reading) distribute(ctx context.Context, parts []part, a batchAnswer) error {
	shared := len(withTimelines(parts)) > 1
	for _, p := range parts {
		j, errs := p.job, a.errorsOf(p.job)
		var err error
		null := len(p.lists) > 0 && a.pull(j) == nil
		switch {
		case null && len(errs) > 0 && errs[0].Type == "NOT_FOUND" && len(errs[0].Path) == 0:
			j.done, err = true, source.Blame(j.from.repo, j.from.receiver.Missing(j.want, a.At, len(parts) == 1))
		case null || slices.ContainsFunc(errs, func(e transport.QueryError) bool {
			return !isDenial(e) || len(e.Path) == 0
		}):
			j.alone = true
			err = r.fail(ctx, j, fmt.Errorf("%w%s", transport.ErrServer, firstMessage(errs)))
		default:
			p.addAnswer(a, shared)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// fail has a job try again with smaller pages, and in the end hands it to REST.
func (r *reading) fail(ctx context.Context, j *job, cause error) error {
	j.failures++
	if j.failures < maxFailures {
		j.alone = true
		if !errors.Is(cause, transport.ErrCrash) {
			j.pageSize = max(j.pageSize/3, 5)
		}
		return nil
	}
	// If GraphQL is down altogether, REST would cost fifty times as much and leave gaps. Better to stop.
	if !r.answered {
		if _, err := r.query(ctx, transport.Insist, new(question).about(j.from)); err != nil {
			return err
		}
	}
	j.done, r.answered = true, false
	return source.Blame(j.from.repo, r.fallback(ctx, j.from.repo, j.want, j.from.receiver))
}

// advance lets the guards see each finished timeline, and hands finished jobs to the receiver.
func (r *reading) advance(ctx context.Context) error {
	for _, j := range r.active {
		if err := r.check(ctx, j); err != nil {
			return err
		}
	}
	for _, j := range r.active {
		switch {
		case j.done || !j.checked || !j.complete():
		// A short list is often a passing fault, so it is asked for once more before it becomes a gap.
		case !j.retried && len(j.shortfalls()) > 0:
			j.retried, j.alone = true, true
			j.restart()
		default:
			j.done = true
			if err := j.from.receiver.Got(j.want, j.snapshot(j.from.repo, r.fragments), j.pull.watch()); err != nil {
				return err
			}
		}
	}
	r.active = slices.DeleteFunc(r.active, func(j *job) bool { return j.done })
	return nil
}

// identify fills in the kind and the id of timeline items that came as null. GitHub nulls a whole item when it
// withholds a field that cannot be null, so identify asks for the timeline again without any such field.
func (r *reading) identify(ctx context.Context, j *job) error {
	var bare connection[itemNode]
	for pending, cursor := true, ""; pending; pending, cursor, _ = bare.next() {
		a, err := r.query(ctx, transport.Insist, new(question).ofPull(j.from, j.want.Number,
			fmt.Sprintf("timelineItems(first: %d%s) { %s nodes { __typename ... on Node { id } } }", maxPage,
				after(cursor), pageInfo)))
		if errors.Is(err, errRefused) || err == nil && a.pull(j) == nil {
			return nil
		}
		if err != nil {
			return err
		}
		bare.extend(&a.pull(j).Timeline)
	}
	if nodes := j.pull.Timeline.Nodes; len(bare.Nodes) == len(nodes) {
		for i, n := range bare.Nodes {
			if nodes[i] == nil && n != nil && n.kind.IssueEvent() {
				nodes[i], n.withheld = n, j.nullReason
			}
		}
	}
	return nil
}
