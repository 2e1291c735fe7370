package revert

import (
	"cmp"
	"slices"
	"strings"

	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/derive"
	"github.com/prarchive/prarchive/store/model"
)

// onAnotherBranch reports whether a revert leaves its target's own branch as it was. A branch that is no longer used
// does not count, since it may only have been renamed.
func onAnotherBranch(c *db.Conn, l Link) (bool, error) {
	if l.Of.Number == 0 || !strings.EqualFold(l.By.Repo, l.Of.Repo) {
		return false, nil
	}
	ours, oursErr := branchesOf(c, l.By, l.SHA)
	theirs, err := branchesOf(c, l.Of, "")
	if err = cmp.Or(oursErr, err); err != nil || len(ours) == 0 || len(theirs) == 0 ||
		slices.ContainsFunc(ours, func(name string) bool { return slices.Contains(theirs, name) }) {
		return false, err
	}
	var inUse bool
	err = c.Get(`
		SELECT EXISTS (SELECT 1 FROM _branches WHERE repo = ?1 AND branch = ?2 AND is_default)
		    OR EXISTS (SELECT 1 FROM _activity WHERE repo = ?1 AND branch = ?2 AND is_default AND read_at >= ?3)
		    OR EXISTS (SELECT 1 FROM _pulls WHERE repo = ?1 AND base_ref = ?2 AND (state = 'open' OR landed_at > ?3))`,
		db.Args{l.Of.Repo, theirs[len(theirs)-1], l.At}, &inUse)
	return inUse, err
}

// branchesOf gives the branch on which a pull request or a commit landed. If that branch is another pull request's own,
// those that it was carried to follow.
func branchesOf(c *db.Conn, ref model.Ref, sha string) ([]string, error) {
	if ref.Number == 0 {
		return db.All(c, `
			SELECT branch FROM _branches CROSS JOIN _branch_commits USING (repo, branch) WHERE repo = ? AND sha = ?`,
			db.Args{ref.Repo, sha}, db.One[string])
	}
	names, err := db.All(c, `
		WITH RECURSIVE carried (branch, at) AS (
			SELECT base_ref, landed_at FROM _pulls WHERE repo = ?1 AND number = ?2 AND base_ref IS NOT NULL
			UNION SELECT p.base_ref, p.landed_at FROM carried CROSS JOIN _pulls AS p
			WHERE p.number = (
				SELECT min(number) FROM _pulls
				WHERE repo = ?1 AND head_ref = branch AND head_repo = ?1 AND landed_at > at) AND p.repo = ?1
			  AND p.base_ref IS NOT NULL
		)
		SELECT branch FROM carried ORDER BY at`, db.Args{ref.Repo, ref.Number}, db.One[string])
	return slices.DeleteFunc(names, derive.IsStackBase), err
}
