// Package jsonread decodes JSON into types that read their own members.
// That takes about a third less time than decoding by struct tags, and GraphQL's answers are the bulk of a sync's input.
package jsonread

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/mailru/easyjson/jlexer"
)

// MaxDepth is how deep the objects that are read can nest.
const MaxDepth = 100

// Reader stands at one value. Null reads as a zero value. After a fault all else does too, and Decode reports the fault.
type Reader struct {
	lexer  jlexer.Lexer
	depth  int
	passed int // bytes of the document that lie before the lexer's

	known    map[string]any // see Once
	lastRaw  []byte         // see Repeated
	lastText string
}

// Object is a type that a JSON object fills.
type Object interface {
	// Member reads one member's value, or leaves it to be skipped. It must copy a name that it keeps.
	Member(name string, r *Reader)
}

// Pointer is an Object that can be allocated.
type Pointer[T any] interface {
	*T
	Object
}

// Decode reads a document that is one object. Invalid UTF-8 and half a surrogate pair read as U+FFFD.
func Decode(data []byte, into Object) error {
	if !utf8.Valid(data) {
		data = bytes.Map(func(r rune) rune { return r }, data)
	}
	r := Reader{lexer: jlexer.Lexer{Data: data}}
	r.Object(into)
	r.lexer.Consumed()
	if fault, ok := errors.AsType[*jlexer.LexerError](r.lexer.Error()); ok {
		fault.Offset += r.passed
	}
	return r.lexer.Error()
}

// Valid reports whether data is well formed. It allows for invalid UTF-8 and repeated names.
func Valid(data []byte) bool {
	return jsontext.Value(data).IsValid(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
}

// Null reads the value only if it is null.
func (r *Reader) Null() bool {
	null := r.lexer.IsNull()
	if null {
		r.lexer.Skip()
	}
	return null
}

// Object reads an object into a type.
func (r *Reader) Object(into Object) {
	for name := range r.Members {
		into.Member(name, r)
	}
}

// Members stands at each member of an object in turn, as Object does. The loop must run to its end.
func (r *Reader) Members(yield func(name string) bool) {
	if r.Null() {
		return
	}
	in := &r.lexer
	if r.depth++; r.depth > MaxDepth {
		in.AddError(fmt.Errorf("objects are nested more than %d deep", MaxDepth))
	}
	for in.Delim('{'); !in.IsDelim('}'); in.WantComma() {
		name := in.UnsafeFieldName(false)
		in.WantColon()
		before := len(r.rest())
		if yield(name); len(r.rest()) == before {
			in.SkipRecursive()
		}
	}
	in.Delim('}')
	r.depth--
}

// Elements stands at each element of an array in turn. The loop must read every one.
func (r *Reader) Elements(yield func() bool) {
	if r.Null() {
		return
	}
	in := &r.lexer
	for in.Delim('['); !in.IsDelim(']'); in.WantComma() {
		yield()
	}
	in.Delim(']')
}

// New reads an object into a new T, and gives nil for null.
func New[T any, P Pointer[T]](r *Reader) *T {
	if r.Null() {
		return nil
	}
	value := new(T)
	r.Object(P(value))
	return value
}

// List reads an array of objects.
func List[T any, P Pointer[T]](r *Reader) (list []T) {
	for range r.Elements {
		var zero T
		list = append(list, zero)
		r.Object(P(&list[len(list)-1]))
	}
	return list
}

// Text reads a string.
func (r *Reader) Text() string {
	if r.Null() {
		return ""
	}
	return r.lexer.String()
}

// TextAt reads an object, and gives the string that it has under a name.
func (r *Reader) TextAt(member string) (text string) {
	for name := range r.Members {
		if name == member {
			text = r.Text()
		}
	}
	return text
}

// Int64 reads a whole number.
func (r *Reader) Int64() int64 {
	if r.Null() {
		return 0
	}
	return r.lexer.Int64()
}

// Int reads a whole number.
func (r *Reader) Int() int { return int(r.Int64()) }

// Bool reads true or false.
func (r *Reader) Bool() bool { return !r.Null() && r.lexer.Bool() }

// Raw gives any value as it is written. The bytes are the document's own.
func (r *Reader) Raw() []byte { return r.lexer.Raw() }

// Put adds a member to a map, which it makes if need be.
func Put[M ~map[string]V, V any](members *M, name string, value V) {
	if *members == nil {
		*members = M{}
	}
	(*members)[strings.Clone(name)] = value
}
