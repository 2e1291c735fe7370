package dataset

import (
	_ "embed"

	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/model"
)

//go:embed happenings.sql
var happenings string

// RecordNews gives all that is new to a run. With the run 0 it takes one that was killed before it could do this, if there is one.
func RecordNews(c *db.Conn, run int64) error {
	return c.Exec(`
		INSERT OR IGNORE INTO _first_seen
		SELECT repo, number, what, key, coalesce(nullif(?, 0), (SELECT max(id) FROM _runs WHERE outcome = 'running'), 0)
		FROM (`+happenings+`)`, run)
}

// NewsItem has the same fields as store.News, which explains them.
type NewsItem struct {
	model.Ref
	What, Title     string
	At, FirstSeenAt model.Time
	Actor, Detail   string
	Verdict, Checks string
}

// NewsSince lists what happened since a time, and what happened earlier but was first seen since then.
// A repository's whole past is no news, although its first sync has just seen it.
func NewsSince(c *db.Conn, since model.Time, repos []string, history bool) ([]NewsItem, error) {
	return listNews(c, `(h.at >= ?2 OR r.started_at >= ?2 AND f.run > (SELECT run FROM firsts WHERE repo = h.repo))`, db.JSON(&repos), since, history)
}

// NewsOfRun lists what one run was the first to see.
func NewsOfRun(c *db.Conn, run int64, repos []string, history bool) ([]NewsItem, error) {
	return listNews(c, `f.run = ?2`, db.JSON(&repos), run, history)
}

func listNews(c *db.Conn, condition string, params ...any) ([]NewsItem, error) {
	return db.All(c, `
		WITH firsts AS MATERIALIZED (SELECT repo, min(run) AS run FROM _first_seen GROUP BY repo)
		SELECT h.repo, h.number, h.what, iif(?3 OR p.gone_ms IS NULL, p.title, NULL), h.at, r.started_at, h.actor,
		       CASE WHEN h.what = 'landed' THEN m.approved_by WHEN ?3 OR h.what NOT IN ('edited', 'deleted') OR h.key = '' THEN h.detail END, m.verdict, m.checks_at_merge
		FROM (`+happenings+`) AS h
		LEFT JOIN _first_seen AS f USING (repo, number, what, key)
		LEFT JOIN _runs AS r ON r.id = f.run
		JOIN _pulls AS p ON p.repo = h.repo AND p.number = h.number
		LEFT JOIN merges AS m ON h.what = 'landed' AND m.repo = h.repo AND m.number = h.number
		WHERE (?1 IS NULL OR h.repo IN (SELECT value FROM json_each(?1))) AND `+condition+`
		ORDER BY h.at DESC, h.repo, h.number, h.what, h.key`, params, func(i *NewsItem) db.Args {
		return db.Args{
			&i.Repo, &i.Number, &i.What, db.Optional(&i.Title), db.Optional(&i.At), db.Optional(&i.FirstSeenAt),
			db.Optional(&i.Actor), db.Optional(&i.Detail), db.Optional(&i.Verdict), db.Optional(&i.Checks),
		}
	})
}

// DropRemovedNews drops the keys of a pull request's earlier texts that are no longer there. That of an earlier title is the title itself.
func DropRemovedNews(c *db.Conn, ref model.Ref) error {
	return c.Exec(`
		DELETE FROM _first_seen WHERE repo = ?1 AND number = ?2 AND what = 'edited' AND key NOT IN (
			SELECT kind || coalesce(github_id, '') || coalesce(occurred_at, subject, '') FROM _revisions WHERE repo = ?1 AND number = ?2)`, ref.Repo, ref.Number)
}
