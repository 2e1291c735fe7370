// Package tabular writes rows as a table, CSV, TSV, JSON, JSON Lines or Markdown.
// In each of them a user's text stays text.
package tabular

import (
	"bufio"
	"encoding/hex"
	"fmt"
	"io"
	"strconv"
	"strings"
)

// Format is a way of writing rows.
type Format string

// The formats.
const (
	Table    Format = "table"
	CSV      Format = "csv"
	TSV      Format = "tsv"
	JSON     Format = "json"
	JSONL    Format = "jsonl"
	Markdown Format = "markdown"
)

// Formats lists them all.
var Formats = []Format{Table, CSV, TSV, JSON, JSONL, Markdown}

// Options adjust a Writer.
type Options struct {
	// Raw turns off the guard against spreadsheet formulas in CSV and TSV.
	Raw bool
	// Width is that of the terminal that is written to, or 0 for a file or a pipe.
	Width int
	// Guarded, unless it is nil, counts the cells that the guard has changed.
	Guarded *int
}

// Writer takes a result. Close ends it, and does not close what it writes to.
type Writer interface {
	RowWriter
	Close() error
}

// New makes a Writer for one of Formats.
func New(to io.Writer, format Format, options Options) Writer {
	out := buffer{bufio.NewWriterSize(to, 64<<10)}
	switch format {
	case CSV:
		return &csvWriter{out, options}
	case TSV:
		return &tsvWriter{out, options}
	case JSON, JSONL:
		return &jsonWriter{buffer: out, lines: format == JSONL}
	case Markdown:
		return &markdownWriter{out}
	default:
		return &tableWriter{buffer: out, width: options.Width}
	}
}

// buffer remembers its first error, so a row's last write reports for all of them.
type buffer struct{ *bufio.Writer }

func (b buffer) Close() error { return b.Flush() }

func (b buffer) put(text string) { _, _ = b.WriteString(text) }

func (b buffer) end(text string) error {
	_, err := b.WriteString(text)
	return err
}

// Text spells a value. NULL is empty, and a blob is in hexadecimal.
func Text(value Value) string {
	switch v := value.(type) {
	case nil:
		return ""
	case string:
		return v
	case int64:
		return strconv.FormatInt(v, 10)
	case float64:
		return floatText(v)
	case []byte:
		return hex.EncodeToString(v)
	}
	return fmt.Sprint(value)
}

func floatText(v float64) string {
	text := strconv.FormatFloat(v, 'f', -1, 64)
	switch {
	case len(text) > 24:
		return strconv.FormatFloat(v, 'g', -1, 64)
	case !strings.ContainsAny(text, ".IN"):
		return text + ".0"
	}
	return text
}

func asValues(columns []string) []Value {
	values := make([]Value, len(columns))
	for i, name := range columns {
		values[i] = name
	}
	return values
}
