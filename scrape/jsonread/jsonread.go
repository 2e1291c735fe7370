// Package jsonread decodes JSON into types that read their own members.
//
// Deprecated: Use struct tags and a JSON library. The package remains for programs that import it.
package jsonread

import (
	"bytes"
	"cmp"
	"fmt"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/prarchive/prarchive/scrape/internal/lenient"
)

// MaxDepth is how deep objects and arrays can nest.
const MaxDepth = 100

// Reader stands at one JSON value. Null reads as a zero value. Decode reports the first fault.
type Reader struct {
	value jsontext.Value
	depth int
	err   error
}

// Object is a type that fills itself from a JSON object, one member at a time.
type Object interface{ Member(name string, r *Reader) }

// Pointer is an Object that can be allocated.
type Pointer[T any] interface {
	*T
	Object
}

// Decode reads a document that is one object.
func Decode(data []byte, into Object) error {
	r := &Reader{}
	if r.err = lenient.Decode(data, &r.value); r.err == nil {
		r.Object(into)
	}
	return r.err
}

func read[T any](r *Reader) (value T) {
	r.err = cmp.Or(r.err, lenient.Decode(r.value, &value))
	return value
}

// enter stands at a value inside the current one while visit runs.
func (r *Reader) enter(inner jsontext.Value, visit func()) {
	outer := r.value
	if r.value, r.depth = inner, r.depth+1; r.depth > MaxDepth {
		r.err = cmp.Or(r.err, fmt.Errorf("values are nested more than %d deep", MaxDepth))
	}
	if r.err == nil {
		visit()
	}
	r.value, r.depth = outer, r.depth-1
}

// Members stands at each member of an object in turn. The loop must run to its end.
func (r *Reader) Members(yield func(name string) bool) {
	read[struct{}](r) // This refuses a value that is no object. After it, the decoder cannot fail.
	decoder := jsontext.NewDecoder(bytes.NewReader(r.value), lenient.Options)
	for _, _ = decoder.ReadToken(); r.err == nil && decoder.PeekKind() == '"'; {
		token, _ := decoder.ReadToken()
		name := token.String()
		value, _ := decoder.ReadValue()
		r.enter(value.Clone(), func() { yield(name) })
	}
}

// Elements stands at each element of an array in turn. The loop must run to its end.
func (r *Reader) Elements(yield func() bool) {
	for _, element := range read[[]jsontext.Value](r) {
		r.enter(element, func() { yield() })
	}
}

// Object reads an object into a type.
func (r *Reader) Object(into Object) {
	for name := range r.Members {
		into.Member(name, r)
	}
}

// Null reports whether the value is null.
func (r *Reader) Null() bool { return r.value.Kind() == 'n' }

// Text reads a string.
func (r *Reader) Text() string { return read[string](r) }

// Repeated is the same as Text.
func (r *Reader) Repeated() string { return r.Text() }

// TextAt reads an object, and gives the string that it has under a name.
func (r *Reader) TextAt(member string) (text string) {
	if value, ok := read[map[string]jsontext.Value](r)[member]; ok {
		r.enter(value, func() { text = r.Text() })
	}
	return text
}

// Int64 reads a whole number.
func (r *Reader) Int64() int64 { return read[int64](r) }

// Int reads a whole number.
func (r *Reader) Int() int { return read[int](r) }

// Bool reads true or false.
func (r *Reader) Bool() bool { return read[bool](r) }

// Raw gives the value as it is written.
func (r *Reader) Raw() []byte { return r.value }

// Valid reports whether data is well formed.
func Valid(data []byte) bool { return lenient.Valid(data) }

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
		var value T
		r.Object(P(&value))
		list = append(list, value)
	}
	return list
}

// Put adds a member to a map, which it makes if need be.
func Put[M ~map[string]V, V any](object *M, name string, value V) {
	if *object == nil {
		*object = M{}
	}
	(*object)[name] = value
}

// Once calls read.
func Once[T any](r *Reader, _ byte, read func(*Reader) T) T { return read(r) }
