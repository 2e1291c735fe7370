package tabular

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// jsonColumns hold JSON, and are written as it rather than as a string.
var jsonColumns = []string{"detail", "former_names"}

type jsonWriter struct {
	buffer
	lines  bool
	keys   []string
	nested []bool
	rows   int
}

func (w *jsonWriter) Header(columns []string) error {
	for _, name := range columns {
		key := name
		// A join can give two columns one name, which an object cannot have.
		for n := 2; slices.Contains(w.keys, string(appendQuoted(nil, key))+":"); n++ {
			key = fmt.Sprintf("%s_%d", name, n)
		}
		w.keys = append(w.keys, string(appendQuoted(nil, key))+":")
		w.nested = append(w.nested, slices.Contains(jsonColumns, name))
	}
	return nil
}

func (w *jsonWriter) Row(values []Value) error {
	var line []byte
	switch {
	case w.lines:
	case w.rows == 0:
		line = append(line, "[\n"...)
	default:
		line = append(line, ",\n"...)
	}
	line = append(line, '{')
	for i, value := range values {
		if i > 0 {
			line = append(line, ',')
		}
		line = appendValue(append(line, w.keys[i]...), value, w.nested[i])
	}
	line = append(line, '}')
	if w.lines {
		line = append(line, '\n')
	}
	w.rows++
	_, err := w.Write(Inert(line))
	return err
}

func appendValue(line []byte, value Value, nested bool) []byte {
	switch v := value.(type) {
	case nil:
		return append(line, "null"...)
	case int64:
		return append(line, Text(v)...)
	case float64:
		if math.IsInf(v, 0) {
			return append(line, "null"...)
		}
		return append(line, Text(v)...)
	case string:
		if nested && (strings.HasPrefix(v, "{") || strings.HasPrefix(v, "[")) {
			if raw := jsontext.Value(v); raw.IsValid() && raw.Compact() == nil {
				return append(line, raw...)
			}
		}
	}
	return appendQuoted(line, Text(value))
}

func appendQuoted(line []byte, text string) []byte {
	line, _ = jsontext.AppendQuote(line, text) // The error only says that invalid UTF-8 was replaced.
	return line
}

// Inert escapes, in encoded JSON, the control characters that JSON allows but a terminal obeys.
// The value stays the same.
func Inert(encoded []byte) []byte {
	escaped := make([]byte, 0, len(encoded))
	for _, r := range string(encoded) {
		if r > '~' && isControl(r) {
			escaped = fmt.Appendf(escaped, `\u%04x`, r)
		} else {
			escaped = utf8.AppendRune(escaped, r)
		}
	}
	return escaped
}

func (w *jsonWriter) Close() error {
	switch {
	case w.lines:
	case w.rows == 0:
		w.put("[]\n")
	default:
		w.put("\n]\n")
	}
	return w.Flush()
}
