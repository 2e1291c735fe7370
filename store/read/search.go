package read

import (
	"cmp"
	"context"
	"slices"

	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/rows"
)

// Search is a full-text search.
type Search struct {
	Words   Words
	Repo    string // "" for all
	History bool   // also what was edited away or deleted
	Limit   int
}

// Hit is one text that a search found.
type Hit struct {
	model.Ref
	Title      string // of its pull request
	Kind       model.Kind
	Anchor     string
	Author     string
	OccurredAt model.Time
	Status     string // "", "edited" or "deleted"
	Snippet    []Fragment
}

// Hits is the result of a search, the best first.
type Hits struct {
	List []Hit
	// Capped means that there were more than MaxRanked matches, and only that many were ranked.
	Capped bool
	// Behind means that a writer has added texts that are not in the index yet.
	Behind bool
}

// MaxRanked is how many matches are ranked at most, which keeps a search for a common word quick. Titles and
// descriptions come first, so they are always among them.
const MaxRanked = 5000

// matches finds the rowids and ranks of the texts that match the FTS5 query ?1. The parameter ?2 is a repository or "",
// and ?3 says whether to include history. Package index explains the rowids.
const matches = `
	SELECT s.rowid, bm25(_search, 4, 1) FROM _search AS s
	WHERE _search MATCH ?1 AND CASE s.rowid >> 40
		WHEN 0 THEN ?2 = '' OR (SELECT repo = ?2 FROM _pulls WHERE id = s.rowid)
		WHEN 1 THEN (SELECT ?2 IN ('', repo) AND (?3 OR gone_ms IS NULL) FROM _items WHERE id = s.rowid - (1 << 40))
		ELSE ?3 AND (SELECT ?2 IN ('', repo) FROM _revisions WHERE id = s.rowid - (1 << 41)) END`

// scanned does the same as matches for words that the index cannot find. Its ?1 is a JSON list of texts that must all
// occur.
const scanned = `
	SELECT id, 0 FROM (
		SELECT id, repo, 0 AS past, coalesce(title, '') || ' ' || coalesce(body, '') AS text FROM _pulls
		UNION ALL SELECT (1 << 40) + id, repo, gone_ms IS NOT NULL, body FROM _items WHERE kind IN ` + rows.SearchedKinds + ` AND body <> ''
		UNION ALL SELECT (1 << 41) + id, repo, 1, coalesce(body, subject) FROM _revisions)
	WHERE ?2 IN ('', repo) AND (?3 OR NOT past) AND NOT EXISTS (SELECT 1 FROM json_each(?1) WHERE instr(lower(text), lower(value)) = 0)`

type match struct {
	rowid int64
	rank  float64
}

// matchQuery gives a query for rowids and ranks, and its first parameter.
func matchQuery(q Words) (query, param string) {
	if q.Indexed() {
		return matches, q.FTS()
	}
	literals := q.Literals()
	return scanned, db.JSONText(&literals)
}

// Search finds texts in titles, descriptions, comments, reviews, review comments and commit messages.
func (a *Archive) Search(ctx context.Context, search Search) (Hits, error) {
	return store.Interruptible(ctx, a.Reader, func() (Hits, error) {
		return store.Ask(ctx, a.Reader, func(c *db.Conn) (hits Hits, err error) {
			if search.Repo != "" {
				repo, err := rows.RequireRepo(c, search.Repo)
				if err != nil {
					return hits, err
				}
				search.Repo = repo.Name
			}
			query, param := matchQuery(search.Words)
			found, err := db.All(c, query+` LIMIT ?4`, db.Args{param, search.Repo, search.History, max(MaxRanked, search.Limit) + 1},
				func(m *match) db.Args { return db.Args{&m.rowid, &m.rank} })
			if err != nil {
				return hits, err
			}
			hits.Capped = len(found) > max(MaxRanked, search.Limit)
			slices.SortStableFunc(found, func(a, b match) int { return cmp.Compare(a.rank, b.rank) })
			for _, m := range found[:min(len(found), search.Limit)] {
				hit, err := describeHit(c, m.rowid, search.Words)
				if err != nil {
					return hits, err
				}
				hits.List = append(hits.List, hit)
			}
			err = c.Get(`SELECT items < coalesce((SELECT max(id) FROM _items), 0) FROM _indexed`, nil, &hits.Behind)
			return hits, err
		})
	})
}

// hitRows holds the query for a pull request, an item and a revision, in the order of their rowids in the search index.
var hitRows = [...]string{
	`SELECT repo, number, 'pull_request' AS kind, '' AS anchor, author, created_at AS at, iif(gone_ms, 'deleted', '') AS status,
	        coalesce(title, '') || char(10) || coalesce(body, '') AS text FROM _pulls WHERE id = ?`,
	`SELECT repo, number, kind, anchor, actor AS author, occurred_at AS at, iif(gone_ms, 'deleted', '') AS status, body AS text FROM _items WHERE id = ?`,
	`SELECT repo, number, kind, anchor, editor AS author, occurred_at AS at, 'edited' AS status, coalesce(body, subject) AS text FROM _revisions WHERE id = ?`,
}

func describeHit(c *db.Conn, rowid int64, q Words) (h Hit, err error) {
	var text string
	err = c.Get(`
		SELECT repo, number, coalesce(p.title, ''), kind, anchor, coalesce(h.author, ''), coalesce(at, ''), status, text
		FROM (`+hitRows[rowid>>40]+`) AS h JOIN _pulls AS p USING (repo, number)`, db.Args{rowid & (1<<40 - 1)},
		&h.Repo, &h.Number, &h.Title, &h.Kind, &h.Anchor, &h.Author, &h.OccurredAt, &h.Status, &text)
	h.Snippet = q.Snippet(text)
	return h, err
}
