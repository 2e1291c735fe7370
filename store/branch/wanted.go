package branch

import (
	"slices"

	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/derive"
	"github.com/prarchive/prarchive/store/model"
)

// Base is a branch that pull requests have landed on, or are open against.
type Base struct {
	Name     string
	LandedAt model.Time // the last landing
	Open     bool
	// GoneAt is the read that found no such branch, unless a pull request has used the name since.
	GoneAt model.Time
}

// Bases lists a repository's base branches.
func Bases(c *db.Conn, repo string) ([]Base, error) {
	all, err := db.All(c, `
		SELECT base_ref, landed_at, open, (
			SELECT read_at FROM _rule_reads WHERE repo = ?1 AND branch = base_ref AND gone AND read_at >= used_at)
		FROM (
			SELECT base_ref, max(landed_at) AS landed_at, max(state = 'open') AS open,
			       max(coalesce(landed_at, updated_at)) AS used_at
			FROM _pulls WHERE repo = ?1 AND base_ref IS NOT NULL AND (landed_how IS NOT NULL OR state = 'open')
			GROUP BY base_ref)`, db.Args{repo},
		func(b *Base) db.Args {
			return db.Args{&b.Name, db.Optional(&b.LandedAt), &b.Open, db.Optional(&b.GoneAt)}
		})
	return slices.DeleteFunc(all, func(b Base) bool { return derive.IsStackBase(b.Name) }), err
}

// Head is the branch of a pull request whose verdict depends on when it was pushed to.
type Head struct {
	Repo, Name string
	OpenedAt   model.Time
}

// WantedHeads leaves out a landing from before GitHub's lists begin, and a branch that has been asked for since.
func WantedHeads(c *db.Conn, repo string) ([]Head, error) {
	return db.All(c, `
		SELECT head_repo, head_ref, min(created_at) FROM _pulls AS p
		WHERE repo = ?1 AND wants_pushes AND head_repo IS NOT NULL AND head_ref IS NOT NULL
		  AND landed_at >= (SELECT min(from_at) FROM _activity WHERE repo = ?1 AND lands)
		  AND NOT EXISTS (
			SELECT 1 FROM _activity WHERE repo = ?1 AND branch = p.head_ref AND read_at >= p.landed_at
			  AND fork = iif(p.head_repo = ?1 COLLATE NOCASE, '', lower(p.head_repo)))
		GROUP BY head_repo, head_ref`, db.Args{repo},
		func(h *Head) db.Args { return db.Args{&h.Repo, &h.Name, db.Optional(&h.OpenedAt)} })
}

// Pushed lists the pull requests on which a branch's pushes since some time can bear.
func Pushed(c *db.Conn, repo string, of model.Activity, since model.Time, anyNew bool) ([]int, error) {
	return db.All(c, `
		SELECT number FROM _pulls AS p WHERE repo = ?1 AND (
			?5 AND head_ref = ?3 AND coalesce(closed_at, ?4) >= ?4
			OR ?2 = '' AND base_ref = ?3 AND state = 'closed' AND closed_at >= ?4
			   AND EXISTS (SELECT 1 FROM _items WHERE repo = ?1 AND number = p.number AND kind = 'referenced'))`,
		db.Args{repo, of.In, of.Branch, since.Add(-2 * derive.NearClosing), anyNew}, db.One[int])
}

// Landed lists the pull requests that have landed on a branch since some time.
func Landed(c *db.Conn, repo, name string, since model.Time) ([]int, error) {
	return db.All(c, `SELECT number FROM _pulls WHERE repo = ? AND base_ref = ? AND landed_at >= ?`,
		db.Args{repo, name, since}, db.One[int])
}
