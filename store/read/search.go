package read

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/rows"
)

// Search asks for a part of the chosen pull requests, or of their texts.
type Search struct {
	Filter  Filter
	Words   Words // nil for none
	History bool  // the words also match what was edited away or deleted
	Limit   int
	// AnyWord also lets texts match that have only some of the words.
	AnyWord bool
}

// AddText takes what someone has typed: words, qualifiers, or both.
func (s *Search) AddText(typed string) error {
	rest, err := s.Filter.AddQualifiers(typed)
	if err != nil || rest == "" && strings.TrimSpace(typed) != "" {
		return err
	}
	s.Words, err = ParseWords(rest)
	return err
}

// Hit is one text that a search found.
type Hit struct {
	model.Ref
	Title, State string // of its pull request
	Kind         model.Kind
	Anchor       string
	Author       string
	OccurredAt   model.Time
	Status       string // "", "edited" or "deleted"
	Snippet      []Fragment
}

// Hits is the result of a search, the best first.
type Hits struct {
	List []Hit
	More bool // there are more than the limit
	// Capped means that there were more than MaxRanked matches, and only that many were ranked.
	Capped bool
	// Behind means that a writer has added texts that are not in the index yet.
	Behind bool
}

// MaxRanked is how many matches are ranked at most, which keeps a search for a common word quick. Titles and
// descriptions come first, so they are always among them.
const MaxRanked = 5000

// indexed finds the rowids and ranks of the texts that match the FTS5 query ?1, in the pull requests of which CHOSEN is
// true. The parameter ?2 says whether to include history. rows.AddNewTexts explains the rowids.
const indexed = `
	SELECT s.rowid, bm25(_search, 4, 1) FROM _search AS s
	WHERE _search MATCH ?1 AND CASE s.rowid >> 40
		WHEN 0 THEN (SELECT CHOSEN FROM _pulls WHERE id = s.rowid)
		WHEN 1 THEN (SELECT CHOSEN AND (?2 OR gone_ms IS NULL) FROM _items WHERE id = s.rowid - (1 << 40))
		WHEN 2 THEN ?2 AND (SELECT CHOSEN FROM _revisions WHERE id = s.rowid - (1 << 41))
		ELSE (SELECT CHOSEN AND (?2 OR NOT ` + issueIsPast + `) FROM _issues AS i WHERE id = s.rowid - (3 << 40)) END`

// issueIsPast is true of the row i of _issues if it was edited away or deleted, or its pull request no longer names it.
const issueIsPast = `(earlier OR gone_at IS NOT NULL OR NOT EXISTS (SELECT 1 FROM _closes AS c
	WHERE (c.repo, c.number, c.issue_repo, c.issue_number) = (i.repo, i.number, i.issue_repo, i.issue_number)))`

// scanned does the same for words that the index cannot find. Its ?1 is a JSON list of texts that must all occur.
const scanned = `
	SELECT id, 0 FROM (
		SELECT id, repo, number, 0 AS past, coalesce(title, '') || ' ' || coalesce(body, '') AS text FROM _pulls
		UNION ALL SELECT (1 << 40) + id, repo, number, gone_ms IS NOT NULL, body FROM _items
		WHERE kind IN ` + rows.SearchedKinds + ` AND body <> ''
		UNION ALL SELECT (1 << 41) + id, repo, number, 1, coalesce(body, subject) FROM _revisions
		UNION ALL SELECT (3 << 40) + id, repo, number, ` + issueIsPast +
	`, concat_ws(' ', title, body) FROM _issues AS i)
	WHERE CHOSEN AND (?2 OR NOT past)
	  AND NOT EXISTS (SELECT 1 FROM json_each(?1) WHERE instr(lower(text), lower(value)) = 0)`

// described gives the descriptions, the newest first, for a search that has only qualifiers.
const described = `SELECT id, 0 FROM _pulls WHERE CHOSEN ORDER BY created_at DESC, number DESC`

type match struct {
	rowid int64
	rank  float64
}

// matches gives a query for rowids and ranks, with its parameters.
func (s Search) matches() (query string, params db.Args) {
	switch {
	case s.Words == nil:
		query = described
	case s.Words.Indexed():
		query, params = indexed, db.Args{s.Words.FTS(s.AnyWord), s.History}
	default:
		query, params = scanned, db.Args{db.JSON(new(s.Words.Literals())), s.History}
	}
	return strings.ReplaceAll(query, "CHOSEN", s.Filter.Chosen()), params
}

// phraseFirst ranks the texts that have the words in a row above all others.
func (s Search) phraseFirst(c *db.Conn, found []match) ([]match, error) {
	if len(s.Words) < 2 || !s.Words.Indexed() {
		return found, nil
	}
	const lead = 1e6 // bm25 is negative, and never nearly as low.
	s.Words = s.Words.asPhrase()
	query, params := s.matches()
	exact := map[int64]bool{}
	var first []match
	err := db.Each(c, fmt.Sprint(query, " LIMIT ", MaxRanked), params,
		func(m *match) db.Args { return db.Args{&m.rowid, &m.rank} },
		func(m match) { exact[m.rowid], first = true, append(first, match{m.rowid, m.rank - lead}) })
	return append(first, slices.DeleteFunc(found, func(m match) bool { return exact[m.rowid] })...), err
}

// Search finds texts in titles, descriptions, comments, reviews, review comments and commit messages.
func (a *Archive) Search(ctx context.Context, search Search) (Hits, error) {
	return store.Interruptible(ctx, a.Reader, func() (Hits, error) {
		return store.Ask(ctx, a.Reader, func(c *db.Conn) (hits Hits, err error) {
			if search.Filter, err = search.Filter.resolve(c); err != nil {
				return hits, err
			}
			query, params := search.matches()
			found, err := db.All(c, fmt.Sprint(query, " LIMIT ", max(MaxRanked, search.Limit)+1), params,
				func(m *match) db.Args { return db.Args{&m.rowid, &m.rank} })
			if err != nil {
				return hits, err
			}
			hits.More = len(found) > search.Limit
			hits.Capped = search.Words != nil && len(found) > max(MaxRanked, search.Limit)
			if found, err = search.phraseFirst(c, found); err != nil {
				return hits, err
			}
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

// hitRows holds the query for a pull request, an item, a revision and an issue,
// in the order of their rowids in the search index.
var hitRows = [...]string{
	`
		SELECT repo, number, 'pull_request' AS kind, '' AS anchor, author, created_at AS at,
		       iif(gone_ms, 'deleted', '') AS status,
	        coalesce(title, '') || char(10) || coalesce(body, '') AS text FROM _pulls WHERE id = ?`,
	`
		SELECT repo, number, kind, anchor, actor AS author, occurred_at AS at, iif(gone_ms, 'deleted', '') AS status,
		       body AS text FROM _items WHERE id = ?`,
	`
		SELECT repo, number, kind, anchor, editor AS author, occurred_at AS at, 'edited' AS status,
		       coalesce(body, subject) AS text FROM _revisions WHERE id = ?`,
	`
		SELECT repo, number, 'issue' AS kind, 'closes-' || issue_number AS anchor,
		iif(author_gone, NULL, author) AS author,
		       created_at AS at, iif(earlier, 'edited', iif(gone_at IS NULL, '', 'deleted')) AS status,
		       concat_ws(char(10), title, body) AS text FROM _issues WHERE id = ?`,
}

func describeHit(c *db.Conn, rowid int64, q Words) (h Hit, err error) {
	var text string
	err = c.Get(`
		SELECT repo, number, coalesce(p.title, ''), kind, anchor, coalesce(h.author, ''), coalesce(at, ''), status,
		text,
		       coalesce(iif(landed_how IS NOT NULL AND state = 'closed', 'landed', state), '')
		FROM (`+hitRows[rowid>>40]+`) AS h JOIN _pulls AS p USING (repo, number)`, db.Args{rowid & (1<<40 - 1)},
		&h.Repo, &h.Number, &h.Title, &h.Kind, &h.Anchor, &h.Author, &h.OccurredAt, &h.Status, &text, &h.State)
	h.Snippet = q.Snippet(text)
	return h, err
}
