package code

import (
	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/model"
)

// Findings lists what git has shown about a pull request's landing and its changes of base.
func Findings(c *db.Conn, ref model.Ref) ([]model.Finding, error) {
	return db.All(c, `SELECT about, result FROM _findings WHERE repo = ? AND number = ? ORDER BY about`,
		db.Args{ref.Repo, ref.Number}, func(f *model.Finding) db.Args { return db.Args{&f.About, &f.Result} })
}

// putFindings lets a commit that was not on the branch, or could not be had, be judged again.
func putFindings(c *db.Conn, key db.Args, findings []model.Finding) error {
	for _, f := range findings {
		err := c.Exec(`
			INSERT INTO _findings VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET result = excluded.result
			WHERE result = 'unknown' OR result = 'elsewhere' AND excluded.result <> 'unknown'`,
			append(key, f.About, f.Result)...)
		if err != nil {
			return err
		}
	}
	return nil
}

// RuleOutLandings notes the commits that claim a landing, although no read of the base branch has ever held them.
// It lists their pull requests. A branch shares its start with the default one, which holds the rows for that.
func RuleOutLandings(c *db.Conn, repo string) ([]int, error) {
	return db.All(c, `
		INSERT OR IGNORE INTO _findings
		SELECT repo, number, landed_sha, 'elsewhere' FROM _pulls AS p
		WHERE repo = ?1 AND landing_mentioned AND landed_sha IS NOT NULL
		  AND EXISTS (SELECT 1 FROM _branches WHERE repo = ?1 AND branch = p.base_ref)
		  AND NOT EXISTS (
			SELECT 1 FROM _commits AS c CROSS JOIN _branches AS b CROSS JOIN _branch_commits AS held
			WHERE c.repo = ?1 AND c.sha = p.landed_sha AND b.repo = ?1 AND (b.branch = p.base_ref OR b.is_default)
			  AND held.repo = ?1 AND held.branch = b.branch AND held.sha = c.via)
		RETURNING number`, db.Args{repo}, db.One[int])
}

// FindingWants lists the commits that only claim a landing, and the landings and changes of base on which an approval
// depends.
func FindingWants(c *db.Conn, repo string) ([]model.FindingWant, error) {
	return db.All(c, `
		WITH landed AS MATERIALIZED (
			SELECT number, head_sha, base_ref, base_sha, closed_at, hashes, landed_sha, landed_how, landing_found,
			       EXISTS (SELECT 1 FROM _approvals
			           WHERE repo = ?1 AND number = p.number AND bearing IN ('covers', 'unsure')) AS approved
			FROM _pulls AS p WHERE repo = ?1 AND landed_how IS NOT NULL AND state <> 'open' AND head_sha IS NOT NULL
		), wanted AS (
			SELECT *, landed_sha AS about, NULL AS old_base, NULL AS changed_at FROM landed
			WHERE landed_sha <> head_sha AND (approved OR landed_how = 'commit')
			UNION ALL
			SELECT landed.*, anchor, prior, occurred_at FROM landed CROSS JOIN _items AS i
			WHERE approved AND i.repo = ?1 AND i.number = landed.number AND kind = 'base_ref_changed' AND prior <> ''
		)
		SELECT number, head_sha, base_ref, base_sha, closed_at, hashes, about,
		       landed_how = 'commit' AND NOT landing_found, old_base, changed_at, (
			SELECT json_group_array(sha) FROM (
				SELECT head_sha AS sha FROM _pulls WHERE repo = ?1 AND head_ref = old_base AND head_repo = ?1
				UNION SELECT prior FROM _pulls CROSS JOIN _items USING (repo, number)
				WHERE repo = ?1 AND head_ref = old_base AND head_repo = ?1 AND kind = 'head_ref_force_pushed')
			WHERE sha IS NOT NULL)
		FROM wanted AS w
		WHERE NOT EXISTS (
			SELECT 1 FROM _findings WHERE repo = ?1 AND number = w.number AND about = w.about AND result <> 'elsewhere')
		ORDER BY number DESC`, db.Args{repo}, func(w *model.FindingWant) db.Args {
		return db.Args{
			&w.Number, &w.HeadSHA, db.Optional(&w.BaseRef), db.Optional(&w.BaseSHA), db.Optional(&w.ClosedAt),
			db.Optional(&w.Commits), &w.About, &w.Claimed, db.Optional(&w.OldBase), db.Optional(&w.ChangedAt),
			db.JSON(&w.OldHeads),
		}
	})
}
