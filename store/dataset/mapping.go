package dataset

import (
	"fmt"
	"slices"
	"strings"

	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/derive"
	"github.com/prarchive/prarchive/store/model"
)

// field ties a column's name to its place in a row. The place is a pointer,
// or a db.Field for a column that can be NULL.
type field struct {
	name  string
	place any
}

// Mapping maps a T to one of the rows that a table holds for a pull request.
type Mapping[T any] struct {
	name                            string
	columns                         func(*T) []field
	selectSQL, insertSQL, updateSQL string
}

func newMapping[T any](name, order string, columns func(*T) []field) *Mapping[T] {
	var names []string
	for _, c := range columns(new(T)) {
		names = append(names, c.name)
	}
	list := strings.Join(names, ", ")
	return &Mapping[T]{
		name: name, columns: columns,
		selectSQL: fmt.Sprintf("SELECT %s FROM %s WHERE repo = ? AND number = ? ORDER BY %s", list, name, order),
		insertSQL: fmt.Sprintf("INSERT INTO %s (%s, repo, number) VALUES (%s?, ?)", name, list,
			strings.Repeat("?, ", len(names))),
		updateSQL: fmt.Sprintf("UPDATE %s SET %s = ? WHERE %s = ?", name, strings.Join(names[1:], " = ?, "), names[0]),
	}
}

func (t *Mapping[T]) places(row *T) db.Args {
	columns := t.columns(row)
	places := make(db.Args, len(columns), len(columns)+2) // An insert appends the repository and the number.
	for i, c := range columns {
		places[i] = c.place
	}
	return places
}

// Load gives the rows of a pull request.
func (t *Mapping[T]) Load(c *db.Conn, ref model.Ref) ([]T, error) {
	rows, err := db.All(c, t.selectSQL, db.Args{ref.Repo, ref.Number}, t.places)
	if err != nil {
		return nil, fmt.Errorf("the rows of %s in %s cannot be read: %w. Restore the archive from a backup", ref,
			t.name, err)
	}
	return rows, nil
}

// Insert adds a row, and gives its id.
func (t *Mapping[T]) Insert(c *db.Conn, ref model.Ref, row *T) (id int64, err error) {
	return c.Insert(t.insertSQL, append(t.places(row), ref.Repo, ref.Number)...)
}

// Update rewrites the row that has the same first column, which must be the table's id.
func (t *Mapping[T]) Update(c *db.Conn, row *T) error {
	places := t.places(row)
	return c.Exec(t.updateSQL, append(places[1:], places[0])...)
}

// listIn declares a table that holds one of a record's lists.
func listIn[T comparable](t *Mapping[T], at func(*model.Record) *[]T) Table {
	return Table{
		Name: t.name, Of: OfPull,
		Load: func(c *db.Conn, into *model.Record) (err error) {
			*at(into), err = t.Load(c, into.Ref())
			return err
		},
		Write: func(c *db.Conn, old, r *model.Record) error {
			if slices.Equal(*at(old), *at(r)) {
				return nil
			}
			return t.replace(c, r.Ref(), *at(r))
		},
	}
}

// derivedIn declares a table whose rows follow from a record.
func derivedIn[T comparable](t *Mapping[T], rowsOf func(*derive.Facts) []T) Table {
	holds := func(c *db.Conn, ref model.Ref, rows []T) bool {
		// Rows that cannot be read are damaged, and are replaced like any others that differ.
		old, err := t.Load(c, ref)
		return err == nil && slices.Equal(old, rows)
	}
	return Table{
		Name: t.name, Of: OfPull, Unsealed: Every,
		Holds: func(c *db.Conn, f *derive.Facts) bool { return holds(c, f.Record.Ref(), rowsOf(f)) },
		Derive: func(c *db.Conn, f *derive.Facts) error {
			rows := rowsOf(f)
			if holds(c, f.Record.Ref(), rows) {
				return nil
			}
			return t.replace(c, f.Record.Ref(), rows)
		},
	}
}

// replace gives a pull request new rows in place of its old ones.
func (t *Mapping[T]) replace(c *db.Conn, ref model.Ref, rows []T) error {
	if err := c.Exec("DELETE FROM "+t.name+" WHERE repo = ? AND number = ?", ref.Repo, ref.Number); err != nil {
		return err
	}
	for i := range rows {
		if _, err := t.Insert(c, ref, &rows[i]); err != nil {
			return err
		}
	}
	return nil
}

func account(name string, a *model.Account) []field {
	return []field{
		{name, db.Optional(&a.Login)}, {name + "_id", db.Optional(&a.ID)}, {name + "_type", db.Optional(&a.Type)},
	}
}

func source(s *model.Source) db.Field {
	return db.Encoded{Encode: func() string { return s.String() }, Decode: s.UnmarshalText}
}
