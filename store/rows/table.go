package rows

import (
	"fmt"
	"slices"
	"strings"

	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/model"
)

// column ties a column's name to its place in a row. The place is a pointer, or a db.Field for a column that can be NULL.
type column struct {
	name  string
	place any
}

// table maps a T to one of the rows that a table holds for a pull request.
type table[T any] struct {
	name                            string
	columns                         func(*T) []column
	selectSQL, insertSQL, updateSQL string
}

func newTable[T any](name, order string, columns func(*T) []column) *table[T] {
	var names []string
	for _, c := range columns(new(T)) {
		names = append(names, c.name)
	}
	list := strings.Join(names, ", ")
	return &table[T]{
		name: name, columns: columns,
		selectSQL: fmt.Sprintf("SELECT %s FROM %s WHERE repo = ? AND number = ? ORDER BY %s", list, name, order),
		insertSQL: fmt.Sprintf("INSERT INTO %s (%s, repo, number) VALUES (%s?, ?)", name, list, strings.Repeat("?, ", len(names))),
		updateSQL: fmt.Sprintf("UPDATE %s SET %s = ? WHERE %s = ?", name, strings.Join(names[1:], " = ?, "), names[0]),
	}
}

func (t *table[T]) places(row *T) db.Args {
	columns := t.columns(row)
	places := make(db.Args, len(columns), len(columns)+2) // An insert appends the repository and the number.
	for i, c := range columns {
		places[i] = c.place
	}
	return places
}

func (t *table[T]) load(c *db.Conn, ref model.Ref) ([]T, error) {
	rows, err := db.All(c, t.selectSQL, db.Args{ref.Repo, ref.Number}, t.places)
	if err != nil {
		return nil, fmt.Errorf("the rows of %s in %s cannot be read: %w. Restore the archive from a backup", ref, t.name, err)
	}
	return rows, nil
}

func (t *table[T]) insert(c *db.Conn, ref model.Ref, row *T) (id int64, err error) {
	return c.Insert(t.insertSQL, append(t.places(row), ref.Repo, ref.Number)...)
}

// update rewrites the row that has the same first column, which must be the table's id.
func (t *table[T]) update(c *db.Conn, row *T) error {
	places := t.places(row)
	return c.Exec(t.updateSQL, append(places[1:], places[0])...)
}

// list is a list in a record that has a table of its own.
type list struct {
	load  func(c *db.Conn, into *model.Record) error
	write func(c *db.Conn, old, r *model.Record) error
}

func listIn[T comparable](t *table[T], at func(*model.Record) *[]T) list {
	return list{
		load: func(c *db.Conn, into *model.Record) (err error) {
			*at(into), err = t.load(c, into.Ref())
			return err
		},
		write: func(c *db.Conn, old, r *model.Record) error {
			if slices.Equal(*at(old), *at(r)) {
				return nil
			}
			return t.replace(c, r.Ref(), *at(r))
		},
	}
}

// replace gives a pull request new rows in place of its old ones.
func (t *table[T]) replace(c *db.Conn, ref model.Ref, rows []T) error {
	if err := c.Exec("DELETE FROM "+t.name+" WHERE repo = ? AND number = ?", ref.Repo, ref.Number); err != nil {
		return err
	}
	for i := range rows {
		if _, err := t.insert(c, ref, &rows[i]); err != nil {
			return err
		}
	}
	return nil
}
