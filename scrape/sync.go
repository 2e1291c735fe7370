// Package scrape has the two ways in which data comes into an archive: Sync reads GitHub, and Import reads files.
//
// Each source is a package beneath this one, and turns bytes into snapshots. What a sync reads next is decided
// in internal/schedule, and which package reads a file is decided in internal/importer.
package scrape

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/prarchive/prarchive/scrape/crawl"
	"github.com/prarchive/prarchive/scrape/graphql"
	"github.com/prarchive/prarchive/scrape/internal/git"
	"github.com/prarchive/prarchive/scrape/internal/schedule"
	"github.com/prarchive/prarchive/scrape/rest"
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
	Version  string       // the program's version, for the syncs view
	Observer Observer     // may be nil
	GitCache string       // the folder of git's mirrors; "" for one in the user's cache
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
	Listing     Phase = "listing"
	Reading     Phase = "reading"
	Checks      Phase = "checks"      // counts heads
	Attachments Phase = "attachments" // counts files
	Fetching    Phase = "fetching"    // with git
	Comparing   Phase = "comparing"
	History     Phase = "history" // counts commits
)

// Skipped is the outcome for a repository that was left alone, because it was forgotten or GitHub no longer serves it.
const Skipped = schedule.Skipped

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
	Read    int           `json:"read"` // how many pull requests were read, including the new ones
	New     int           `json:"new"`
	Failed  int           `json:"failed"`
	Gaps    int           `json:"gaps"`
	Units   int           `json:"units"`
	Error   string        `json:"error"`
}

// Sync brings targets up to date, and remembers them. The report is nil only if the run could not be started.
func Sync(ctx context.Context, archive *store.Writer, client *transport.Client, targets []store.Target, options Options) (*Report, error) {
	run := &schedule.Run{
		Archive: archive, Client: client, REST: rest.New(client),
		Via: options.Via, Full: options.Full, GitCache: options.GitCache, Observer: relay{cmp.Or[Observer](options.Observer, unobserved{})},
	}
	switch run.Via {
	case model.GraphQL:
		collector := graphql.New(client, archive, run.REST.ReadOne)
		collector.Note, run.Collector, run.GraphQL = run.Observer.Note, collector, collector
	case model.Page:
		run.Collector = crawl.New(client, run.REST, run.Observer.Note)
	case model.REST, 0:
		run.Collector = run.REST
	default:
		return nil, fmt.Errorf("a sync cannot read through %q. Choose GraphQL, REST or pages", run.Via)
	}
	if slices.ContainsFunc(targets, func(t store.Target) bool { return t.Git }) {
		if err := git.Check(ctx); err != nil {
			return nil, err
		}
	}
	names := make([]string, len(targets))
	for i, t := range targets {
		names[i] = t.Name
	}
	report := &Report{Run: store.Run{Command: "sync", Version: options.Version, Via: ViaName(run.Via), Targets: strings.Join(names, " ")}}
	if err := archive.StartRun(context.WithoutCancel(ctx), &report.Run); err != nil {
		return nil, err
	}
	err := report.finish(ctx, run, run.Sync(ctx, targets))
	// If the file has failed, a second error about it would only repeat the first.
	if finishErr := archive.FinishRun(ctx, &report.Run); !errors.Is(err, store.ErrFile) {
		err = errors.Join(err, finishErr)
	}
	return report, err
}

// finish fills in the report, and gives the error that the run ends with. Stop is the error that ended it early, if any.
func (r *Report) finish(ctx context.Context, run *schedule.Run, stop error) error {
	cost := run.Client.Cost()
	r.Requests, r.Units, r.Retries, r.WaitedSeconds = cost.Requests, cost.Units, cost.Retries, int(cost.Waited.Seconds())
	r.Gaps = run.OwnerGaps
	for _, repo := range run.Repos {
		r.Repos = append(r.Repos, RepoReport(repo))
		r.Pulls, r.Gaps = r.Pulls+repo.Read, r.Gaps+repo.Gaps
	}
	if stop != nil && ctx.Err() != nil {
		stop = context.Cause(ctx)
	}
	err := errors.Join(append(run.Errors, stop)...)
	lasting := errors.Is(err, store.ErrFile) || errors.Is(err, transport.ErrBadToken)
	passing := errors.Is(err, ErrTimeUp) || errors.Is(err, transport.ErrLimit) || errors.Is(err, transport.ErrServer)
	switch {
	case err == nil:
		r.Outcome = store.Done
		return nil
	case errors.Is(stop, context.Canceled):
		r.Outcome, err = store.Interrupted, stop
	case !lasting && (run.Reached || passing):
		r.Outcome, err = store.Unfinished, fmt.Errorf("%w: %w", ErrUnfinished, err)
	default:
		r.Outcome = store.Failed
	}
	r.Error = err.Error()
	return err
}

// ViaName spells a source as --via does.
func ViaName(via model.Source) string {
	if via == model.Page {
		return "html"
	}
	return via.String()
}

// InShard reports whether a repository falls to one of several jobs, which are counted from 1.
func InShard(repo string, shard, shards int) bool { return schedule.InShard(repo, shard, shards) }

// relay passes the scheduler's reports on to an Observer.
type relay struct{ Observer }

func (r relay) Step(repo string, phase schedule.Phase, done, total int) {
	r.Observer.Step(repo, Phase(phase), done, total)
}
func (r relay) Ended(report schedule.RepoReport) { r.Finished(RepoReport(report)) }

type unobserved struct{}

func (unobserved) Step(string, Phase, int, int) {}
func (unobserved) Finished(RepoReport)          {}
func (unobserved) Note(string)                  {}
