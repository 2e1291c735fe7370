package store

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/prarchive/prarchive/store/internal/db"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/words"
)

// ListFilter narrows a repository's list of pull requests. Zero values let everything through.
type ListFilter struct {
	Repo                     string
	State                    string // open, draft, closed or merged
	Author, Label, Milestone string
	Since, Until             model.Time // bounds on when it was opened, both included
	Reverted                 bool
	ForcePushedAfterApproval bool
	Words                    words.Query
	History                  bool // Words also match what was edited away or deleted
	Before                   int  // keeps only lower numbers, which gives the next page
	Limit                    int
}

// Listed is one row of a list.
type Listed struct {
	Number                   int
	Title, State, Author     string
	Milestone                string
	CreatedAt                model.Time
	Labels                   []string
	Comments                 int
	Reverted, Gone           bool
	ForcePushedAfterApproval bool
	Hit                      *Hit // its best match, in a search
}

// List is a page of pull requests, the newest first.
type List struct {
	Rows   []Listed
	More   bool
	Capped bool          // see Hits
	Labels []model.Label // all the labels of the repository
}

// List gives one page of a repository's pull requests.
func (a *Archive) List(ctx context.Context, f ListFilter) (List, error) {
	return read(ctx, a, func(c *db.Conn) (list List, err error) {
		var marks model.Marks
		if err := c.Get(`SELECT marks FROM _repos WHERE repo = ?`, db.Args{f.Repo}, db.JSON(&marks)); err != nil {
			return list, err
		}
		var best map[int]match
		if list.Labels = marks.Labels; f.Words != nil {
			if best, list.Capped, err = bestMatches(c, f); err != nil {
				return list, err
			}
		}
		if list.Rows, err = listRows(c, f, slices.Sorted(maps.Keys(best))); err != nil {
			return list, err
		}
		if len(list.Rows) > f.Limit {
			list.Rows, list.More = list.Rows[:f.Limit], true
		}
		for i := 0; i < len(list.Rows) && f.Words != nil; i++ {
			hit, err := describeHit(c, best[list.Rows[i].Number].rowid, f.Words)
			if err != nil {
				return list, err
			}
			list.Rows[i].Hit = &hit
		}
		return list, nil
	})
}

// bestMatches gives the best match in each pull request that has one.
func bestMatches(c *db.Conn, f ListFilter) (best map[int]match, capped bool, err error) {
	type numbered struct {
		match
		number int
	}
	query, param := matchQuery(f.Words)
	found, err := db.All(c, `
		WITH found (at, rank) AS (`+query+` LIMIT ?4)
		SELECT at, rank, CASE at >> 40
			WHEN 0 THEN (SELECT number FROM _pulls WHERE id = at)
			WHEN 1 THEN (SELECT number FROM _items WHERE id = at - (1 << 40))
			ELSE (SELECT number FROM _revisions WHERE id = at - (1 << 41)) END
		FROM found`, db.Args{param, f.Repo, f.History, MaxRanked + 1}, func(m *numbered) db.Args { return db.Args{&m.rowid, &m.rank, &m.number} })
	best = map[int]match{}
	for _, m := range found {
		if known, ok := best[m.number]; !ok || m.rank < known.rank {
			best[m.number] = m.match
		}
	}
	return best, len(found) > MaxRanked, err
}

func listRows(c *db.Conn, f ListFilter, numbers []int) ([]Listed, error) {
	conditions, params := []string{"repo = ?1"}, db.Args{f.Repo}
	for _, filter := range []struct {
		applies   bool
		condition string
		params    db.Args
	}{
		{f.Before > 0, "number < ?", db.Args{f.Before}},
		{f.State == "draft", "state = 'open' AND draft", nil},
		{f.State != "" && f.State != "draft", "state = ?", db.Args{f.State}},
		{f.Author != "", "author = ?", db.Args{f.Author}},
		{f.Label != "", "number IN (SELECT number FROM _labels WHERE repo = ?1 AND label = ? COLLATE NOCASE)", db.Args{f.Label}},
		{f.Milestone != "", "milestone = ? COLLATE NOCASE", db.Args{f.Milestone}},
		{f.Since != "", "created_at >= ?", db.Args{f.Since}},
		{f.Until != "", "created_at <= ?", db.Args{f.Until}},
		{f.Reverted, "number IN (SELECT reverted_number FROM _reverts WHERE reverted_repo = ?1 AND standing)", nil},
		{f.ForcePushedAfterApproval, "force_pushed_after_approval", nil},
		{f.Words != nil, "number IN (SELECT value FROM json_each(?))", db.Args{cmp.Or(db.JSONText(&numbers), "[]")}},
	} {
		if filter.applies {
			conditions, params = append(conditions, filter.condition), append(params, filter.params...)
		}
	}
	// The inner query reads only the index of the columns that filters use.
	return db.All(c, `
		WITH page AS MATERIALIZED (SELECT id FROM _pulls WHERE `+strings.Join(conditions, " AND ")+` ORDER BY number DESC LIMIT ?)
		SELECT number, coalesce(title, ''), iif(state = 'open' AND draft, 'draft', coalesce(state, '')), coalesce(author, 'ghost'),
		       coalesce(milestone, ''), coalesce(created_at, ''), human_comments, gone_ms IS NOT NULL, force_pushed_after_approval,
		       EXISTS (SELECT 1 FROM _reverts WHERE reverted_repo = p.repo AND reverted_number = p.number AND standing),
		       (SELECT json_group_array(label) FROM _labels WHERE repo = p.repo AND number = p.number)
		FROM page CROSS JOIN _pulls AS p USING (id) ORDER BY number DESC`, append(params, f.Limit+1), func(l *Listed) db.Args {
		return db.Args{&l.Number, &l.Title, &l.State, &l.Author, &l.Milestone, &l.CreatedAt, &l.Comments, &l.Gone, &l.ForcePushedAfterApproval, &l.Reverted, db.JSON(&l.Labels)}
	})
}
