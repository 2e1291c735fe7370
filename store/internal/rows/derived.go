package rows

import (
	"slices"
	"strings"

	"github.com/prarchive/prarchive/store/internal/db"
	"github.com/prarchive/prarchive/store/internal/derive"
	"github.com/prarchive/prarchive/store/internal/index"
	"github.com/prarchive/prarchive/store/model"
)

// eachDerived joins a piece of SQL for each derived column. In the pattern, COLUMN stands for its name.
func eachDerived(pattern, separator string) string {
	parts := make([]string, len(derive.Columns))
	for i, column := range derive.Columns {
		parts[i] = strings.ReplaceAll(pattern, "COLUMN", column.Name)
	}
	return strings.Join(parts, separator)
}

var (
	updateDerived  = "UPDATE _pulls SET " + eachDerived("COLUMN = ?", ", ") + " WHERE id = ?"
	compareDerived = "SELECT " + eachDerived("iif(COLUMN IS ?, '', 'COLUMN ')", " || ") + " FROM _pulls WHERE id = ?"
)

func spanRows(derived derive.Result) []spanRow {
	spans := make([]spanRow, len(derived.Spans))
	for n, span := range derived.Spans {
		spans[n] = spanRow{n, span}
	}
	return spans
}

// WriteDerived stores the derived values alone.
func (s Stored) WriteDerived(c *db.Conn, ref model.Ref, derived derive.Result) error {
	if err := c.Exec(updateDerived, append(derived.Values, s.id)...); err != nil {
		return err
	}
	// Spans that cannot be read are damaged, and are replaced like any others that differ.
	old, err := spansTable.load(c, ref)
	if err != nil {
		old = []spanRow{{n: -1}}
	}
	if err := replace(c, spansTable, ref, old, spanRows(derived)); err != nil {
		return err
	}
	return index.MarkOutdated(c)
}

// WrongDerived names the derived values that are not stored as given.
func (s Stored) WrongDerived(c *db.Conn, derived derive.Result) ([]string, error) {
	var names string
	if err := c.Get(compareDerived, append(derived.Values, s.id), &names); err != nil {
		return nil, err
	}
	if old, err := spansTable.load(c, s.Record.Ref()); err != nil || !slices.Equal(old, spanRows(derived)) {
		names += "spans"
	}
	return strings.Fields(names), nil
}
