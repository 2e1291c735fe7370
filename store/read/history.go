package read

import (
	"cmp"

	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/rows"
	"github.com/prarchive/prarchive/store/story"
)

// historyDropper takes what is gone out of stories. It also looks up what they quote from other pull
// requests and from branches.
type historyDropper struct {
	conn     *db.Conn
	replaced map[string]bool // the heads that force-pushes have replaced, some of which no sync has seen as commits
}

func newHistoryDropper(c *db.Conn) (historyDropper, error) {
	h := historyDropper{c, map[string]bool{}}
	return h, db.Each(c, `SELECT before_sha FROM force_pushes WHERE before_sha IS NOT NULL`,
		nil, db.One[string], func(sha string) { h.replaced[sha] = true })
}

func (h historyDropper) drop(s *story.Story) (err error) {
	s.DropHistory(func(e *story.Entry) (outdated bool) {
		if e.Kind == model.CrossReferenced {
			source, lookErr := rows.RepoByName(h.conn, e.Source.Repo)
			err = cmp.Or(err, lookErr, h.conn.Get(`
				SELECT gone_ms IS NOT NULL OR coalesce(trim(title) <> ?, false) FROM _pulls
				WHERE repo = ? AND number = ?`,
				db.Args{e.Quote, source.Name, e.Source.Number}, &outdated))
			return outdated
		}
		// A commit is gone if it stands nowhere that it was seen.
		err = cmp.Or(err, h.conn.Get(`
			SELECT coalesce(min(gone), ?3) FROM (
				SELECT coalesce(i.gone_ms, p.gone_ms) IS NOT NULL AS gone FROM _items AS i
				CROSS JOIN _pulls AS p USING (repo, number)
				WHERE kind IN ('committed', 'merged') AND subject = ?2
				UNION ALL SELECT gone_ms IS NOT NULL FROM _branches CROSS JOIN _branch_commits USING (repo, branch)
				WHERE repo = ?1 AND sha = ?2)`,
			db.Args{s.Repo, e.Subject, h.replaced[e.Subject]}, &outdated))
		return outdated
	})
	return err
}
