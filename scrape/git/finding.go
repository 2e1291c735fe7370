package git

import (
	"cmp"
	"context"
	"sort"
	"strings"

	"github.com/prarchive/prarchive/store/model"
)

// Find answers a question about a landing or a change of base.
func (l *Lines) Find(ctx context.Context, want model.FindingWant) (model.Result, error) {
	r := pullReader{Mirror: l.mirror, want: want.CodeWant, versions: map[string]*version{}}
	base, err := l.Of(ctx, want.BaseRef)
	if err != nil {
		return "", err
	}
	if want.OldBase == "" {
		return r.findLanding(ctx, want)
	}
	old := want.OldHeads
	if l.refs.Branches[want.OldBase] != "" {
		line, err := l.Of(ctx, want.OldBase)
		if err != nil {
			return "", err
		}
		changed := want.ChangedAt.Std().Unix()
		if count := sort.Search(line.length(), func(i int) bool { return line.by(i) > changed }); count > 0 {
			old = append(old, line.at(count-1))
		}
	}
	if err := r.findUpstream(ctx, base); err != nil {
		return "", err
	}
	return r.findBaseChange(ctx, old)
}

// findBaseChange asks whether the commits that the head had from its old base add anything to the new one.
func (r *pullReader) findBaseChange(ctx context.Context, oldBase []string) (model.Result, error) {
	start, err := r.mergeBase(ctx, r.want.HeadSHA, oldBase...)
	if start == nil || len(r.upstream) == 0 {
		return model.NoResult, err
	}
	brought, err := r.version(ctx, start.sha, noText)
	if err != nil {
		return "", err
	}
	onto, err := r.commit(ctx, r.upstream[0])
	if onto == nil {
		return model.NoResult, err
	}
	moved, err := r.rebased(ctx, brought, onto)
	if len(brought.Lines) == 0 || moved.tree == onto.tree {
		return model.SameChange, err
	}
	return model.OtherChange, err
}

// findLanding compares the head with the commit that landed. After a rebase or a cherry-pick that is the last of as
// many commits as the pull request has, or of fewer.
func (r *pullReader) findLanding(ctx context.Context, want model.FindingWant) (model.Result, error) {
	landed, landedErr := r.commit(ctx, want.About)
	head, err := r.commit(ctx, want.HeadSHA)
	if landed == nil || head == nil {
		return model.NoResult, cmp.Or(landedErr, err)
	}
	result := model.NoResult
	for base, left := landed, max(len(strings.Fields(want.Commits)), 1); left > 0 && len(base.parents) > 0; left-- {
		if base, err = r.commit(ctx, base.parents[0]); base == nil {
			return result, err
		}
		r.upstream, r.versions = []string{base.sha}, map[string]*version{}
		approved, err := r.version(ctx, want.HeadSHA, noText)
		if err != nil {
			return "", err
		}
		made := &version{head: landed, base: base}
		if made.Patch, err = r.diff(ctx, base.tree, landed.tree, noText); err != nil {
			return "", err
		}
		_, same, err := r.difference(ctx, approved, made)
		switch {
		// If the branch had the head before, GitHub names the commit after which it noticed.
		case same || err != nil || approved.base.sha == head.sha:
			return model.SameChange, err
		case result != model.NoResult:
		case want.Claimed && !approved.Print.SharesFile(made.Print):
			result = model.NoLanding
		default:
			result = model.OtherChange
		}
		if len(landed.parents) > 1 {
			break
		}
	}
	return result, nil
}
