// Package scrape decides what to read next, and hands what the collectors read to the store.
package scrape

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/prarchive/prarchive/scrape/crawl"
	"github.com/prarchive/prarchive/scrape/graphql"
	"github.com/prarchive/prarchive/scrape/rest"
	"github.com/prarchive/prarchive/scrape/source"
	"github.com/prarchive/prarchive/scrape/transport"
	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/model"
)

// ErrUnfinished marks an error after which running the same command again carries on.
var ErrUnfinished = errors.New("unfinished")

// ErrTimeUp is the cause to give a context that bounds a sync's time.
var ErrTimeUp = errors.New("the time allowed by --max-time is up")

// Options steer a sync.
type Options struct {
	Via      model.Source // GraphQL, REST or Page
	Full     bool         // read everything again
	Version  string       // of the program, for the syncs view
	Observer Observer     // may be nil
}

// Observer follows a sync.
type Observer interface {
	// Step reports progress in one phase of a repository. Total is 0 when it is not known.
	Step(repo string, phase Phase, done, total int)
	Finished(RepoReport)
	Note(text string)
}

// Phase is a part of a repository's sync.
type Phase string

// The phases.
const (
	Listing Phase = "listing"
	Reading Phase = "reading"
)

// Report is a sync's summary.
type Report struct {
	store.Run
	Retries       int          `json:"retries"`
	WaitedSeconds int          `json:"waited_seconds"`
	Gaps          int          `json:"gaps"`
	Repos         []RepoReport `json:"repos"`
}

// RepoReport is the summary for one repository, or for an owner that could not be listed.
type RepoReport struct {
	Repo    string        `json:"repo"`
	Outcome store.Outcome `json:"outcome"`
	Read    int           `json:"read"` // pull requests, New among them
	New     int           `json:"new"`
	Failed  int           `json:"failed"`
	Gaps    int           `json:"gaps"`
	Units   int           `json:"units"`
	Error   string        `json:"error"`
}

type collector interface {
	List(context.Context, source.Request) (*source.Page, error)
	Read(context.Context, model.Repo, []model.Want, source.Sink) error
}

type syncer struct {
	Options
	archive   *store.Writer
	client    *transport.Client
	rest      *rest.Collector
	collector collector
	report    *Report
	errs      []error
	// worked is whether anything has been reached, which makes a failure elsewhere "unfinished".
	worked bool
}

// Sync brings targets up to date, and remembers them. The report is nil only if the run could not be recorded.
func Sync(ctx context.Context, archive *store.Writer, client *transport.Client, targets []store.Target, options Options) (*Report, error) {
	s := &syncer{Options: options, archive: archive, client: client, rest: rest.New(client)}
	if s.Observer == nil {
		s.Observer = unobserved{}
	}
	switch s.Via {
	case model.GraphQL:
		s.collector = graphql.New(client, archive, s.rest.ReadOne)
	case model.Page:
		s.collector = crawl.New(client, s.rest, s.Observer.Note)
	default:
		s.collector = s.rest
	}
	names := make([]string, len(targets))
	for i, t := range targets {
		names[i] = t.Name
	}
	s.report = &Report{Run: store.Run{Command: "sync", Version: s.Version, Via: ViaName(s.Via), Targets: strings.Join(names, " ")}}
	if err := archive.StartRun(context.WithoutCancel(ctx), &s.report.Run); err != nil {
		return nil, err
	}
	err := s.conclude(ctx, s.run(ctx, targets))
	if finishErr := archive.FinishRun(ctx, &s.report.Run); !errors.Is(err, store.ErrFile) {
		err = errors.Join(err, finishErr)
	}
	return s.report, err
}

// ViaName spells a source as --via does.
func ViaName(via model.Source) string {
	if via == model.Page {
		return "html"
	}
	return via.String()
}

// run returns the error that stopped it early, if any.
func (s *syncer) run(ctx context.Context, targets []store.Target) error {
	memory, err := s.remember(context.WithoutCancel(ctx), targets)
	if err != nil {
		return err
	}
	tasks, err := s.plan(ctx, targets, memory)
	for i := 0; i < len(tasks) && err == nil; i++ {
		if i > 0 && tasks[i].repeats(tasks[i-1]) {
			tasks[i].syncedAt, tasks[i].skipped = tasks[i-1].syncedAt, tasks[i-1].skipped
		} else {
			err = s.syncRepo(ctx, &tasks[i], memory)
		}
	}
	if !errors.Is(err, store.ErrFile) {
		err = errors.Join(err, memory.noteFreshness(context.WithoutCancel(ctx), tasks))
	}
	if !s.worked && (errors.Is(err, transport.ErrBadToken) || errors.Is(err, transport.ErrOffline)) {
		err = errors.Join(err, memory.dropUnconfirmed(ctx))
	}
	return err
}

// stopsRun tells an error that no other repository would escape.
func stopsRun(ctx context.Context, err error) bool {
	return err != nil && (ctx.Err() != nil || transport.Fatal(err) || errors.Is(err, store.ErrFile))
}

// record adds a repository's summary to the report.
func (s *syncer) record(r RepoReport, err error) {
	if err != nil {
		r.Error = err.Error()
	}
	s.report.Repos = append(s.report.Repos, r)
	s.report.Pulls, s.report.Gaps = s.report.Pulls+r.Read, s.report.Gaps+r.Gaps
	s.Observer.Finished(r)
}

// conclude sets the report's outcome and cost, and gives the error that the run ends with.
func (s *syncer) conclude(ctx context.Context, stop error) error {
	r, cost := s.report, s.client.Cost()
	r.Requests, r.Units, r.Retries, r.WaitedSeconds = cost.Requests, cost.Units, cost.Retries, int(cost.Waited.Seconds())
	if stop != nil && ctx.Err() != nil {
		stop = context.Cause(ctx)
	}
	err := errors.Join(append(s.errs, stop)...)
	lasting := errors.Is(err, store.ErrFile) || errors.Is(err, transport.ErrBadToken)
	passing := errors.Is(err, ErrTimeUp) || errors.Is(err, transport.ErrLimit) || errors.Is(err, transport.ErrServer)
	switch {
	case err == nil:
		r.Outcome = store.Done
		return nil
	case errors.Is(stop, context.Canceled):
		r.Outcome, err = store.Interrupted, stop
	case !lasting && (s.worked || passing):
		r.Outcome, err = store.Unfinished, fmt.Errorf("%w: %w", ErrUnfinished, err)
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
