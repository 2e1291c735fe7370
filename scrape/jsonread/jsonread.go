// Package jsonread decodes JSON into types that read their own members.
// GraphQL's answers are the bulk of a sync's input, and struct tags and the libraries' tokenisers make a sync measurably slower.
package jsonread

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
	"unsafe"

	"github.com/go-json-experiment/json/jsontext"
)

// MaxDepth is how deep objects and arrays can nest.
const MaxDepth = 100

// Reader stands at one value. Null reads as a zero value. After a fault all else does too, and Decode reports the fault.
type Reader struct {
	scanner
	depth int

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
	r := Reader{scanner: scanner{data: data}}
	r.Object(into)
	if r.peek(); r.at < len(data) {
		r.fail(errors.New("more follows the document"))
	}
	return r.err
}

// Valid reports whether data is well formed. It allows for invalid UTF-8 and repeated names.
func Valid(data []byte) bool {
	return jsontext.Value(data).IsValid(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
}

// Null reads the value only if it is null.
func (r *Reader) Null() bool { return r.word("null") }

// Object reads an object into a type.
func (r *Reader) Object(into Object) {
	for name := range r.Members {
		into.Member(name, r)
	}
}

// Members stands at each member of an object in turn, as Object does. The loop must run to its end.
func (r *Reader) Members(yield func(name string) bool) {
	for more := r.open('{', '}'); more; more = r.next('}') {
		spelled := r.quoted()
		name := unsafe.String(unsafe.SliceData(spelled), len(spelled))
		if bytes.IndexByte(spelled, '\\') >= 0 {
			name = r.text(spelled)
		}
		r.expect(':')
		r.peek()
		before := r.at
		if yield(name); r.at == before {
			r.Raw()
		}
	}
}

// Elements stands at each element of an array in turn. The loop must read every one.
func (r *Reader) Elements(yield func() bool) {
	for more := r.open('[', ']'); more; more = r.next(']') {
		yield()
	}
}

// open reports whether an object or an array begins, and has anything in it.
func (r *Reader) open(opener, closer byte) bool {
	if r.Null() {
		return false
	}
	if r.expect(opener); r.take(closer) {
		return false
	}
	if r.depth++; r.depth > MaxDepth {
		r.fail(fmt.Errorf("values are nested more than %d deep", MaxDepth))
	}
	return r.err == nil
}

// next reports whether it goes on.
func (r *Reader) next(closer byte) bool {
	if r.take(',') {
		return true
	}
	r.expect(closer)
	r.depth--
	return false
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
	return r.text(r.quoted())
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
	spelled := r.bare()
	n, err := strconv.ParseInt(string(spelled), 10, 64)
	// JSON allows no plus and no leading zero.
	if digits := bytes.TrimPrefix(spelled, []byte("-")); err != nil || digits[0] < '1' && len(digits) > 1 {
		r.at -= len(spelled)
		r.fail(errors.New("a whole number is missing"))
	}
	return n
}

// Int reads a whole number.
func (r *Reader) Int() int { return int(r.Int64()) }

// Bool reads true or false.
func (r *Reader) Bool() bool {
	if r.word("false") || r.Null() {
		return false
	}
	if !r.word("true") {
		r.fail(errors.New("true or false is missing"))
	}
	return r.err == nil
}

// Raw gives any value as it is written. The bytes are the document's own.
func (r *Reader) Raw() []byte {
	first := r.peek()
	start := r.at
	switch {
	case first == '{':
		r.Members(func(string) bool { return true })
	case first == '[':
		for range r.Elements {
			r.Raw()
		}
	case first == '"':
		r.Text()
	case !r.Null() && !r.word("false") && !Valid(r.bare()):
		r.fail(errors.New("a value is missing"))
	}
	return r.data[start:r.at]
}

// Put adds a member to a map, which it makes if need be.
func Put[M ~map[string]V, V any](members *M, name string, value V) {
	if *members == nil {
		*members = M{}
	}
	(*members)[strings.Clone(name)] = value
}
