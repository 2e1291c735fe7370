package direct

import (
	"unsafe"

	"modernc.org/libc"
)

// SQLite's code is compiled to Go, but keeps its own memory, and holds both data and functions as plain addresses.

// at views SQLite's memory as a T.
func at[T any](address uintptr) *T {
	return (*T)(unsafe.Pointer(unsafe.SliceData(libc.GoBytes(address, 1))))
}

// addressOf is for a declared function alone: a closure could be moved or freed.
func addressOf[F any](function F) uintptr { return *(*uintptr)(unsafe.Pointer(&function)) }

// functionAt is the inverse of addressOf.
func functionAt[F any](address uintptr) F { return *(*F)(unsafe.Pointer(&address)) }
