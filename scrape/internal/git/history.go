package git

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/prarchive/prarchive/store/model"
)

// Line is a branch's first-parent history, the oldest first.
type Line struct {
	Hashes []string
	by     []int64 // for each commit, the earliest date from it on
}

// Line reads a branch.
func (m *Mirror) Line(ctx context.Context, tip string) (l Line, err error) {
	err = m.each(ctx, "", []string{tip}, func(line string) error {
		date, sha, _ := strings.Cut(line, " ")
		seconds, _ := strconv.ParseInt(date, 10, 64) // A date that cannot be read counts as old.
		l.Hashes, l.by = append(l.Hashes, sha), append(l.by, seconds)
		return nil
	}, "rev-list", "--first-parent", "--reverse", "--timestamp", "--stdin")
	// Dates are not in order, and one in the future must not hide the commits after it.
	for i := len(l.by) - 2; i >= 0; i-- {
		l.by[i] = min(l.by[i], l.by[i+1])
	}
	return l, err
}

// spread walks down from some commits, and visits each with the least label among the commits that hold it.
// A commit comes after all its children, so only the labels at the edge of the walk are kept.
func (m *Mirror) spread(ctx context.Context, revisions []string, labels map[string]int, visit func(sha string, label int) error) error {
	return m.each(ctx, "", revisions, func(line string) error {
		hashes := strings.Fields(line)
		label := labels[hashes[0]]
		delete(labels, hashes[0])
		for _, parent := range hashes[1:] {
			if known, ok := labels[parent]; !ok || label < known {
				labels[parent] = label
			}
		}
		return visit(hashes[0], label)
	}, "rev-list", "--topo-order", "--parents", "--ignore-missing", "--stdin")
}

// Commits visits those commits of a branch that are not known, with all that its merges brought. What some tips hold is passed over.
func (m *Mirror) Commits(ctx context.Context, l Line, tips []string, known func(sha string, onLine bool) (bool, error), visit func(model.Commit) error) error {
	offer := func(sha, via string) error {
		if has, err := known(sha, sha == via); has || err != nil {
			return err
		}
		c, err := m.describe(ctx, sha, via)
		if err != nil {
			return err
		}
		return visit(c)
	}
	places, revisions := map[string]int{}, []string{l.Hashes[len(l.Hashes)-1]}
	for i, sha := range l.Hashes {
		places[sha] = i
		if err := offer(sha, sha); err != nil {
			return err
		}
	}
	for _, tip := range tips {
		revisions = append(revisions, "^"+tip)
	}
	return m.spread(ctx, revisions, places, func(sha string, place int) error {
		if l.Hashes[place] == sha {
			return nil
		}
		return offer(sha, l.Hashes[place])
	})
}

// describe gives no print to a merge within a pull request, since its change is upstream's work.
func (m *Mirror) describe(ctx context.Context, sha, via string) (model.Commit, error) {
	c, whole, err := m.readCommit(ctx, sha)
	if c == nil {
		return whole, cmp.Or(err, error(&Error{Command: "cat-file", Message: "the commit " + sha + " is missing"}))
	}
	if whole.Via = via; len(c.parents) > 1 && sha != via {
		return whole, nil
	}
	from := emptyTree
	if len(c.parents) > 0 {
		parent, err := m.commit(ctx, c.parents[0])
		if parent == nil {
			return whole, cmp.Or(err, error(&Error{Command: "cat-file", Message: "the parent of " + sha + " is missing"}))
		}
		from = parent.tree
	}
	change, err := m.diff(ctx, from, c.tree, noText)
	whole.Print = change.Print
	return whole, err
}

// Releases visits each commit that some tag holds, with the earliest such tag.
// Two light tags of one commit have the same date. The longer name, such as v2.0-rc1, is then taken to be the earlier.
func (m *Mirror) Releases(ctx context.Context, tags []model.Release, visit func(model.Release) error) error {
	tags = slices.SortedFunc(slices.Values(tags), func(a, b model.Release) int { return cmp.Or(cmp.Compare(a.At, b.At), cmp.Compare(b.Tag, a.Tag)) })
	labels := map[string]int{}
	for i, tag := range slices.Backward(tags) {
		c, _, err := m.readCommit(ctx, tag.SHA)
		if err != nil {
			return err
		}
		if c != nil {
			labels[c.sha] = i
		}
	}
	if len(labels) == 0 {
		return nil
	}
	return m.spread(ctx, slices.Collect(maps.Keys(labels)), labels, func(sha string, label int) error {
		return visit(model.Release{SHA: sha, Tag: tags[label].Tag, At: tags[label].At})
	})
}
