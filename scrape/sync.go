package scrape

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/prarchive/prarchive/scrape/transport"
	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/syncstate"
)

// ErrTimeUp is the cause to give a context that bounds a sync's time.
var ErrTimeUp = errors.New("the time allowed by --max-time is up")

// Options steer a sync.
type Options struct {
	Via      model.Source // GraphQL, REST or Page
	Full     bool         // read everything again
	Observer Observer     // may be nil
	GitCache string       // the folder of git's mirrors; "" for one in the user's cache
}

// Report is a sync's summary.
type Report struct {
	store.Run
	Retries       int          `json:"retries"`
	WaitedSeconds int          `json:"waited_seconds"`
	Gaps          int          `json:"gaps"`
	Repos         []RepoReport `json:"repos"`
}

// Sync brings targets up to date, and remembers them. The report is nil only if the run could not be started.
func Sync(
	ctx context.Context, archive *store.Writer, client *transport.Client, targets []syncstate.Target, options Options,
) (*Report, error) {
	run, err := newRun(client, options)
	if err != nil {
		return nil, err
	}
	run.Archive, run.State = archive, archive.State
	run.reader, run.sharer = run.collector.open(run)
	for _, step := range stepsOf(targets, run.collector) {
		if step.ready == nil {
			continue
		}
		if err := step.ready(ctx); err != nil {
			return nil, err
		}
	}
	names := make([]string, len(targets))
	for i, t := range targets {
		names[i] = t.Name
	}
	report := &Report{
		Run: store.Run{
			Command: "sync", Via: viaName(run.Via), Targets: strings.Join(names, " "),
		},
	}
	if err := archive.StartRun(context.WithoutCancel(ctx), &report.Run); err != nil {
		return nil, err
	}
	err = report.finish(ctx, run, run.Sync(ctx, targets))
	// If the file has failed, a second error about it would only repeat the first.
	finishErr := archive.FinishRun(ctx, &report.Run)
	if !errors.Is(err, db.ErrFile) {
		err = errors.Join(err, finishErr)
	}
	return report, err
}

// finish fills in the report, and gives the error that the run ends with.
// Stop is the error that ended it early, if any.
func (r *Report) finish(ctx context.Context, run *Run, stop error) error {
	cost := run.Client.Cost()
	r.Requests = cost.Requests
	r.Units = cost.Units
	r.Retries = cost.Retries
	r.WaitedSeconds = int(cost.Waited.Seconds())
	r.Gaps = run.OwnerGaps
	for _, repo := range run.Repos {
		r.Repos = append(r.Repos, repo)
		r.Pulls, r.Gaps = r.Pulls+repo.Read, r.Gaps+repo.Gaps
	}
	if stop != nil && ctx.Err() != nil {
		stop = context.Cause(ctx)
	}
	err := errors.Join(append(run.Errors, stop)...)
	lasting := errors.Is(err, db.ErrFile) || errors.Is(err, transport.ErrBadToken)
	passing := errors.Is(err, ErrTimeUp) || errors.Is(err, transport.ErrLimit) || errors.Is(err, transport.ErrServer)
	switch {
	case err == nil:
		r.Outcome = store.Done
		return nil
	case errors.Is(stop, context.Canceled):
		r.Outcome, err = store.Interrupted, stop
	case !lasting && (run.Reached || passing):
		r.Outcome, err = store.Unfinished, fmt.Errorf("%w: %w", store.ErrUnfinished, err)
	default:
		r.Outcome = store.Failed
	}
	r.Error = err.Error()
	return err
}

type unobserved struct{}

func (unobserved) Step(string, Phase, int, int) {}
func (unobserved) Finished(RepoReport)          {}
func (unobserved) Note(string)                  {}
