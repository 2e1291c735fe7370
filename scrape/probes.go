package scrape

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/prarchive/prarchive/scrape/rest"
	"github.com/prarchive/prarchive/scrape/source"
	"github.com/prarchive/prarchive/scrape/transport"
	"github.com/prarchive/prarchive/store/model"
)

// Much can change on a pull request without moving its updated_at. Each probe here looks, cheaply,
// for one such kind of change, and queues what it finds together with its new mark.

const (
	// watchAfterClose is how long threads and checks are still watched once a pull request is closed.
	watchAfterClose = 14 * 24 * time.Hour
	// A pull request is read again after rollingAge, to catch what no probe sees, such as reactions to comments. One
	// sync reads one in rollingShare of the repository's pull requests for that reason, but at least rollingLeast.
	rollingAge   = 90 * 24 * time.Hour
	rollingShare = 100
	rollingLeast = 25
)

func (r *repoSync) probe(ctx context.Context) error {
	probes := []func(context.Context) error{r.list}
	if r.collector.api {
		probes = []func(context.Context) error{
			r.probeLabels, r.list, r.probeFeeds, r.dropLengths, r.probeWatches, r.queueRechecks,
		}
	}
	for _, probe := range probes {
		if err := probe(ctx); err != nil {
			return err
		}
	}
	return nil
}

// probeLabels finds labels that were renamed or deleted, neither of which leaves an event.
func (r *repoSync) probeLabels(ctx context.Context) error {
	if r.firstPage.Labels == nil || slices.Equal(r.firstPage.Labels, r.marks.Labels) {
		return nil
	}
	var due []int
	for _, label := range r.marks.Labels {
		if !slices.Contains(r.firstPage.Labels, label) {
			numbers, err := r.State.WithLabel(r.repo, label)
			if err != nil {
				return err
			}
			due = append(due, numbers...)
		}
	}
	r.marks.Labels = r.firstPage.Labels
	return r.State.Queue(ctx, r.repo, wantsOf(due, model.CauseChanged, false), &r.marks)
}

type feed struct {
	shows string
	mark  *model.Feed
	read  func(context.Context, model.Repo, model.Feed) ([]model.Sighting, model.Feed, error)
}

// probeFeeds reads REST's feeds of the whole repository, which show new events and edited review comments.
func (r *repoSync) probeFeeds(ctx context.Context) error {
	if r.firstPage.Newest == "" {
		return nil // The repository has no pull requests.
	}
	var feeds []feed
	if !r.countsLengths() {
		feeds = append(feeds, feed{"commit references and other events", &r.marks.Events, r.REST.Events})
	}
	if r.marks.Comments.Time == "" || r.countsLengths() && !r.hasThreads {
		// A first sync reads every comment as it is now, and with no comments none can have been edited.
		// So this mark needs no request.
		r.marks.Comments.Time = r.firstPage.Newest
	} else {
		feeds = append(feeds, feed{"edits of review comments", &r.marks.Comments, r.REST.Comments})
	}
	for _, f := range feeds {
		if err := r.probeFeed(ctx, f); err != nil {
			return err
		}
	}
	return nil
}

func (r *repoSync) probeFeed(ctx context.Context, f feed) error {
	seen, mark, err := f.read(ctx, r.repo, *f.mark)
	var due []int
	switch {
	case stopsRun(ctx, err):
		return err
	// There is no telling what was missed, so everything is read again.
	case errors.Is(err, rest.ErrFeedOverrun):
		due, err = r.State.CreatedBetween(r.repo, "", "")
	case errors.Is(err, transport.ErrUnavailable):
		r.addGap(model.GapForbidden,
			fmt.Sprintf("the feed of %s is closed to this token (%v), so they can be archived late", f.shows, err))
		mark, err = *f.mark, nil
	case err != nil:
		r.problems = append(r.problems, fmt.Errorf("looking for %s: %w", f.shows, err))
		mark, err = *f.mark, nil
	default:
		due, err = r.lacking(seen)
	}
	if err != nil {
		return err
	}
	*f.mark = mark
	return r.State.Queue(ctx, r.repo, wantsOf(due, model.CauseChanged, false), &r.marks)
}

func (r *repoSync) lacking(seen []model.Sighting) (due []int, err error) {
	for _, sighting := range seen {
		lacks, err := r.State.Lacks(r.repo, sighting)
		if err != nil {
			return nil, err
		}
		if lacks {
			due = append(due, sighting.Number)
		}
	}
	return due, nil
}

func (r *repoSync) loadWatches(repo model.Repo) (err error) {
	r.watches = nil
	if r.collector.watches && r.task.number == 0 && r.marks.Listed {
		r.watches, err = r.State.Watched(repo, r.marks.Updated.Add(-watchAfterClose))
	}
	return err
}

// watchNumbers offers the next pull requests to watch. They are asked for with the listing's pages, at no extra cost.
func (r *repoSync) watchNumbers() []int {
	var numbers []int
	for _, w := range r.watches[:min(len(r.watches), 100)] {
		numbers = append(numbers, w.Number)
	}
	return numbers
}

func (r *repoSync) compareWatches(seen []model.Watch) []model.Want {
	var due []int
	for i, w := range seen {
		if w != r.watches[i] {
			due = append(due, w.Number)
		}
	}
	r.watches = r.watches[len(seen):]
	return wantsOf(due, model.CauseChanged, false)
}

// probeWatches asks for the watches for which the listing had no room.
func (r *repoSync) probeWatches(ctx context.Context) error {
	for len(r.watches) > 0 {
		page, err := r.next(ctx, source.NoWalk, "")
		if err != nil {
			return err
		}
		if err := r.State.Queue(ctx, r.repo, r.compareWatches(page.Watched), nil); err != nil {
			return err
		}
	}
	return nil
}

// queueRechecks queues the reads that are due with no sign of change.
func (r *repoSync) queueRechecks(ctx context.Context) error {
	rechecks, err := r.State.OwedRecheck(r.repo)
	if err != nil {
		return err
	}
	rolling, err := r.State.LongestUnread(r.repo, r.firstPage.At.Time().Add(-rollingAge).Instant(),
		max(rollingLeast, r.firstPage.Total/rollingShare))
	if err != nil {
		return err
	}
	wants := append(wantsOf(rechecks, model.CauseRecheck, false), wantsOf(rolling, model.CauseRolling, false)...)
	return r.State.Queue(ctx, r.repo, wants, nil)
}
