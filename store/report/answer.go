package report

import (
	"context"

	"github.com/prarchive/prarchive/store/read"
	"github.com/prarchive/prarchive/store/tabular"
)

// Answer is a report's rows, with what a reader has to know of them.
type Answer struct {
	tabular.Rows
	Definition string
	Shortfalls []string
}

// Ask runs the report.
func (r Report) Ask(ctx context.Context, archive *read.Archive, o Options) (a Answer, err error) {
	if o.Filter, err = archive.Resolve(ctx, o.Filter); err != nil {
		return a, err
	}
	query, err := r.Query(o)
	if err != nil {
		return a, err
	}
	a.Definition = r.Question + " " + r.Notes
	if a.Shortfalls, err = archive.Texts(ctx, r.Shortfalls(o)); err != nil {
		return a, err
	}
	err = archive.Query(ctx, query, nil, &a.Rows)
	return a, err
}
