package scrape

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/prarchive/prarchive/scrape/checks"
	"github.com/prarchive/prarchive/scrape/source"
)

const (
	// A group is finished before the next one begins. It is kept small,
	// so that a run which is cut short has still finished some repositories.
	groupRepos = 100
	groupPulls = 1000
)

// group is some tasks that are carried out side by side, so that they can share queries.
type group struct {
	*Run
	targets *targetList
	repos   []*repoSync // those that have not ended
}

// groups divides tasks into groups. A group has only one owner, since an App's token serves no more.
func (s *Run) groups(tasks []*task) (groups [][]*task) {
	open, pulls := map[string]int{}, map[string]int{}
	for _, t := range tasks {
		if s.sharer == nil || t.number != 0 || t.size == nil || t.size.Pulls > groupPulls {
			groups = append(groups, []*task{t})
			continue
		}
		owner := t.owner()
		i, ok := open[owner]
		if !ok || len(groups[i]) == groupRepos || pulls[owner]+t.size.Pulls > groupPulls {
			i, groups = len(groups), append(groups, nil)
			open[owner], pulls[owner] = i, 0
		}
		groups[i], pulls[owner] = append(groups[i], t), pulls[owner]+t.size.Pulls
	}
	return groups
}

// syncGroup returns an error only if that stops the whole run.
func (s *Run) syncGroup(ctx context.Context, tasks []*task, targets *targetList) error {
	g := &group{Run: s, targets: targets}
	for _, t := range tasks {
		g.repos = append(g.repos, s.newRepoSync(t))
	}
	for _, step := range []func(context.Context) error{
		g.each((*repoSync).prepare),
		g.shared(g.listFirstPages),
		g.each((*repoSync).look),
		g.probeLengths,
		g.shared(g.readPulls),
		g.shared(g.readChecks),
		g.shared(g.askOverviews),
		g.shared(g.askIssues),
		g.each((*repoSync).finish),
	} {
		if err := step(ctx); err != nil {
			for _, r := range g.repos {
				if r.repo.ID != 0 {
					_ = r.close(ctx, targets, err) // It gives the same error back.
				}
			}
			return err
		}
	}
	return nil
}

// each makes a step that every repository takes by itself. One that fails or is finished leaves the group.
func (g *group) each(step func(*repoSync, context.Context, *targetList) error) func(context.Context) error {
	return func(ctx context.Context) error {
		for _, r := range slices.Clone(g.repos) {
			err := g.charge([]*repoSync{r}, func() error { return step(r, ctx, g.targets) })
			if err == nil && !r.ended {
				continue
			}
			g.repos = slices.DeleteFunc(g.repos, func(other *repoSync) bool { return other == r })
			if err := r.close(ctx, g.targets, err); err != nil {
				return err
			}
		}
		return nil
	}
}

// shared makes a step that only saves requests. Whatever it leaves undone, each repository does by itself later on, and
// meets any error there. So the step goes on without a repository that fails, and gives up quietly on other failures.
func (g *group) shared(step func(context.Context, []*repoSync) error) func(context.Context) error {
	return func(ctx context.Context) error {
		for repos := slices.Clone(g.repos); len(repos) > 1; {
			err := g.charge(repos, func() error { return step(ctx, repos) })
			if stopsRun(ctx, err) {
				return err
			}
			blamed, ok := errors.AsType[*source.RepoError](err)
			if !ok {
				break
			}
			repos = slices.DeleteFunc(repos, func(r *repoSync) bool { return r.repo == blamed.Repo })
		}
		return nil
	}
}

// charge divides the units that some work takes among repositories.
func (g *group) charge(repos []*repoSync, work func() error) error {
	before := g.Client.Cost().Units
	err := work()
	units := g.Client.Cost().Units - before
	for i, r := range repos {
		r.summary.Units += (units + i) / len(repos)
	}
	return err
}

func (g *group) listFirstPages(ctx context.Context, repos []*repoSync) error {
	var requests []source.Request
	for _, r := range repos {
		req := r.firstRequest()
		req.Expect = max(r.task.size.Pulls, 1)
		requests = append(requests, req)
	}
	pages, err := g.sharer.ListMany(ctx, requests)
	for _, r := range repos {
		r.firstPage = pages[r.task.repo]
	}
	return err
}

func (g *group) readPulls(ctx context.Context, repos []*repoSync) error {
	var batches []source.Batch
	for _, r := range repos {
		wants, err := r.due()
		if err != nil {
			return err
		}
		batches = append(batches, source.Batch{Repo: r.repo, Wants: wants, Receiver: receiver{repoSync: r, ctx: ctx}})
	}
	return g.sharer.ReadMany(ctx, batches)
}

func (g *group) readChecks(ctx context.Context, repos []*repoSync) error {
	var batches []checks.Batch
	var syncs []*checkSync
	for _, r := range repos {
		if !r.task.takes(Checks) {
			continue
		}
		heads, err := r.dueHeads(ctx)
		if err != nil {
			return err
		}
		c := r.newCheckSync(ctx, heads)
		syncs = append(syncs, c)
		batches = append(batches, checks.Batch{Reader: &c.source, Heads: slices.DeleteFunc(heads, stillRefused)})
	}
	err := checks.ReadGraphQL(ctx, g.Client, batches...)
	for _, c := range syncs {
		err = cmp.Or(c.flush(), err)
	}
	return err
}
