package store

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/ledger"
	"github.com/prarchive/prarchive/store/model"
)

// ErrUnfinished marks an error after which running the same command again carries on.
var ErrUnfinished = errors.New("unfinished")

// Outcome is how a run ended.
type Outcome string

// The outcomes.
const (
	Running     Outcome = "running"
	Done        Outcome = "done"
	Unfinished  Outcome = "unfinished"
	Failed      Outcome = "failed"
	Interrupted Outcome = "interrupted"
	Killed      Outcome = "killed"
)

// Run is a row of the syncs view.
type Run struct {
	ID         int64      `json:"id"`
	Command    string     `json:"command"`
	Version    string     `json:"version"`
	Via        string     `json:"via"`
	Targets    string     `json:"targets"`
	StartedAt  model.Time `json:"started_at"`
	FinishedAt model.Time `json:"finished_at"`
	Outcome    Outcome    `json:"outcome"`
	Pulls      int        `json:"pulls"`
	Requests   int        `json:"requests"`
	Units      int        `json:"units"`
	Error      string     `json:"error"`
	Seal       string     `json:"seal"`
}

// ProgramVersion goes into each run's row.
var ProgramVersion = "devel"

// SetCommand names the run that this Writer's first change starts.
func (w *Writer) SetCommand(name string) { w.command = name }

// openRun gives the run that is not sealed yet, and starts one if there is none. It is part of a transaction.
func (w *Writer) openRun() (int64, error) {
	if run, err := ledger.Unsealed(w.conn); err != nil || run != 0 {
		return run, err
	}
	return w.conn.Insert(`INSERT INTO _runs (command, version, started_at, outcome) VALUES (?, ?, ?, ?)`,
		w.command, ProgramVersion, model.TimeOf(time.Now()), Running)
}

// StartRun records the start of a run even if that will change nothing, and fills in what it knows of it.
func (w *Writer) StartRun(ctx context.Context, run *Run) error {
	run.Version, run.Outcome = ProgramVersion, Running
	return w.write(ctx, func(c *db.Conn) (err error) {
		if run.ID, err = w.openRun(); err != nil {
			return err
		}
		return c.Get(`
			UPDATE _runs SET command = ?, via = nullif(?, ''), targets = nullif(?, '') WHERE id = ?
			RETURNING started_at`,
			db.Args{run.Command, run.Via, run.Targets, run.ID}, &run.StartedAt)
	})
}

// FinishRun does what was put off until the end, records a run's outcome and cost, and seals it.
// It does so after an interruption too.
func (w *Writer) FinishRun(ctx context.Context, run *Run) error {
	err := w.finish()
	run.FinishedAt = model.TimeOf(time.Now())
	return cmp.Or(err, w.seal(ctx, run))
}

func (w *Writer) seal(ctx context.Context, run *Run) error {
	err := w.write(context.WithoutCancel(ctx), func(c *db.Conn) error {
		err := c.Exec(`
			UPDATE _runs
			SET finished_at = nullif(?, ''), pulls = ?, requests = ?, units = ?, error = nullif(?, '')
			WHERE id = ?`,
			run.FinishedAt, run.Pulls, run.Requests, run.Units, model.CleanText(run.Error), run.ID)
		if err == nil {
			run.Seal, err = w.book.Seal(run.ID, string(run.Outcome))
		}
		return err
	})
	if err != nil {
		run.Seal = ""
		return err
	}
	w.sealed = ledger.Mark{Run: run.ID, Seal: run.Seal}
	return nil
}

// sealOpenRun ends the run that no FinishRun has, if there is one.
func (w *Writer) sealOpenRun(outcome Outcome) (err error) {
	run := Run{Outcome: outcome}
	if run.ID, err = ledger.Unsealed(w.conn); err != nil || run.ID == 0 || w.temporary {
		return err
	}
	if outcome != Killed {
		run.FinishedAt = model.TimeOf(time.Now())
	}
	return w.seal(context.Background(), &run)
}

// Sealed gives the last run that this Writer has sealed, if any.
func (w *Writer) Sealed() ledger.Mark { return w.sealed }
