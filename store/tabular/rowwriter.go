package tabular

import "slices"

// Value is one cell of a result: nil, int64, float64, string or []byte.
type Value = any

// RowWriter receives a result as it streams.
type RowWriter interface {
	Header(columns []string) error
	// Row may not keep the slice.
	Row(values []Value) error
}

// Rows is a RowWriter that keeps a whole result.
type Rows struct {
	Columns []string
	All     [][]Value
}

// Header keeps the names of the columns.
func (r *Rows) Header(columns []string) error {
	r.Columns = columns
	return nil
}

// Row keeps a copy.
func (r *Rows) Row(values []Value) error {
	r.All = append(r.All, slices.Clone(values))
	return nil
}

// Get gives nil for a column that the result does not have.
func (r *Rows) Get(row []Value, column string) Value {
	if i := slices.Index(r.Columns, column); i >= 0 {
		return row[i]
	}
	return nil
}

// Send writes the result, and closes the Writer.
func (r *Rows) Send(out Writer) error {
	err := out.Header(r.Columns)
	for i := 0; err == nil && i < len(r.All); i++ {
		err = out.Row(r.All[i])
	}
	if err != nil {
		return err
	}
	return out.Close()
}
