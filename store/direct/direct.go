// Package direct runs statements through SQLite's own API, on a connection that the driver has opened and will close.
//
// It is for writing and for exports. Through database/sql every value is boxed, checked, looked up
// by name and allocated again, which costs nearly as much as SQLite's own work on a row.
package direct

import (
	"database/sql"
	"errors"
	"fmt"
	"reflect"

	"modernc.org/libc"
	sqlite "modernc.org/sqlite/lib"
)

// word is room for an address.
const word = 8

// Conn is a second handle on a connection. Only one goroutine may use the two.
type Conn struct {
	tls        *libc.TLS
	db         uintptr
	statements map[string]prepared
	texts      uintptr // memory that SQLite can point to, for the parameters of the running statement
	room       int
	gatherer   uintptr // 0 until EnterWAL
	idle       bool    // open, and not inside a Query
}

type prepared struct {
	handle uintptr
	bound  []Type // of each parameter's value now
}

// Attach gives a Conn, which must be closed before conn is.
func Attach(conn *sql.Conn) (*Conn, error) {
	var db reflect.Value
	err := conn.Raw(func(inner any) error {
		// The driver has no method that gives it. Any test that opens an archive fails if an upgrade moves it.
		if db = reflect.Indirect(reflect.ValueOf(inner)).FieldByName("db"); db.Kind() != reflect.Uintptr {
			return errors.New("this version of the SQLite driver hides its connection")
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	c := &Conn{tls: libc.NewTLS(), db: uintptr(db.Uint()), statements: map[string]prepared{}, idle: true}
	if err := c.quickenNoCase(); err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

// Close frees the prepared statements.
func (c *Conn) Close() {
	if c.tls == nil {
		return
	}
	for _, statement := range c.statements {
		sqlite.Xsqlite3_finalize(c.tls, statement.handle) // it can only repeat an error that was already returned
	}
	libc.Xfree(c.tls, c.texts)
	libc.Xfree(c.tls, c.gatherer)
	c.tls.Close()
	*c = Conn{}
}

// Exec runs one statement to its end, and keeps it prepared.
func (c *Conn) Exec(query string, params []Param) error {
	return c.Query(query, params, func([]Cell) error { return nil })
}

// LastID is the id of the row that was inserted last.
func (c *Conn) LastID() int64 { return sqlite.Xsqlite3_last_insert_rowid(c.tls, c.db) }

// Query is Exec that visits each row. Visit may neither keep the cells' bytes nor use the Conn.
func (c *Conn) Query(query string, params []Param, visit func([]Cell) error) error {
	if !c.idle {
		return errors.New("the connection is closed, or busy with another statement")
	}
	c.idle = false
	defer func() { c.idle = true }()
	s, err := c.prepare(query)
	if err != nil {
		return err
	}
	statement := s.handle
	defer sqlite.Xsqlite3_reset(c.tls, statement)
	if err := c.bind(s, params); err != nil {
		return err
	}
	var cells []Cell
	for {
		switch code := sqlite.Xsqlite3_step(c.tls, statement); code {
		case sqlite.SQLITE_DONE:
			return nil
		case sqlite.SQLITE_ROW:
		default:
			return c.fault(code)
		}
		if cells == nil {
			cells = make([]Cell, sqlite.Xsqlite3_column_count(c.tls, statement))
		}
		if err := c.read(statement, cells); err != nil {
			return err
		}
		if err := visit(cells); err != nil {
			return err
		}
	}
}

func (c *Conn) prepare(query string) (prepared, error) {
	if statement, ok := c.statements[query]; ok {
		return statement, nil
	}
	text, err := libc.CString(query)
	if err != nil {
		return prepared{}, err
	}
	defer libc.Xfree(c.tls, text)
	out := c.tls.Alloc(2 * word)
	defer c.tls.Free(2 * word)
	if code := sqlite.Xsqlite3_prepare_v3(c.tls, c.db, text, -1, sqlite.SQLITE_PREPARE_PERSISTENT, out, out+word); code != sqlite.SQLITE_OK {
		return prepared{}, c.fault(code)
	}
	statement, rest := *at[uintptr](out), libc.GoString(*at[uintptr](out + word))
	if statement == 0 || rest != "" {
		sqlite.Xsqlite3_finalize(c.tls, statement)
		return prepared{}, fmt.Errorf("%q is not exactly one statement", query)
	}
	c.statements[query] = prepared{statement, make([]Type, sqlite.Xsqlite3_bind_parameter_count(c.tls, statement))}
	return c.statements[query], nil
}

// Error is a fault that SQLite reports.
type Error struct {
	code int32
	text string
}

func (e *Error) Error() string { return fmt.Sprintf("%s (%d)", e.text, e.code) }

// Code is SQLite's extended result code, as in the driver's errors.
func (e *Error) Code() int { return int(e.code) }

func (c *Conn) fault(code int32) error {
	return &Error{code, libc.GoString(sqlite.Xsqlite3_errmsg(c.tls, c.db))}
}

var errNoMemory = &Error{sqlite.SQLITE_NOMEM, "out of memory"}
