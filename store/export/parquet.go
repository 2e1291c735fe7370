package export

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress/zstd"

	"github.com/prarchive/prarchive/store/direct"
)

const (
	// A batch ends at either limit. It should fit in the processor's cache.
	batchRows  = 512
	batchBytes = 256 << 10
	// queued batches keep the reader busy while a page is being packed.
	queued = 16
	// pageBytes is enough for zstd to see most hunks again in their replies.
	pageBytes = 1 << 20
	// groupBytes bounds a row group, which is held in memory until it is whole, by the size of its texts before packing.
	groupBytes = 64 << 20
)

// codec is shared, and with it the encoders' memory.
var codec = &zstd.Codec{Level: zstd.SpeedFastest}

// repetitive are the texts that have few distinct values.
var repetitive = []string{"repo", "kind", "state", "sources", "actor", "author"}

// parquetWriter encodes and packs on a goroutine of its own, while the next rows are read.
type parquetWriter struct {
	to      io.Writer
	columns []string
	types   []columnType
	batch   *batch
	batches chan *batch
	free    chan *batch
	failed  chan error // gets the goroutine's result
}

// ordered keeps the columns in the view's order, where parquet.Group would sort them by name.
type ordered struct {
	parquet.Group
	fields []parquet.Field
}

func (o ordered) Fields() []parquet.Field { return o.fields }

func nodeOf(column string) parquet.Node {
	switch typeOf(column) {
	case integer:
		return parquet.Int(64)
	case float:
		return parquet.Leaf(parquet.DoubleType)
	case boolean:
		return parquet.Leaf(parquet.BooleanType)
	case timestamp:
		return parquet.Timestamp(parquet.Microsecond)
	}
	// These are the two encodings that every reader has.
	if slices.Contains(repetitive, column) || strings.HasSuffix(column, "_type") {
		return parquet.Encoded(parquet.String(), &parquet.RLEDictionary)
	}
	return parquet.Encoded(parquet.String(), &parquet.Plain)
}

func (w *parquetWriter) Header(columns []string) error {
	root := ordered{Group: parquet.Group{}}
	for _, name := range columns {
		root.Group[name] = parquet.Optional(nodeOf(name))
		root.fields = append(root.fields, parquet.Group{name: root.Group[name]}.Fields()[0])
		w.types = append(w.types, typeOf(name))
	}
	w.columns, w.batch = columns, newBatch(len(columns))
	w.batches, w.free, w.failed = make(chan *batch, queued), make(chan *batch, queued+2), make(chan error, 1)
	// Readers filter by the page index, so a page's header need not repeat two whole texts.
	// SkipPageBounds is no option: it puts empty bounds in that index, and Spark then misses rows.
	file := parquet.NewGenericWriter[any](w.to, parquet.NewSchema("row", root), parquet.Compression(codec),
		parquet.DataPageVersion(1), parquet.PageBufferSize(pageBytes), parquet.DataPageStatistics(false))
	go func() { w.failed <- w.encode(file) }()
	return nil
}

func (w *parquetWriter) Cells(cells []direct.Cell) error {
	for i := range cells {
		w.batch.add(i, &cells[i])
	}
	if w.batch.rows++; w.batch.rows < batchRows && len(w.batch.texts) < batchBytes {
		return nil
	}
	select {
	case w.batches <- w.batch:
	case err := <-w.failed:
		w.failed <- err
		return err
	}
	select {
	case w.batch = <-w.free:
	default:
		w.batch = newBatch(len(cells))
	}
	return nil
}

func (w *parquetWriter) Close() error {
	select {
	case w.batches <- w.batch:
		close(w.batches)
		return <-w.failed
	case err := <-w.failed:
		return err
	}
}

func (w *parquetWriter) encode(file *parquet.GenericWriter[any]) error {
	held, values := 0, make([]parquet.Value, batchRows)
	for b := range w.batches {
		for column, out := range file.ColumnWriters() {
			if !b.convert(column, w.types[column], values) {
				return fmt.Errorf("the column %s holds a value that is not of its type. Run `prarchive check`", w.columns[column])
			}
			if _, err := out.WriteRowValues(values[:b.rows]); err != nil {
				return err
			}
		}
		if held += len(b.texts) + 8*b.rows*len(w.columns); held >= groupBytes {
			if err := file.Flush(); err != nil {
				return err
			}
			held = 0
		}
		b.rows, b.texts = 0, b.texts[:0]
		w.free <- b
	}
	return file.Close()
}
