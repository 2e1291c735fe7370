package dataset

import (
	_ "embed"

	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/model"
)

// The news is which run first saw each thing that a digest tells of. No view shows it.
var news = Dataset{Tables: []Table{{Name: "_first_seen", Of: OfPull, ByRepo: true}}}

// Happenings is a query for the things that a digest tells of.
//
//go:embed happenings.sql
var Happenings string

// RecordNews gives all that is new to the run that is reading, or else to one that was killed before it could do
// this. What an upgrade or other rules bring to light is no run's news.
func RecordNews(c *db.Conn) error {
	return c.Exec(`
		INSERT OR IGNORE INTO _first_seen
		SELECT repo, number, what, key, coalesce((
			SELECT id FROM _runs WHERE outcome IN ('running', 'killed') AND command IN ` + Reading + `
			  AND id > (SELECT coalesce(max(id), 0) FROM _runs WHERE outcome NOT IN ('running', 'killed'))
			ORDER BY id DESC), 0)
		FROM (` + Happenings + `)`)
}

// Reading lists, for use in SQL, the commands that read from a source.
const Reading = `('sync', 'import', 'demo')`

// DropRemovedNews drops the keys of a pull request's earlier texts that are no longer there.
// That of an earlier title is the title itself.
func DropRemovedNews(c *db.Conn, ref model.Ref) error {
	return c.Exec(`
		DELETE FROM _first_seen WHERE repo = ?1 AND number = ?2 AND what = 'edited' AND key NOT IN (
			SELECT kind || coalesce(github_id, '') || coalesce(occurred_at, subject, '') FROM _revisions
			WHERE repo = ?1 AND number = ?2)`, ref.Repo, ref.Number)
}
