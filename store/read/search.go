package read

import (
	"context"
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

// indexed finds the texts that match the FTS5 query ?1, in the pull requests of which CHOSEN is true. The parameter ?2
// says whether to include history. rows.AddNewTexts explains the rowids, by which each part reads only its own share.
const indexed = `
	SELECT s.rowid, repo, number FROM _search(?1) AS s CROSS JOIN _pulls ON id = s.rowid
	WHERE s.rowid < 1 << 40 AND CHOSEN
	UNION ALL
	SELECT s.rowid, repo, number FROM _search(?1) AS s CROSS JOIN _items ON id = s.rowid - (1 << 40)
	WHERE s.rowid BETWEEN 1 << 40 AND 2 << 40 AND CHOSEN AND (?2 OR gone_ms IS NULL)
	UNION ALL
	SELECT s.rowid, repo, number FROM _search(?1) AS s CROSS JOIN _revisions ON id = s.rowid - (2 << 40)
	WHERE s.rowid BETWEEN 2 << 40 AND 3 << 40 AND CHOSEN AND ?2
	UNION ALL
	SELECT s.rowid, repo, number FROM _search(?1) AS s CROSS JOIN _issues AS i ON id = s.rowid - (3 << 40)
	WHERE s.rowid > 3 << 40 AND CHOSEN AND (?2 OR NOT ` + issueIsPast + `)`

// issueIsPast is true of the row i of _issues if it was edited away or deleted, or its pull request no longer names it.
const issueIsPast = `(earlier OR gone_at IS NOT NULL OR NOT EXISTS (SELECT 1 FROM _closes AS c
	WHERE (c.repo, c.number, c.issue_repo, c.issue_number) = (i.repo, i.number, i.issue_repo, i.issue_number)))`

// scanned does the same for words that the index cannot find. Its ?1 is a JSON list of texts that must all occur.
const scanned = `
	SELECT id, repo, number FROM (
		SELECT id, repo, number, 0 AS past, coalesce(title, '') || ' ' || coalesce(body, '') AS text FROM _pulls
		UNION ALL SELECT (1 << 40) + id, repo, number, gone_ms IS NOT NULL, body FROM _items
		WHERE kind IN ` + rows.SearchedKinds + ` AND body <> ''
		UNION ALL SELECT (2 << 40) + id, repo, number, 1, coalesce(body, subject) FROM _revisions
		UNION ALL SELECT (3 << 40) + id, repo, number, ` + issueIsPast + `, concat_ws(' ', title, body)
		FROM _issues AS i)
	WHERE CHOSEN AND (?2 OR NOT past)
	  AND NOT EXISTS (SELECT 1 FROM json_each(?1) WHERE instr(lower(text), lower(value)) = 0)`

// described gives the descriptions, the newest first, for a search that has only qualifiers.
const described = `SELECT id, repo, number FROM _pulls WHERE CHOSEN ORDER BY created_at DESC, number DESC`

type match struct {
	rowid int64
	model.Ref
}

func (m *match) fields() db.Args { return db.Args{&m.rowid, &m.Repo, &m.Number} }

// matches gives a query for the fields of each match, with its parameters.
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

// Search finds texts in titles, descriptions, comments, reviews, review comments and commit messages.
func (a *Archive) Search(ctx context.Context, search Search) (Hits, error) {
	return store.Interruptible(ctx, a.Reader, func() (Hits, error) {
		return store.Ask(ctx, a.Reader, func(c *db.Conn) (hits Hits, err error) {
			if search.Filter, err = search.Filter.resolve(c); err != nil {
				return hits, err
			}
			most := max(MaxRanked, search.Limit)
			found, err := search.best(c, most+1)
			if err != nil {
				return hits, err
			}
			hits.More = len(found) > search.Limit
			hits.Capped = search.Words != nil && len(found) > most
			if found, err = search.phraseFirst(c, found); err != nil {
				return hits, err
			}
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
	`SELECT repo, number, 'pull_request' AS kind, '' AS anchor, author, created_at AS at,
	        iif(gone_ms, 'deleted', '') AS status, coalesce(title, '') || char(10) || coalesce(body, '') AS text
	 FROM _pulls WHERE id = ?`,
	`SELECT repo, number, kind, anchor, actor AS author, occurred_at AS at,
	        iif(gone_ms, 'deleted', '') AS status, body AS text
	 FROM _items WHERE id = ?`,
	`SELECT repo, number, kind, anchor, editor AS author, occurred_at AS at,
	        'edited' AS status, coalesce(body, subject) AS text
	 FROM _revisions WHERE id = ?`,
	`SELECT repo, number, 'issue' AS kind, 'closes-' || issue_number AS anchor,
	        iif(author_gone, NULL, author) AS author, created_at AS at,
	        iif(earlier, 'edited', iif(gone_at IS NULL, '', 'deleted')) AS status,
	        concat_ws(char(10), title, body) AS text
	 FROM _issues WHERE id = ?`,
}

func describeHit(c *db.Conn, rowid int64, q Words) (h Hit, err error) {
	var text string
	err = c.Get(`
		SELECT repo, number, coalesce(p.title, ''), kind, anchor, coalesce(h.author, ''), coalesce(at, ''), status,
		       text, coalesce(iif(landed_how IS NOT NULL AND state = 'closed', 'landed', state), '')
		FROM (`+hitRows[rowid>>40]+`) AS h JOIN _pulls AS p USING (repo, number)`, db.Args{rowid & (1<<40 - 1)},
		&h.Repo, &h.Number, &h.Title, &h.Kind, &h.Anchor, &h.Author, &h.OccurredAt, &h.Status, &text, &h.State)
	h.Snippet = q.Snippet(text)
	return h, err
}
