package store

import (
	"github.com/prarchive/prarchive/store/direct"
	"github.com/prarchive/prarchive/store/model"
)

// Known is what a sync compares with a listing's entry.
type Known struct {
	Held        bool
	Gone        bool
	UpdatedAt   model.Time
	Fingerprint string
	Reads       []model.Read
}

// Known says how the archive last saw a pull request.
func (w *Writer) Known(repo model.Repo, number int) (k Known, err error) {
	err = w.session.scan(`SELECT gone_ms, updated_at, fingerprint, reads FROM _pulls WHERE repo = ? AND number = ?`,
		args{repo.Name, number}, func(row []direct.Cell) error {
			k = Known{Held: true, Gone: row[0].Type != direct.Null, UpdatedAt: model.Time(row[1].Bytes), Fingerprint: string(row[2].Bytes)}
			return decodeJSON(string(row[3].Bytes), &k.Reads)
		})
	return k, err
}

// CreatedBetween lists the standing pull requests created strictly between two times. An empty time is no bound.
func (w *Writer) CreatedBetween(repo model.Repo, after, before model.Time) ([]int, error) {
	return all(w.session, `
		SELECT number FROM _pulls
		WHERE repo = ?1 AND gone_ms IS NULL AND (?2 = '' OR created_at > ?2) AND (?3 = '' OR created_at < ?3)`,
		args{repo.Name, after, before}, single[int])
}

// Lacks reports whether a pull request is archived, but without an item as a feed shows it.
func (w *Writer) Lacks(repo model.Repo, seen model.Sighting) (lacks bool, err error) {
	err = w.session.get(`
		SELECT NOT EXISTS (
			SELECT 1 FROM _items
			WHERE repo = ?1 AND number = ?2 AND anchor = ?3 AND gone_ms IS NULL AND (NOT ?4 OR body = ?5))
		FROM _pulls WHERE repo = ?1 AND number = ?2`,
		args{repo.Name, seen.Number, seen.Anchor, seen.Text, model.CleanText(seen.Body)}, &lacks)
	return lacks, err
}

// Watched lists the pull requests that are open or were closed after a time, as GraphQL last read them.
func (w *Writer) Watched(repo model.Repo, closedAfter model.Time) ([]model.Watch, error) {
	return all(w.session, `
		SELECT number, watch FROM _pulls
		WHERE repo = ? AND gone_ms IS NULL AND watch IS NOT NULL AND (state = 'open' OR closed_at > ?)
		ORDER BY number DESC`,
		args{repo.Name, closedAfter}, func(p *model.Watch) args { return args{&p.Number, &p.Digest} })
}

// OwedRecheck lists the pull requests whose last read may have come too early.
func (w *Writer) OwedRecheck(repo model.Repo) ([]int, error) {
	return all(w.session, `SELECT number FROM _pulls WHERE repo = ? AND rechecks > 0`, args{repo.Name}, single[int])
}

// LongestUnread lists up to limit standing pull requests that no API has read since a moment, the oldest read first.
func (w *Writer) LongestUnread(repo model.Repo, since model.Instant, limit int) ([]int, error) {
	return all(w.session, `
		SELECT number FROM _pulls WHERE repo = ? AND gone_ms IS NULL AND api_read_ms < ?
		ORDER BY api_read_ms, number DESC LIMIT ?`, args{repo.Name, since, limit}, single[int])
}

// WithLabel lists the standing pull requests that have or ever had a label.
func (w *Writer) WithLabel(repo model.Repo, label model.Label) ([]int, error) {
	return all(w.session, `
		SELECT number FROM _pulls WHERE repo = ?1 AND gone_ms IS NULL AND number IN (
			SELECT number FROM _labels WHERE repo = ?1 AND label = ?2
			UNION SELECT number FROM _items WHERE repo = ?1 AND kind IN ('labeled', 'unlabeled') AND subject = ?2)`,
		args{repo.Name, label.Name}, single[int])
}

// TokenGap is a pull request of which a token could not read something.
type TokenGap struct {
	Number int
	Detail string
}

// TokenGaps lists the gaps that another token might close, the longest unread first.
func (w *Writer) TokenGaps(repo model.Repo) ([]TokenGap, error) {
	return all(w.session, `
		SELECT DISTINCT number, g.detail FROM _pull_gaps AS g JOIN _pulls AS p USING (repo, number)
		WHERE repo = ? AND reason IN (?, ?) AND gone_ms IS NULL
		ORDER BY api_read_ms, number`, args{repo.Name, model.GapScope, model.GapForbidden},
		func(g *TokenGap) args { return args{&g.Number, &g.Detail} })
}

// ReadThroughAPI reports whether any sync has used an API.
func (w *Writer) ReadThroughAPI() (used bool, err error) {
	err = w.session.get(`SELECT EXISTS (SELECT 1 FROM _pulls WHERE reads LIKE '%graphql%' OR reads LIKE '%rest%')`, nil, &used)
	return used, err
}

// StillOpen lists the standing pull requests that are not known to be closed or merged.
func (w *Writer) StillOpen(repo model.Repo) ([]int, error) {
	return all(w.session, `SELECT number FROM _pulls WHERE repo = ? AND gone_ms IS NULL AND coalesce(state, 'open') = 'open'`, args{repo.Name}, single[int])
}
