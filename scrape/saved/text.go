// Package saved reads files as people really save them: gzipped, with a byte order mark, in UTF-16 or in a Windows code page.
package saved

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

// ErrTooLarge means that a file is past the limit, as it is or once unpacked.
var ErrTooLarge = errors.New("it is larger than the limit")

// ReadText reads up to limit bytes, and gives them as UTF-8 with no byte order mark.
func ReadText(from io.Reader, limit int) ([]byte, error) {
	buffered := bufio.NewReader(from)
	from = buffered
	if magic, _ := buffered.Peek(2); bytes.Equal(magic, []byte{0x1f, 0x8b}) {
		unpacked, err := gzip.NewReader(buffered)
		if err != nil {
			return nil, damaged(err)
		}
		from = unpacked
	}
	data, err := io.ReadAll(io.LimitReader(from, int64(limit)+1))
	switch {
	case len(data) > limit:
		return nil, fmt.Errorf("%w of %d MiB", ErrTooLarge, limit>>20)
	case err != nil && from != io.Reader(buffered):
		return nil, damaged(err)
	case err != nil:
		return nil, err
	}
	if e := encodingOf(data); e != nil {
		if data, err = e.NewDecoder().Bytes(data); err != nil {
			return nil, err
		}
	}
	return bytes.TrimLeft(data, "\ufeff"), nil
}

func damaged(err error) error {
	return fmt.Errorf("its gzip data is damaged or cut short (%w). Save or copy it again", err)
}

// encodingOf gives nil for UTF-8.
func encodingOf(data []byte) encoding.Encoding {
	starts := func(mark string) bool { return bytes.HasPrefix(data, []byte(mark)) }
	// With no mark, UTF-16 shows in the zero bytes between the ASCII letters that all our files start with.
	zeros := func(first int) bool {
		return len(data) >= 4 && data[first] == 0 && data[first+2] == 0 && data[1-first] != 0
	}
	switch {
	case starts("\xff\xfe\x00\x00"):
		return utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM)
	case starts("\x00\x00\xfe\xff"):
		return utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM)
	case starts("\xff\xfe") || zeros(1):
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case starts("\xfe\xff") || zeros(0):
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	case !utf8.Valid(data) && mostlyInvalid(data):
		return charmap.Windows1252
	}
	return nil
}

// mostlyInvalid tells another encoding from UTF-8 with a few damaged bytes.
func mostlyInvalid(data []byte) bool {
	balance := 0
	for len(data) > 0 {
		r, size := utf8.DecodeRune(data)
		if r == utf8.RuneError && size == 1 {
			balance++
		} else if size > 1 {
			balance--
		}
		data = data[size:]
	}
	return balance > 0
}
