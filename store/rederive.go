package store

import (
	"context"

	"github.com/prarchive/prarchive/store/internal/db"
	"github.com/prarchive/prarchive/store/internal/derive"
	"github.com/prarchive/prarchive/store/internal/index"
	"github.com/prarchive/prarchive/store/internal/news"
	"github.com/prarchive/prarchive/store/internal/rows"
	"github.com/prarchive/prarchive/store/internal/schema"
)

// Rederive works out again all that follows from the archived rows: metrics, spans, reverts and the search index.
func (w *Writer) Rederive(ctx context.Context) error {
	if err := w.write(ctx, index.ClearSearch); err != nil {
		return err
	}
	return w.deriveAll(ctx)
}

// deriveAll gives each pull request a transaction of its own. The mark comes last, so an interrupted run starts over.
func (w *Writer) deriveAll(ctx context.Context) error {
	if err := w.derive(ctx, Selection{}); err != nil {
		return err
	}
	// Otherwise the next run would take what was only derived anew for its own news.
	if err := w.updateIndexes(); err != nil {
		return err
	}
	return w.write(ctx, schema.MarkDerived)
}

func (w *Writer) derive(ctx context.Context, sel Selection) error {
	return eachStored(ctx, w.conn, sel, nil, func(stored rows.Stored) error {
		return w.write(ctx, func(c *db.Conn) error {
			return stored.WriteDerived(c, stored.Record.Ref(), derive.From(stored.Record))
		})
	})
}

func (w *Writer) updateIndexes() error {
	if outdated, err := index.Outdated(w.conn); err != nil || !outdated {
		return err
	}
	renamed, err := index.Renamed(w.conn)
	if err != nil {
		return err
	}
	if len(renamed) > 0 {
		if err := w.derive(context.Background(), Selection{Repos: renamed}); err != nil {
			return err
		}
	}
	return w.write(context.Background(), func(c *db.Conn) error {
		if err := w.tieBranches(c); err != nil {
			return err
		}
		if err := index.Update(c); err != nil {
			return err
		}
		return news.Record(c, w.run)
	})
}
