package db

import (
	"database/sql"
	"database/sql/driver"
	"reflect"

	"github.com/go-json-experiment/json"
)

// Field ties a Go variable to a column. It serves both as a parameter and as the target of a scan.
type Field struct {
	value func() (driver.Value, error)
	scan  func(stored any) error
}

// Value implements driver.Valuer.
func (f Field) Value() (driver.Value, error) { return f.value() }

// Scan implements sql.Scanner.
func (f Field) Scan(stored any) error { return f.scan(stored) }

// Optional stores the zero value as NULL.
func Optional[T comparable](at *T) Field { return Known(at, false) }

// Known stores the zero value as itself if it is known to be the true value, and otherwise as NULL.
func Known[T comparable](at *T, known bool) Field {
	return Field{
		value: func() (driver.Value, error) {
			var zero T
			return sql.Null[T]{V: *at, Valid: known || *at != zero}.Value()
		},
		scan: func(stored any) error {
			var null sql.Null[T]
			err := null.Scan(stored)
			*at = null.V
			return err
		},
	}
}

// Encoded stores a value as a text, and the empty text as NULL.
func Encoded(encode func() string, decode func(text []byte) error) Field {
	return Field{
		value: func() (driver.Value, error) { return Optional(new(encode())).Value() },
		scan: func(stored any) error {
			var text string
			if err := Optional(&text).Scan(stored); err != nil || text == "" {
				return err
			}
			return decode([]byte(text))
		},
	}
}

// JSON stores a value as JSON, and a zero value or an empty list as NULL.
func JSON[T any](at *T) Field {
	return Encoded(func() string { return JSONText(at) }, func(text []byte) error { return json.Unmarshal(text, at) })
}

// JSONText encodes a value, and gives "" for a zero value or an empty list.
func JSONText[T any](at *T) string {
	if value := reflect.ValueOf(at).Elem(); value.IsZero() || value.Kind() == reflect.Slice && value.Len() == 0 {
		return ""
	}
	encoded, _ := json.Marshal(at) // It cannot fail on our own plain types, whose texts are already cleaned.
	return string(encoded)
}
