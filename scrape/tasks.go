package scrape

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/prarchive/prarchive/scrape/rest"
	"github.com/prarchive/prarchive/scrape/source"
	"github.com/prarchive/prarchive/scrape/target"
	"github.com/prarchive/prarchive/scrape/transport"
	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/syncstate"
)

// task is one repository, or one pull request of it, to bring up to date.
type task struct {
	repo          string
	number        int
	target        syncstate.Target
	steps         []Step
	maxAttachment int64
	member        bool                // the target is the repository's owner
	listed        model.Repo          // the repository as its owner's list shows it
	stored        syncstate.RepoState // what the archive has under that name, if anything

	syncedAt model.Time
	skipped  bool
	size     *source.Size // nil if it was not measured
	left     int          // how many of its pull requests are thought to be left to read
}

// plan turns targets into tasks, the stalest repository first.
func (s *Run) plan(ctx context.Context, targets []syncstate.Target, m *targetList) ([]*task, error) {
	stored, err := s.State.Repos()
	if err != nil {
		return nil, err
	}
	var tasks []*task
	for _, t := range targets {
		parsed, err := target.Parse(t.Name)
		if err != nil {
			return nil, err
		}
		if parsed.Repo != "" {
			tasks = append(tasks, &task{
				repo: parsed.RepoName(), number: parsed.Number, target: t,
				stored: findStored(stored, model.Repo{Name: parsed.RepoName()}),
			})
			continue
		}
		members, err := s.members(ctx, t, stored, m)
		if stopsRun(ctx, err) {
			return nil, err
		}
		if err != nil {
			s.Errors = append(s.Errors, err)
			s.report(RepoReport{Repo: t.Name, Outcome: store.Failed}, err)
		}
		tasks = append(tasks, members...)
	}
	remembered, err := s.State.Targets()
	if err != nil {
		return nil, err
	}
	named := byName(remembered)
	for _, t := range tasks {
		t.cover(t.covering(named), s.collector)
		t.syncedAt = t.stored.SyncedAt
		if t.number != 0 {
			t.syncedAt = t.target.SyncedAt
		}
	}
	slices.SortStableFunc(tasks, func(a, b *task) int {
		return cmp.Or(cmp.Compare(a.stored.SyncedAt, b.stored.SyncedAt), compareNames(a, b),
			cmp.Compare(a.target.Since, b.target.Since))
	})
	return tasks, nil
}

// repeats reports whether two targets have led to the same work.
func (t *task) repeats(other *task) bool { return compareNames(t, other) == 0 }

func compareNames(a, b *task) int {
	return cmp.Or(cmp.Compare(strings.ToLower(a.repo), strings.ToLower(b.repo)), cmp.Compare(b.number, a.number))
}

func (t *task) owner() string { return strings.ToLower(path.Dir(t.repo)) }

// measure learns the sizes of the tasks' repositories, where the collector gives them.
// It returns an error only if that stops the run.
func (s *Run) measure(ctx context.Context, tasks []*task) error {
	if s.collector.sizes == nil {
		return nil
	}
	names := map[string][]string{}
	for _, t := range tasks {
		if t.number == 0 {
			names[t.owner()] = append(names[t.owner()], t.repo)
		}
	}
	sizes := map[string]source.Size{}
	for owner, repos := range names {
		err := s.Client.ActFor(ctx, owner, "")
		if err == nil {
			var some map[string]source.Size
			some, err = s.collector.sizes(ctx, s.Client, repos)
			maps.Copy(sizes, some)
		}
		if stopsRun(ctx, err) {
			return err
		}
	}
	for _, t := range tasks {
		if size, ok := sizes[t.repo]; ok && t.number == 0 {
			t.size = &size
		}
	}
	return nil
}

// findStored finds a repository in the archive by its id, else by its name, else by a former name.
func findStored(stored []syncstate.RepoState, repo model.Repo) syncstate.RepoState {
	same := func(name string) bool { return strings.EqualFold(name, repo.Name) }
	for _, matches := range []func(syncstate.RepoState) bool{
		func(r syncstate.RepoState) bool { return r.ID == repo.ID },
		func(r syncstate.RepoState) bool { return same(r.Name) },
		func(r syncstate.RepoState) bool { return slices.ContainsFunc(r.Former, same) },
	} {
		if i := slices.IndexFunc(stored, matches); i >= 0 {
			return stored[i]
		}
	}
	return syncstate.RepoState{}
}

// members gives a task for each of an owner's repositories that the target's options let through.
func (s *Run) members(
	ctx context.Context, t syncstate.Target, stored []syncstate.RepoState, m *targetList,
) ([]*task, error) {
	owned, err := s.listOwner(ctx, t.Name)
	if errors.Is(err, transport.ErrUnavailable) {
		return nil, errors.Join(err, m.reject(ctx, t.Name))
	}
	if err != nil {
		return nil, err
	}
	var tasks []*task
	for _, r := range owned {
		if !excluded(t, r) && !s.Archive.Forgotten(r.Repo, 0) {
			tasks = append(tasks, &task{
				repo: r.Name, target: t, member: true, listed: r.Repo, stored: findStored(stored, r.Repo),
			})
		}
	}
	if len(tasks) == 0 && t.Shards == 0 {
		s.Observer.Note(fmt.Sprintf("%s has no repository that the token can see and the filters let through", t.Name))
	}
	// A repository that has left the list was deleted, hidden or transferred. Asking for it by name tells which.
	for _, r := range stored {
		owner, _ := r.Split()
		listed := slices.ContainsFunc(owned, func(o source.Owned) bool {
			return o.ID == r.ID || strings.EqualFold(o.Name, r.Name)
		})
		if strings.EqualFold(owner, t.Name) && !listed && r.Marks.Covered && !strings.Contains(r.Name, "~") &&
			!excluded(t, source.Owned{Repo: r.Repo}) {
			tasks = append(tasks, &task{repo: r.Name, target: t, member: true, stored: r})
		}
	}
	return tasks, m.confirm(ctx, t, t.Name)
}

// listOwner lists an owner's repositories, and records a gap for as long as GitHub says that it leaves some out.
func (s *Run) listOwner(ctx context.Context, owner string) ([]source.Owned, error) {
	if err := s.Client.ActFor(ctx, owner, ""); err != nil {
		return nil, err
	}
	owned, err := s.REST.Repos(ctx, owner)
	switch {
	case err == nil:
		return owned, s.State.SetOwnerGap(ctx, owner, "")
	case errors.Is(err, rest.ErrPartialList):
		s.Observer.Note(owner + ": " + err.Error())
		s.OwnerGaps++
		return owned, s.State.SetOwnerGap(ctx, owner, err.Error())
	}
	return nil, err
}

func excluded(t syncstate.Target, r source.Owned) bool {
	full := strings.ToLower(r.Name)
	return !InShard(r.Name, t.Shard, t.Shards) || t.NoForks && r.Fork || t.NoArchived && r.Archived ||
		slices.ContainsFunc(t.Exclude, func(pattern string) bool {
			whole, _ := path.Match(strings.ToLower(pattern), full)
			short, _ := path.Match(strings.ToLower(pattern), path.Base(full))
			return whole || short
		})
}

// InShard reports whether a repository falls to one of several jobs, counted from 1. It goes by the name alone,
// so jobs agree without talking. The rule must never change: repositories would move between archives.
func InShard(repo string, shard, shards int) bool {
	if shards == 0 {
		return true
	}
	hash := fnv.New64a()
	hash.Write([]byte(strings.ToLower(repo)))
	// FNV's low bits follow the last letters, which similar names share.
	return int(hash.Sum64()>>16%uint64(shards))+1 == shard
}
