package backport

import (
	"time"

	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/model"
)

// shownByBranches gives the claims that only git makes: picked commits, and equal patches.
func shownByBranches(c *db.Conn) (all []claimant, err error) {
	repos, err := db.All(c, `SELECT DISTINCT repo FROM _branches WHERE NOT is_default`, nil, db.One[string])
	for _, repo := range repos {
		shown, err := shownIn(c, repo)
		if err != nil {
			return nil, err
		}
		all = append(all, shown...)
	}
	return all, err
}

// sameChange is equal for two prints of the same change. The sum of a change that only moves lines is missing.
const sameChange = `(print -> 'sum') || ' ' || (print ->> '$.files[0].p')`

func shownIn(c *db.Conn, repo string) (all []claimant, err error) {
	originals, err := changesOnDefault(c, repo)
	if err != nil {
		return nil, err
	}
	type picked struct {
		branch, sha, change, message string
		number                       int
		at                           model.Time
		own                          bool // its pull request is one into this branch
	}
	// A commit that a branch has only merged in is left out, and so is a pull request's own landing on another line.
	commits, err := db.All(c, `
		SELECT b.branch, b.sha, `+sameChange+`, c.message, b.number, c.committed_at, p.base_ref IS b.branch
		FROM _branches AS line CROSS JOIN _branch_commits AS b USING (repo, branch)
		CROSS JOIN _commits AS c ON c.repo = b.repo AND c.via = b.sha
		LEFT JOIN _pulls AS p ON p.repo = b.repo AND p.number = b.number
		WHERE b.repo = ?1 AND NOT is_default AND b.gone_ms IS NULL AND (p.base_ref IS b.branch OR c.sha = b.sha
		  AND c.merged IS NULL AND NOT EXISTS (
		      SELECT 1 FROM _branch_commits WHERE repo = ?1 AND branch = p.base_ref AND sha = b.sha))
		UNION ALL
		SELECT base_ref, head_sha, `+sameChange+`, NULL, number, created_at, true FROM _pulls
		JOIN _heads USING (repo, number)
		WHERE repo = ?1 AND sha = head_sha
		  AND base_ref IN (SELECT branch FROM _branches WHERE repo = ?1 AND NOT is_default)`,
		db.Args{repo}, func(p *picked) db.Args {
			return db.Args{
				&p.branch, &p.sha, db.Optional(&p.change), db.Optional(&p.message), db.Optional(&p.number),
				db.Optional(&p.at), &p.own,
			}
		})
	for _, p := range commits {
		claims := readMessage(p.message)
		if number := originals[p.change]; number != 0 {
			claims = append(claims, Claim{Evidence: Patch, Ref: model.Ref{Number: number}})
		}
		if !p.own && p.number != 0 {
			claims = append(claims, Claim{Evidence: Commit, Ref: model.Ref{Number: p.number}})
		}
		by := claimant{Link: Link{By: model.Ref{Repo: repo}, Branch: p.branch, Landed: true, SHA: p.sha, At: p.at}}
		by.closedAt = p.at.Add(clockSlack)
		if p.own && len(claims) > 0 {
			by = claimant{}
			err := c.Get(pullClaimants+` WHERE repo = ? AND number = ?`, db.Args{repo, p.number},
				claimantPlaces(&by)...)
			if err != nil {
				return nil, err
			}
		}
		by.claims = claims
		all = append(all, by)
	}
	return all, err
}

// clockSlack allows for a committer's clock.
const clockSlack = 10 * time.Minute

// changesOnDefault gives the pull request that first brought each change to the default branch.
func changesOnDefault(c *db.Conn, repo string) (map[string]int, error) {
	type row struct {
		change string
		number int
	}
	numbers := map[string]int{}
	return numbers, db.Each(c, `
		SELECT change, number FROM (
			SELECT `+sameChange+` AS change, b.number, position
			FROM _branches CROSS JOIN _branch_commits AS b USING (repo, branch)
			CROSS JOIN _commits AS c ON c.repo = b.repo AND c.via = b.sha
			WHERE b.repo = ? AND is_default AND b.number IS NOT NULL AND b.gone_ms IS NULL)
		WHERE change IS NOT NULL ORDER BY position DESC`, db.Args{repo},
		func(r *row) db.Args { return db.Args{&r.change, &r.number} }, func(r row) { numbers[r.change] = r.number })
}
