// Package schedule decides what a sync reads next.
//
// A run remembers its targets (targets.go) and turns them into one task for each repository (tasks.go). Small
// repositories go through their steps side by side, to share queries (group.go). For each task
// (repo.go) it asks GitHub which repository the name stands for (start.go), looks for changes with a listing and some
// cheap probes (listing.go, probes.go), and then reads the pull requests that those have queued (read.go).
// The queue is in the archive, so a run can stop at any point and the next one carries on.
package schedule

import (
	"context"
	"errors"
	"slices"

	"github.com/prarchive/prarchive/scrape/graphql"
	"github.com/prarchive/prarchive/scrape/rest"
	"github.com/prarchive/prarchive/scrape/source"
	"github.com/prarchive/prarchive/scrape/transport"
	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/model"
)

// Collector is a way of reading GitHub.
type Collector interface {
	List(context.Context, source.Request) (*source.Page, error)
	Read(context.Context, model.Repo, []model.Want, source.Sink) error
}

// Observer follows a run. The total in its reports of progress is 0 when it is not known.
type Observer interface {
	Step(repo string, phase Phase, done, total int)
	Ended(RepoReport)
	Note(text string)
}

// Phase is a part of a repository's sync.
type Phase string

// The phases.
const (
	Listing     Phase = "listing"
	Reading     Phase = "reading"
	Checks      Phase = "checks"
	Attachments Phase = "attachments"
	Fetching    Phase = "fetching"
	Comparing   Phase = "comparing"
	History     Phase = "history"
)

// RepoReport has the same fields as scrape.RepoReport, which explains them.
type RepoReport struct {
	Repo                           string
	Outcome                        store.Outcome
	Read, New, Failed, Gaps, Units int
	Error                          string
}

// Run is one sync.
type Run struct {
	Archive   *store.Writer
	Client    *transport.Client
	Collector Collector
	GraphQL   *graphql.Collector // the Collector again, if it is GraphQL's, which can read many repositories at once
	REST      *rest.Collector    // lists an owner's repositories and reads the feeds, whatever the Collector is
	Via       model.Source
	Full      bool
	GitCache  string
	Observer  Observer

	// Sync fills in the rest.
	Repos     []RepoReport
	OwnerGaps int     // how many owners have repositories that GitHub does not list
	Errors    []error // the failures of single repositories, which did not stop the run
	Reached   bool    // some repository could be read, so a failure elsewhere leaves the run unfinished and not failed

	tasks    int
	forecast forecast
}

// Sync brings targets up to date. It returns an error only if that stopped the whole run.
func (s *Run) Sync(ctx context.Context, targets []store.Target) error {
	list, err := s.remember(context.WithoutCancel(ctx), targets)
	if err != nil {
		return err
	}
	tasks, err := s.plan(ctx, targets, list)
	if err == nil {
		err = s.syncAll(ctx, slices.CompactFunc(slices.Clone(tasks), (*task).repeats), list)
	}
	for i := 1; i < len(tasks); i++ {
		if tasks[i].repeats(tasks[i-1]) {
			tasks[i].syncedAt, tasks[i].skipped = tasks[i-1].syncedAt, tasks[i-1].skipped
		}
	}
	// What was done is recorded even if the run stopped early.
	if !errors.Is(err, store.ErrFile) {
		err = errors.Join(err, list.noteFreshness(context.WithoutCancel(ctx), tasks))
	}
	if !s.Reached && (errors.Is(err, transport.ErrBadToken) || errors.Is(err, transport.ErrOffline)) {
		err = errors.Join(err, list.dropUnconfirmed(ctx))
	}
	return err
}

func (s *Run) syncAll(ctx context.Context, tasks []*task, targets *targetList) error {
	// Measuring a single repository would cost a unit and save none.
	if s.tasks = len(tasks); len(tasks) > 1 {
		if err := s.measure(ctx, tasks); err != nil {
			return err
		}
	}
	for _, t := range tasks {
		left, err := s.Archive.CountDue(t.stored.Repo)
		if err != nil {
			return err
		}
		if t.size != nil && t.target.Since == "" && (s.Full || !t.stored.Marks.Listed) {
			left = t.size.Pulls
		}
		s.expect(t, left)
	}
	for _, tasks := range s.groups(tasks) {
		if err := s.syncGroup(ctx, tasks, targets); err != nil {
			return err
		}
	}
	return nil
}

// stopsRun reports whether an error would also hit every other repository.
func stopsRun(ctx context.Context, err error) bool {
	return err != nil && (ctx.Err() != nil || transport.Fatal(err) || errors.Is(err, store.ErrFile))
}

func (s *Run) report(r RepoReport, err error) {
	if err != nil {
		r.Error = err.Error()
	}
	s.Repos = append(s.Repos, r)
	s.Observer.Ended(r)
}
