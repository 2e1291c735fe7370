package store

import (
	"context"

	"github.com/prarchive/prarchive/store/dataset"
	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/revert"
	"github.com/prarchive/prarchive/store/rows"
	"github.com/prarchive/prarchive/store/schema"
)

// Rederive works out again all that follows from the archived rows: metrics, spans, reverts and the search index.
func (w *Writer) Rederive(ctx context.Context) error {
	if err := w.write(ctx, rows.ClearSearch); err != nil {
		return err
	}
	return w.deriveAll(ctx)
}

// deriveAll gives each pull request a transaction of its own. The mark comes last, so an interrupted run starts over.
func (w *Writer) deriveAll(ctx context.Context) error {
	if err := w.derive(ctx); err != nil {
		return err
	}
	// Otherwise the next run would take what was only derived anew for its own news.
	if err := w.updateIndexes(); err != nil {
		return err
	}
	return w.write(ctx, schema.MarkDerived)
}

func (w *Writer) derive(ctx context.Context, repos ...string) error {
	refs, err := rows.All(w.conn, repos...)
	if err != nil {
		return err
	}
	return rows.Each(ctx, w.conn, refs, nil, func(stored rows.Stored) error {
		return w.write(ctx, stored.Rederive)
	})
}

func (w *Writer) updateIndexes() error {
	if outdated, err := rows.Outdated(w.conn); err != nil || !outdated {
		return err
	}
	renamed, err := rows.RenamedRepos(w.conn)
	if err != nil {
		return err
	}
	if len(renamed) > 0 {
		if err := w.derive(context.Background(), renamed...); err != nil {
			return err
		}
	}
	return w.write(context.Background(), func(c *db.Conn) error {
		if err := w.tieBranches(c); err != nil {
			return err
		}
		if err := revert.Refresh(c); err != nil {
			return err
		}
		if err := rows.UpdateSearch(c); err != nil {
			return err
		}
		return dataset.RecordNews(c, w.run)
	})
}
