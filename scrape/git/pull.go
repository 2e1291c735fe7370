package git

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"sort"
	"strings"
	"time"

	"github.com/prarchive/prarchive/store/model"
)

// version is a head with its change.
type version struct {
	head, base *commit
	Patch
}

// pullReader reads the code of one pull request.
type pullReader struct {
	*Mirror
	want     model.CodeWant
	upstream []string
	versions map[string]*version
}

// Pull reads what is wanted of a pull request, given the history of its base branch.
// A commit that the mirror lacks is a failure in the result.
func (m *Mirror) Pull(ctx context.Context, want model.CodeWant, base *Line) (code model.PullCode, err error) {
	r, now := pullReader{Mirror: m, want: want, versions: map[string]*version{}}, model.TimeOf(time.Now())
	if err := r.findUpstream(ctx, base); err != nil {
		return code, err
	}
	if want.Head {
		code.Head = model.HeadCode{SHA: want.HeadSHA, TriedAt: now}
		v, err := r.version(ctx, want.HeadSHA, allText)
		switch {
		case err != nil:
			return code, err
		case v == nil:
			code.Head.Failure = gone(want.HeadSHA)
		default:
			code.Head.Base, code.Head.Print, code.Head.Patches = v.base.sha, v.Print, v.Patches
		}
	}
	for _, pair := range want.Pairs {
		d, err := r.compare(ctx, pair)
		if err != nil {
			return code, err
		}
		d.TriedAt = now
		code.Interdiffs = append(code.Interdiffs, d)
	}
	return code, nil
}

func gone(sha string) string {
	if sha == "" {
		return "a force-push cannot be compared, because the source did not give both its commits"
	}
	return "GitHub no longer gives the commit " + model.CleanText(sha)
}

// findUpstream finds the base branch as it was just before it had the pull request's own commits.
// Against the branch as it is now, the change of a pull request that was merged would be empty.
func (r *pullReader) findUpstream(ctx context.Context, base *Line) error {
	last := base.length()
	if r.want.ClosedAt != "" {
		closed := r.want.ClosedAt.Std().Unix()
		last = max(sort.Search(last, func(i int) bool { return base.by(i) > closed }), min(last, 1))
	}
	var failed error
	holdsOwn := func(upstream string) bool {
		shared, err := r.mergeBase(ctx, r.want.HeadSHA, upstream)
		failed = cmp.Or(failed, err)
		return shared != nil && slices.ContainsFunc(strings.Fields(r.want.Commits), func(own string) bool {
			return strings.HasPrefix(shared.sha, strings.TrimPrefix(own, "-"))
		})
	}
	// The commit is nearly always among the last few. So the search steps back 1, 2, 4 and so on, and then bisects.
	step := 1
	for last-step >= 0 && holdsOwn(base.at(last-step)) {
		step *= 2
	}
	from := max(last-step+1, 0)
	if at := from + sort.Search(last-step/2-from, func(i int) bool { return holdsOwn(base.at(from + i)) }); at > 0 {
		r.upstream = []string{base.at(at - 1)}
	}
	// The base that GitHub recorded is all there is of a branch that has since been deleted or rewritten.
	if !holdsOwn(r.want.BaseSHA) {
		r.upstream = append(r.upstream, r.want.BaseSHA)
	}
	return failed
}

// version gives nil if the mirror lacks the head.
func (r *pullReader) version(ctx context.Context, sha string, keep func(string) bool) (*version, error) {
	head, err := r.commit(ctx, sha)
	if v := r.versions[sha]; v != nil || head == nil {
		return v, err
	}
	base, err := r.mergeBase(ctx, sha, r.upstream...)
	if err != nil {
		return nil, err
	}
	v := &version{head: head, base: cmp.Or(base, &commit{tree: r.format.emptyTree})}
	if v.Patch, err = r.diff(ctx, v.base.tree, head.tree, keep); err != nil {
		return nil, err
	}
	r.versions[sha] = v
	return v, nil
}

func (r *pullReader) compare(ctx context.Context, pair model.Comparison) (d model.Interdiff, err error) {
	d.Comparison = pair
	for _, sha := range []string{pair.Before, pair.After} {
		if c, err := r.commit(ctx, sha); c == nil {
			d.Failure = gone(sha)
			return d, err
		}
	}
	before, beforeErr := r.version(ctx, pair.Before, noText)
	after, afterErr := r.version(ctx, pair.After, noText)
	if err := cmp.Or(beforeErr, afterErr); err != nil {
		return d, err
	}
	own, same, err := r.difference(ctx, before, after)
	d.BeforeMadeAt, d.Same = before.head.time(), same
	switch {
	case before.head.tree == after.head.tree:
		d.Change = model.ChangeNone
	case same:
		d.Change = model.ChangeRebase
	default:
		var text strings.Builder
		for _, p := range own.Patches {
			text.WriteString(p.Text())
		}
		d.Change, d.Diff = model.ChangeContent, text.String()
	}
	return d, err
}

// difference gives what one version changes of another, without upstream's work, and reports whether they make the same
// change. They do if the earlier one, put on the later one's base, gives the later one. That holds across a file that
// upstream has renamed, and across commits that it has since taken in. The same lines in another place are another
// change. Only where git cannot put a file on the new base do its added and removed lines decide.
func (r *pullReader) difference(ctx context.Context, before, after *version) (own Patch, same bool, err error) {
	moved, err := r.rebased(ctx, before, after.base)
	if err != nil {
		return own, false, err
	}
	differs := func(path string) bool { return before.Lines[path] != after.Lines[path] }
	if moved.tree != after.head.tree {
		own, err = r.diff(ctx, moved.tree, after.head.tree, func(path string) bool {
			return moved.follows && !moved.conflicts[path] || differs(path)
		})
	}
	same = len(own.Patches) == 0 && (moved.follows || before.Same(after.Patch))
	for path := range moved.conflicts {
		same = same && !differs(path)
	}
	return own, same, err
}

// replay is a version as it would be on another base.
type replay struct {
	tree      string
	follows   bool            // that base follows the version's own, so the tree has no more than the two
	conflicts map[string]bool // the files that hold both sides, between git's marks
}

func (r *pullReader) rebased(ctx context.Context, v *version, onto *commit) (replay, error) {
	if v.base.tree == onto.tree {
		return replay{tree: v.head.tree, follows: true}, nil
	}
	shared, err := r.mergeBase(ctx, v.head.sha, onto.sha)
	if shared == nil {
		return replay{tree: v.head.tree}, err
	}
	out, err := r.lines(ctx, "", nil, "merge-tree", "--write-tree", "--no-messages", "--name-only", v.head.sha,
		onto.sha)
	if conflict, ok := errors.AsType[*Error](err); err != nil && (!ok || conflict.Code != 1) || len(out) == 0 {
		return replay{}, cmp.Or(err, io.ErrUnexpectedEOF)
	}
	moved := replay{tree: out[0], follows: shared.sha == v.base.sha, conflicts: map[string]bool{}}
	for _, path := range out[1:] {
		moved.conflicts[model.UnquotePath(path)] = true
	}
	return moved, nil
}
