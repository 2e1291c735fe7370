package syncstate

import (
	"context"
	"strings"
	"time"

	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/rows"
)

// RepoState is a repository with how far its syncs have come.
type RepoState struct {
	model.Repo
	Former   []string
	SyncedAt model.Time
	Marks    model.Marks
}

// Repos lists the archive's repositories.
func (s *State) Repos() (states []RepoState, err error) {
	host, err := rows.Host(s.conn)
	if err != nil {
		return nil, err
	}
	all, err := rows.Repos(s.conn)
	for _, r := range all {
		states = append(states, RepoState{
			model.Repo{ID: r.ID, Name: r.Name, Host: host}, r.Former, r.SyncedAt, r.Marks,
		})
	}
	return states, err
}

// BeginRepo writes down that a repository is being read, so that the gaps view is true after a crash.
// It gives earlier failures another chance, and returns where the last sync stopped.
func (s *State) BeginRepo(ctx context.Context, repo model.Repo, whole bool) (marks model.Marks, err error) {
	err = s.write(ctx, func(c *db.Conn) error {
		reason := model.GapPartial
		if whole {
			reason = model.GapUnfinished
		}
		err := rows.SetRepoGap(c, repo.Name, reason,
			"a sync began and has not finished; run sync again")
		if err != nil {
			return err
		}
		err = c.Exec(`UPDATE _due SET failure = NULL WHERE repo = ? AND failure IS NOT NULL`,
			repo.Name)
		if err != nil {
			return err
		}
		return c.Get(`SELECT marks FROM _repos WHERE id = ?`, db.Args{repo.ID}, db.JSON(&marks))
	})
	return marks, err
}

// EndRepo replaces the gaps that BeginRepo or an earlier failure wrote. Whole means that the repository was asked for,
// and not only single pull requests. Synced means that all of it is up to date.
func (s *State) EndRepo(ctx context.Context, repo model.Repo, whole, synced bool, gaps []model.Gap) error {
	return s.write(ctx, func(c *db.Conn) error {
		// Reading one pull request says nothing about how the last sync of them all ended.
		err := c.Exec(`DELETE FROM _repo_gaps WHERE repo = ? AND (? OR reason IN (?, ?))`,
			repo.Name, whole, model.GapPartial, model.GapUnavailable)
		if err != nil {
			return err
		}
		// A repository has one gap for each reason.
		details := map[model.GapReason][]string{}
		for _, gap := range gaps {
			details[gap.Reason] = append(details[gap.Reason], gap.Detail)
		}
		for reason, all := range details {
			detail := strings.Join(all, "; ")
			if err := rows.SetRepoGap(c, repo.Name, reason, detail); err != nil {
				return err
			}
		}
		return c.Exec(`UPDATE _repos SET synced_at = ? WHERE id = ? AND ?`, model.TimeOf(time.Now()), repo.ID, synced)
	})
}

// AddRepoGap records why a repository could not be read. It does nothing if the archive does not hold one of that name.
func (s *State) AddRepoGap(ctx context.Context, name string, reason model.GapReason, detail string) error {
	return s.write(ctx, func(c *db.Conn) error {
		r, err := rows.RepoByName(c, name)
		if err != nil || r.ID == 0 {
			return err
		}
		return rows.SetRepoGap(c, r.Name, reason, detail)
	})
}

// SetOwnerGap records that the list of an owner's repositories is incomplete, or with no detail that it is whole.
// The gap's repo is owner/*.
func (s *State) SetOwnerGap(ctx context.Context, owner, detail string) error {
	if detail == "" {
		return s.exec(ctx, `DELETE FROM _repo_gaps WHERE repo = ?`, owner+"/*")
	}
	return s.write(ctx, func(c *db.Conn) error { return rows.SetRepoGap(c, owner+"/*", model.GapForbidden, detail) })
}

// CountGaps counts a repository's rows in the gaps view.
func (s *State) CountGaps(repo string) (count int, err error) {
	err = s.conn.Get(`SELECT count(*) FROM gaps WHERE repo = ?`, db.Args{repo}, &count)
	return count, err
}
