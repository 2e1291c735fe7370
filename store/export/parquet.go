package export

import (
	"fmt"
	"io"
	"math"
	"slices"
	"time"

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
	// groupBytes bounds a row group, which is held in memory until it is whole, by the size of its texts before packing.
	groupBytes = 96 << 20
)

// unsorted are the texts whose least and greatest value in a page would help no reader.
var unsorted = []string{"body", "message", "detail", "diff_hunk", "key", "subject", "title"}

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

// batch holds rows without a pointer, so the garbage collector need not look at them.
type batch struct {
	cells []cell // row by row
	texts []byte
}

type cell struct {
	kind   direct.Type
	length int32  // of a text
	bits   uint64 // a number, or where a text starts
}

func (b *batch) add(c *direct.Cell) {
	kept := cell{kind: c.Type}
	switch c.Type {
	case direct.Integer:
		kept.bits = uint64(c.Integer)
	case direct.Real:
		kept.bits = math.Float64bits(c.Real)
	case direct.Text:
		kept.bits, kept.length = uint64(len(b.texts)), int32(len(c.Bytes))
		b.texts = append(b.texts, c.Bytes...)
	}
	b.cells = append(b.cells, kept)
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
	default:
		// Plain encoding is the one that every reader has. zstd makes up for it.
		return parquet.Encoded(parquet.String(), &parquet.Plain)
	}
}

func (w *parquetWriter) Header(columns []string) error {
	root := ordered{Group: parquet.Group{}}
	options := []parquet.WriterOption{parquet.Compression(&zstd.Codec{Level: zstd.SpeedFastest}), parquet.DataPageVersion(1)}
	for _, name := range columns {
		root.Group[name] = parquet.Optional(nodeOf(name))
		root.fields = append(root.fields, parquet.Group{name: root.Group[name]}.Fields()[0])
		w.types = append(w.types, typeOf(name))
		if slices.Contains(unsorted, name) {
			options = append(options, parquet.SkipPageBounds(name))
		}
	}
	w.columns, w.batch = columns, &batch{}
	w.batches, w.free, w.failed = make(chan *batch, queued), make(chan *batch, queued+2), make(chan error, 1)
	file := parquet.NewGenericWriter[any](w.to, append(options, parquet.NewSchema("row", root))...)
	go func() { w.failed <- w.encode(file) }()
	return nil
}

func (w *parquetWriter) Cells(cells []direct.Cell) error {
	for i := range cells {
		w.batch.add(&cells[i])
	}
	if len(w.batch.cells) < batchRows*len(cells) && len(w.batch.texts) < batchBytes {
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
		w.batch = &batch{}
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
	var values []parquet.Value
	held := 0
	for b := range w.batches {
		for column, out := range file.ColumnWriters() {
			values = values[:0]
			null := parquet.Value{}.Level(0, 0, column)
			for i := column; i < len(b.cells); i += len(w.columns) {
				if b.cells[i].kind == direct.Null {
					values = append(values, null)
					continue
				}
				value, ok := b.value(b.cells[i], w.types[column])
				if !ok {
					return fmt.Errorf("the column %s holds a value that is not of its type. Run `prarchive check`", w.columns[column])
				}
				values = append(values, value.Level(0, 1, column))
			}
			if _, err := out.WriteRowValues(values); err != nil {
				return err
			}
		}
		if held += len(b.texts) + 8*len(b.cells); held >= groupBytes {
			if err := file.Flush(); err != nil {
				return err
			}
			held = 0
		}
		b.cells, b.texts = b.cells[:0], b.texts[:0]
		w.free <- b
	}
	return file.Close()
}

func (b *batch) value(c cell, as columnType) (_ parquet.Value, ok bool) {
	switch {
	case c.kind == direct.Text && as == text:
		return parquet.ByteArrayValue(b.texts[c.bits:][:c.length]), true
	case c.kind == direct.Integer && as == integer:
		return parquet.Int64Value(int64(c.bits)), true
	case c.kind == direct.Text && as == timestamp:
		var at time.Time
		err := at.UnmarshalText(b.texts[c.bits:][:c.length])
		return parquet.Int64Value(at.UnixMicro()), err == nil
	case c.kind == direct.Integer && as == boolean:
		return parquet.BooleanValue(c.bits != 0), true
	case c.kind == direct.Integer && as == float:
		return parquet.DoubleValue(float64(int64(c.bits))), true
	case c.kind == direct.Real && as == float:
		return parquet.DoubleValue(math.Float64frombits(c.bits)), true
	}
	return parquet.Value{}, false
}
