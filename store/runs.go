package store

import (
	"context"
	"time"

	"github.com/prarchive/prarchive/store/model"
)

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
	return w.write(ctx, func(s *session) (err error) {
		// We hold the lock, so no other run can still be running.
		if err := s.exec(`UPDATE _runs SET outcome = ? WHERE outcome = ?`, Killed, Running); err != nil {
			return err
		}
		err = s.exec(`
			INSERT INTO _runs (command, version, via, targets, started_at, outcome) VALUES (?, ?, nullif(?, ''), nullif(?, ''), ?, ?)`,
			run.Command, run.Version, run.Via, run.Targets, run.StartedAt, run.Outcome)
		run.ID = s.direct.LastID()
		return err
	})
}

// FinishRun records a run's outcome and cost, also after an interruption.
func (w *Writer) FinishRun(ctx context.Context, run *Run) error {
	run.FinishedAt = model.TimeOf(time.Now())
	return w.write(context.WithoutCancel(ctx), func(s *session) error {
		return s.exec(`
			UPDATE _runs SET finished_at = ?, outcome = ?, pulls = ?, requests = ?, units = ?, error = nullif(?, '') WHERE id = ?`,
			run.FinishedAt, run.Outcome, run.Pulls, run.Requests, run.Units, model.CleanText(run.Error), run.ID)
	})
}

// BeginRepo writes down that a repository is being read, so that gaps is true after a crash.
// It gives earlier failures another chance, and returns where the last sync stopped.
func (w *Writer) BeginRepo(ctx context.Context, repo model.Repo, whole bool) (marks model.Marks, err error) {
	err = w.write(ctx, func(s *session) error {
		reason := model.GapPartial
		if whole {
			reason = model.GapUnfinished
		}
		if err := setRepoGap(s, repo.Name, reason, "a sync began and has not finished; run sync again"); err != nil {
			return err
		}
		if err := s.exec(`UPDATE _due SET failure = NULL WHERE repo = ? AND failure IS NOT NULL`, repo.Name); err != nil {
			return err
		}
		return s.get(`SELECT marks FROM _repos WHERE id = ?`, args{repo.ID}, fromJSON(&marks))
	})
	return marks, err
}

// RepoEnd is how the reading of a repository ended.
type RepoEnd struct {
	Whole   bool   // more than single pull requests was asked for
	Synced  bool   // and all of that is up to date
	Partial string // what has never been asked for, if anything
	Blind   string // the changes that the token cannot look for, if any
}

// EndRepo replaces the gaps that BeginRepo or an earlier failure wrote.
func (w *Writer) EndRepo(ctx context.Context, repo model.Repo, end RepoEnd) error {
	return w.write(ctx, func(s *session) error {
		// Reading one pull request says nothing about how the last sync of them all ended.
		err := s.exec(`DELETE FROM _repo_gaps WHERE repo = ? AND (? OR reason IN (?, ?))`, repo.Name, end.Whole, model.GapPartial, model.GapUnavailable)
		for reason, detail := range map[model.GapReason]string{model.GapPartial: end.Partial, model.GapForbidden: end.Blind} {
			if err == nil && detail != "" {
				err = setRepoGap(s, repo.Name, reason, detail)
			}
		}
		if err != nil {
			return err
		}
		if !end.Synced {
			return nil
		}
		return s.exec(`UPDATE _repos SET synced_at = ? WHERE id = ?`, model.TimeOf(time.Now()), repo.ID)
	})
}

// AddRepoGap records why a repository could not be read. It does nothing if the archive does not hold one of that name.
func (w *Writer) AddRepoGap(ctx context.Context, name string, reason model.GapReason, detail string) error {
	return w.write(ctx, func(s *session) error {
		r, err := repoNamed(s, name)
		if err != nil || r.id == 0 {
			return err
		}
		return setRepoGap(s, r.name, reason, detail)
	})
}

// RepoState is a repository with its freshness.
type RepoState struct {
	model.Repo
	Former   []string
	SyncedAt model.Time
	Marks    model.Marks
}

// Repos lists the archive's repositories.
func (w *Writer) Repos() ([]RepoState, error) { return repoStates(w.session) }

func repoStates(s *session) ([]RepoState, error) {
	return all(s, `
		SELECT id, repo, coalesce((SELECT value FROM _settings WHERE name = 'host'), ''), former_names, coalesce(synced_at, ''), marks
		FROM _repos ORDER BY repo`, nil, func(r *RepoState) args {
		return args{&r.ID, &r.Name, &r.Host, fromJSON(&r.Former), &r.SyncedAt, fromJSON(&r.Marks)}
	})
}

// CountGaps counts a repository's rows in the gaps view.
func (w *Writer) CountGaps(repo string) (count int, err error) {
	err = w.session.get(`SELECT count(*) FROM gaps WHERE repo = ?`, args{repo}, &count)
	return count, err
}

// Cached gives what Cache stored under a name, or "".
func (w *Writer) Cached(name string) (string, error) { return w.session.setting("cache " + name) }

// Cache keeps something that a collector would otherwise have to ask GitHub for in every run.
func (w *Writer) Cache(ctx context.Context, name, value string) error {
	return w.write(ctx, func(s *session) error { return s.setSetting("cache "+name, value) })
}
