package scrape

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/prarchive/prarchive/scrape/rest"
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
}

// Cost words the plan's units and time.
func (p *Plan) Cost() string {
	return Estimate{Units: p.Units, Time: time.Duration(p.Seconds) * time.Second}.String()
}

// PlanSync estimates a sync from GitHub's counts, and stores nothing. Archived is what the archive holds already.
func PlanSync(ctx context.Context, client *transport.Client, targets []syncstate.Target, archived []read.RepoStatus, options Options) (*Plan, error) {
	run := &Run{
		Client: client, REST: rest.New(client), Via: cmp.Or(options.Via, model.REST), Full: options.Full,
		Observer: cmp.Or[Observer](options.Observer, unobserved{}),
	}
	counts := map[string]int{}
	for _, r := range archived {
		counts[strings.ToLower(r.Repo)] = r.Pulls
	}
	repos, estimate, err := run.Plan(ctx, targets, counts)
	if err != nil {
		return nil, err
	}
	return &Plan{Repos: repos, ToRead: estimate.Pulls, Units: estimate.Units, Seconds: int(estimate.Time.Seconds())}, nil
}
