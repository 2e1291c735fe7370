package scrape

import (
	"context"
	"errors"
	"math"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/prarchive/prarchive/scrape/rest"
	"github.com/prarchive/prarchive/scrape/target"
	"github.com/prarchive/prarchive/scrape/transport"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/read"
	"github.com/prarchive/prarchive/store/syncstate"
)

// Plan is an estimate of what it takes to read the pull requests that an archive lacks.
type Plan struct {
	Repos   []PlannedRepo `json:"repos"`
	ToRead  int           `json:"to_read"`
	Units   int           `json:"units"`
	Seconds int           `json:"seconds"` // with any waits for the rate limit
	// Steps names what else the sync would archive, and Besides says what that adds to the estimate.
	Steps   []StepName `json:"steps"`
	Besides []string   `json:"-"`
}

// Cost words the plan's units and time.
func (p *Plan) Cost() string {
	return Estimate{Units: p.Units, Time: time.Duration(p.Seconds) * time.Second}.String()
}

// PlanSync estimates a sync from GitHub's counts, and stores nothing. Archived is what the archive holds already.
func PlanSync(
	ctx context.Context, client *transport.Client, targets []syncstate.Target, archived []read.RepoStatus,
	options Options,
) (*Plan, error) {
	run, err := newRun(client, options)
	if err != nil {
		return nil, err
	}
	counts := map[string]int{}
	for _, r := range archived {
		counts[strings.ToLower(r.Repo)] = r.Pulls
	}
	repos, estimate, err := run.Plan(ctx, targets, counts)
	if err != nil {
		return nil, err
	}
	plan := &Plan{Repos: repos, ToRead: estimate.Pulls, Units: estimate.Units, Seconds: int(estimate.Time.Seconds())}
	for _, step := range stepsOf(targets, run.collector) {
		plan.Steps, plan.Besides = append(plan.Steps, step.Name), append(plan.Besides, step.Cost)
	}
	return plan, nil
}

// PlannedRepo is a repository with how much of it a sync would read.
type PlannedRepo struct {
	Repo   string `json:"repo"`
	Pulls  int    `json:"pulls"`
	ToRead int    `json:"to_read"`
}

// Plan estimates a sync from counts. It uses no archive: archived gives how many pull requests that has,
// by repository in lower case.
func (s *Run) Plan(
	ctx context.Context, targets []syncstate.Target, archived map[string]int,
) (repos []PlannedRepo, e Estimate, err error) {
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
			planned = (PlannedRepo{t.repo, total, total})
			if !s.Full {
				planned.ToRead = max(total-archived[strings.ToLower(t.repo)], 0)
			}
		}
		repos, pulls = append(repos, planned), pulls+planned.ToRead
	}
	e = s.estimate(pulls, s.collector.perPull)
	e.Units += int(math.Ceil(s.collector.unitsPerRepo * float64(len(repos))))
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
