package export

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress/zstd"

	"github.com/prarchive/prarchive/store/tabular"
)

const (
	// pageBytes is large enough for zstd to see that the replies in a thread repeat its diff hunk.
	pageBytes = 1 << 20
	// groupBytes bounds the unpacked size of a row group, which stays in memory until it is whole.
	groupBytes = 64 << 20
)

// codec is shared by all files, so that its encoders are reused.
var codec = &zstd.Codec{Level: zstd.SpeedFastest}

// repetitive lists the text columns that have few distinct values.
var repetitive = []string{"repo", "kind", "state", "sources", "actor", "author"}

type parquetWriter struct {
	to       io.Writer
	declared []string // each column's type in SQL
	file     *parquet.GenericWriter[any]
	columns  []string
	types    []columnType
	pending  int // the size of the row group so far
}

// orderedGroup keeps the columns in the view's order. A parquet.Group alone would sort them by name.
type orderedGroup struct {
	parquet.Group
	fields []parquet.Field
}

func (o orderedGroup) Fields() []parquet.Field { return o.fields }

func nodeOf(column string, as columnType) parquet.Node {
	switch as {
	case integer:
		return parquet.Int(64)
	case float:
		return parquet.Leaf(parquet.DoubleType)
	case boolean:
		return parquet.Leaf(parquet.BooleanType)
	case timestamp:
		return parquet.Timestamp(parquet.Microsecond)
	case blob:
		return parquet.Encoded(parquet.Leaf(parquet.ByteArrayType), &parquet.Plain)
	}
	// These are the two encodings that every reader has.
	if slices.Contains(repetitive, column) || strings.HasSuffix(column, "_type") {
		return parquet.Encoded(parquet.String(), &parquet.RLEDictionary)
	}
	return parquet.Encoded(parquet.String(), &parquet.Plain)
}

func (w *parquetWriter) Header(columns []string) error {
	root := orderedGroup{Group: parquet.Group{}}
	for i, name := range columns {
		w.types = append(w.types, typeOf(name, w.declared[i]))
		root.Group[name] = parquet.Optional(nodeOf(name, w.types[i]))
		root.fields = append(root.fields, parquet.Group{name: root.Group[name]}.Fields()[0])
	}
	w.columns = columns
	// Readers filter by the page index, so a page's header need not repeat its least and its greatest text.
	// SkipPageBounds would save more, but it puts empty bounds in that index, and Spark then misses rows.
	// Only the bytes of attachments go without, since nobody filters by them, and their bounds would be whole files.
	w.file = parquet.NewGenericWriter[any](w.to, parquet.NewSchema("row", root), parquet.Compression(codec),
		parquet.DataPageVersion(1), parquet.PageBufferSize(pageBytes), parquet.DataPageStatistics(false), parquet.SkipPageBounds("content"))
	return nil
}

func (w *parquetWriter) Row(values []tabular.Value) error {
	row := make(parquet.Row, len(values))
	for i, value := range values {
		if row[i] = parquet.NullValue().Level(0, 0, i); value == nil {
			continue
		}
		converted, ok := parquetValue(value, w.types[i])
		if !ok {
			return fmt.Errorf("the column %s holds a value that is not of its type. Run `prarchive check`", w.columns[i])
		}
		row[i] = converted.Level(0, 1, i)
		text, _ := value.(string)
		content, _ := value.([]byte)
		w.pending += len(text) + len(content) + 8
	}
	if _, err := w.file.WriteRows([]parquet.Row{row}); err != nil || w.pending < groupBytes {
		return err
	}
	w.pending = 0
	return w.file.Flush()
}

func parquetValue(value tabular.Value, as columnType) (_ parquet.Value, ok bool) {
	switch v := value.(type) {
	case string:
		if as != timestamp {
			return parquet.ByteArrayValue([]byte(v)), as == text
		}
		at, err := time.Parse(time.RFC3339, v)
		return parquet.Int64Value(at.UnixMicro()), err == nil
	case []byte:
		return parquet.ByteArrayValue(v), as == blob
	case float64:
		return parquet.DoubleValue(v), as == float
	case int64:
		if as == float {
			return parquet.DoubleValue(float64(v)), true
		}
		if as == boolean {
			return parquet.BooleanValue(v != 0), true
		}
		return parquet.Int64Value(v), as == integer
	}
	return parquet.Value{}, false
}

func (w *parquetWriter) Close() error { return w.file.Close() }
