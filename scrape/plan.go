package scrape

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/prarchive/prarchive/scrape/internal/schedule"
	"github.com/prarchive/prarchive/scrape/rest"
	"github.com/prarchive/prarchive/scrape/transport"
	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/model"
)

// Plan is an estimate of what it takes to read the pull requests that an archive lacks.
type Plan struct {
	Repos   []PlannedRepo `json:"repos"`
	ToRead  int           `json:"to_read"`
	Units   int           `json:"units"`
	Seconds int           `json:"seconds"` // with any waits for the rate limit
}

// PlannedRepo is one repository's part of a Plan.
type PlannedRepo struct {
	Repo   string `json:"repo"`
	Pulls  int    `json:"pulls"`
	ToRead int    `json:"to_read"`
}

// Cost words the plan's units and time.
func (p *Plan) Cost() string {
	return schedule.Estimate{Units: p.Units, Time: time.Duration(p.Seconds) * time.Second}.String()
}

// PlanSync estimates a sync from GitHub's counts, and stores nothing. Archived is what the archive holds already.
func PlanSync(ctx context.Context, client *transport.Client, targets []store.Target, archived []store.RepoStatus, options Options) (*Plan, error) {
	run := &schedule.Run{
		Client: client, REST: rest.New(client), Via: cmp.Or(options.Via, model.REST), Full: options.Full,
		Observer: relay{cmp.Or[Observer](options.Observer, unobserved{})},
	}
	counts := map[string]int{}
	for _, r := range archived {
		counts[strings.ToLower(r.Repo)] = r.Pulls
	}
	repos, estimate, err := run.Plan(ctx, targets, counts)
	if err != nil {
		return nil, err
	}
	plan := &Plan{ToRead: estimate.Pulls, Units: estimate.Units, Seconds: int(estimate.Time.Seconds())}
	for _, r := range repos {
		plan.Repos = append(plan.Repos, PlannedRepo(r))
	}
	return plan, nil
}
