// Package cell defines the values that the deprecated Extract.Rows and package direct hand to their callers.
// It is a package of its own so that the store need not import package direct.
package cell

import "time"

// Type is one of SQLite's types of value.
type Type uint8

// The types.
const (
	Null Type = iota
	Integer
	Real
	Text
	Blob
)

// Cell is one value of a row. Only the field for its Type is set.
type Cell struct {
	Type    Type
	Integer int64
	Real    float64
	Bytes   []byte // the content of a Text or a Blob
}

// Copy gives the value as database/sql would.
func (c *Cell) Copy() any {
	return [...]any{Integer: c.Integer, Real: c.Real, Text: string(c.Bytes), Blob: append([]byte{}, c.Bytes...)}[c.Type]
}

// Row converts the values that database/sql has scanned.
func Row(values []any) []Cell {
	cells := make([]Cell, len(values))
	for i, value := range values {
		switch v := value.(type) {
		case int64:
			cells[i] = Cell{Type: Integer, Integer: v}
		case float64:
			cells[i] = Cell{Type: Real, Real: v}
		case string:
			cells[i] = Cell{Type: Text, Bytes: []byte(v)}
		case []byte:
			cells[i] = Cell{Type: Blob, Bytes: v}
		case time.Time:
			cells[i] = Cell{Type: Text, Bytes: v.AppendFormat(nil, time.RFC3339Nano)}
		}
	}
	return cells
}
