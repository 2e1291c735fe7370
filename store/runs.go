package store

import (
	"context"
	"errors"
	"time"

	"github.com/prarchive/prarchive/store/db"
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
}

// StartRun records the start of a run, and sets its ID and StartedAt.
func (w *Writer) StartRun(ctx context.Context, run *Run) error {
	run.StartedAt, run.Outcome = model.TimeOf(time.Now()), Running
	return w.write(ctx, func(c *db.Conn) (err error) {
		// We hold the lock, so no other run can still be running.
		if err := c.Exec(`UPDATE _runs SET outcome = ? WHERE outcome = ?`, Killed, Running); err != nil {
			return err
		}
		run.ID, err = c.Insert(`
			INSERT INTO _runs (command, version, via, targets, started_at, outcome)
			VALUES (?, ?, nullif(?, ''), nullif(?, ''), ?, ?)`,
			run.Command, run.Version, run.Via, run.Targets, run.StartedAt, run.Outcome)
		w.run = run.ID
		return err
	})
}

// FinishRun records a run's outcome and cost, also after an interruption.
func (w *Writer) FinishRun(ctx context.Context, run *Run) error {
	run.FinishedAt = model.TimeOf(time.Now())
	return w.exec(context.WithoutCancel(ctx), `
		UPDATE _runs SET finished_at = ?, outcome = ?, pulls = ?, requests = ?, units = ?, error = nullif(?, '')
		WHERE id = ?`,
		run.FinishedAt, run.Outcome, run.Pulls, run.Requests, run.Units, model.CleanText(run.Error), run.ID)
}
