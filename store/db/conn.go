// Package db is the connection to an archive's file: statements, transactions, the writer's lock,
// and errors in words that a user can act on. It knows nothing of pull requests.
package db

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"

	_ "modernc.org/sqlite" // registers the driver
)

// Mode holds the driver's options for one way of opening a file.
type Mode string

// The modes.
const (
	// ReadOnly can write to no file at all.
	ReadOnly Mode = "mode=ro&_pragma=query_only(1)"
	// ForCopying leaves the file alone, but can write a copy of it.
	ForCopying Mode = "mode=ro"
	// ReadWrite creates the file if need be. In WAL mode, a power cut can undo the last commits but
	// cannot damage the file.
	ReadWrite Mode = "_pragma=synchronous(NORMAL)"
)

// Open prepares connections to a file. It does not touch the file yet.
func Open(path string, mode Mode) (*sql.DB, error) {
	name, err := URI(path)
	if err != nil {
		return nil, err
	}
	return sql.Open("sqlite", fmt.Sprintf("%s?_pragma=busy_timeout(%d)&%s", name, busyWait.Milliseconds(), mode))
}

// URI spells a path for SQLite, so that a ? or a # in it is taken as part of the name.
func URI(path string) (string, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return "", fmt.Errorf("cannot open %s: %w", path, err)
	}
	// A Windows path needs the leading slash too.
	uri := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(absolute), "/")}
	return uri.String(), nil
}

// Conn is one connection with its prepared statements. Only one goroutine may use it.
type Conn struct {
	// ctx is never cancelled. Our own statements are short, and a transaction that has begun should end.
	ctx        context.Context
	stop       context.Context // ends a wait for another program
	conn       *sql.Conn
	statements map[string]*sql.Stmt
	foreign    bool
	// BeforeCommit, if set, adds its own work to the end of each Write.
	BeforeCommit func() error
}

// Args holds the parameters of a statement, or the targets of a scan.
type Args = []any

// Connect takes a connection from the pool.
func Connect(ctx context.Context, pool *sql.DB) (*Conn, error) {
	conn, err := Patiently(ctx, func() (*sql.Conn, error) { return pool.Conn(ctx) })
	if err != nil {
		return nil, err
	}
	return &Conn{ctx: context.WithoutCancel(ctx), stop: ctx, conn: conn, statements: map[string]*sql.Stmt{}}, nil
}

// Close gives the connection back to the pool.
func (c *Conn) Close() error {
	var errs []error
	for _, statement := range c.statements {
		errs = append(errs, statement.Close())
	}
	return errors.Join(append(errs, c.conn.Close())...)
}

// Write runs work in one transaction, and rolls it back on any error.
func (c *Conn) Write(ctx context.Context, work func(*Conn) error) error {
	if err := context.Cause(ctx); err != nil {
		return err
	}
	if err := c.Exec("BEGIN IMMEDIATE"); err != nil {
		return err
	}
	err := work(c)
	if err == nil && c.BeforeCommit != nil {
		err = c.BeforeCommit()
	}
	if err == nil {
		err = c.Exec("COMMIT")
	}
	if err != nil {
		c.rollback()
	}
	return err
}

// Read runs work on one consistent moment of the file.
func (c *Conn) Read(work func(*Conn) error) error {
	if err := c.Exec("BEGIN"); err != nil {
		return err
	}
	defer c.rollback()
	return work(c)
}

// rollback ignores its error, because after some faults SQLite has already rolled back.
func (c *Conn) rollback() { _ = c.Exec("ROLLBACK") }

// Script runs one or more statements that are not worth keeping prepared.
func (c *Conn) Script(statements string) error {
	_, err := Patiently(c.stop, func() (sql.Result, error) { return c.conn.ExecContext(c.ctx, statements) })
	return err
}

func (c *Conn) prepare(query string) (*sql.Stmt, error) {
	if statement, ok := c.statements[query]; ok {
		return statement, nil
	}
	statement, err := Patiently(c.stop, func() (*sql.Stmt, error) { return c.conn.PrepareContext(c.ctx, query) })
	if err != nil {
		return nil, err
	}
	c.statements[query] = statement
	return statement, nil
}

// Exec runs one statement.
func (c *Conn) Exec(query string, params ...any) error {
	_, err := c.Insert(query, params...)
	return err
}

// Insert runs one statement, and gives the id of the row that it added.
func (c *Conn) Insert(query string, params ...any) (int64, error) {
	statement, err := c.prepare(query)
	if err != nil {
		return 0, err
	}
	result, err := Patiently(c.stop, func() (sql.Result, error) { return statement.ExecContext(c.ctx, params...) })
	if err != nil {
		return 0, err
	}
	return result.LastInsertId()
}

// Setting gives one of the archive's named values, or "".
func (c *Conn) Setting(name string) (value string, err error) {
	err = c.Get(`SELECT value FROM _settings WHERE name = ?`, Args{name}, &value)
	return value, err
}

// SetSetting stores a named value. It writes nothing if the value is the same.
func (c *Conn) SetSetting(name, value string) error {
	return c.Exec(`INSERT INTO _settings VALUES (?1, ?2) ON CONFLICT DO UPDATE SET value = ?2 WHERE value <> ?2`,
		name, value)
}

// MarkForeign says that the connection reads another file than the one that is being written. Explain then leaves its
// errors alone, and does not blame the wrong file.
func (c *Conn) MarkForeign() { c.foreign = true }

// fault is for the errors of reading.
func (c *Conn) fault(err error) error {
	if err == nil || !c.foreign || c.stop.Err() != nil {
		return err
	}
	return errors.New(err.Error())
}
