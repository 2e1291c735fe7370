package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"reflect"

	"github.com/prarchive/prarchive/store/direct"
)

// session is one connection with its prepared statements.
type session struct {
	ctx        context.Context // never cancelled, since the driver spends a goroutine on each statement that can be
	conn       *sql.Conn
	statements map[string]*sql.Stmt
	direct     *direct.Conn   // for writes and exports
	params     []direct.Param // room for one statement's
	unsettled  bool           // the archive is known to say so
}

// args holds a statement's parameters.
type args = []any

func newSession(ctx context.Context, db *sql.DB) (*session, error) {
	conn, err := db.Conn(ctx)
	if err != nil {
		return nil, err
	}
	attached, err := direct.Attach(conn)
	if err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return &session{ctx: context.WithoutCancel(ctx), conn: conn, direct: attached, statements: map[string]*sql.Stmt{}}, nil
}

func (s *session) close() error {
	s.direct.Close()
	var errs []error
	for _, statement := range s.statements {
		errs = append(errs, statement.Close())
	}
	return errors.Join(append(errs, s.conn.Close())...)
}

func (s *session) prepare(query string) (*sql.Stmt, error) {
	if statement, ok := s.statements[query]; ok {
		return statement, nil
	}
	statement, err := s.conn.PrepareContext(s.ctx, query)
	if err == nil {
		s.statements[query] = statement
	}
	return statement, err
}

// script runs statements that are not worth keeping prepared.
func (s *session) script(statements string) error {
	_, err := s.conn.ExecContext(s.ctx, statements)
	return err
}

func (s *session) exec(query string, params ...any) error {
	return s.scan(query, params, func([]direct.Cell) error { return nil })
}

// scan visits each row without copying it.
func (s *session) scan(query string, params args, visit func([]direct.Cell) error) error {
	s.params = s.params[:0]
	for _, param := range params {
		switch value := reflect.ValueOf(param); {
		case param == nil:
			s.params = append(s.params, direct.Param{})
		case value.CanInt():
			s.params = append(s.params, direct.IntegerParam(value.Int()))
		case value.Kind() == reflect.Bool:
			s.params = append(s.params, direct.BoolParam(value.Bool()))
		case value.Kind() == reflect.String:
			s.params = append(s.params, direct.TextParam(value.String()))
		default:
			return fmt.Errorf("a %T is no parameter for %s", param, query)
		}
	}
	return s.direct.Query(query, s.params, visit)
}

// get scans the first row. With no row it leaves the targets alone.
func (s *session) get(query string, params args, targets ...any) error {
	statement, err := s.prepare(query)
	if err != nil {
		return err
	}
	if err := statement.QueryRowContext(s.ctx, params...).Scan(targets...); !errors.Is(err, sql.ErrNoRows) {
		return err
	}
	return nil
}

// each scans every row into a T, at the places that targets names.
func each[T any](s *session, query string, params args, targets func(*T) args, visit func(T)) error {
	statement, err := s.prepare(query)
	if err != nil {
		return err
	}
	rows, err := statement.QueryContext(s.ctx, params...)
	if err != nil {
		return err
	}
	defer rows.Close()
	var row, zero T
	places := targets(&row)
	for ; rows.Next(); row = zero {
		if err := rows.Scan(places...); err != nil {
			return err
		}
		visit(row)
	}
	return rows.Err()
}

// all collects what each scans.
func all[T any](s *session, query string, params args, targets func(*T) args) (found []T, err error) {
	err = each(s, query, params, targets, func(row T) { found = append(found, row) })
	return found, err
}

// single is the targets of a query with one column.
func single[T any](value *T) args { return args{value} }

// read runs work on one consistent moment of the archive.
func read[T any](ctx context.Context, a *Archive, work func(*session) (T, error)) (result T, err error) {
	s, err := newSession(ctx, a.db)
	if err != nil {
		return result, explain(a.path, err)
	}
	if err = s.script("BEGIN"); err == nil {
		result, err = work(s)
		_ = s.script("ROLLBACK") // nothing was written
	}
	return result, errors.Join(explain(a.path, err), s.close())
}

func (s *session) setting(name string) (value string, err error) {
	err = s.get(`SELECT value FROM _settings WHERE name = ?`, args{name}, &value)
	return value, err
}

func (s *session) setSetting(name, value string) error {
	return s.exec(`INSERT OR REPLACE INTO _settings VALUES (?, ?)`, name, value)
}

// interruptible returns as soon as ctx ends. The driver cannot stop a statement that is busy
// finding its next row, so work is left to run until that row, or to the end of the process.
func interruptible[T any](ctx context.Context, work func() (T, error)) (T, error) {
	type outcome struct {
		value T
		err   error
	}
	done := make(chan outcome, 1)
	go func() {
		value, err := work()
		done <- outcome{value, err}
	}()
	select {
	case o := <-done:
		return o.value, o.err
	case <-ctx.Done():
		var none T
		return none, context.Cause(ctx)
	}
}
