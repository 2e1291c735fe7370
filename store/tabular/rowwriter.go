package tabular

// Value is one cell of a result: nil, int64, float64, string or []byte.
type Value = any

// RowWriter receives a result as it streams.
type RowWriter interface {
	Header(columns []string) error
	// Row may not keep the slice.
	Row(values []Value) error
}
