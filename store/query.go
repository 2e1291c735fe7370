package store

import (
	"context"
	"database/sql"
	"fmt"

	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"github.com/prarchive/prarchive/store/internal/db"
	"github.com/prarchive/prarchive/store/internal/hint"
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
	_, err := interruptible(ctx, a, func() (struct{}, error) { return struct{}{}, a.query(ctx, query, params, out) })
	return err
}

func (a *Archive) query(ctx context.Context, query string, params []Param, out RowWriter) error {
	conn, err := a.pool.Conn(ctx)
	if err != nil {
		return db.Explain(a.path, err)
	}
	defer conn.Close()
	// Read-only mode still allows ATTACH and VACUUM INTO. Both need a slot for another database.
	if _, err := sqlite.Limit(conn, codes.SQLITE_LIMIT_ATTACHED, 0); err != nil {
		return err
	}
	named := make(db.Args, len(params))
	for i, p := range params {
		named[i] = sql.Named(p.Name, p.Value)
	}
	rows, err := conn.QueryContext(ctx, query, named...)
	if err != nil {
		return hint.Explain(ctx, conn, a.path, query, err)
	}
	defer rows.Close()

	columns, err := rows.Columns()
	if err != nil {
		return err
	}
	if err := out.Header(columns); err != nil {
		return err
	}
	err = db.EachRow(rows, out.Row)
	if rows.Err() != nil {
		return fmt.Errorf("the query failed: %w", err)
	}
	return err
}
