package rows

import (
	"strings"

	"github.com/prarchive/prarchive/store/dataset"
	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/derive"
	"github.com/prarchive/prarchive/store/model"
)

// eachDerived joins a piece of SQL for each derived column. In the pattern, COLUMN stands for its name.
func eachDerived(pattern, separator string) string {
	parts := make([]string, len(dataset.DerivedColumns))
	for i, column := range dataset.DerivedColumns {
		parts[i] = strings.ReplaceAll(pattern, "COLUMN", column.Name)
	}
	return strings.Join(parts, separator)
}

var (
	updateDerived  = "UPDATE _pulls SET " + eachDerived("COLUMN = ?", ", ") + " WHERE id = ?"
	compareDerived = "SELECT " + eachDerived("iif(COLUMN IS ?, '', 'COLUMN ')", " || ") + " FROM _pulls WHERE id = ?"
)

// Rederive stores only what follows from the record that was loaded.
func (s Stored) Rederive(c *db.Conn) error { return s.writeDerived(c, s.Record) }

func (s Stored) writeDerived(c *db.Conn, r *model.Record) error {
	if err := judging(c, r.Ref(), func() error { return s.writeFacts(c, derive.From(r)) }); err != nil {
		return err
	}
	return MarkChanged(c, r.Repo.Name)
}

func (s Stored) writeFacts(c *db.Conn, facts *derive.Facts) error {
	if err := c.Exec(updateDerived, append(dataset.DerivedValues(facts), s.id)...); err != nil {
		return err
	}
	for _, t := range dataset.Tables {
		if t.Derive == nil {
			continue
		}
		if err := t.Derive(c, facts); err != nil {
			return err
		}
	}
	return nil
}

// WrongDerived names the stored values that do not follow from the record.
func (s Stored) WrongDerived(c *db.Conn) ([]string, error) {
	facts := derive.From(s.Record)
	var columns string
	if err := c.Get(compareDerived, append(dataset.DerivedValues(facts), s.id), &columns); err != nil {
		return nil, err
	}
	names := strings.Fields(columns)
	for _, t := range dataset.Tables {
		if t.Holds != nil && !t.Holds(c, facts) {
			names = append(names, strings.TrimPrefix(t.Name, "_"))
		}
	}
	judged, err := misjudged(c, s.Record.Ref())
	return append(names, judged...), err
}
