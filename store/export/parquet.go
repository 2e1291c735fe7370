package export

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress/zstd"

	"github.com/prarchive/prarchive/store/dataset"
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
	to      io.Writer
	columns []dataset.Column
	file    *parquet.GenericWriter[any]
	pending int // the size of the row group so far
}

// orderedGroup keeps the columns in the view's order. A parquet.Group alone would sort them by name.
type orderedGroup struct {
	parquet.Group
	fields []parquet.Field
}

func (o orderedGroup) Fields() []parquet.Field { return o.fields }

func nodeOf(column dataset.Column) parquet.Node {
	switch column.Type {
	case dataset.Integer:
		return parquet.Int(64)
	case dataset.Float:
		return parquet.Leaf(parquet.DoubleType)
	case dataset.Flag:
		return parquet.Leaf(parquet.BooleanType)
	case dataset.Time:
		return parquet.Timestamp(parquet.Microsecond)
	case dataset.Bytes:
		return parquet.Encoded(parquet.Leaf(parquet.ByteArrayType), &parquet.Plain)
	}
	// These are the two encodings that every reader has.
	if slices.Contains(repetitive, column.Name) || strings.HasSuffix(column.Name, "_type") {
		return parquet.Encoded(parquet.String(), &parquet.RLEDictionary)
	}
	return parquet.Encoded(parquet.String(), &parquet.Plain)
}

func (w *parquetWriter) Header(columns []string) error {
	root := orderedGroup{Group: parquet.Group{}}
	for i, name := range columns {
		root.Group[name] = parquet.Optional(nodeOf(w.columns[i]))
		root.fields = append(root.fields, parquet.Group{name: root.Group[name]}.Fields()[0])
	}
	// Readers filter by the page index, so a page's header need not repeat its least and its greatest text.
	// SkipPageBounds would save more, but it puts empty bounds in that index, and Spark then misses rows.
	// Only the bytes of attachments go without, since nobody filters by them, and their bounds would be whole files.
	w.file = parquet.NewGenericWriter[any](w.to, parquet.NewSchema("row", root), parquet.Compression(codec),
		parquet.DataPageVersion(1), parquet.PageBufferSize(pageBytes), parquet.DataPageStatistics(false),
		parquet.SkipPageBounds("content"))
	return nil
}

func (w *parquetWriter) Row(values []tabular.Value) error {
	row := make(parquet.Row, len(values))
	for i, value := range values {
		row[i] = parquet.NullValue().Level(0, 0, i)
		if value == nil {
			continue
		}
		converted, ok := parquetValue(value, w.columns[i].Type)
		if !ok {
			return fmt.Errorf("the column %s holds a value that is not of its type. Run `prarchive check`",
				w.columns[i].Name)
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

func parquetValue(value tabular.Value, as dataset.Type) (_ parquet.Value, ok bool) {
	switch v := value.(type) {
	case string:
		if as != dataset.Time {
			return parquet.ByteArrayValue([]byte(v)), as == dataset.Text
		}
		at, err := time.Parse(time.RFC3339, v)
		return parquet.Int64Value(at.UnixMicro()), err == nil
	case []byte:
		return parquet.ByteArrayValue(v), as == dataset.Bytes
	case float64:
		return parquet.DoubleValue(v), as == dataset.Float
	case int64:
		if as == dataset.Float {
			return parquet.DoubleValue(float64(v)), true
		}
		if as == dataset.Flag {
			return parquet.BooleanValue(v != 0), true
		}
		return parquet.Int64Value(v), as == dataset.Integer
	}
	return parquet.Value{}, false
}

func (w *parquetWriter) Close() error { return w.file.Close() }
