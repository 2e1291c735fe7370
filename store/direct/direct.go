// Package direct runs statements on one connection of database/sql.
//
// Deprecated: Use database/sql itself. The package remains for programs that import it.
package direct

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"modernc.org/sqlite"

	"github.com/prarchive/prarchive/store/internal/db"
)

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

// Cells converts the values that database/sql has scanned.
func Cells(values []any) []Cell {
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

// Param is a statement's parameter. The zero value is NULL.
type Param struct{ value any }

// IntegerParam makes a Param.
func IntegerParam(n int64) Param { return Param{n} }

// TextParam makes a Param.
func TextParam(text string) Param { return Param{text} }

// BoolParam makes a Param that is 0 or 1.
func BoolParam(b bool) Param {
	if b {
		return IntegerParam(1)
	}
	return IntegerParam(0)
}

// Empty reports whether the parameter is NULL, 0 or "".
func (p Param) Empty() bool { return p.value == nil || p.value == int64(0) || p.value == "" }

// Conn wraps a connection.
type Conn struct{ conn *sql.Conn }

// Attach wraps conn, which the caller still has to close.
func Attach(conn *sql.Conn) (*Conn, error) { return &Conn{conn}, nil }

// Close ends the use of the Conn.
func (c *Conn) Close() { c.conn = nil }

// Exec runs a statement to its end.
func (c *Conn) Exec(query string, params []Param) error {
	return c.Query(query, params, func([]Cell) error { return nil })
}

// EnterWAL turns on the write-ahead log, where the file system allows it.
func (c *Conn) EnterWAL() error { return c.Exec("PRAGMA journal_mode = WAL", nil) }

// Commit ends a transaction.
func (c *Conn) Commit() error { return c.Exec("COMMIT", nil) }

// LastID gives the id of the row that was inserted last, or 0 if the connection cannot be used.
func (c *Conn) LastID() (id int64) {
	_ = c.Query("SELECT last_insert_rowid()", nil, func(row []Cell) error { id = row[0].Integer; return nil })
	return id
}

// Query runs a statement and visits each row.
func (c *Conn) Query(query string, params []Param, visit func([]Cell) error) error {
	if c.conn == nil {
		return errors.New("the connection is closed")
	}
	args := make([]any, len(params))
	for i, p := range params {
		args[i] = p.value
	}
	rows, err := c.conn.QueryContext(context.Background(), query, args...) //nolint:rowserrcheck // EachRow checks it.
	if err == nil {
		err = db.EachRow(rows, func(values []any) error { return visit(Cells(values)) })
	}
	if fault, ok := errors.AsType[*sqlite.Error](err); ok {
		return &Error{fault}
	}
	return err
}

// Error is a fault that SQLite reports.
type Error struct{ cause *sqlite.Error }

func (e *Error) Error() string { return e.cause.Error() }

// Code gives SQLite's extended result code.
func (e *Error) Code() int { return e.cause.Code() }
