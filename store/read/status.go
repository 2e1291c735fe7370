package read

import (
	"context"
	"slices"

	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/ledger"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/rows"
	"github.com/prarchive/prarchive/store/syncstate"
)

// Status is how fresh and how whole an archive is.
type Status struct {
	Host        string             `json:"host"`
	Repos       []RepoStatus       `json:"repos"`
	Targets     []syncstate.Target `json:"targets"`
	Gaps        []GapGroup         `json:"gaps"`
	Runs        []store.Run        `json:"runs"` // the latest first
	ledger.Mark                    // the last run that is sealed
}

// RepoStatus is one repository's part of a Status.
type RepoStatus struct {
	Repo     string     `json:"repo"`
	Pulls    int        `json:"pulls"`
	Open     int        `json:"open"`
	Gaps     int        `json:"gaps"`
	SyncedAt model.Time `json:"synced_at"`
	Checks   int        `json:"checks"`
	// Attachments counts the distinct files that the archive has, and AttachmentBytes adds up their sizes.
	Attachments     int   `json:"attachments"`
	AttachmentBytes int64 `json:"attachment_bytes"`
}

// GapGroup counts a repository's gaps that have one reason.
type GapGroup struct {
	Repo    string          `json:"repo"`
	Reason  model.GapReason `json:"reason"`
	Count   int             `json:"count"`
	Example string          `json:"example"`
}

const statusRuns = 5

// Status reads the archive's status.
func (a *Archive) Status(ctx context.Context) (Status, error) {
	return store.Ask(ctx, a.Reader, func(c *db.Conn) (status Status, err error) {
		if status.Host, err = rows.Host(c); err != nil {
			return status, err
		}
		if status.Targets, err = syncstate.TargetsIn(c); err != nil {
			return status, err
		}
		if status.Gaps, err = gapGroups(c); err != nil {
			return status, err
		}
		if status.Repos, err = repoStatuses(c); err != nil {
			return status, err
		}
		if status.Mark, err = ledger.Last(c); err != nil {
			return status, err
		}
		status.Runs, err = lastRuns(c, "true")
		return status, err
	})
}

func gapGroups(c *db.Conn) ([]GapGroup, error) {
	return db.All(c, `
		SELECT repo, reason, count(*), min(coalesce('#' || number || ': ', '') || detail)
		FROM gaps GROUP BY repo, reason ORDER BY repo, reason`, nil,
		func(g *GapGroup) db.Args { return db.Args{&g.Repo, &g.Reason, &g.Count, &g.Example} })
}

func repoStatuses(c *db.Conn) ([]RepoStatus, error) {
	return db.All(c, `
		SELECT repo, coalesce(synced_at, ''),
		       (SELECT count(*) FROM _pulls WHERE repo = r.repo),
		       (SELECT count(*) FROM _pulls WHERE repo = r.repo AND state = 'open' AND gone_ms IS NULL),
		       coalesce(g.count, 0), (SELECT count(*) FROM _checks WHERE repo = r.repo), coalesce(a.count, 0),
		       coalesce(a.bytes, 0)
		FROM _repos AS r
		LEFT JOIN (SELECT repo, count(*) AS count FROM gaps GROUP BY repo) AS g USING (repo)
		LEFT JOIN (
			SELECT repo, count(*) AS count, sum(size) AS bytes
			FROM (SELECT DISTINCT repo, sha256, size FROM attachments WHERE sha256 IS NOT NULL)
			GROUP BY repo) AS a USING (repo)
		ORDER BY repo`, nil, func(r *RepoStatus) db.Args {
		return db.Args{&r.Repo, &r.SyncedAt, &r.Pulls, &r.Open, &r.Gaps, &r.Checks, &r.Attachments, &r.AttachmentBytes}
	})
}

func lastRuns(c *db.Conn, condition string) ([]store.Run, error) {
	return db.All(c, `
		SELECT id, command, version, coalesce(via, ''), coalesce(targets, ''), started_at, coalesce(finished_at, ''),
		       outcome, pulls, requests, units, coalesce(error, ''), coalesce(seal, '')
		FROM _runs WHERE `+condition+` ORDER BY id DESC LIMIT ?`, db.Args{statusRuns}, func(r *store.Run) db.Args {
		return db.Args{
			&r.ID, &r.Command, &r.Version, &r.Via, &r.Targets, &r.StartedAt, &r.FinishedAt, &r.Outcome, &r.Pulls,
			&r.Requests, &r.Units, &r.Error, &r.Seal,
		}
	})
}

// Stale names the remembered targets that were last brought up to date before a time, or never.
// With no target remembered, it goes by the repositories.
func (s Status) Stale(before model.Time) (names []string) {
	for _, t := range s.Targets {
		if t.SyncedAt < before {
			names = append(names, t.Name)
		}
	}
	for _, r := range s.Repos {
		if len(s.Targets) == 0 && r.SyncedAt < before {
			names = append(names, r.Repo)
		}
	}
	return names
}

// Freshness is how fresh and how whole the archive is for one repository.
type Freshness struct {
	SyncedAt  model.Time
	GapGroups []GapGroup
}

// Freshness takes a repository by its current name.
func (a *Archive) Freshness(ctx context.Context, repo string) (Freshness, error) {
	return store.Ask(ctx, a.Reader, func(c *db.Conn) (Freshness, error) {
		row, err := rows.RepoByName(c, repo)
		if err != nil {
			return Freshness{}, err
		}
		gaps, err := gapGroups(c)
		return Freshness{row.SyncedAt, slices.DeleteFunc(gaps, func(g GapGroup) bool { return g.Repo != repo })}, err
	})
}

// Extent says in a sentence or two how fresh the archive is and what it lacks.
func (a *Archive) Extent(ctx context.Context) (string, error) {
	return store.Ask(ctx, a.Reader, func(c *db.Conn) (sentence string, err error) {
		err = c.Get(`
			SELECT iif(count(*) = 1, min(repo), count(*) || ' repositories') || ', with data until '
			       || coalesce(min(data_until), 'a time that is not known') || '. '
			       || coalesce('Gaps: ' || (SELECT group_concat(n || ' ' || reason, ', ') FROM (
			           SELECT reason, count(*) AS n FROM gaps GROUP BY 1)) || '.', 'No gaps are known.')
			       || iif(min(repo IN (SELECT repo FROM _branches)), '', ' Some code is not archived.')
			FROM repos`, nil, &sentence)
		return sentence, err
	})
}

// Seal gives the last run that is sealed.
func (a *Archive) Seal(ctx context.Context) (ledger.Mark, error) {
	return store.Ask(ctx, a.Reader, ledger.Last)
}
