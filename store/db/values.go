package db

import (
	"database/sql"
	"database/sql/driver"
	"reflect"

	"github.com/go-json-experiment/json"
)

// Field ties a Go variable to a column. It serves both as a parameter and as the target of a scan.
type Field interface {
	driver.Valuer
	sql.Scanner
}

// Optional stores the zero value as NULL.
func Optional[T comparable](at *T) Field { return optional[T]{at} }

type optional[T comparable] struct{ at *T }

func (o optional[T]) Value() (driver.Value, error) {
	var zero T
	if *o.at == zero {
		return nil, nil
	}
	return driver.DefaultParameterConverter.ConvertValue(*o.at)
}

func (o optional[T]) Scan(stored any) error {
	// Most values need no conversion, which goes through reflection.
	if same, ok := stored.(T); ok || stored == nil {
		*o.at = same
		return nil
	}
	var null sql.Null[T]
	err := null.Scan(stored)
	*o.at = null.V
	return err
}

// Known stores the zero value as itself if it is known to be the true value, and otherwise as NULL.
func Known[T comparable](at *T, isKnown bool) Field {
	if isKnown {
		return known[T]{optional[T]{at}}
	}
	return Optional(at)
}

type known[T comparable] struct{ optional[T] }

func (k known[T]) Value() (driver.Value, error) { return sql.Null[T]{V: *k.at, Valid: true}.Value() }

// Encoded stores a value as a text, and the empty text as NULL.
type Encoded struct {
	Encode func() string
	Decode func(text []byte) error
}

// Value implements driver.Valuer.
func (e Encoded) Value() (driver.Value, error) { return Optional(new(e.Encode())).Value() }

// Scan implements sql.Scanner.
func (e Encoded) Scan(stored any) error {
	var text string
	if err := Optional(&text).Scan(stored); err != nil || text == "" {
		return err
	}
	return e.Decode([]byte(text))
}

// JSON stores a value as JSON, and a zero value or an empty list as NULL.
func JSON[T any](at *T) Field {
	return Encoded{func() string { return JSONText(at) }, func(text []byte) error { return json.Unmarshal(text, at) }}
}

// JSONText encodes a value, and gives "" for a zero value or an empty list.
func JSONText[T any](at *T) string {
	if value := reflect.ValueOf(at).Elem(); value.IsZero() || value.Kind() == reflect.Slice && value.Len() == 0 {
		return ""
	}
	encoded, _ := json.Marshal(at) // It cannot fail on our own plain types, whose texts are already cleaned.
	return string(encoded)
}
