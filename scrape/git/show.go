package git

import (
	"cmp"
	"context"

	"github.com/prarchive/prarchive/store/model"
)

// Changes gives the patches that lead to a commit: from another one, or else from its first parent. With fork, they
// start where the two commits parted, as those of a pull request do. That start is "" if the clone lacks a commit.
func (c Clone) Changes(ctx context.Context, from, to string, fork bool) (_ []model.Patch, start string, err error) {
	ofOne := from == ""
	from, to = c.Resolve(ctx, cmp.Or(from, to+"^")), c.Resolve(ctx, to)
	if ofOne && from == "" && to != "" {
		from = formatOf(to).emptyTree // A first commit has no parent.
	}
	if from == "" || to == "" {
		return nil, "", nil
	}
	if fork {
		bases, err := c.lines(ctx, "merge-base", from, to)
		if err != nil || len(bases) == 0 {
			return nil, "", err
		}
		from = bases[0]
	}
	trees, err := c.lines(ctx, "rev-parse", from+"^{tree}", to+"^{tree}")
	if err != nil {
		return nil, "", err
	}
	m := &Mirror{dir: c.Dir}
	defer m.stopReading()
	change, err := m.diff(ctx, trees[0], trees[1], allText)
	return change.Patches, from, err
}
