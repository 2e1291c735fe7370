package store

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"

	"github.com/prarchive/prarchive/store/model"
)

// column maps one column to its place in a T. A zero value is stored as NULL unless always says otherwise.
type column[T any] struct {
	name   string
	zero   any // what NULL is read as
	value  func(*T) any
	target func(*T) any
	always func(*T) bool
}

// keepZero stores the zero value as such in the rows for which known holds.
func (c column[T]) keepZero(known func(*T) bool) column[T] {
	c.always = known
	return c
}

func (c column[T]) notNull() column[T] { return c.keepZero(func(*T) bool { return true }) }

func text[T any, V ~string](name string, at func(*T) *V) column[T] {
	return column[T]{name: name, zero: "", value: func(t *T) any { return orNull(string(*at(t))) }, target: func(t *T) any { return at(t) }}
}

func integer[T any, V ~int | ~int64 | ~uint64](name string, at func(*T) *V) column[T] {
	return column[T]{name: name, zero: int64(0), value: func(t *T) any { return orNull(int64(*at(t))) }, target: func(t *T) any { return at(t) }}
}

func boolean[T any](name string, at func(*T) *bool) column[T] {
	return column[T]{name: name, zero: false, value: func(t *T) any { return orNull(*at(t)) }, target: func(t *T) any { return at(t) }}
}

func orNull[V comparable](v V) any {
	var zero V
	if v == zero {
		return nil
	}
	return v
}

// optional is a column in which 0 and NULL differ.
func optional[T any](name string, at func(*T) **int) column[T] {
	return column[T]{name: name, target: func(t *T) any { return at(t) }, value: func(t *T) any {
		if value := *at(t); value != nil {
			return int64(*value)
		}
		return nil
	}}
}

// coded is a column whose text stands for a richer value.
func coded[T, V any](name string, at func(*T) *V, encode func(*V) string, decode func(string, *V) error) column[T] {
	return column[T]{
		name: name, zero: "",
		value:  func(t *T) any { return orNull(encode(at(t))) },
		target: func(t *T) any { return decoder[V]{at(t), decode} },
	}
}

func jsonText[T, V any](name string, at func(*T) *V) column[T] {
	return coded(name, at, encodeJSON[V], decodeJSON[V])
}

func account[T any](name string, at func(*T) *model.Account) []column[T] {
	return []column[T]{
		text(name, func(t *T) *string { return &at(t).Login }),
		integer(name+"_id", func(t *T) *int64 { return &at(t).ID }),
		text(name+"_type", func(t *T) *model.AccountType { return &at(t).Type }),
	}
}

type decoder[V any] struct {
	into   *V
	decode func(string, *V) error
}

func (d decoder[V]) Scan(stored any) error {
	if s, _ := stored.(string); s != "" {
		return d.decode(s, d.into)
	}
	return nil
}

func fromJSON[V any](into *V) decoder[V] { return decoder[V]{into, decodeJSON[V]} }

// encodeJSON gives "" for a zero value or an empty list.
func encodeJSON[V any](v *V) string {
	if value := reflect.ValueOf(v).Elem(); value.IsZero() || value.Kind() == reflect.Slice && value.Len() == 0 {
		return ""
	}
	encoded, _ := json.Marshal(v) // our own plain types, with texts already cleaned
	return string(encoded)
}

func decodeJSON[V any](stored string, v *V) error { return json.Unmarshal([]byte(stored), v) }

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
	var names, reads []string
	for _, c := range t.columns {
		names = append(names, c.name)
		switch c.zero {
		case nil:
			reads = append(reads, c.name)
		case "":
			reads = append(reads, fmt.Sprintf("coalesce(%s, '')", c.name))
		default:
			reads = append(reads, fmt.Sprintf("coalesce(%s, 0)", c.name))
		}
	}
	t.selectSQL = fmt.Sprintf("SELECT %s, %s FROM %s WHERE repo = ? AND number = ? ORDER BY %s", id, strings.Join(reads, ", "), name, order)
	t.updateSQL = fmt.Sprintf("UPDATE %s SET %s = ? WHERE id = ?", name, strings.Join(names, " = ?, "))
	return t
}

func (t *table[T]) values(row *T, more ...any) args {
	values := make(args, len(t.columns), len(t.columns)+len(more))
	for i := range t.columns {
		c := &t.columns[i]
		if values[i] = c.value(row); values[i] == nil && c.always != nil && c.always(row) {
			values[i] = c.zero
		}
	}
	return append(values, more...)
}

func (t *table[T]) load(s *session, ref model.Ref) ([]stored[T], error) {
	return all(s, t.selectSQL, args{ref.Repo, ref.Number}, func(r *stored[T]) args {
		targets := make(args, 0, len(t.columns)+1)
		targets = append(targets, &r.id)
		for _, c := range t.columns {
			targets = append(targets, c.target(&r.row))
		}
		return targets
	})
}

func (t *table[T]) rows(s *session, ref model.Ref) ([]T, error) {
	found, err := t.load(s, ref)
	var rows []T
	for _, r := range found {
		rows = append(rows, r.row)
	}
	return rows, err
}

// insert names only the columns that are not NULL. Most are, and the driver's binding is quadratic in their number.
func (t *table[T]) insert(s *session, ref model.Ref, row *T) (int64, error) {
	var filled columnSet
	values := t.values(row, ref.Repo, int64(ref.Number))
	kept := values[:0]
	for i, value := range values {
		if value != nil {
			kept, filled[i] = append(kept, value), true
		}
	}
	return s.insert(t.insertSQL(filled), kept...)
}

type columnSet [80]bool

func (t *table[T]) insertSQL(filled columnSet) string {
	if statement, ok := t.inserts.Load(filled); ok {
		return statement.(string)
	}
	var names []string
	for i, c := range t.columns {
		if filled[i] {
			names = append(names, c.name)
		}
	}
	statement := fmt.Sprintf("INSERT INTO %s (%s, repo, number) VALUES (%s?, ?)", t.name, strings.Join(names, ", "), strings.Repeat("?, ", len(names)))
	t.inserts.Store(filled, statement)
	return statement
}

func (t *table[T]) update(s *session, id int64, row *T) error {
	return s.exec(t.updateSQL, t.values(row, id)...)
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
		if _, err := t.insert(s, ref, &rows[i]); err != nil {
			return err
		}
	}
	return nil
}
