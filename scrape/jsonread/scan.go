package jsonread

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// scanner finds where a document's tokens end. After a fault it stands at the end of the document.
type scanner struct {
	data []byte
	at   int
	err  error
}

func (s *scanner) fail(err error) {
	if s.err == nil {
		s.err = fmt.Errorf("%w at offset %d", err, s.at)
	}
	s.at = len(s.data)
}

// peek moves to the next token and gives its first byte, or 0 at the end.
func (s *scanner) peek() byte {
	for ; s.at < len(s.data); s.at++ {
		if c := s.data[s.at]; c > ' ' || c != ' ' && c != '\n' && c != '\r' && c != '\t' {
			return c
		}
	}
	return 0
}

// take reads the next token only if it is this mark.
func (s *scanner) take(mark byte) bool {
	if s.peek() != mark {
		return false
	}
	s.at++
	return true
}

func (s *scanner) expect(mark byte) {
	if !s.take(mark) {
		s.fail(fmt.Errorf("%q is missing", mark))
	}
}

// word reads the next token only if it is this one of null, true and false.
func (s *scanner) word(word string) bool {
	if s.peek() != word[0] || string(s.data[s.at:min(s.at+len(word), len(s.data))]) != word {
		return false
	}
	s.at += len(word)
	return true
}

// bare reads a token that has no quotes.
func (s *scanner) bare() []byte {
	s.peek()
	start := s.at
	for s.at < len(s.data) && s.data[s.at] > ' ' && s.data[s.at] != ',' && s.data[s.at] != ']' && s.data[s.at] != '}' {
		s.at++
	}
	return s.data[start:s.at]
}

// quoted reads a string, and gives what stands between its quotes.
func (s *scanner) quoted() []byte {
	s.expect('"')
	for start := s.at; ; {
		length := bytes.IndexByte(s.data[s.at:], '"')
		if length < 0 {
			s.expect('"')
			return nil
		}
		s.at += length + 1
		inner, slashes := s.data[start:s.at-1], 0
		for slashes < len(inner) && inner[len(inner)-1-slashes] == '\\' {
			slashes++
		}
		if slashes%2 == 0 {
			return inner
		}
	}
}

// text undoes the escapes in what quoted has just given.
func (s *scanner) text(inner []byte) string {
	next := bytes.IndexByte(inner, '\\')
	if next < 0 {
		return string(inner)
	}
	var text strings.Builder
	text.Grow(len(inner))
	for rest := inner; ; next = bytes.IndexByte(rest, '\\') {
		if next < 0 {
			text.Write(rest)
			return text.String()
		}
		plain := shortEscapes[rest[next+1]]
		if plain == 0 {
			return s.rareText(s.data[s.at-len(inner)-2 : s.at])
		}
		text.Write(rest[:next])
		text.WriteByte(plain)
		rest = rest[next+2:]
	}
}

var shortEscapes = [256]byte{'n': '\n', 'r': '\r', 't': '\t', '"': '"', '\\': '\\', '/': '/'}

func (s *scanner) rareText(token []byte) string {
	// The only fault that leaves the text whole is half a surrogate pair.
	text, err := jsontext.AppendUnquote(nil, token)
	if err != nil && !Valid(token) {
		s.fail(err)
	}
	return string(text)
}
