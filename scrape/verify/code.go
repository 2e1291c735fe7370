package verify

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/prarchive/prarchive/scrape"
	"github.com/prarchive/prarchive/scrape/git"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/revert"
)

// checkCode works out the sample's patches and interdiffs again, from a mirror that it has brought up to date.
func (v *verifier) checkCode(ctx context.Context, r *repo, pulls []compared) (err error) {
	pulls = slices.DeleteFunc(slices.Clone(pulls), func(p compared) bool {
		return !slices.Contains(p.asked, scrape.Code)
	})
	if len(pulls) == 0 {
		return nil
	}
	if err := git.Check(ctx); err != nil {
		return err
	}
	dir, err := git.Dir(v.GitCache, r.Repo)
	if err != nil {
		return err
	}
	mirror, err := git.Open(ctx, dir, git.Remote{
		URL: v.client.WebAddress(r.live.Name + ".git"), Header: v.client.GitHeader,
	})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, mirror.CloseWithout(ctx, r.ForgottenCommits)) }()
	refs, err := mirror.Update(ctx)
	if errors.Is(err, git.ErrRefused) && !r.Settled {
		v.add(model.Ref{Repo: r.Repo.Name}, Gap, err.Error())
		return nil
	}
	if err != nil || refs.Branches[refs.Default] == "" {
		return err
	}
	c := codeCheck{v, mirror, git.NewLines(mirror, refs), refs}
	for _, p := range pulls {
		if err := c.checkPull(ctx, p); err != nil {
			return err
		}
	}
	return c.checkTrunk(ctx, r)
}

type codeCheck struct {
	*verifier
	mirror *git.Mirror
	lines  *git.Lines
	refs   git.Refs
}

// checkTrunk counts the default branch up to its archived tip.
func (c codeCheck) checkTrunk(ctx context.Context, r *repo) error {
	trunk, err := c.lines.Of(ctx, c.refs.Default)
	if err != nil {
		return err
	}
	whole, length := model.Ref{Repo: r.Repo.Name}, slices.Index(trunk.Own, r.Trunk.Tip)+1
	switch {
	case length == 0:
		c.add(whole, Change, "its default branch is not archived as it stands")
	case length != r.TrunkLength:
		c.addUnmendable(whole, fmt.Sprintf("its default branch has %d commits up to %.7s, and the archive has %d",
			length, r.Trunk.Tip, r.TrunkLength))
	}
	return nil
}

func (c codeCheck) checkPull(ctx context.Context, p compared) error {
	evidence, err := c.archive.Evidence(ctx, p.ref())
	if err != nil {
		return err
	}
	was, pull := evidence.Code, &p.stored.Pull
	if was.Head.SHA != pull.HeadSHA {
		c.add(p.ref(), p.missing(true), "the code of its head is not in the archive")
		return nil
	}
	want := model.CodeWant{
		Number: p.Number, HeadSHA: pull.HeadSHA, BaseRef: pull.BaseRef, BaseSHA: pull.BaseSHA, ClosedAt: pull.ClosedAt,
		Commits: revert.Hashes(p.stored), Head: true,
	}
	for _, d := range was.Interdiffs {
		want.Pairs = append(want.Pairs, d.Comparison)
	}
	if err := c.mirror.FetchCommits(ctx, c.refs.Branches[c.refs.Default], want.Hashes()); err != nil {
		return err
	}
	base, err := c.lines.Of(ctx, pull.BaseRef)
	if err != nil {
		return err
	}
	now, err := c.mirror.Pull(ctx, want, base)
	// What GitHub no longer has cannot be compared, and against another base the same head is another change.
	if err != nil || was.Head.Failure+now.Head.Failure != "" || was.Head.Base != now.Head.Base {
		return err
	}
	if !slices.EqualFunc(was.Head.Patches, now.Head.Patches, samePatch) {
		c.addUnmendable(p.ref(), "its patches are not what git gives")
	}
	for i, d := range was.Interdiffs {
		// The archive does not keep the base of an earlier head, so the stored interdiff may rest on another one.
		other := now.Interdiffs[i]
		if d.Failure+other.Failure == "" &&
			(d.Change != other.Change || d.Diff != "" && d.Diff != model.CleanText(other.Diff)) {
			c.add(p.ref(), Change,
				fmt.Sprintf("what changed from %.7s to %.7s is not what git gives", d.Before, d.After))
		}
	}
	return nil
}

func samePatch(was, now model.Patch) bool {
	return was.Path == model.CleanText(now.Path) && was.Status == now.Status &&
		(was.Omitted == model.OmittedForgotten || was.Hunks == model.CleanText(now.Hunks))
}
