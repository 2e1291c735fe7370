// Package demo is an invented repository, for trying prarchive with no network.
package demo

import (
	"context"
	"fmt"

	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/model"
)

// Repo is the invented repository. It claims no host, so that its archive can later take a real one,
// and its id is one that GitHub will not reach.
var Repo = model.Repo{ID: 1 << 52, Name: "demo/lantern", Visibility: model.Public}

// Snapshots gives the reads of the pull requests that have nothing but a timeline, in order. Some are read twice, and
// so have a history. Fill adds a few more.
func Snapshots() []*model.Snapshot { return append(stories(), routine()...) }

// Fill stores the repository, and gives the number of its pull requests. Filling twice changes nothing.
func Fill(ctx context.Context, archive *store.Writer) (int, error) {
	repos, err := archive.State.Repos()
	if err != nil {
		return 0, err
	}
	for _, r := range repos {
		if r.ID != Repo.ID {
			return 0, fmt.Errorf("this archive holds %s, and invented data should not be mixed with it. "+
				"Use another file, as in `prarchive demo --db demo.db`", r.Name)
		}
	}
	if err := setRules(ctx, archive); err != nil {
		return 0, err
	}
	run := store.Run{Command: "demo", Targets: Repo.Name}
	if err := archive.StartRun(ctx, &run); err != nil {
		return 0, err
	}
	numbers := map[int]bool{}
	for _, snapshot := range Snapshots() {
		if _, err := archive.Save(ctx, snapshot, nil); err != nil {
			return 0, err
		}
		numbers[snapshot.Pull.Number] = true
	}
	for _, s := range append(withEvidence(), withApprovals()...) {
		if err := Save(ctx, archive, s); err != nil {
			return 0, err
		}
		numbers[s.Pull.Number] = true
	}
	coded := withCode()
	if err := saveUploads(ctx, archive); err != nil {
		return 0, err
	}
	if err := saveCode(ctx, archive, coded); err != nil {
		return 0, err
	}
	if err := saveBranch(ctx, archive, coded); err != nil {
		return 0, err
	}
	if err := archive.State.EndRepo(ctx, Repo, true, true, nil); err != nil {
		return 0, err
	}
	run.Outcome, run.Pulls = store.Done, len(numbers)+len(coded)+1
	return run.Pulls, archive.FinishRun(ctx, &run)
}
