package store

import (
	"cmp"
	"context"
	"slices"

	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/words"
)

const searchedKinds = `('commented', 'reviewed', 'review_comment', 'committed', 'commit_commented')`

// indexNewTexts gives FTS5 the memory to make one segment of them, and has it merge segments half as often as by default.
func indexNewTexts(s *session) error {
	return s.script(`
		INSERT INTO _search (_search, rank) VALUES ('hashsize', 8 << 20), ('automerge', 8);

		INSERT INTO _search (rowid, title, body)
		SELECT id, title, body FROM _pulls WHERE id > (SELECT pulls FROM _indexed)
		UNION ALL
		SELECT (1 << 40) + id, NULL, body FROM _items WHERE id > (SELECT items FROM _indexed) AND kind IN ` + searchedKinds + ` AND body <> ''
		UNION ALL
		SELECT (1 << 41) + id, iif(title_only, subject, NULL), body FROM _revisions WHERE id > (SELECT revisions FROM _indexed);

		UPDATE _indexed SET
			pulls = coalesce((SELECT max(id) FROM _pulls), 0),
			items = coalesce((SELECT max(id) FROM _items), 0),
			revisions = coalesce((SELECT max(id) FROM _revisions), 0)`)
}

// Search is a full-text search.
type Search struct {
	Words   words.Query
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
	Snippet    []words.Fragment
}

// Hits is the result of a search, the best first.
type Hits struct {
	List []Hit
	// Capped means that there were more than MaxRanked matches, and only that many were ranked.
	Capped bool
	// Behind means that a writer has added texts that are not in the index yet.
	Behind bool
}

// MaxRanked keeps a search for a common word quick. Titles and descriptions are always among those ranked first.
const MaxRanked = 5000

// matches gives the index's rowids and ranks for a query ?1, in a repository ?2, with or without history ?3.
const matches = `
	SELECT s.rowid, bm25(_search, 4, 1) FROM _search AS s
	WHERE _search MATCH ?1 AND CASE s.rowid >> 40
		WHEN 0 THEN ?2 = '' OR (SELECT repo = ?2 FROM _pulls WHERE id = s.rowid)
		WHEN 1 THEN (SELECT ?2 IN ('', repo) AND (?3 OR gone_ms IS NULL) FROM _items WHERE id = s.rowid - (1 << 40))
		ELSE ?3 AND (SELECT ?2 IN ('', repo) FROM _revisions WHERE id = s.rowid - (1 << 41)) END`

// scanned is matches for what the index cannot find, given a JSON list ?1 of texts that must all occur.
const scanned = `
	SELECT id, 0 FROM (
		SELECT id, repo, 0 AS past, coalesce(title, '') || ' ' || coalesce(body, '') AS text FROM _pulls
		UNION ALL SELECT (1 << 40) + id, repo, gone_ms IS NOT NULL, body FROM _items WHERE kind IN ` + searchedKinds + ` AND body <> ''
		UNION ALL SELECT (1 << 41) + id, repo, 1, coalesce(body, subject) FROM _revisions)
	WHERE ?2 IN ('', repo) AND (?3 OR NOT past) AND NOT EXISTS (SELECT 1 FROM json_each(?1) WHERE instr(lower(text), lower(value)) = 0)`

type match struct {
	rowid int64
	rank  float64
}

// matchQuery gives a query for rowids and ranks, and its first parameter.
func matchQuery(q words.Query) (query, param string) {
	if q.Indexed() {
		return matches, q.FTS()
	}
	literals := q.Literals()
	return scanned, encodeJSON(&literals)
}

// Search finds texts in titles, descriptions, comments, reviews, review comments and commit messages.
func (a *Archive) Search(ctx context.Context, search Search) (Hits, error) {
	return interruptible(ctx, func() (Hits, error) {
		return read(ctx, a, func(s *session) (hits Hits, err error) {
			if search.Repo != "" {
				repo, err := requireRepo(s, search.Repo)
				if err != nil {
					return hits, err
				}
				search.Repo = repo.Name
			}
			query, param := matchQuery(search.Words)
			found, err := all(s, query+` LIMIT ?4`, args{param, search.Repo, search.History, max(MaxRanked, search.Limit) + 1},
				func(m *match) args { return args{&m.rowid, &m.rank} })
			if err != nil {
				return hits, err
			}
			hits.Capped = len(found) > max(MaxRanked, search.Limit)
			slices.SortStableFunc(found, func(a, b match) int { return cmp.Compare(a.rank, b.rank) })
			for _, m := range found[:min(len(found), search.Limit)] {
				hit, err := describeHit(s, m.rowid, search.Words)
				if err != nil {
					return hits, err
				}
				hits.List = append(hits.List, hit)
			}
			err = s.get(`SELECT items < coalesce((SELECT max(id) FROM _items), 0) FROM _indexed`, nil, &hits.Behind)
			return hits, err
		})
	})
}

var hitRows = [...]string{
	`SELECT repo, number, 'pull_request' AS kind, '' AS anchor, author, created_at AS at, iif(gone_ms, 'deleted', '') AS status,
	        coalesce(title, '') || char(10) || coalesce(body, '') AS text FROM _pulls WHERE id = ?`,
	`SELECT repo, number, kind, anchor, actor AS author, occurred_at AS at, iif(gone_ms, 'deleted', '') AS status, body AS text FROM _items WHERE id = ?`,
	`SELECT repo, number, kind, anchor, editor AS author, occurred_at AS at, 'edited' AS status, coalesce(body, subject) AS text FROM _revisions WHERE id = ?`,
}

func describeHit(s *session, rowid int64, q words.Query) (h Hit, err error) {
	var text string
	err = s.get(`
		SELECT repo, number, coalesce(p.title, ''), kind, anchor, coalesce(h.author, ''), coalesce(at, ''), status, text
		FROM (`+hitRows[rowid>>40]+`) AS h JOIN _pulls AS p USING (repo, number)`, args{rowid & (1<<40 - 1)},
		&h.Repo, &h.Number, &h.Title, &h.Kind, &h.Anchor, &h.Author, &h.OccurredAt, &h.Status, &text)
	h.Snippet = q.Snippet(text)
	return h, err
}
