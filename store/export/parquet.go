package export

import (
	"cmp"
	"fmt"
	"io"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress/zstd"

	"github.com/prarchive/prarchive/store"
)

const (
	batchRows = 1024
	// groupBytes bounds a row group, which is held in memory until it is whole, by the size of its texts before packing.
	groupBytes = 96 << 20
)

// parquetWriter encodes and packs on a goroutine of its own, while the next rows are read.
type parquetWriter struct {
	to      io.Writer
	columns []string
	types   []columnType
	batch   []store.Value
	batches chan []store.Value
	free    chan []store.Value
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
		if name == "body" || name == "message" || name == "detail" || name == "diff_hunk" {
			options = append(options, parquet.SkipPageBounds(name))
		}
	}
	w.columns, w.batches, w.free, w.failed = columns, make(chan []store.Value, 4), make(chan []store.Value, 8), make(chan error, 1)
	file := parquet.NewGenericWriter[any](w.to, append(options, parquet.NewSchema("row", root))...)
	go func() { w.failed <- w.encode(file) }()
	return nil
}

func (w *parquetWriter) Row(values []store.Value) error {
	if w.batch = append(w.batch, values...); len(w.batch) < batchRows*len(values) {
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
		w.batch = nil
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
	var cells []parquet.Value
	held := 0
	for batch := range w.batches {
		for column, out := range file.ColumnWriters() {
			cells = cells[:0]
			for i := column; i < len(batch); i += len(w.columns) {
				cell, err := w.cell(column, batch[i])
				if err != nil {
					return err
				}
				if cells, held = append(cells, cell), held+8; cell.Kind() == parquet.ByteArray {
					held += len(cell.ByteArray())
				}
			}
			if _, err := out.WriteRowValues(cells); err != nil {
				return err
			}
		}
		if held >= groupBytes {
			if err := file.Flush(); err != nil {
				return err
			}
			held = 0
		}
		w.free <- batch[:0]
	}
	return file.Close()
}

func (w *parquetWriter) cell(column int, value store.Value) (parquet.Value, error) {
	var cell parquet.Value
	var err error
	s, isText := value.(string)
	n, isInteger := value.(int64)
	f, isFloat := value.(float64)
	switch kind := w.types[column]; {
	case value == nil:
		return cell.Level(0, 0, column), nil
	case kind == text && isText:
		cell = parquet.ValueOf(value)
	case kind == integer && isInteger:
		cell = parquet.Int64Value(n)
	case kind == boolean && isInteger:
		cell = parquet.BooleanValue(n != 0)
	case kind == float && (isFloat || isInteger):
		cell = parquet.DoubleValue(cmp.Or(f, float64(n)))
	case kind == timestamp && isText:
		var at time.Time
		at, err = time.Parse(time.RFC3339, s)
		cell = parquet.Int64Value(at.UnixMicro())
	default:
		err = fmt.Errorf("the column %s holds %v, which is not of its type. Run `prarchive check`", w.columns[column], value)
	}
	return cell.Level(0, 1, column), err
}
