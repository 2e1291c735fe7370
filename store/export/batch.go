package export

import (
	"math"
	"time"

	"github.com/parquet-go/parquet-go"

	"github.com/prarchive/prarchive/store/direct"
)

// batch is some rows on their way from the reader to the encoder.
type batch struct {
	cells []cell // column by column, each with room for batchRows
	rows  int
	texts []byte
}

type cell struct {
	kind   direct.Type
	length int32  // of a text
	bits   uint64 // a number, or where a text starts
}

func newBatch(columns int) *batch {
	return &batch{cells: make([]cell, columns*batchRows)}
}

func (b *batch) add(column int, c *direct.Cell) {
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
	b.cells[column*batchRows+b.rows] = kept
}

// convert fills values with a column, and reports whether all its cells are of its type.
func (b *batch) convert(column int, as columnType, values []parquet.Value) bool {
	null := parquet.Value{}.Level(0, 0, column)
	for i, c := range b.cells[column*batchRows:][:b.rows] {
		switch {
		case c.kind == direct.Null:
			values[i] = null
		case c.kind == direct.Text && as == text:
			values[i] = parquet.ByteArrayValue(b.texts[c.bits:][:c.length]).Level(0, 1, column)
		case c.kind == direct.Integer && as == integer:
			values[i] = parquet.Int64Value(int64(c.bits)).Level(0, 1, column)
		case c.kind == direct.Text && as == timestamp:
			var at time.Time
			if at.UnmarshalText(b.texts[c.bits:][:c.length]) != nil {
				return false
			}
			values[i] = parquet.Int64Value(at.UnixMicro()).Level(0, 1, column)
		case c.kind == direct.Integer && as == boolean:
			values[i] = parquet.BooleanValue(c.bits != 0).Level(0, 1, column)
		case c.kind == direct.Integer && as == float:
			values[i] = parquet.DoubleValue(float64(int64(c.bits))).Level(0, 1, column)
		case c.kind == direct.Real && as == float:
			values[i] = parquet.DoubleValue(math.Float64frombits(c.bits)).Level(0, 1, column)
		default:
			return false
		}
	}
	return true
}
