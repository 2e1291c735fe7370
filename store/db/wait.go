package db

import (
	"context"
	"errors"
	"time"

	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"
)

// patience is how long we wait for another program to let go of the file.
const patience = 30 * time.Second

// busyWait is how long SQLite itself waits for a lock. Nothing can interrupt that, so it is short,
// and Patiently repeats it.
const busyWait = 200 * time.Millisecond

// Patiently tries something again for as long as another program has the file locked,
// until patience runs out or ctx ends.
func Patiently[T any](ctx context.Context, try func() (T, error)) (T, error) {
	for started := time.Now(); ; time.Sleep(busyWait / 10) {
		result, err := try()
		fault, isSQLite := errors.AsType[*sqlite.Error](err)
		busy := isSQLite && fault.Code()&0xff == codes.SQLITE_BUSY || errors.Is(err, ErrBeingRead)
		if !busy || time.Since(started) > patience || ctx.Err() != nil {
			return result, err
		}
	}
}

// checkpoint copies the log into the file. A reader that began before the last commit keeps the rest of the log out.
func (c *Conn) checkpoint(mode string) error {
	_, err := Patiently(c.stop, func() (struct{}, error) {
		var blocked bool
		var logged, copied int
		err := c.conn.QueryRowContext(c.ctx, `PRAGMA wal_checkpoint(`+mode+`)`).Scan(&blocked, &logged, &copied)
		if err == nil && (blocked || copied < logged) {
			err = ErrBeingRead
		}
		return struct{}{}, err
	})
	return err
}

// EmptyLog copies the log into the file, and leaves no byte of it behind.
func (c *Conn) EmptyLog() error { return c.checkpoint("TRUNCATE") }

// LeaveWAL makes the file whole by itself, and takes it out of WAL mode. The second step cannot be done while another
// program has the file open. That does no harm, and the next writer tries again.
func (c *Conn) LeaveWAL() error {
	if err := c.checkpoint("PASSIVE"); err != nil {
		return err
	}
	_, _ = c.conn.ExecContext(c.ctx, `PRAGMA busy_timeout = 1000; PRAGMA journal_mode = DELETE`)
	return nil
}
