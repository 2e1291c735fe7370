package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"
)

// Value is one cell of a result: nil, int64, float64, string or []byte.
type Value = any

// RowWriter receives a result as it streams.
type RowWriter interface {
	Header(columns []string) error
	// Row may not keep the slice.
	Row(values []Value) error
}

// Param is a named parameter of a query.
type Param struct {
	Name  string
	Value Value
}

// Query runs a user's SQL, which can write to no file.
func (a *Archive) Query(ctx context.Context, query string, params []Param, out RowWriter) error {
	_, err := interruptible(ctx, func() (struct{}, error) { return struct{}{}, a.query(ctx, query, params, out) })
	return err
}

func (a *Archive) query(ctx context.Context, query string, params []Param, out RowWriter) error {
	conn, err := a.db.Conn(ctx)
	if err != nil {
		return explain(a.path, err)
	}
	defer conn.Close()
	// Read-only mode still allows ATTACH and VACUUM INTO. Both need a slot for another database.
	if _, err := sqlite.Limit(conn, codes.SQLITE_LIMIT_ATTACHED, 0); err != nil {
		return err
	}
	named := make(args, len(params))
	for i, p := range params {
		named[i] = sql.Named(p.Name, p.Value)
	}
	rows, err := conn.QueryContext(ctx, query, named...)
	if err != nil {
		return a.explainQuery(ctx, conn, query, err)
	}
	defer rows.Close()
	return stream(rows, out)
}

func stream(rows *sql.Rows, out RowWriter) error {
	columns, err := rows.Columns()
	if err != nil {
		return err
	}
	if err := out.Header(columns); err != nil {
		return err
	}
	values, targets := make([]Value, len(columns)), make(args, len(columns))
	for i := range values {
		targets[i] = &values[i]
	}
	for rows.Next() {
		if err := errors.Join(rows.Scan(targets...), out.Row(values)); err != nil {
			return err
		}
	}
	if err := rows.Err(); err != nil {
		return fmt.Errorf("the query failed: %w", err)
	}
	return nil
}
