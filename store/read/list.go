package read

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/model"
)

// Listed is one row of a list.
type Listed struct {
	Repo                     string
	Number                   int
	Title, State, Author     string
	AuthorDeleted            bool
	FormerAuthor             string // who that was, if the archive saw it in time
	Milestone                string
	CreatedAt, LandedAt      model.Time
	Verdict, Checks, Release string
	Labels                   []string
	Comments                 int
	Reverted, Gone           bool
	ForcePushedAfterApproval bool
	// In a search, Matches counts the texts that match, Hits has the best of them, and Hit is the very best.
	Matches int
	Hits    []Hit
	Hit     *Hit

	id int64
}

// Ref names the row's pull request.
func (l Listed) Ref() model.Ref { return model.Ref{Repo: l.Repo, Number: l.Number} }

// List is a page of pull requests, the newest first.
type List struct {
	Rows   []Listed
	Total  int // on all pages
	More   bool
	Labels []model.Label // all the labels of the repository
}

// hitsPerRow is how many matches a row describes, unless the filter names that one pull request.
const hitsPerRow = 4

// List gives one page of pull requests. With a Limit of 0 it only counts them.
func (a *Archive) List(ctx context.Context, f ListFilter) (List, error) {
	return store.Ask(ctx, a.Reader, func(c *db.Conn) (list List, err error) {
		var marks model.Marks
		if err := c.Get(`SELECT marks FROM _repos WHERE repo = ?`, db.Args{f.Repo}, db.JSON(&marks)); err != nil {
			return list, err
		}
		where, params := f.where()
		var found map[int64][]match
		if list.Labels = marks.Labels; f.Words != nil {
			if found, err = matchesByPull(c, f); err != nil {
				return list, err
			}
			ids := slices.Sorted(maps.Keys(found))
			where, params = where+" AND id IN (SELECT value FROM json_each(?))", append(params, cmp.Or(db.JSONText(&ids), "[]"))
		}
		if err := c.Get(`SELECT count(*) FROM _pulls AS p WHERE `+where, params, &list.Total); err != nil {
			return list, err
		}
		if list.Rows, err = listRows(c, f, where, params); err != nil {
			return list, err
		}
		list.More = f.Offset+len(list.Rows) < list.Total
		for i, row := range list.Rows {
			if err := list.Rows[i].describe(c, f, found[row.id]); err != nil {
				return list, err
			}
		}
		return list, nil
	})
}

func (l *Listed) describe(c *db.Conn, f ListFilter, found []match) error {
	slices.SortStableFunc(found, func(a, b match) int { return cmp.Compare(a.rank, b.rank) })
	if l.Matches = len(found); f.Number == 0 {
		found = found[:min(len(found), hitsPerRow)]
	}
	for _, m := range found {
		hit, err := describeHit(c, m.rowid, f.Words)
		if err != nil {
			return err
		}
		l.Hits, l.Hit = append(l.Hits, hit), cmp.Or(l.Hit, &hit)
	}
	return nil
}

// matchesByPull gives every match, by the id of its pull request. Cutting them short would lose some that the other filters keep.
func matchesByPull(c *db.Conn, f ListFilter) (map[int64][]match, error) {
	type placed struct {
		match
		pull int64
	}
	query, param := matchQuery(f.Words)
	found := map[int64][]match{}
	return found, db.Each(c, `
		WITH found (at, rank) AS MATERIALIZED (`+query+`)
		SELECT at, rank, CASE at >> 40
			WHEN 0 THEN at
			WHEN 1 THEN (SELECT p.id FROM _items AS i JOIN _pulls AS p USING (repo, number) WHERE i.id = at - (1 << 40))
			ELSE (SELECT p.id FROM _revisions AS r JOIN _pulls AS p USING (repo, number) WHERE r.id = at - (1 << 41)) END
		FROM found`, db.Args{param, f.Repo, f.History},
		func(m *placed) db.Args { return db.Args{&m.rowid, &m.rank, &m.pull} },
		func(m placed) { found[m.pull] = append(found[m.pull], m.match) })
}

func listRows(c *db.Conn, f ListFilter, where string, params db.Args) ([]Listed, error) {
	order := "number DESC"
	if f.Repo == "" {
		order = "created_at DESC, number DESC, id DESC"
	}
	// The inner query keeps the costly columns to the rows of one page.
	return db.All(c, `
		WITH page AS MATERIALIZED (SELECT id FROM _pulls AS p WHERE `+where+` ORDER BY `+order+` LIMIT ? OFFSET ?)
		SELECT id, repo, number, title, iif(state = 'open' AND draft, 'draft', state), coalesce(author, 'ghost'), `+listedAsDeleted+` IS 1, former_author ->> 'login',
		       milestone, created_at, landed_at, `+listedVerdict+`, `+listedChecks+`, `+listedRelease+`,
		       human_comments, gone_ms IS NOT NULL, `+listedForcePushed+`, `+listedReverted+`,
		       (SELECT json_group_array(label) FROM _labels WHERE repo = p.repo AND number = p.number)
		FROM page CROSS JOIN _pulls AS p USING (id) ORDER BY `+order, append(params, f.Limit, f.Offset), func(l *Listed) db.Args {
		return db.Args{
			&l.id, &l.Repo, &l.Number, db.Optional(&l.Title), db.Optional(&l.State), &l.Author, &l.AuthorDeleted, db.Optional(&l.FormerAuthor),
			db.Optional(&l.Milestone), db.Optional(&l.CreatedAt), db.Optional(&l.LandedAt), db.Optional(&l.Verdict), db.Optional(&l.Checks), db.Optional(&l.Release),
			&l.Comments, &l.Gone, &l.ForcePushedAfterApproval, &l.Reverted, db.JSON(&l.Labels),
		}
	})
}
