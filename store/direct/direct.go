// Package direct runs statements on one connection of database/sql.
//
// Deprecated: Use database/sql itself. The package remains for programs that import it.
package direct

import (
	"context"
	"database/sql"
	"errors"

	"modernc.org/sqlite"

	"github.com/prarchive/prarchive/store/internal/cell"
	"github.com/prarchive/prarchive/store/internal/db"
)

// Type is one of SQLite's types of value.
type Type = cell.Type

// The types.
const (
	Null    = cell.Null
	Integer = cell.Integer
	Real    = cell.Real
	Text    = cell.Text
	Blob    = cell.Blob
)

// Cell is one value of a row.
type Cell = cell.Cell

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
	rows, err := c.conn.QueryContext(context.Background(), query, args...)
	if err == nil {
		err = db.EachRow(rows, func(values []any) error { return visit(cell.Row(values)) })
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
