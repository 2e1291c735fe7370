package store

import (
	"errors"
	"reflect"

	"github.com/go-json-experiment/json"

	"github.com/prarchive/prarchive/store/direct"
	"github.com/prarchive/prarchive/store/model"
)

// column maps one column to its place in a T. A zero value is stored as NULL unless always says otherwise.
type column[T any] struct {
	name   string
	holds  direct.Type
	value  func(*T) direct.Param
	set    func(*T, *direct.Cell) error
	always func(*T) bool
}

// param gives the column's value in a row.
func (c *column[T]) param(row *T) direct.Param {
	if value := c.value(row); !value.Empty() || c.always != nil && c.always(row) {
		return value
	}
	return direct.Param{}
}

// fill is the inverse of param, for a row that is still zero.
func (c *column[T]) fill(row *T, cell *direct.Cell) error {
	switch cell.Type {
	case direct.Null:
		return nil
	case c.holds:
		return c.set(row, cell)
	}
	return errors.New("its value is of another type")
}

// keepZero stores the zero value as such in the rows for which known holds.
func (c column[T]) keepZero(known func(*T) bool) column[T] {
	c.always = known
	return c
}

func (c column[T]) notNull() column[T] { return c.keepZero(func(*T) bool { return true }) }

func text[T any, V ~string](name string, at func(*T) *V) column[T] {
	return column[T]{
		name: name, holds: direct.Text,
		value: func(t *T) direct.Param { return direct.TextParam(string(*at(t))) },
		set:   func(t *T, cell *direct.Cell) error { *at(t) = V(cell.Bytes); return nil },
	}
}

func integer[T any, V ~int | ~int64 | ~uint64](name string, at func(*T) *V) column[T] {
	return column[T]{
		name: name, holds: direct.Integer,
		value: func(t *T) direct.Param { return direct.IntegerParam(int64(*at(t))) },
		set:   func(t *T, cell *direct.Cell) error { *at(t) = V(cell.Integer); return nil },
	}
}

func boolean[T any](name string, at func(*T) *bool) column[T] {
	return column[T]{
		name: name, holds: direct.Integer,
		value: func(t *T) direct.Param { return direct.BoolParam(*at(t)) },
		set:   func(t *T, cell *direct.Cell) error { *at(t) = cell.Integer != 0; return nil },
	}
}

// optional is a column in which 0 and NULL differ.
func optional[T any](name string, at func(*T) **int) column[T] {
	return column[T]{
		name: name, holds: direct.Integer,
		value: func(t *T) direct.Param {
			if value := *at(t); value != nil {
				return direct.IntegerParam(int64(*value))
			}
			return direct.Param{}
		},
		set: func(t *T, cell *direct.Cell) error { *at(t) = new(int(cell.Integer)); return nil },
	}.notNull()
}

// coded is a column whose text stands for a richer value.
func coded[T, V any](name string, at func(*T) *V, encode func(*V) string, decode func(string, *V) error) column[T] {
	return column[T]{
		name: name, holds: direct.Text,
		value: func(t *T) direct.Param { return direct.TextParam(encode(at(t))) },
		set:   func(t *T, cell *direct.Cell) error { return decode(string(cell.Bytes), at(t)) },
	}
}

func jsonText[T, V any](name string, at func(*T) *V) column[T] {
	return coded(name, at, encodeJSON[V], decodeJSON[V])
}

// jsonValue is jsonText for a value that is nearly always zero, which it tells without reflection.
func jsonValue[T any, V comparable](name string, at func(*T) *V) column[T] {
	return coded(name, at, func(v *V) string {
		var zero V
		if *v == zero {
			return ""
		}
		return encodeJSON(v)
	}, decodeJSON[V])
}

func account[T any](name string, at func(*T) *model.Account) []column[T] {
	return []column[T]{
		text(name, func(t *T) *string { return &at(t).Login }),
		integer(name+"_id", func(t *T) *int64 { return &at(t).ID }),
		text(name+"_type", func(t *T) *model.AccountType { return &at(t).Type }),
	}
}

// jsonTarget is a target of a scan that decodes JSON.
type jsonTarget[V any] struct{ into *V }

func fromJSON[V any](into *V) jsonTarget[V] { return jsonTarget[V]{into} }

func (j jsonTarget[V]) Scan(stored any) error {
	s, _ := stored.(string)
	return decodeJSON(s, j.into)
}

// encodeJSON gives "" for a zero value or an empty list.
func encodeJSON[V any](v *V) string {
	if value := reflect.ValueOf(v).Elem(); value.IsZero() || value.Kind() == reflect.Slice && value.Len() == 0 {
		return ""
	}
	encoded, _ := json.Marshal(v) // our own plain types, with texts already cleaned
	return string(encoded)
}

func decodeJSON[V any](stored string, v *V) error {
	if stored == "" {
		return nil
	}
	return json.Unmarshal([]byte(stored), v)
}
