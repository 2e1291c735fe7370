package direct

import (
	"fmt"
	"math"

	"modernc.org/libc"
	"modernc.org/libc/sys/types"
	sqlite "modernc.org/sqlite/lib"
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

// Param is a statement's parameter. The zero value is NULL.
type Param struct {
	kind   Type
	number int64
	text   string
}

// IntegerParam makes a Param.
func IntegerParam(n int64) Param { return Param{kind: Integer, number: n} }

// BoolParam makes a Param that is 0 or 1.
func BoolParam(b bool) Param {
	if b {
		return IntegerParam(1)
	}
	return IntegerParam(0)
}

// TextParam makes a Param.
func TextParam(text string) Param { return Param{kind: Text, text: text} }

// Empty reports whether it is NULL, 0 or "".
func (p Param) Empty() bool { return p.number == 0 && p.text == "" }

// bind sets every parameter, so none is left pointing at the texts of an earlier statement.
func (c *Conn) bind(s prepared, params []Param) error {
	statement := s.handle
	if len(s.bound) != len(params) {
		return fmt.Errorf("a statement with %d parameters was given %d", len(s.bound), len(params))
	}
	size := 1 // at address 0 an empty text would be NULL
	for i := range params {
		size += len(params[i].text)
	}
	if err := c.reserve(size); err != nil {
		return err
	}
	next := c.texts
	for i := range params {
		var code int32
		switch p, place := &params[i], int32(i+1); p.kind {
		case Integer:
			code = sqlite.Xsqlite3_bind_int64(c.tls, statement, place, p.number)
		case Text:
			copy(libc.GoBytes(next, len(p.text)), p.text)
			code = sqlite.Xsqlite3_bind_text(c.tls, statement, place, next, int32(len(p.text)), sqlite.SQLITE_STATIC)
			next += uintptr(len(p.text))
		default:
			if s.bound[i] != Null {
				code = sqlite.Xsqlite3_bind_null(c.tls, statement, place)
			}
		}
		if s.bound[i] = params[i].kind; code != sqlite.SQLITE_OK {
			return c.fault(code)
		}
	}
	return nil
}

func (c *Conn) reserve(size int) error {
	switch {
	case size <= c.room:
		return nil
	case size > math.MaxInt32/2:
		return &Error{sqlite.SQLITE_TOOBIG, "a row is larger than 1 GiB"}
	}
	libc.Xfree(c.tls, c.texts)
	if c.texts, c.room = libc.Xmalloc(c.tls, types.Size_t(2*size)), 2*size; c.texts == 0 {
		c.room = 0
		return errNoMemory
	}
	return nil
}

// Cell is one value of a row. Only the field for its Type is set.
type Cell struct {
	Type    Type
	Integer int64
	Real    float64
	Bytes   []byte // of a Text or a Blob
}

// Copy gives the value as database/sql would.
func (c *Cell) Copy() any {
	switch c.Type {
	case Integer:
		return c.Integer
	case Real:
		return c.Real
	case Text:
		return string(c.Bytes)
	case Blob:
		return append([]byte{}, c.Bytes...)
	}
	return nil
}

func (c *Conn) read(statement uintptr, cells []Cell) error {
	for i := range cells {
		value := sqlite.Xsqlite3_column_value(c.tls, statement, int32(i))
		switch kind := sqlite.Xsqlite3_value_type(c.tls, value); kind {
		case sqlite.SQLITE_INTEGER:
			cells[i] = Cell{Type: Integer, Integer: sqlite.Xsqlite3_value_int64(c.tls, value)}
		case sqlite.SQLITE_FLOAT:
			cells[i] = Cell{Type: Real, Real: sqlite.Xsqlite3_value_double(c.tls, value)}
		case sqlite.SQLITE_NULL:
			cells[i] = Cell{}
		default:
			// Asked for as a text, it might be copied to add a NUL.
			start, length := sqlite.Xsqlite3_value_blob(c.tls, value), sqlite.Xsqlite3_value_bytes(c.tls, value)
			if start == 0 && length > 0 {
				return errNoMemory
			}
			cells[i] = Cell{Type: Text, Bytes: libc.GoBytes(start, int(length))}
			if kind == sqlite.SQLITE_BLOB {
				cells[i].Type = Blob
			}
		}
	}
	return nil
}
