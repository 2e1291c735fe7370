package scrape

import (
	"context"
	"errors"
	"fmt"
	"math"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"github.com/prarchive/prarchive/scrape/rest"
	"github.com/prarchive/prarchive/scrape/target"
	"github.com/prarchive/prarchive/scrape/transport"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/syncstate"
)

// price is what reading one pull request takes.
type price struct{ units, seconds float64 }

// usualPrices are for an estimate before anything has been read. docs/performance.md says where they come from.
var usualPrices = map[model.Source]price{
	model.GraphQL: {0.08, 0.3},
	model.REST:    {4.5, 1.5},
	model.Page:    {0.01, 1.5},
}

// repoUnits is what it takes to look at a repository, whether or not it has anything to read.
var repoUnits = map[model.Source]float64{model.GraphQL: 0.12, model.REST: 4, model.Page: 1}

// Estimate says what it takes to read so many pull requests.
type Estimate struct {
	Pulls, Units int
	Time         time.Duration // with any waits for the rate limit
}

func (s *Run) estimate(pulls int, p price) Estimate {
	units := int(math.Ceil(float64(pulls) * p.units))
	work := time.Duration(float64(pulls)*p.seconds) * time.Second
	return Estimate{pulls, units, max(work, s.Client.WaitFor(units, s.Via == model.GraphQL))}
}

// String words an estimate as in "about 40 rate-limit units and 3 minutes".
func (e Estimate) String() string {
	took := fmt.Sprintf("%.1f hours", e.Time.Hours())
	switch {
	case e.Time < 90*time.Second:
		took = "a minute"
	case e.Time < 2*time.Hour:
		took = fmt.Sprintf("%.0f minutes", e.Time.Minutes())
	}
	return fmt.Sprintf("about %s and %s", english.Plural(e.Units, "rate-limit unit", ""), took)
}

const (
	// longSync is how many pull requests must be left for a forecast to be worth a line.
	longSync      = 500
	forecastEvery = time.Minute
)

// forecast keeps count of what is left in all tasks.
type forecast struct {
	left, read    int
	started, told time.Time
	before        transport.Cost // when the reading started; a listing is paid for only once
}

// expect replaces how many pull requests are thought to be left in a task.
func (s *Run) expect(t *task, pulls int) {
	s.forecast.left, t.left = s.forecast.left-t.left+pulls, pulls
}

// tellForecast goes by the usual prices until this run has read enough to know its own.
func (s *Run) tellForecast() {
	f := &s.forecast
	if f.read == 0 {
		f.started, f.before = time.Now(), s.Client.Cost()
	}
	if f.left < longSync || time.Since(f.told) < forecastEvery {
		return
	}
	p := usualPrices[s.Via]
	if cost := s.Client.Cost(); f.read >= longSync {
		p = price{float64(cost.Units-f.before.Units) / float64(f.read), (time.Since(f.started) - cost.Waited + f.before.Waited).Seconds() / float64(f.read)}
	}
	f.told = time.Now()
	s.Observer.Note(fmt.Sprintf("%s pull requests are left in all, which need %s", humanize.Comma(int64(f.left)), s.estimate(f.left, p)))
}

// PlannedRepo is a repository with how much of it a sync would read.
type PlannedRepo struct {
	Repo   string `json:"repo"`
	Pulls  int    `json:"pulls"`
	ToRead int    `json:"to_read"`
}

// Plan estimates a sync from counts. It uses no archive: archived gives how many pull requests that has, by repository in lower case.
func (s *Run) Plan(ctx context.Context, targets []syncstate.Target, archived map[string]int) (repos []PlannedRepo, e Estimate, err error) {
	tasks, err := s.tasksFromGitHub(ctx, targets)
	if err != nil {
		return nil, e, err
	}
	if err := s.measure(ctx, tasks); err != nil {
		return nil, e, err
	}
	pulls := 0
	for _, t := range tasks {
		planned := PlannedRepo{Repo: model.Ref{Repo: t.repo, Number: t.number}.String(), Pulls: 1, ToRead: 1}
		if t.number == 0 {
			total, err := s.countPulls(ctx, t)
			if t.member && errors.Is(err, transport.ErrUnavailable) {
				s.Observer.Note(err.Error())
				continue
			}
			if err != nil {
				return nil, e, err
			}
			if planned = (PlannedRepo{t.repo, total, total}); !s.Full {
				planned.ToRead = max(total-archived[strings.ToLower(t.repo)], 0)
			}
		}
		repos, pulls = append(repos, planned), pulls+planned.ToRead
	}
	e = s.estimate(pulls, usualPrices[s.Via])
	e.Units += int(math.Ceil(repoUnits[s.Via] * float64(len(repos))))
	return repos, e, nil
}

// tasksFromGitHub gives the tasks that the targets stand for today, each once.
func (s *Run) tasksFromGitHub(ctx context.Context, targets []syncstate.Target) (tasks []*task, err error) {
	for _, t := range targets {
		parsed, err := target.Parse(t.Name)
		if err != nil {
			return nil, err
		}
		if parsed.Repo != "" {
			tasks = append(tasks, &task{repo: parsed.RepoName(), number: parsed.Number})
			continue
		}
		if err := s.Client.ActFor(ctx, t.Name, ""); err != nil {
			return nil, err
		}
		owned, err := s.REST.Repos(ctx, t.Name)
		if errors.Is(err, rest.ErrPartialList) {
			s.Observer.Note(t.Name + ": " + err.Error())
		} else if err != nil {
			return nil, err
		}
		for _, r := range owned {
			if !excluded(t, r) {
				tasks = append(tasks, &task{repo: r.Name, member: true})
			}
		}
	}
	slices.SortStableFunc(tasks, compareNames)
	return slices.CompactFunc(tasks, (*task).repeats), nil
}

func (s *Run) countPulls(ctx context.Context, t *task) (int, error) {
	if t.size != nil {
		return t.size.Pulls, nil
	}
	if err := s.Client.ActFor(ctx, t.owner(), path.Base(t.repo)); err != nil {
		return 0, err
	}
	return s.REST.CountPulls(ctx, t.repo)
}
