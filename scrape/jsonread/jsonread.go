// Package jsonread decodes JSON into types that read their own members.
//
// Deprecated: Use struct tags and a JSON library. The package remains for programs that import it.
package jsonread

import (
	"github.com/prarchive/prarchive/scrape/internal/lenient"
	"github.com/prarchive/prarchive/scrape/internal/members"
)

// MaxDepth is how deep objects and arrays can nest.
const MaxDepth = members.MaxDepth

// Reader stands at one value.
type Reader = members.Reader

// Object is a type that fills itself from a JSON object, one member at a time.
type Object = members.Object

// Pointer is an Object that can be allocated.
type Pointer[T any] interface {
	*T
	Object
}

// Decode reads a document that is one object.
func Decode(data []byte, into Object) error { return members.Decode(data, into) }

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
