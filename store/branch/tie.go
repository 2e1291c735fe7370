package branch

import "github.com/prarchive/prarchive/store/db"

// pullOf gives the pull request that the push p landed, or whose own branch it went to. A push that was tied to a pull
// request stays so once that is forgotten, or it would pass for a direct one.
const pullOf = `coalesce(
	(SELECT max(number) FROM _pulls
	 WHERE landed_sha = p.after_sha AND +repo = p.repo AND p.fork = ''
	   AND (base_ref = p.branch OR base_ref LIKE 'gh/%/base')),
	(SELECT number FROM _branch_commits
	 WHERE repo = p.repo AND branch = p.branch AND sha = p.after_sha AND p.fork = '' AND p.how = 'push'),
	(SELECT min(+number) FROM _pulls
	 WHERE repo = p.repo AND head_ref = p.branch AND head_repo = iif(p.fork = '', p.repo, p.fork) COLLATE NOCASE
	   AND p.occurred_at <= coalesce(closed_at, p.occurred_at) AND NOT EXISTS (
		SELECT 1 FROM _activity WHERE repo = p.repo AND fork = p.fork AND branch = p.branch AND is_default)),
	iif(EXISTS (SELECT 1 FROM _pulls WHERE repo = p.repo AND number = p.number), NULL, p.number))`

// Tie gives each push of a repository its pull request. It runs after the commits of the branches have theirs.
func Tie(c *db.Conn, repo string) error {
	return c.Exec(`UPDATE _pushes AS p SET number = `+pullOf+` WHERE repo = ? AND number IS NOT `+pullOf, repo)
}

// Untied reports whether any push is stored with another pull request than it has now.
func Untied(c *db.Conn, repo string) (untied bool, err error) {
	err = c.Get(`SELECT 1 FROM _pushes AS p WHERE repo = ? AND number IS NOT `+pullOf, db.Args{repo}, &untied)
	return untied, err
}
