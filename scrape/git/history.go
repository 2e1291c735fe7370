package git

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/prarchive/prarchive/store/model"
)

// spread walks the history of some labelled commits, and gives each commit the lowest label of any that contains it. It
// visits a commit after all its children, so it needs to remember only the labels of the commits that are waiting.
func (m *Mirror) spread(
	ctx context.Context, revisions []string, labels map[string]int, visit func(sha string, label int) error,
) error {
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

// Commits visits those commits of a branch that are not known, with all that its merges brought. What its earlier tip
// or the trunk holds is passed over.
func (m *Mirror) Commits(
	ctx context.Context, l *Line, earlierTip string, known func(sha string, onLine bool) (bool, error),
	visit func(model.Commit) error,
) error {
	// Only a merge brings further commits. One that is known may have been saved by a run that was then killed.
	merges := l.trunk == nil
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
	places := map[string]int{}
	for i, sha := range l.Own {
		places[sha] = i
		if !merges {
			c, err := m.commit(ctx, sha)
			if err != nil {
				return err
			}
			merges = len(c.parents) > 1
		}
		if err := offer(sha, sha); err != nil {
			return err
		}
	}
	if !merges {
		return nil
	}
	revisions := []string{l.at(l.length() - 1)}
	if earlierTip != "" {
		revisions = append(revisions, "^"+earlierTip)
	}
	if l.trunk != nil {
		revisions = append(revisions, "^"+l.trunk.at(l.trunk.length()-1))
	}
	return m.spread(ctx, revisions, places, func(sha string, place int) error {
		if l.Own[place] == sha {
			return nil
		}
		return offer(sha, l.Own[place])
	})
}

// describe gives no fingerprint to a merge commit inside a pull request, because what that changes is upstream's work.
func (m *Mirror) describe(ctx context.Context, sha, via string) (model.Commit, error) {
	c, whole, err := m.readCommit(ctx, sha)
	if c == nil {
		return whole, cmp.Or(err, missingObject("the commit "+sha))
	}
	whole.Via = via
	if len(c.parents) > 1 && sha != via {
		return whole, nil
	}
	from := m.format.emptyTree
	if len(c.parents) > 0 {
		parent, err := m.commit(ctx, c.parents[0])
		if parent == nil {
			return whole, cmp.Or(err, missingObject("the parent of "+sha))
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
	tags = slices.SortedFunc(slices.Values(tags), func(a, b model.Release) int {
		return cmp.Or(cmp.Compare(a.At, b.At), cmp.Compare(b.Tag, a.Tag))
	})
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
