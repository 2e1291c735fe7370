package rows

import (
	"slices"
	"strings"

	"github.com/prarchive/prarchive/store/dataset"
	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/derive"
	"github.com/prarchive/prarchive/store/model"
)

// eachDerived joins a piece of SQL for each derived column. In the pattern, COLUMN stands for its name.
func eachDerived(pattern, separator string) string {
	parts := make([]string, len(dataset.Columns))
	for i, column := range dataset.Columns {
		parts[i] = strings.ReplaceAll(pattern, "COLUMN", column.Name)
	}
	return strings.Join(parts, separator)
}

var (
	updateDerived  = "UPDATE _pulls SET " + eachDerived("COLUMN = ?", ", ") + " WHERE id = ?"
	compareDerived = "SELECT " + eachDerived("iif(COLUMN IS ?, '', 'COLUMN ')", " || ") + " FROM _pulls WHERE id = ?"
)

func spanRows(derived dataset.Result) []spanRow {
	spans := make([]spanRow, len(derived.Spans))
	for n, span := range derived.Spans {
		spans[n] = spanRow{n, span}
	}
	return spans
}

// derivedList is a derived value that has a table of its own.
type derivedList struct {
	name   string
	stored func(*db.Conn, model.Ref, dataset.Result) bool // reports whether the table holds just these rows
	write  func(*db.Conn, model.Ref, dataset.Result) error
}

func derivedIn[T comparable](t *table[T], rowsOf func(dataset.Result) []T) derivedList {
	return derivedList{
		name: strings.TrimPrefix(t.name, "_"),
		// Rows that cannot be read are damaged, and are replaced like any others that differ.
		stored: func(c *db.Conn, ref model.Ref, derived dataset.Result) bool {
			old, err := t.load(c, ref)
			return err == nil && slices.Equal(old, rowsOf(derived))
		},
		write: func(c *db.Conn, ref model.Ref, derived dataset.Result) error {
			return t.replace(c, ref, rowsOf(derived))
		},
	}
}

var derivedLists = []derivedList{
	derivedIn(spansTable, spanRows),
	derivedIn(attachmentsTable, func(d dataset.Result) []model.Attachment { return d.Attachments }),
	derivedIn(approvalsTable, func(d dataset.Result) []derive.Approval { return d.Approvals }),
	derivedIn(turnsTable, func(d dataset.Result) []derive.Turn { return d.Turns }),
	derivedIn(namesTable("_bots", "login"), func(d dataset.Result) []string { return d.Bots }),
	derivedIn(namesTable("_owners", "owner"), func(d dataset.Result) []string { return d.Owners }),
}

// WriteDerived stores the derived values alone.
func (s Stored) WriteDerived(c *db.Conn, ref model.Ref, derived dataset.Result) error {
	if err := c.Exec(updateDerived, append(derived.Values, s.id)...); err != nil {
		return err
	}
	for _, l := range derivedLists {
		if l.stored(c, ref, derived) {
			continue
		}
		if err := l.write(c, ref, derived); err != nil {
			return err
		}
	}
	return MarkChanged(c, ref.Repo)
}

// WrongDerived names the derived values that are not stored as given.
func (s Stored) WrongDerived(c *db.Conn, derived dataset.Result) ([]string, error) {
	var names string
	if err := c.Get(compareDerived, append(derived.Values, s.id), &names); err != nil {
		return nil, err
	}
	for _, l := range derivedLists {
		if !l.stored(c, s.Record.Ref(), derived) {
			names += l.name + " "
		}
	}
	return strings.Fields(names), nil
}
