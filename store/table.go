package store

import (
	"fmt"
	"math/bits"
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
	insertSQL                  [5]func() string // for 1, 2, 4, 8 and 16 rows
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
	keys, keyValues := "repo, number", "(?1, ?2"
	if id == "id" {
		keys, keyValues = "id, repo, number", "(NULL, ?1, ?2"
	}
	for size := range t.insertSQL {
		t.insertSQL[size] = sync.OnceValue(func() string {
			rows := slices.Repeat([]string{keyValues + strings.Repeat(", ?", len(names)) + ")"}, 1<<size)
			// On a fault the whole transaction is rolled back, so SQLite need not keep a journal to undo the statement.
			return fmt.Sprintf("INSERT OR FAIL INTO %s (%s, %s) VALUES %s", name, keys, strings.Join(names, ", "), strings.Join(rows, ", "))
		})
	}
	return t
}

func (t *table[T]) load(s *session, ref model.Ref) (found []*stored[T], err error) {
	err = s.scan(t.selectSQL, args{ref.Repo, ref.Number}, func(cells []direct.Cell) error {
		row := &stored[T]{id: cells[len(t.columns)].Integer}
		found = append(found, row)
		for i := range t.columns {
			if err := t.columns[i].fill(&row.row, &cells[i]); err != nil {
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

// insert adds rows, many to a statement, which then opens the table and its indexes once.
func (t *table[T]) insert(s *session, ref model.Ref, count int, row func(i int) *T) error {
	for done := 0; done < count; {
		size := min(bits.Len(uint(count-done)), len(t.insertSQL)) - 1
		s.params = append(s.params[:0], direct.TextParam(ref.Repo), direct.IntegerParam(int64(ref.Number)))
		for range 1 << size {
			t.addParams(s, row(done))
			done++
		}
		if err := s.direct.Exec(t.insertSQL[size](), s.params); err != nil {
			return err
		}
	}
	return nil
}

func (t *table[T]) addParams(s *session, row *T) {
	for i := range t.columns {
		s.params = append(s.params, t.columns[i].param(row))
	}
}

func (t *table[T]) update(s *session, id int64, row *T) error {
	s.params = s.params[:0]
	t.addParams(s, row)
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
	return t.insert(s, ref, len(rows), func(i int) *T { return &rows[i] })
}
