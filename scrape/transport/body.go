package transport

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"net/http"

	"github.com/klauspost/compress/gzip"
)

// MaxReply is the size of the largest reply that is read, once unpacked.
const MaxReply = 64 << 20

var errTooLarge = fmt.Errorf("the reply is larger than %d MiB", MaxReply>>20)

// bodyReader reads replies into one buffer. Unpacking and allocating them is otherwise a fifth of a sync's work.
type bodyReader struct {
	packed   bufio.Reader
	unpacker gzip.Reader
	buffer   bytes.Buffer
}

// read gives bytes that are valid until the next read. It calls progress as long as more keep coming.
func (b *bodyReader) read(resp *http.Response, progress func()) ([]byte, error) {
	defer resp.Body.Close()
	var from io.Reader = watchedReader{resp.Body, progress}
	if resp.Header.Get("Content-Encoding") == "gzip" && resp.StatusCode != http.StatusNotModified && resp.ContentLength != 0 {
		b.packed.Reset(from)
		if err := b.unpacker.Reset(&b.packed); err != nil {
			return nil, err
		}
		from = &b.unpacker
	}
	b.buffer.Reset()
	n, err := b.buffer.ReadFrom(io.LimitReader(from, MaxReply+1))
	if n > MaxReply {
		return nil, errTooLarge
	}
	return b.buffer.Bytes(), err
}

type watchedReader struct {
	io.Reader
	progress func()
}

func (w watchedReader) Read(p []byte) (int, error) {
	w.progress()
	return w.Reader.Read(p)
}
