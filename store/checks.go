package store

import (
	"context"
	"slices"

	"github.com/prarchive/prarchive/store/internal/db"
	"github.com/prarchive/prarchive/store/internal/derive"
	"github.com/prarchive/prarchive/store/internal/rows"
	"github.com/prarchive/prarchive/store/merge"
	"github.com/prarchive/prarchive/store/model"
)

// HeadFilter says which heads a sync wants besides those whose pull request has changed since their checks were read.
type HeadFilter struct {
	Number int  // only those of this pull request, unless it is 0
	All    bool // every head that may have checks
	// Checks are run again without any other change. So a pull request's head is always wanted while it is open,
	// or if it was closed after this time.
	ClosedAfter model.Time
}

// dueHeads takes an earlier head once more after it was replaced, and after that only while it has unfinished runs.
const dueHeads = `
	WITH heads AS (
		SELECT repo, number, head_sha AS sha, coalesce(updated_at, '') || ' ' || coalesce(checks_state, '') AS now, 1 AS is_last
		FROM _pulls WHERE repo = ?1 AND head_sha IS NOT head_without_checks AND head_sha IS NOT NULL
		UNION ALL
		SELECT repo, number, sha, 'replaced', 0 FROM _check_reads JOIN _pulls USING (repo, number) WHERE repo = ?1 AND sha <> head_sha
	)
	SELECT number, sha, updated_at, closed_at, now, read_ms, basis, digest, refusal,
	       EXISTS (SELECT 1 FROM _checks WHERE repo = ?1 AND number = h.number AND sha = h.sha)
	FROM heads AS h JOIN _pulls USING (repo, number) LEFT JOIN _check_reads USING (repo, number, sha)
	WHERE gone_ms IS NULL AND ?2 IN (0, number)
	  AND (?3 OR basis IS NOT now OR refusal IS NOT NULL OR (state = 'open' OR closed_at > ?4) AND (is_last OR digest IS NULL))
	ORDER BY coalesce((SELECT occurred_at FROM _items WHERE repo = ?1 AND number = h.number AND kind = 'committed' AND subject = h.sha), updated_at), number`

// DueHeads lists the heads whose checks are to be read. The oldest come first, since GitHub deletes theirs first.
func (w *Writer) DueHeads(repo model.Repo, f HeadFilter) ([]model.Head, error) {
	return db.All(w.conn, dueHeads, db.Args{repo.Name, f.Number, f.All, f.ClosedAfter}, func(h *model.Head) db.Args {
		return db.Args{
			&h.Number, &h.SHA, db.Optional(&h.UpdatedAt), db.Optional(&h.ClosedAt), &h.Basis,
			db.Optional(&h.Last.At), db.Optional(&h.Last.Basis), db.Optional(&h.Last.Digest), db.Optional(&h.Last.Refusal), &h.HasChecks,
		}
	})
}

// SaveChecks adds the checks of one head to a pull request. It does nothing if the archive does not have that.
func (w *Writer) SaveChecks(ctx context.Context, repo model.Repo, number int, read model.CheckRead, checks []model.Check) error {
	checks, read.Refusal = slices.Clone(checks), model.CleanText(read.Refusal)
	for i := range checks {
		c := &checks[i]
		c.SHA, c.Name, c.App, c.Workflow, c.URL = read.SHA, model.CleanText(c.Name), model.CleanText(c.App), model.CleanText(c.Workflow), model.CleanText(c.URL)
	}
	return w.write(ctx, func(c *db.Conn) error {
		stored, err := rows.Load(c, repo, number)
		if err != nil || stored.Record == nil {
			return err
		}
		r := *stored.Record
		merge.Checks(&r, checks, []model.CheckRead{read})
		return stored.Write(c, &r, derive.From(&r))
	})
}

// CheckRefusal says why GitHub withholds checks of a repository, or gives "" if it does not.
func (w *Writer) CheckRefusal(repo model.Repo) (refusal string, err error) {
	err = w.conn.Get(`
		SELECT refusal FROM _check_reads JOIN _pulls USING (repo, number)
		WHERE repo = ? AND refusal IS NOT NULL AND gone_ms IS NULL AND sha IS NOT head_without_checks ORDER BY read_ms DESC`, db.Args{repo.Name}, &refusal)
	return refusal, err
}
