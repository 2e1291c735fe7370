package store

import (
	"context"

	"github.com/prarchive/prarchive/store/internal/db"
	"github.com/prarchive/prarchive/store/internal/rules"
	"github.com/prarchive/prarchive/store/internal/schema"
)

// CheckRules gives an error unless a text is a file of rules that SetRules would take.
func CheckRules(text string) error {
	_, err := rules.Parse(text)
	return err
}

// Rules gives the archive's rules as they were written, or "" if it has none.
func (a *Archive) Rules(ctx context.Context) (string, error) { return read(ctx, a, rules.Text) }

// Rules gives the archive's rules as they were written, or "" if it has none.
func (w *Writer) Rules() (string, error) { return rules.Text(w.conn) }

// SetRules replaces the archive's rules with a text in TOML, and derives everything again.
// If that is cut short, the next writer finishes it.
func (w *Writer) SetRules(ctx context.Context, text string) error {
	err := w.write(ctx, func(c *db.Conn) error {
		if err := rules.Store(c, text); err != nil {
			return err
		}
		return schema.MarkUnderived(c)
	})
	if err != nil {
		return err
	}
	return w.deriveAll(ctx)
}

// SuggestRules looks at how the archived projects work, and gives rules for that in TOML, with the grounds as comments.
func (a *Archive) SuggestRules(ctx context.Context) (string, error) {
	return interruptible(ctx, a, func() (string, error) { return read(ctx, a, rules.Suggest) })
}
