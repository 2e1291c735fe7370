package syncstate

import (
	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/model"
)

// HeadFilter says which heads a sync wants besides those whose pull request has changed since their checks were read.
type HeadFilter struct {
	Number int  // only those of this pull request, unless it is 0
	All    bool // every head that may have checks
	// Checks are run again without any other change. So a pull request's head is always wanted while it is open,
	// or if it was closed after this time.
	ClosedAfter model.Time
	// The earlier heads of a pull request are wanted if it was updated after this time,
	// or if it is known to have checks.
	UpdatedAfter model.Time
}

// dueHeads takes an earlier head once more after it was replaced, and after that only while it has unfinished runs.
// Any commit of a pull request can have been its head between two syncs. A workflow that could not start leaves a
// head with no state of checks, so such a head is asked for once it is merged, where others have checks.
const dueHeads = `
	WITH pulls AS MATERIALIZED (
		SELECT repo, number, state, updated_at, closed_at, head_sha, head_without_checks, checks_state, queue_sha,
		       updated_at > ?5 OR checks_state IS NOT NULL
		       OR EXISTS (SELECT 1 FROM _checks WHERE repo = ?1 AND number = p.number) AS may_have_checks,
		       coalesce((SELECT occurred_at FROM _items WHERE repo = ?1 AND number = p.number AND kind = 'committed'
		           AND subject = head_sha), updated_at) AS pushed_at
		FROM _pulls AS p WHERE repo = ?1 AND gone_ms IS NULL AND ?2 IN (0, number)
	), earlier AS (
		SELECT number, sha FROM _check_reads WHERE repo = ?1
		UNION SELECT number, queue_sha FROM pulls
		UNION SELECT number, iif(before, prior, iif(kind = 'reviewed', sha, subject))
		FROM pulls CROSS JOIN _items USING (repo, number) CROSS JOIN (SELECT false AS before UNION ALL SELECT true)
		WHERE may_have_checks AND kind IN ('head_ref_force_pushed', 'committed', 'reviewed')
		  AND (kind = 'head_ref_force_pushed' OR NOT before)
	), heads AS (
		SELECT *, head_sha AS sha, coalesce(updated_at, '') || ' ' || coalesce(checks_state, '') AS now FROM pulls
		WHERE head_sha IS NOT NULL AND (head_sha IS NOT head_without_checks OR state = 'merged' AND closed_at > ?5
		    AND EXISTS (SELECT 1 FROM pulls WHERE checks_state IS NOT NULL))
		UNION ALL
		SELECT pulls.*, sha, ?6 FROM earlier JOIN pulls USING (number) WHERE sha <> head_sha AND length(sha) >= 40
	)
	SELECT number, sha, updated_at, closed_at, now, read_ms, basis, digest, refusal,
	       EXISTS (SELECT 1 FROM _checks WHERE repo = ?1 AND number = h.number AND sha = h.sha)
	FROM heads AS h LEFT JOIN _check_reads USING (repo, number, sha)
	WHERE ?3 OR basis IS NOT now OR refusal IS NOT NULL
	   OR (state = 'open' OR closed_at > ?4) AND (sha = head_sha AND sha IS NOT head_without_checks OR digest IS NULL)
	ORDER BY pushed_at, number, sha = head_sha, sha`

// DueHeads lists the heads whose checks are to be read. The oldest come first, since GitHub deletes theirs first.
func (s *State) DueHeads(repo model.Repo, f HeadFilter) ([]model.Head, error) {
	return db.All(s.conn, dueHeads, db.Args{
		repo.Name, f.Number, f.All, f.ClosedAfter, f.UpdatedAfter, model.ReplacedBasis,
	}, func(h *model.Head) db.Args {
		return db.Args{
			&h.Number, &h.SHA, db.Optional(&h.UpdatedAt), db.Optional(&h.ClosedAt), &h.Basis,
			db.Optional(&h.Last.At), db.Optional(&h.Last.Basis), db.Optional(&h.Last.Digest),
			db.Optional(&h.Last.Refusal), &h.HasChecks,
		}
	})
}

// CheckRefusal says why GitHub withholds checks of a repository, or gives "" if it does not.
func (s *State) CheckRefusal(repo model.Repo) (refusal string, err error) {
	err = s.conn.Get(`
		SELECT refusal FROM _check_reads JOIN _pulls USING (repo, number)
		WHERE repo = ? AND refusal IS NOT NULL AND gone_ms IS NULL AND sha IS NOT head_without_checks
		ORDER BY read_ms DESC`, db.Args{repo.Name}, &refusal)
	return refusal, err
}
