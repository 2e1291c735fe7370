package store

import (
	"context"

	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/rows"
	"github.com/prarchive/prarchive/store/schema"
)

// Rules gives the archive's rules as they were written, or "" if it has none.
func (w *Writer) Rules() (string, error) { return rows.RulesText(w.conn) }

// SetRules replaces the archive's rules with a text in TOML, and derives everything again.
// If that is cut short, the next writer finishes it.
func (w *Writer) SetRules(ctx context.Context, text string) error {
	err := w.write(ctx, func(c *db.Conn) error {
		if err := rows.SetRules(c, text); err != nil {
			return err
		}
		return schema.MarkUnderived(c)
	})
	if err != nil {
		return err
	}
	return w.deriveAll(ctx)
}
