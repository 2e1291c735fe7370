package issue

import (
	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/model"
)

// Want is the issues of a pull request that has changed since they were asked for.
type Want struct {
	Pull   model.Ref
	Basis  string
	Issues []model.Ref
}

// Wants lists those of a repository, or unless the number is 0 those of one pull request. With again it lists all.
func Wants(c *db.Conn, repo string, number int, again bool) ([]Want, error) {
	return db.All(c, `
		SELECT repo, number, w.basis, issues FROM (
			SELECT repo, number, coalesce(updated_at, '') || ' ' || count(*) || ' ' || sum(issue_number) AS basis,
			       json_group_array(json_object('repo', issue_repo, 'number', issue_number)) AS issues
			FROM pr_closing_issues CROSS JOIN _pulls USING (repo, number)
			WHERE repo = ?1 AND ?2 IN (0, number) AND gone_ms IS NULL GROUP BY number) AS w
		LEFT JOIN _issue_reads AS r USING (repo, number)
		WHERE ?3 OR r.basis IS NOT w.basis ORDER BY number DESC`, db.Args{repo, number, again},
		func(w *Want) db.Args { return db.Args{&w.Pull.Repo, &w.Pull.Number, &w.Basis, db.JSON(&w.Issues)} })
}

// MarkRead notes that GitHub has answered about all the issues of a Want.
func MarkRead(c *db.Conn, w Want) error {
	return c.Exec(`INSERT OR REPLACE INTO _issue_reads VALUES (?, ?, ?)`, w.Pull.Repo, w.Pull.Number, w.Basis)
}
