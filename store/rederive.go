package store

import (
	"context"

	"github.com/prarchive/prarchive/store/backport"
	"github.com/prarchive/prarchive/store/dataset"
	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/issue"
	"github.com/prarchive/prarchive/store/revert"
	"github.com/prarchive/prarchive/store/rows"
	"github.com/prarchive/prarchive/store/schema"
)

// Rederive works out again all that follows from the archived rows: metrics, spans, reverts and the search index.
func (w *Writer) Rederive(ctx context.Context) error {
	err := w.write(ctx, func(c *db.Conn) error {
		if err := w.restoreViews(ctx, c); err != nil {
			return err
		}
		return rows.ClearSearch(c)
	})
	if err != nil {
		return err
	}
	return w.deriveAll(ctx)
}

// restoreViews makes the views anew if another program has changed any.
func (w *Writer) restoreViews(ctx context.Context, c *db.Conn) error {
	if changed, err := schema.ChangedViews(c); err != nil || len(changed) == 0 {
		return err
	}
	if _, err := schema.Upgrade(ctx, c, schema.Current()); err != nil {
		return err
	}
	return w.book.ViewsChanged()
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
		// The news needs a run to belong to.
		if !w.temporary {
			if _, err := w.openRun(); err != nil {
				return err
			}
		}
		for _, repo := range renamed {
			if err := issue.FollowRename(c, repo); err != nil {
				return err
			}
		}
		if err := w.tieBranches(c); err != nil {
			return err
		}
		if err := backport.Refresh(c); err != nil {
			return err
		}
		if err := revert.Refresh(c); err != nil {
			return err
		}
		if err := shipChanged(c); err != nil {
			return err
		}
		if err := rows.UpdateSearch(c); err != nil {
			return err
		}
		return dataset.RecordNews(c)
	})
}
