package scrape

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/prarchive/prarchive/scrape/rest"
	"github.com/prarchive/prarchive/scrape/transport"
	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/syncstate"
)

// Observer follows a run. The total in its reports of progress is 0 when it is not known.
type Observer interface {
	Step(repo string, phase Phase, done, total int)
	Finished(RepoReport)
	Note(text string)
}

// RepoReport is the summary for one repository, or for an owner that could not be listed.
type RepoReport struct {
	Repo    string        `json:"repo"`
	Outcome store.Outcome `json:"outcome"`
	Read    int           `json:"read"` // how many pull requests were read, including the new ones
	New     int           `json:"new"`
	Failed  int           `json:"failed"`
	Gaps    int           `json:"gaps"`
	Units   int           `json:"units"`
	Error   string        `json:"error"`
}

// Run is one sync.
type Run struct {
	Options
	Archive *store.Writer
	State   *syncstate.State
	Client  *transport.Client
	REST    *rest.Collector // lists an owner's repositories and reads the feeds, whatever the collector is

	collector collector
	reader    reader
	sharer    sharer // nil if the collector cannot share requests

	Repos     []RepoReport
	OwnerGaps int     // how many owners have repositories that GitHub does not list
	Errors    []error // the failures of single repositories, which did not stop the run
	Reached   bool    // some repository could be read, so a failure elsewhere leaves the run unfinished and not failed

	tasks    int
	forecast forecast
}

func newRun(client *transport.Client, options Options) (_ *Run, err error) {
	s := &Run{Options: options, Client: client, REST: rest.New(client)}
	s.Observer = cmp.Or[Observer](s.Observer, unobserved{})
	s.collector, err = collectorFor(options.Via)
	return s, err
}

// Sync brings targets up to date. It returns an error only if that stopped the whole run.
func (s *Run) Sync(ctx context.Context, targets []syncstate.Target) error {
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
	if !errors.Is(err, db.ErrFile) {
		err = errors.Join(err, list.noteFreshness(context.WithoutCancel(ctx), tasks))
	}
	if !s.Reached && (errors.Is(err, transport.ErrBadToken) || errors.Is(err, transport.ErrOffline)) {
		err = errors.Join(err, list.dropUnconfirmed(ctx))
	}
	return err
}

func (s *Run) syncAll(ctx context.Context, tasks []*task, targets *targetList) error {
	// Measuring a single repository would cost a unit and save none.
	s.tasks = len(tasks)
	if len(tasks) > 1 {
		if err := s.measure(ctx, tasks); err != nil {
			return err
		}
	}
	for _, t := range tasks {
		left, err := s.State.CountDue(t.stored.Repo)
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
	return err != nil && (ctx.Err() != nil || transport.Fatal(err) || errors.Is(err, db.ErrFile))
}

func (s *Run) report(r RepoReport, err error) {
	if err != nil {
		r.Error = err.Error()
	}
	s.Repos = append(s.Repos, r)
	s.Observer.Finished(r)
}
