// Package decode turns bytes into text and JSON. It reads files as people really save them: gzipped or not, and in
// whatever encoding they declare.
package decode

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"github.com/klauspost/compress/gzip"

	"golang.org/x/net/html/charset"
)

// ErrTooLarge means that a file is past the limit, as it is or once unpacked.
var ErrTooLarge = errors.New("it is larger than the limit")

// ReadText reads up to limit bytes, unpacks them if they are gzipped, and gives them as UTF-8 with no byte order mark.
func ReadText(from io.Reader, limit int) ([]byte, error) {
	data, err := unpack(from, limit+1)
	if len(data) > limit {
		return nil, fmt.Errorf("%w of %d MiB", ErrTooLarge, limit>>20)
	}
	if err != nil {
		return nil, err
	}
	return Text(data), nil
}

// Peek gives the first bytes of a stream's content, unpacked, and a reader of the whole input as it was.
// It passes over any fault, which reading the rest will meet again.
func Peek(from io.Reader, size int) (start []byte, whole io.Reader) {
	var used bytes.Buffer
	start, _ = unpack(io.TeeReader(from, &used), size)
	return start, io.MultiReader(&used, from)
}

func unpack(from io.Reader, size int) ([]byte, error) {
	unpacked, err := Unpack(from)
	if err != nil {
		return nil, err
	}
	return io.ReadAll(io.LimitReader(unpacked, int64(size)))
}

// Unpack gives a stream's content, whether it is gzipped or not.
func Unpack(from io.Reader) (io.Reader, error) {
	buffered := bufio.NewReaderSize(from, 64<<10)
	if magic, _ := buffered.Peek(2); string(magic) != "\x1f\x8b" {
		return buffered, nil
	}
	unpacked, err := gzip.NewReader(buffered)
	if err != nil {
		return nil, damaged(err)
	}
	return explained{unpacked}, nil
}

type explained struct{ io.Reader }

func (e explained) Read(into []byte) (int, error) {
	n, err := e.Reader.Read(into)
	if err != nil && !errors.Is(err, io.EOF) {
		err = damaged(err)
	}
	return n, err
}

func damaged(err error) error {
	return fmt.Errorf("its gzip data is damaged or cut short (%w). Save or copy it again", err)
}

// Text reads text as a browser does: by its byte order mark, else by the charset that a page declares.
func Text(data []byte) []byte {
	// The library looks at the first kilobyte only, and would take a UTF-8 file that starts in ASCII for Windows-1252.
	if !utf8.Valid(data) {
		encoding, _, _ := charset.DetermineEncoding(data, "")
		data, _ = encoding.NewDecoder().Bytes(data) // A decoder replaces what it cannot read, and so does not fail.
	}
	return bytes.TrimLeft(data, "\ufeff")
}
