package syncstate

import (
	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/model"
)

// Known is what the archive has of a pull request, for a sync to compare with what a listing shows.
type Known struct {
	Archived    bool
	Gone        bool
	UpdatedAt   model.Time
	Fingerprint string
	Reads       []model.Read
}

// Known says how the archive last saw a pull request.
func (s *State) Known(repo model.Repo, number int) (k Known, err error) {
	err = s.conn.Get(`
		SELECT true, gone_ms IS NOT NULL, updated_at, fingerprint, reads FROM _pulls WHERE repo = ? AND number = ?`,
		db.Args{repo.Name, number}, &k.Archived, &k.Gone, db.Optional(&k.UpdatedAt), db.Optional(&k.Fingerprint),
		db.JSON(&k.Reads))
	return k, err
}

// CreatedBetween lists the pull requests that were created strictly between two times. An empty time is no bound. Like
// the other lists here, it leaves out pull requests that GitHub has dropped.
func (s *State) CreatedBetween(repo model.Repo, after, before model.Time) ([]int, error) {
	return db.All(s.conn, `
		SELECT number FROM _pulls
		WHERE repo = ?1 AND gone_ms IS NULL AND (?2 = '' OR created_at > ?2) AND (?3 = '' OR created_at < ?3)`,
		db.Args{repo.Name, after, before}, db.One[int])
}

// Lacks reports whether a feed shows an item, or a wording of it, that an archived pull request does not have.
func (s *State) Lacks(repo model.Repo, seen model.Sighting) (lacks bool, err error) {
	err = s.conn.Get(`
		SELECT NOT EXISTS (
			SELECT 1 FROM _items
			WHERE repo = ?1 AND number = ?2 AND anchor = ?3 AND gone_ms IS NULL AND (NOT ?4 OR body = ?5))
		FROM _pulls WHERE repo = ?1 AND number = ?2`,
		db.Args{repo.Name, seen.Number, seen.Anchor, seen.Text, model.CleanText(seen.Body)}, &lacks)
	return lacks, err
}

// Watched lists the pull requests that are open or were closed after a time, as GraphQL last read them.
func (s *State) Watched(repo model.Repo, closedAfter model.Time) ([]model.Watch, error) {
	return db.All(s.conn, `
		SELECT number, watch FROM _pulls
		WHERE repo = ? AND gone_ms IS NULL AND watch IS NOT NULL AND (state = 'open' OR closed_at > ?)
		ORDER BY number DESC`,
		db.Args{repo.Name, closedAfter}, func(p *model.Watch) db.Args { return db.Args{&p.Number, &p.Digest} })
}

// OwedRecheck lists the pull requests to read again because GitHub may not have shown everything
// yet at their last read.
func (s *State) OwedRecheck(repo model.Repo) ([]int, error) {
	return db.All(s.conn, `SELECT number FROM _pulls WHERE repo = ? AND rechecks > 0`, db.Args{repo.Name}, db.One[int])
}

// LongestUnread lists up to limit pull requests that no API has read since a moment, the oldest read first.
func (s *State) LongestUnread(repo model.Repo, since model.Instant, limit int) ([]int, error) {
	return db.All(s.conn, `
		SELECT number FROM _pulls WHERE repo = ? AND gone_ms IS NULL AND api_read_ms < ?
		ORDER BY api_read_ms, number DESC LIMIT ?`, db.Args{repo.Name, since, limit}, db.One[int])
}

// WithLabel lists the pull requests that have or ever had a label.
func (s *State) WithLabel(repo model.Repo, label model.Label) ([]int, error) {
	return db.All(s.conn, `
		SELECT number FROM _pulls WHERE repo = ?1 AND gone_ms IS NULL AND number IN (
			SELECT number FROM _labels WHERE repo = ?1 AND label = ?2
			UNION SELECT number FROM _items WHERE repo = ?1 AND kind IN ('labeled', 'unlabeled') AND subject = ?2)`,
		db.Args{repo.Name, label.Name}, db.One[int])
}

// TokenGap is a pull request of which a token could not read something.
type TokenGap struct {
	Number int
	Detail string
}

// TokenGaps lists the gaps that another token might close, the longest unread first.
func (s *State) TokenGaps(repo model.Repo) ([]TokenGap, error) {
	return db.All(s.conn, `
		SELECT DISTINCT number, g.detail FROM _pull_gaps AS g JOIN _pulls AS p USING (repo, number)
		WHERE repo = ? AND reason IN (?, ?) AND gone_ms IS NULL
		ORDER BY api_read_ms, number`, db.Args{repo.Name, model.GapScope, model.GapForbidden},
		func(g *TokenGap) db.Args { return db.Args{&g.Number, &g.Detail} })
}

// ReadThroughAPI reports whether any sync has used an API.
func (s *State) ReadThroughAPI() (used bool, err error) {
	err = s.conn.Get(`SELECT EXISTS (SELECT 1 FROM _pulls, json_each(reads) WHERE value ->> 'source' IN (?, ?))`,
		db.Args{model.GraphQL.String(), model.REST.String()}, &used)
	return used, err
}

// StillOpen lists the pull requests that are not known to be closed or merged.
func (s *State) StillOpen(repo model.Repo) ([]int, error) {
	return db.All(s.conn, `
		SELECT number FROM _pulls WHERE repo = ? AND gone_ms IS NULL AND coalesce(state, 'open') = 'open'`,
		db.Args{repo.Name}, db.One[int])
}
