package store

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/prarchive/prarchive/store/direct"
	"github.com/prarchive/prarchive/store/model"
)

// table maps a T to the rows that a table holds for one pull request.
type table[T any] struct {
	columns                    []column[T]
	selectSQL, updateSQL, name string
	inserts                    sync.Map // statements, by the set of columns that they fill
}

// stored is a row with its id, which is 0 in a table without one.
type stored[T any] struct {
	id  int64
	row T
}

func newTable[T any](name, id, order string, groups ...[]column[T]) *table[T] {
	t := &table[T]{name: name, columns: slices.Concat(groups...)}
	var names []string
	for _, c := range t.columns {
		names = append(names, c.name)
	}
	t.selectSQL = fmt.Sprintf("SELECT %s, %s FROM %s WHERE repo = ? AND number = ? ORDER BY %s", strings.Join(names, ", "), id, name, order)
	t.updateSQL = fmt.Sprintf("UPDATE %s SET %s = ? WHERE id = ?", name, strings.Join(names, " = ?, "))
	return t
}

func (t *table[T]) load(s *session, ref model.Ref) (found []stored[T], err error) {
	err = s.scan(t.selectSQL, args{ref.Repo, ref.Number}, func(cells []direct.Cell) error {
		found = append(found, stored[T]{id: cells[len(t.columns)].Integer})
		for i := range t.columns {
			if err := t.columns[i].fill(&found[len(found)-1].row, &cells[i]); err != nil {
				return fmt.Errorf("%s.%s of %s cannot be read: %w. Restore the archive from a backup", t.name, t.columns[i].name, ref, err)
			}
		}
		return nil
	})
	return found, err
}

func (t *table[T]) rows(s *session, ref model.Ref) ([]T, error) {
	found, err := t.load(s, ref)
	var rows []T
	for _, r := range found {
		rows = append(rows, r.row)
	}
	return rows, err
}

// insert names only the columns that are not NULL, as most are.
func (t *table[T]) insert(s *session, ref model.Ref, row *T) error {
	var filled columnSet
	s.params = s.params[:0]
	for i := range t.columns {
		if value := t.columns[i].param(row); value.Type() != direct.Null {
			s.params, filled[i/64] = append(s.params, value), filled[i/64]|1<<(i%64)
		}
	}
	s.params = append(s.params, direct.TextParam(ref.Repo), direct.IntegerParam(int64(ref.Number)))
	return s.direct.Exec(t.insertSQL(filled), s.params)
}

// columnSet has a bit for each column.
type columnSet [2]uint64

func (t *table[T]) insertSQL(filled columnSet) string {
	if statement, ok := t.inserts.Load(filled); ok {
		return statement.(string)
	}
	var names []string
	for i, c := range t.columns {
		if filled[i/64]&(1<<(i%64)) != 0 {
			names = append(names, c.name)
		}
	}
	statement := fmt.Sprintf("INSERT INTO %s (%s, repo, number) VALUES (%s?, ?)", t.name, strings.Join(names, ", "), strings.Repeat("?, ", len(names)))
	t.inserts.Store(filled, statement)
	return statement
}

func (t *table[T]) update(s *session, id int64, row *T) error {
	s.params = s.params[:0]
	for i := range t.columns {
		s.params = append(s.params, t.columns[i].param(row))
	}
	return s.direct.Exec(t.updateSQL, append(s.params, direct.IntegerParam(id)))
}

func (t *table[T]) clear(s *session, ref model.Ref) error {
	return s.exec("DELETE FROM "+t.name+" WHERE repo = ? AND number = ?", ref.Repo, ref.Number)
}

// replace makes rows the pull request's rows, given that it holds held now.
func replace[T comparable](s *session, t *table[T], ref model.Ref, held, rows []T) error {
	if slices.Equal(held, rows) {
		return nil
	}
	if len(held) > 0 {
		if err := t.clear(s, ref); err != nil {
			return err
		}
	}
	for i := range rows {
		if err := t.insert(s, ref, &rows[i]); err != nil {
			return err
		}
	}
	return nil
}
