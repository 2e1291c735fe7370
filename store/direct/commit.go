package direct

import (
	"encoding/binary"
	"unsafe"

	"modernc.org/libc"
	"modernc.org/libc/sys/types"
	sqlite "modernc.org/sqlite/lib"
)

// SQLite appends each page to the write-ahead log in two system calls, one for the frame's header and
// one for the page. For the length of a COMMIT, a gatherer stands in for the log's write method and joins them.
//
// A transaction counts from its commit frame, which SQLite writes last and checks before it tells any reader.
// That frame's header is never held back, nor is anything before it. So a commit leaves the same bytes
// in the file as without a gatherer, and fails if any of them cannot be written.

const (
	// See "WAL File Format" in https://www.sqlite.org/fileformat.html.
	frameHeaderSize = 24
	commitMarkAt    = 4
	// gatherRoom is less than the 128 KiB that SQLite can write at once on Unix.
	gatherRoom = 124 << 10
)

type writeMethod = func(tls *libc.TLS, file, data uintptr, size int32, offset int64) int32

// gatherer lives in SQLite's memory. It starts with its methods, so that the file points to all of it.
type gatherer struct {
	methods sqlite.Tsqlite3_io_methods
	write   uintptr // the file's own writeMethod
	offset  int64   // in the file, of what is held
	held    int32
	buffer  [gatherRoom]byte
}

// EnterWAL turns on the write-ahead log, where the file system allows it.
func (c *Conn) EnterWAL() error {
	return c.Query("PRAGMA journal_mode = WAL", nil, func(mode []Cell) error {
		if string(mode[0].Bytes) == "wal" && c.gatherer == 0 {
			c.gatherer = libc.Xmalloc(c.tls, types.Size_t(unsafe.Sizeof(gatherer{})))
		}
		return nil
	})
}

// Commit ends a transaction that writes. After EnterWAL, the journal mode must still be WAL.
func (c *Conn) Commit() error {
	if file := c.logFile(); file != nil {
		g, own := at[gatherer](c.gatherer), file.FpMethods
		g.methods = *at[sqlite.Tsqlite3_io_methods](own)
		g.write, g.held = g.methods.FxWrite, 0
		g.methods.FxWrite, file.FpMethods = addressOf[writeMethod](gather), c.gatherer
		// What is still held then belongs to a commit that failed.
		defer func() { file.FpMethods = own }()
	}
	return c.Exec("COMMIT", nil)
}

func (c *Conn) logFile() *sqlite.Tsqlite3_file {
	if c.gatherer == 0 {
		return nil
	}
	out := c.tls.Alloc(word)
	defer c.tls.Free(word)
	if sqlite.Xsqlite3_file_control(c.tls, c.db, 0, sqlite.SQLITE_FCNTL_JOURNAL_POINTER, out) != sqlite.SQLITE_OK {
		return nil
	}
	if file := at[sqlite.Tsqlite3_file](*at[uintptr](out)); file.FpMethods != 0 {
		return file
	}
	return nil
}

func gather(tls *libc.TLS, file, data uintptr, size int32, offset int64) int32 {
	g := at[gatherer](at[sqlite.Tsqlite3_file](file).FpMethods)
	if offset != g.offset+int64(g.held) || g.held+size > gatherRoom {
		if code := g.flush(tls, file); code != sqlite.SQLITE_OK {
			return code
		}
	}
	bytes, isHeader := libc.GoBytes(data, int(size)), size == frameHeaderSize
	if g.held == 0 {
		if !isHeader {
			return functionAt[writeMethod](g.write)(tls, file, data, size, offset)
		}
		g.offset = offset
	}
	g.held += int32(copy(g.buffer[g.held:], bytes))
	if isHeader && binary.BigEndian.Uint32(bytes[commitMarkAt:]) != 0 {
		return g.flush(tls, file)
	}
	return sqlite.SQLITE_OK
}

func (g *gatherer) flush(tls *libc.TLS, file uintptr) int32 {
	size := g.held
	if g.held = 0; size == 0 {
		return sqlite.SQLITE_OK
	}
	return functionAt[writeMethod](g.write)(tls, file, uintptr(unsafe.Pointer(&g.buffer)), size, g.offset)
}
