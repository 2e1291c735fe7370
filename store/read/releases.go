package read

import (
	"context"

	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/model"
)

// Shipped is a pull request with what release notes say of it.
type Shipped struct {
	model.Ref
	Tag                string
	At                 model.Time
	Title, URL, Author string
	ByPerson, First    bool // First: it is the first that its author has landed in that repository
	Labels             []string
	Closes             []model.Ref
	// Undoes are those of the same release that it reverts. Undone means that something in that release reverts it.
	Undoes []int
	Undone bool
	Copy   bool // it is a backport, and its originals are in the same release
}

// Shipped lists what the releases of a period hold, the latest release first.
func (a *Archive) Shipped(ctx context.Context, f Filter, p model.Period) ([]Shipped, error) {
	return store.Ask(ctx, a.Reader, func(c *db.Conn) (_ []Shipped, err error) {
		if f, err = f.resolve(c); err != nil {
			return nil, err
		}
		return db.All(c, `
			WITH firsts AS MATERIALIZED (
				SELECT repo, number, min(landed_at) FROM prs WHERE landed_at IS NOT NULL AND author IS NOT NULL
				GROUP BY repo, coalesce(author_id, lower(author))
			), undoing AS MATERIALIZED (
				SELECT v.repo, v.number, reverted_number FROM reverts AS v
				JOIN _shipped AS s ON s.repo = reverted_repo AND s.number = reverted_number AND s.repo = v.repo
				WHERE landed AND extent = 'whole' AND s.released_in = coalesce(
					(SELECT released_in FROM _shipped WHERE repo = v.repo AND number = v.number),
					(SELECT released_in FROM _commits WHERE repo = v.repo AND sha = v.sha)))
			SELECT repo, number, released_in, released_at, title, url, author, NOT author_is_bot,
			       (repo, number) IN (SELECT repo, number FROM firsts), `+own("pr_labels", "json_group_array(label)")+`,
			       `+own("pr_closing_issues", "json_group_array(json_object('repo', issue_repo, 'number', "+
			"issue_number))")+`,
			       `+own("undoing", "json_group_array(reverted_number)")+`,
			       (repo, number) IN (SELECT repo, reverted_number FROM undoing),
			       coalesce((SELECT min(s.released_in IS p.released_in) FROM _backports AS b
			                 LEFT JOIN _shipped AS s ON s.repo = original_repo AND s.number = original_number
			                 WHERE b.repo = p.repo AND b.number = p.number), false)
			FROM prs AS p WHERE `+f.Where()+` AND `+During("released_at", p)+` AND gone_at IS NULL
			ORDER BY released_at DESC, repo, released_in, landed_at, number`, nil, func(s *Shipped) db.Args {
			return db.Args{
				&s.Repo, &s.Number, &s.Tag, &s.At, db.Optional(&s.Title), &s.URL, db.Optional(&s.Author), &s.ByPerson,
				&s.First, db.JSON(&s.Labels), db.JSON(&s.Closes), db.JSON(&s.Undoes), &s.Undone, &s.Copy,
			}
		})
	})
}
