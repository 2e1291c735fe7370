package store

import (
	"context"

	"github.com/prarchive/prarchive/store/direct"
)

// Absorb is MergeArchive without the report of what was removed.
//
// Deprecated: Use MergeArchive.
func (w *Writer) Absorb(ctx context.Context, path string, progress func(saved Saved, done, total int)) error {
	_, err := w.MergeArchive(ctx, path, progress)
	return err
}

// Lanes gives one Extract that ends with ctx.
//
// Deprecated: Use the Extract itself.
func (x *Extract) Lanes(ctx context.Context) []*Extract {
	lane := *x
	lane.ctx = ctx
	return []*Extract{&lane}
}

// Rows is EachRow with the values in the form of package direct.
//
// Deprecated: Use EachRow.
func (x *Extract) Rows(of View, repo string, row func([]direct.Cell) error, progress func(pulls int)) error {
	return x.EachRow(of, repo, func(values []Value) error { return row(direct.Cells(values)) }, progress)
}
