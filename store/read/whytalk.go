package read

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/model"
)

// Remark is something that someone said.
type Remark struct {
	Author string     `json:"author"`
	At     model.Time `json:"occurred_at"`
	Body   string     `json:"body"`
	URL    string     `json:"url"`
}

// CodeThread is a review thread on some code.
type CodeThread struct {
	model.Ref
	Path     string   `json:"path"`
	Line     int      `json:"line,omitzero"` // as it was numbered then
	Resolved bool     `json:"resolved"`
	Comments []Remark `json:"comments"`
}

// Attempt is a pull request that changed some code, and was closed or reverted.
type Attempt struct {
	model.Ref
	URL     string     `json:"url"`
	Title   string     `json:"title"`
	Author  string     `json:"author"`
	Outcome string     `json:"outcome"` // closed or reverted
	At      model.Time `json:"ended_at"`
	Words   *Remark    `json:"last_words"` // nil if nobody said anything
}

func (q whyQuery) threads() (all []CodeThread, total int, err error) {
	type start struct {
		CodeThread
		id     int64
		hunk   string
		length int
	}
	starts, err := db.All(q.conn, `
		SELECT i.repo, i.number, path, line, coalesce(resolved, false), i.github_id, hunk_length,
		       iif(?3, (SELECT hunk FROM _hunks WHERE id = hunk_id), NULL)
		FROM `+fmt.Sprintf(under, "_items AS i INDEXED BY _threads_by_path")+`
		WHERE kind = 'review_comment' AND +i.repo = ?1 AND i.gone_ms IS NULL
		AND coalesce(thread_id, github_id) = github_id
		  AND NOT EXISTS (SELECT 1 FROM _pulls WHERE repo = ?1 AND number = i.number AND gone_ms IS NOT NULL)
		GROUP BY i.id ORDER BY occurred_at DESC, github_id DESC`, q.params(q.Lines != nil), func(s *start) db.Args {
		return db.Args{
			&s.Repo, &s.Number, &s.Path, db.Optional(&s.Line), &s.Resolved, &s.id, db.Optional(&s.length),
			db.Optional(&s.hunk),
		}
	})
	starts = slices.DeleteFunc(starts, func(s start) bool {
		return q.Lines != nil && !q.Lines.discussedIn(s.hunk[:min(cmp.Or(s.length, len(s.hunk)), len(s.hunk))])
	})
	for _, s := range first(starts, q.Limit) {
		s.Comments, err = q.remarks(s.Number, `
			kind = 'review_comment' AND coalesce(thread_id, github_id) = ?3 ORDER BY occurred_at, github_id`,
			s.id)
		if err != nil {
			return nil, 0, err
		}
		all = append(all, s.CodeThread)
	}
	return all, len(starts), err
}

// remarks gives the texts of a pull request that still stand, and meet a condition.
func (q whyQuery) remarks(number int, condition string, param any) ([]Remark, error) {
	all, err := db.All(q.conn, `
		SELECT coalesce(actor, 'ghost'), occurred_at, body, anchor FROM _items AS i
		WHERE repo = ?1 AND number = ?2 AND gone_ms IS NULL AND body <> '' AND `+condition,
		db.Args{q.Repo, number, param},
		func(r *Remark) db.Args { return db.Args{&r.Author, db.Optional(&r.At), &r.Body, &r.URL} })
	for i := range all {
		all[i].URL = q.pullURL(number, strings.TrimPrefix(all[i].URL, "~"))
	}
	return all, err
}

func (q whyQuery) attempts() (all []Attempt, total int, err error) {
	candidates, err := db.All(q.conn, `
		WITH undone AS MATERIALIZED (
			SELECT reverted_number AS number, max(occurred_at) AS at FROM _reverts
			WHERE reverted_repo = ?1 AND landed AND (standing OR extent = 'part') GROUP BY 1)
		SELECT repo, number, title, coalesce(author, 'ghost'), iif(landed_how IS NULL, 'closed', 'reverted'),
		       iif(landed_how IS NULL, closed_at, at) AS ended_at
		FROM (`+touching+` UNION SELECT number FROM `+fmt.Sprintf(under, "_items INDEXED BY _threads_by_path")+`
		      WHERE kind = 'review_comment' AND +repo = ?1) AS t
		CROSS JOIN _pulls USING (number) LEFT JOIN undone USING (number)
		WHERE repo = ?1 AND gone_ms IS NULL AND iif(landed_how IS NULL, state = 'closed', undone.number IS NOT NULL)
		ORDER BY ended_at DESC, number DESC`, q.params(), func(a *Attempt) db.Args {
		return db.Args{&a.Repo, &a.Number, db.Optional(&a.Title), &a.Author, &a.Outcome, db.Optional(&a.At)}
	})
	for _, a := range candidates {
		if q.Lines != nil {
			patches, err := q.patchesOf(a.Number)
			if err != nil {
				return nil, 0, err
			}
			if !slices.ContainsFunc(patches, q.Lines.changedBy) {
				continue
			}
		}
		total++
		if q.Limit == 0 || total <= q.Limit {
			a.URL = q.pullURL(a.Number, "")
			if a.Words, err = q.lastWords(a); err != nil {
				return nil, 0, err
			}
			all = append(all, a)
		}
	}
	return all, total, err
}

func (q whyQuery) lastWords(a Attempt) (*Remark, error) {
	if a.Outcome == "reverted" {
		return q.revertWords(a)
	}
	// The words of whoever closed it count most, and may come just after. A bot's count only if there are no others.
	said, err := q.remarks(a.Number, `
		kind IN ('commented', 'reviewed') AND occurred_at <= ?3
		ORDER BY EXISTS (SELECT 1 FROM _bots WHERE repo = ?1 AND number = ?2 AND login = actor),
		         julianday(?3) - julianday(occurred_at) < 1 AND EXISTS (SELECT 1 FROM _items
		             WHERE repo = ?1 AND number = ?2 AND kind = 'closed' AND actor = i.actor) DESC,
		         occurred_at DESC LIMIT 1`,
		a.At.Add(10*time.Minute))
	if len(said) == 0 {
		return nil, err
	}
	return &said[0], err
}

func (q whyQuery) revertWords(a Attempt) (*Remark, error) {
	var r Remark
	var by model.Ref
	var sha string
	err := q.conn.Get(`
		SELECT v.repo, v.number, v.sha, coalesce(p.author, c.author_name), occurred_at,
		       coalesce(nullif(concat_ws(char(10), p.title, p.body), ''), c.message)
		FROM _reverts AS v LEFT JOIN _pulls AS p ON p.repo = v.repo AND p.number = v.number AND p.gone_ms IS NULL
		LEFT JOIN _commits AS c ON c.repo = v.repo AND c.sha = v.sha AND v.number IS NULL
		WHERE reverted_repo = ? AND reverted_number = ? AND landed ORDER BY occurred_at DESC`,
		db.Args{a.Repo, a.Number},
		&by.Repo, db.Optional(&by.Number), db.Optional(&sha), db.Optional(&r.Author), db.Optional(&r.At),
		db.Optional(&r.Body))
	r.URL = by.PullURL(q.host, "")
	if by.Number == 0 {
		r.URL = model.CommitURL(q.host, by.Repo, sha)
	}
	return &r, err
}
