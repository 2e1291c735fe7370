package rows

import (
	"slices"

	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/model"
)

// Whoever has landed a pull request is an insider from then on, so a verdict does not follow from one record alone.
// It is stored all the same, because lists choose and count by it. The transaction that changes a landing also changes
// the verdicts that rest on it.

// insider is about the row a of _approvals.
const insider = `
	CASE WHEN trusted OR EXISTS (
	         SELECT 1 FROM _pulls WHERE landed_by = a.approver AND repo = a.repo AND landed_at <= a.judged_at) THEN 1
	     WHEN association IS NOT NULL THEN 0 END`

// verdict is about the row p of _pulls.
const verdict = `(
	SELECT CASE WHEN p.landed_how IS NULL THEN NULL
	            WHEN max(bearing = 'covers' AND insider IS 1 AND part IS NULL) THEN 'approved'
	            WHEN max(bearing = 'covers' AND insider IS 1) THEN 'self_approved'
	            WHEN max(bearing = 'covers' AND insider IS NULL) THEN 'unknown'
	            WHEN max(bearing = 'covers') THEN 'outsiders_only'
	            WHEN max(bearing = 'unsure') OR p.may_hide_approval THEN 'unknown'
	            WHEN max(bearing = 'outdated') THEN 'changed_after_approval'
	            ELSE 'unapproved' END
	FROM _approvals WHERE repo = p.repo AND number = p.number)`

// restingOn lists the pull requests with an approver whom only this one's landing makes an insider.
func restingOn(c *db.Conn, ref model.Ref) ([]model.Ref, error) {
	// Every time sorts before '~'.
	return db.Refs(c, `
		SELECT DISTINCT a.repo, a.number
		FROM _pulls AS p CROSS JOIN _approvals AS a ON a.repo = p.repo AND approver = landed_by AND NOT trusted
		WHERE p.repo = ? AND p.number = ? AND judged_at >= landed_at AND judged_at < coalesce((
			SELECT landed_at FROM _pulls
			WHERE landed_by = p.landed_by AND repo = p.repo AND landed_at IS NOT NULL AND id <> p.id
			ORDER BY landed_at), '~')`, ref.Repo, ref.Number)
}

// judging runs a change to the derived values of a pull request, and then stores the verdicts that it can have moved.
func judging(c *db.Conn, ref model.Ref, change func() error) error {
	before, err := restingOn(c, ref)
	if err != nil {
		return err
	}
	if err := change(); err != nil {
		return err
	}
	after, err := restingOn(c, ref)
	if err != nil {
		return err
	}
	// Unless the landing has moved, the two lists are the same.
	if slices.Equal(before, after) {
		before = nil
	}
	for _, moved := range slices.Concat([]model.Ref{ref}, before, after) {
		if err := judge(c, moved); err != nil {
			return err
		}
	}
	return nil
}

const (
	wrongInsiders = `repo = ?1 AND number = ?2 AND insider IS NOT ` + insider
	wrongVerdict  = `repo = ?1 AND number = ?2 AND landed_verdict IS NOT ` + verdict
)

func judge(c *db.Conn, ref model.Ref) error {
	err := c.Exec(`UPDATE _approvals AS a SET insider = `+insider+` WHERE `+wrongInsiders, ref.Repo, ref.Number)
	if err != nil {
		return err
	}
	return c.Exec(`UPDATE _pulls AS p SET landed_verdict = `+verdict+` WHERE `+wrongVerdict, ref.Repo, ref.Number)
}

// misjudged names the columns that judge would change.
func misjudged(c *db.Conn, ref model.Ref) ([]string, error) {
	return db.All(c, `
		SELECT 'insider' FROM _approvals AS a WHERE `+wrongInsiders+`
		UNION SELECT 'verdict' FROM _pulls AS p WHERE `+wrongVerdict, db.Args{ref.Repo, ref.Number}, db.One[string])
}
