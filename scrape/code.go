package scrape

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/prarchive/prarchive/scrape/git"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/syncstate"
)

// retryCode is how long a commit that GitHub did not give is left alone.
const retryCode = 180 * 24 * time.Hour

var (
	fetching  = Phase{"fetching", "pull request"}
	comparing = Phase{"comparing", "pull request"}
	judging   = Phase{"landings", "pull request"}
	walking   = Phase{"history", "commit"}
)

// dueMirror gives the folder of the repository's mirror, unless git need not be asked.
func (r *repoSync) dueMirror(context.Context) ([]string, error) {
	if still, err := r.codeIsUnchanged(); err != nil || still {
		return nil, err
	}
	dir, err := git.Dir(r.GitCache, r.repo)
	return []string{dir}, err
}

// readCode reads a repository's branches and the code of its pull requests. It costs no rate-limit unit.
func (r *repoSync) readCode(ctx context.Context, mirror []string) error {
	dir := mirror[0]
	remote := git.Remote{URL: r.Client.WebAddress(r.repo.Name + ".git"), Header: r.Client.GitHeader}
	c := codeSync{repoSync: r, moved: r.summary.Read > 0}
	err := c.readMirror(ctx, dir, remote)
	switch {
	case errors.Is(err, git.ErrRefused):
		r.addGap(model.GapCode, err.Error())
	case stopsRun(ctx, err):
		return err
	case err != nil:
		r.addGap(model.GapCode, "the code could not be read; run sync again")
		r.problems = append(r.problems, fmt.Errorf("the code could not be read and stays due: %w. "+
			"If that lasts, delete the mirror %s, which is only a cache", err, dir))
	case r.task.size != nil:
		return r.State.Cache(ctx, r.pushedKey(), r.task.size.Pushed)
	}
	return nil
}

func (r *repoSync) pushedKey() string { return fmt.Sprint("pushed ", r.repo.ID) }

// codeIsUnchanged reports whether git can be skipped: nothing was pushed since the last fetch, and no pull
// request lacks its code.
func (r *repoSync) codeIsUnchanged() (bool, error) {
	if r.task.size == nil || r.task.size.Pushed == "" || r.Full || r.summary.Read > 0 {
		return false, nil
	}
	if was, err := r.State.Cached(r.pushedKey()); err != nil || was != r.task.size.Pushed {
		return false, err
	}
	wants, err := r.State.CodeWants(r.repo, 0, model.TimeOf(time.Now().Add(-retryCode)))
	return len(wants) == 0, err
}

// codeSync is one call of readCode.
type codeSync struct {
	*repoSync
	mirror *git.Mirror
	refs   git.Refs
	lines  *git.Lines
	moved  bool // a branch or a pull request has changed
	// local means that a clone is read. What that lacks says nothing of what GitHub has.
	local   bool
	lacking int // how many pull requests have a head that the clone lacks
}

func (c *codeSync) readMirror(ctx context.Context, dir string, remote git.Remote) (err error) {
	if err := c.State.RememberGitCache(ctx, filepath.Dir(dir)); err != nil {
		return err
	}
	if c.mirror, err = git.Open(ctx, dir, remote); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, c.closeMirror(ctx)) }()
	c.Observer.Step(c.repo.Name, fetching, 0, 0)
	if c.refs, err = c.mirror.Update(ctx); err != nil || c.refs.Branches[c.refs.Default] == "" {
		return err
	}
	c.lines = git.NewLines(c.mirror, c.refs)
	// Pull requests go first, because GitHub deletes force-pushed commits after a while.
	if err := c.readPulls(ctx); err != nil {
		return err
	}
	if err := c.readBranches(ctx); err != nil {
		return err
	}
	if behind, err := c.cloneIsBehind(ctx); err != nil || behind {
		return err
	}
	return c.readFindings(ctx)
}

// readFindings holds what landed to what was approved. Ruling a commit out can bring up another, so it asks again.
func (c *codeSync) readFindings(ctx context.Context) error {
	type question struct {
		number int
		about  string
	}
	asked := map[question]bool{}
	for tie := c.moved; ; tie = true {
		wants, err := c.Archive.FindingWants(ctx, c.repo, tie)
		if err != nil {
			return err
		}
		wants = slices.DeleteFunc(wants, func(w model.FindingWant) bool { return asked[question{w.Number, w.About}] })
		ruledOut := false
		for i, w := range wants {
			c.Observer.Step(c.repo.Name, judging, i, len(wants))
			result, err := c.lines.Find(ctx, w)
			if err != nil {
				return err
			}
			asked[question{w.Number, w.About}], ruledOut = true, ruledOut || result == model.NoLanding
			if c.local && result == model.NoResult {
				continue
			}
			read := model.PullCode{Findings: []model.Finding{{About: w.About, Result: result}}}
			if err := c.Archive.SaveCode(ctx, c.repo, w.Number, read); err != nil {
				return err
			}
		}
		if !ruledOut {
			return nil
		}
	}
}

func (c *codeSync) closeMirror(ctx context.Context) error {
	forgotten, err := c.Archive.ForgottenCommits(c.repo)
	return errors.Join(err, c.mirror.CloseWithout(ctx, forgotten))
}

func (c *codeSync) readPulls(ctx context.Context) error {
	retryBefore := model.TimeOf(time.Now().Add(-retryCode))
	if c.Full || c.task.number != 0 || c.local {
		retryBefore = model.EndOfTime
	}
	wants, err := c.State.CodeWants(c.repo, c.task.number, retryBefore)
	if err != nil {
		return err
	}
	c.moved = c.moved || len(wants) > 0
	var hashes []string
	for _, w := range wants {
		hashes = append(hashes, w.Hashes()...)
	}
	if err := c.mirror.FetchCommits(ctx, c.refs.Branches[c.refs.Default], hashes); err != nil {
		return err
	}
	for i, w := range wants {
		c.Observer.Step(c.repo.Name, comparing, i, len(wants))
		base, err := c.lines.Of(ctx, w.BaseRef)
		if err != nil {
			return err
		}
		code, err := c.mirror.Pull(ctx, w, base)
		if err != nil {
			return err
		}
		if err := c.Archive.SaveCode(ctx, c.repo, w.Number, c.withoutFailures(code)); err != nil {
			return err
		}
	}
	return nil
}

// readBranches reads the branches that have moved, and then the releases. It records the refs last, so an interrupted
// run does the releases again.
func (c *codeSync) readBranches(ctx context.Context) error {
	state, err := c.State.BranchState(c.repo)
	if err != nil {
		return err
	}
	for _, name := range append([]string{c.refs.Default}, state.LandedOn...) {
		isDefault, tip := name == c.refs.Default, c.refs.Branches[name]
		if tip == "" || tip == state.Tips[name] && (!isDefault || name == state.Default) {
			continue
		}
		at, err := c.readAt(ctx, name, state)
		if err != nil {
			return err
		}
		if at == 0 {
			continue
		}
		if err := c.readBranch(ctx, name, state, at); err != nil {
			return err
		}
		state.Tips[name], c.moved = tip, true
		if isDefault {
			state.Default = name
		}
	}
	key := fmt.Sprint("releases ", c.repo.ID)
	digest := fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, c.refs.Tags, state.Tips)))
	if was, err := c.State.Cached(key); err != nil || was == digest {
		return err
	}
	tags, err := c.Archive.SaveTags(ctx, c.repo, c.refs.Tags)
	if err != nil {
		return err
	}
	releases := batcher[model.Release]{
		save: func(some []model.Release) error { return c.Archive.SaveCommits(ctx, c.repo, nil, some) },
	}
	if err := releases.finish(c.mirror.Releases(ctx, tags, releases.add)); err != nil {
		return err
	}
	return c.State.Cache(ctx, key, digest)
}

func (c *codeSync) readBranch(ctx context.Context, name string, state syncstate.BranchState, at model.Instant) error {
	line, err := c.lines.Of(ctx, name)
	if err != nil {
		return err
	}
	done := 0
	commits := batcher[model.Commit]{save: func(some []model.Commit) error {
		done += len(some)
		c.Observer.Step(c.repo.Name, walking, done, 0)
		return c.Archive.SaveCommits(context.WithoutCancel(ctx), c.repo, some, nil)
	}}
	known := func(sha string, onLine bool) (bool, error) { return c.State.HasCommit(c.repo, sha, onLine) }
	if err := commits.finish(c.mirror.Commits(ctx, line, state.Tips[name], known, commits.add)); err != nil {
		return err
	}
	var formerName string
	if name == c.refs.Default && c.refs.Branches[state.Default] == "" {
		formerName = state.Default
	}
	return c.Archive.SaveBranch(ctx, c.repo, model.Branch{
		Name: name, Default: name == c.refs.Default, ReadAt: at,
		Tip: c.refs.Branches[name], Shared: line.Shared, Line: line.Own,
	}, formerName)
}

// batcher saves things some at a time, which keeps both memory and the number of transactions small.
type batcher[T any] struct {
	save    func([]T) error
	waiting []T
}

func (b *batcher[T]) add(one T) error {
	const size = 200
	b.waiting = append(b.waiting, one)
	if len(b.waiting) < size {
		return nil
	}
	return b.flush()
}

func (b *batcher[T]) flush() error {
	some := b.waiting
	b.waiting = nil
	if len(some) == 0 {
		return nil
	}
	return b.save(some)
}

// finish saves what is waiting even after an error, so that an interrupted read keeps its work.
func (b *batcher[T]) finish(readErr error) error {
	err := b.flush()
	return cmp.Or(readErr, err)
}
