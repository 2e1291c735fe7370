package store

import (
	"cmp"
	"fmt"
	"runtime/debug"

	"github.com/prarchive/prarchive/store/direct"
)

// scanMapped is scan with the file mapped into memory, which is cheaper than copying its pages when there are many.
// The map is dropped afterwards, or all that was ever read would count as the program's memory.
func (s *session) scanMapped(query string, params args, visit func([]direct.Cell) error) (err error) {
	if err := s.script(`PRAGMA mmap_size = 2147483647`); err != nil {
		return err
	}
	// Where a read would fail, a mapped page faults.
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		switch fault := recover().(type) {
		case nil:
		case interface{ Addr() uintptr }:
			err = fmt.Errorf("%w the archive: it was overwritten while it was read, or its disk failed. Run the command again", ErrFile)
		default:
			panic(fault)
		}
		err = cmp.Or(err, s.script(`PRAGMA mmap_size = 0`))
	}()
	return s.scan(query, params, visit)
}
