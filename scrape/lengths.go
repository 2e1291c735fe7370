package scrape

import (
	"context"
	"maps"
	"slices"

	"github.com/prarchive/prarchive/store/model"
)

// The feed of issue events takes a request for each repository, and a unit whenever the token is new, as an App's or an
// Action's is every night. Among many repositories it is cheaper to count the items of the small ones' timelines.
const (
	manyRepos = 10
	smallRepo = 50 // pull requests
)

// countsLengths reports whether this sync looks for new events by the lengths of the timelines.
func (r *repoSync) countsLengths() bool {
	return r.sharer != nil && r.task.number == 0 && r.tasks >= manyRepos && r.firstPage.Total <= smallRepo
}

// probeLengths finds the timelines that have grown without moving updated_at, as one does when a commit names it.
func (g *group) probeLengths(ctx context.Context) error {
	repos := slices.DeleteFunc(slices.Clone(g.repos), func(r *repoSync) bool { return !r.countsLengths() })
	if len(repos) == 0 {
		return nil
	}
	var pulls []model.Ref
	for _, r := range repos {
		for _, number := range slices.Sorted(maps.Keys(r.listed)) {
			pulls = append(pulls, model.Ref{Repo: r.repo.Name, Number: number})
		}
	}
	var lengths map[model.Ref]int
	err := g.charge(repos, func() (err error) {
		lengths, err = g.sharer.Lengths(ctx, pulls)
		return err
	})
	if stopsRun(ctx, err) {
		return err
	}
	for _, r := range repos {
		if err := r.compareLengths(ctx, lengths); err != nil {
			return err
		}
	}
	return nil
}

// compareLengths also queues a pull request that was not counted, now or the last time,
// since nothing shows it to be unchanged.
func (r *repoSync) compareLengths(ctx context.Context, lengths map[model.Ref]int) error {
	var due []int
	before := r.marks.Lengths
	r.marks.Lengths, r.marks.Events = map[int]int{}, model.Feed{}
	for number := range r.listed {
		length, counted := lengths[model.Ref{Repo: r.repo.Name, Number: number}]
		if counted {
			r.marks.Lengths[number] = length
		}
		if was, ok := before[number]; ok && counted && was == length {
			continue
		}
		known, err := r.State.Known(r.repo, number)
		if err != nil {
			return err
		}
		if known.Archived {
			due = append(due, number)
		}
	}
	return r.State.Queue(ctx, r.repo, wantsOf(due, model.CauseChanged, false), &r.marks)
}

// dropLengths runs when a repository changes from counted timelines to the feed of events. The feed does not cover the
// time before that, so every pull request is read again.
func (r *repoSync) dropLengths(ctx context.Context) error {
	if r.marks.Lengths == nil || r.marks.Events == (model.Feed{}) {
		return nil
	}
	archived, err := r.State.CreatedBetween(r.repo, "", "")
	if err != nil {
		return err
	}
	r.marks.Lengths = nil
	return r.State.Queue(ctx, r.repo, wantsOf(archived, model.CauseChanged, false), &r.marks)
}
