package read

import (
	"cmp"
	"context"
	"math"

	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/rows"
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

// Page says which part of a list is wanted, besides the limit of its Search.
type Page struct {
	Offset int
	Before int // unless it is 0, the list has only lower numbers
}

// List gives one page of pull requests. With a Limit of 0 it only counts them.
func (a *Archive) List(ctx context.Context, s Search, page Page) (List, error) {
	return store.Ask(ctx, a.Reader, func(c *db.Conn) (list List, err error) {
		if s.Filter, err = s.Filter.resolve(c); err != nil {
			return list, err
		}
		repo, err := rows.RepoByName(c, s.Filter.oneRepo())
		if err != nil {
			return list, err
		}
		list.Labels = repo.Marks.Labels
		chosen, err := choose(c, s, cmp.Or(page.Before, math.MaxInt))
		if err != nil {
			return list, err
		}
		list.Total = chosen.count
		if list.Rows, err = listRows(c, s, chosen.where, append(chosen.params, s.Limit, page.Offset)); err != nil {
			return list, err
		}
		list.More = page.Offset+len(list.Rows) < list.Total
		return list, describeRows(c, s, list.Rows, chosen.matches)
	})
}

func describeRows(c *db.Conn, s Search, page []Listed, matches map[model.Ref][]match) error {
	var shown []match
	for _, row := range page {
		shown = append(shown, matches[row.Ref()]...)
	}
	scores, err := s.rank(c, shown)
	if err != nil {
		return err
	}
	for i, row := range page {
		scores.sort(matches[row.Ref()])
		if err := page[i].describe(c, s, matches[row.Ref()]); err != nil {
			return err
		}
	}
	return nil
}

func (l *Listed) describe(c *db.Conn, s Search, found []match) error {
	l.Matches = len(found)
	if !s.Filter.Asks("number") {
		found = found[:min(len(found), hitsPerRow)]
	}
	for _, m := range found {
		hit, err := describeHit(c, m.rowid, s.Words)
		if err != nil {
			return err
		}
		l.Hits, l.Hit = append(l.Hits, hit), cmp.Or(l.Hit, &hit)
	}
	return nil
}

// choice is the pull requests on all pages of a list.
type choice struct {
	where   string // true of their rows p of prs
	params  db.Args
	count   int
	matches map[model.Ref][]match
}

// choose takes only the numbers below a limit.
func choose(c *db.Conn, s Search, below int) (choice, error) {
	if s.Words != nil {
		return chooseByWords(c, s, below)
	}
	chosen := choice{where: s.Filter.Where() + " AND number < ?", params: db.Args{below}}
	err := c.Get(`SELECT count(*) FROM prs AS p WHERE `+chosen.where, chosen.params, &chosen.count)
	return chosen, err
}

func chooseByWords(c *db.Conn, s Search, below int) (choice, error) {
	query, params := s.matches()
	matches, numbers := map[model.Ref][]match{}, map[string][]int{}
	err := db.Each(c, query, params, (*match).fields, func(m match) {
		if m.Number < below {
			matches[m.Ref] = append(matches[m.Ref], m)
		}
	})
	for ref := range matches {
		numbers[ref.Repo] = append(numbers[ref.Repo], ref.Number)
	}
	const where = `(repo, number) IN (SELECT r.key, n.value FROM json_each(?) AS r, json_each(r.value) AS n)`
	return choice{where, db.Args{db.JSON(&numbers)}, len(matches), matches}, err
}

// listRows is given the limit and the offset as its last parameters.
func listRows(c *db.Conn, s Search, where string, params db.Args) ([]Listed, error) {
	order := "number DESC"
	if s.Filter.oneRepo() == "" {
		order = "created_at DESC, number DESC, repo"
	}
	// The inner query keeps the costly columns to the rows of one page.
	return db.All(c, `
		WITH page AS MATERIALIZED (
			SELECT repo, number FROM prs AS p WHERE `+where+` ORDER BY `+order+` LIMIT ? OFFSET ?)
		SELECT repo, number, title, iif(state = 'open' AND draft, 'draft', state),
		       coalesce(author, 'ghost'), `+authorDeleted+` IS 1, former_author,
		       milestone, created_at, landed_at, landed_verdict, `+checksOf+`, released_in,
		       `+own("pr_metrics", "human_comments")+`, gone_at IS NOT NULL, `+forcePushedLate+`, reverted,
		       `+own("pr_labels", "json_group_array(label)")+`
		FROM page CROSS JOIN prs AS p USING (repo, number) ORDER BY `+order, params, func(l *Listed) db.Args {
		return db.Args{
			&l.Repo, &l.Number, db.Optional(&l.Title), db.Optional(&l.State),
			&l.Author, &l.AuthorDeleted, db.Optional(&l.FormerAuthor),
			db.Optional(&l.Milestone), db.Optional(&l.CreatedAt), db.Optional(&l.LandedAt),
			db.Optional(&l.Verdict), db.Optional(&l.Checks), db.Optional(&l.Release),
			db.Optional(&l.Comments), &l.Gone, db.Optional(&l.ForcePushedAfterApproval), &l.Reverted,
			db.JSON(&l.Labels),
		}
	})
}
