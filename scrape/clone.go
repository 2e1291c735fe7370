package scrape

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/prarchive/prarchive/scrape/git"
	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/syncstate"
)

// ImportCode reads a clone as the code of an archived repository, as a sync with git would read GitHub's.
// It counts the pull requests whose heads the clone lacks. Origin names the clone's remote for it, if any.
func ImportCode(
	ctx context.Context, archive *store.Writer, repo model.Repo, clone git.Clone, origin, cache string,
) (lacking int, err error) {
	if err := git.Check(ctx); err != nil {
		return 0, err
	}
	if clone.Shallow(ctx) {
		return 0, errors.New("it is a shallow clone. Run `git fetch --unshallow` in it first")
	}
	dir, err := git.Dir(cache, repo)
	if err != nil {
		return 0, err
	}
	run := &Run{Options: Options{Observer: unobserved{}}, Archive: archive, State: archive.State}
	c := codeSync{repoSync: run.newRepoSync(&task{repo: repo.Name}), local: true, moved: true}
	c.repo = repo
	err = c.readMirror(ctx, dir, git.Remote{URL: clone.Dir, Local: true, Origin: origin})
	if err == nil && c.refs.Branches[c.refs.Default] == "" {
		err = errors.New("it does not say which branch is the default one. Check that branch out, " +
			"or run `git remote set-head origin BRANCH` in it")
	}
	return c.lacking, err
}

// withoutFailures leaves what a clone lacks to a later sync.
func (c *codeSync) withoutFailures(code model.PullCode) model.PullCode {
	if !c.local {
		return code
	}
	if code.Head.Failure != "" {
		code.Head, c.lacking = model.HeadCode{}, c.lacking+1
	}
	code.Interdiffs = slices.DeleteFunc(code.Interdiffs, func(d model.Interdiff) bool { return d.Failure != "" })
	return code
}

// readAt dates the read of a branch. It gives 0 for a clone that is no newer than what the archive has.
func (c *codeSync) readAt(ctx context.Context, branch string, state syncstate.BranchState) (model.Instant, error) {
	if !c.local {
		return max(c.firstPage.At, state.ReadAt+1), nil
	}
	tip := c.refs.Branches[branch]
	made, err := c.mirror.MadeAt(ctx, tip)
	if err != nil || state.Tips[branch] == "" {
		return made.Instant(), err
	}
	// Only a line that goes on from the archived one is known to be newer.
	line, err := c.lines.Of(ctx, branch)
	if err != nil || !slices.Contains(line.Own, state.Tips[branch]) {
		return 0, err
	}
	return max(made.Instant(), state.ReadAt+1), nil
}

// cloneIsBehind reports whether something has landed after a clone was made. That commit is not on the clone's branch,
// which must not rule it out.
func (c *codeSync) cloneIsBehind(ctx context.Context) (bool, error) {
	if !c.local {
		return false, nil
	}
	made, err := c.mirror.MadeAt(ctx, c.refs.Branches[c.refs.Default])
	if err != nil {
		return false, err
	}
	last, err := c.State.LastLanding(c.repo)
	return last > made.Add(time.Hour), err
}
