package db

import (
	"database/sql"
)

// Query starts a query. The caller closes the rows.
func (c *Conn) Query(query string, params ...any) (*sql.Rows, error) {
	statement, err := c.prepare(query)
	if err != nil {
		return nil, c.fault(err)
	}
	rows, err := Patiently(c.stop, func() (*sql.Rows, error) { return statement.QueryContext(c.ctx, params...) })
	return rows, c.fault(err)
}

// Get scans the first row of a query. If there is no row, it leaves the targets alone.
func (c *Conn) Get(query string, params Args, targets ...any) error {
	rows, err := c.Query(query, params...)
	if err != nil {
		return err
	}
	defer rows.Close()
	if !rows.Next() {
		return c.fault(rows.Err())
	}
	return rows.Scan(targets...)
}

// Each scans every row of a query into a T and visits it. Targets says where in the T each column goes.
func Each[T any](c *Conn, query string, params Args, targets func(*T) Args, visit func(T)) error {
	rows, err := c.Query(query, params...)
	if err != nil {
		return err
	}
	defer rows.Close()
	var row, zero T
	for places := targets(&row); rows.Next(); row = zero {
		if err := rows.Scan(places...); err != nil {
			return err
		}
		visit(row)
	}
	return c.fault(rows.Err())
}

// All collects the rows that Each would visit.
func All[T any](c *Conn, query string, params Args, targets func(*T) Args) (found []T, err error) {
	err = Each(c, query, params, targets, func(row T) { found = append(found, row) })
	return found, err
}

// One gives the targets of a query that has one column.
func One[T any](value *T) Args { return Args{value} }

// EachRow visits rows whose columns are not known beforehand, and closes them. Visit may not keep the slice.
func EachRow(rows *sql.Rows, visit func(values []any) error) error {
	defer rows.Close()
	columns, err := rows.Columns()
	if err != nil {
		return err
	}
	values, targets := make([]any, len(columns)), make(Args, len(columns))
	for i := range values {
		targets[i] = &values[i]
	}
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return err
		}
		if err := visit(values); err != nil {
			return err
		}
	}
	return rows.Err()
}
