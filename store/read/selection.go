package read

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/rows"
)

// Selection narrows an archive to some pull requests. The zero value is all of them.
type Selection struct {
	Owners []string
	Repos  []string
	Pulls  []model.Ref
	// Since and Until keep the pull requests that were open at some moment between them, both included.
	Since, Until model.Time
	// Landed keeps those that landed between them instead.
	Landed bool
}

// resolve gives the repositories that are selected whole, and the single pull requests, under their current names.
func (sel Selection) resolve(c *db.Conn) (whole []string, pulls []model.Ref, err error) {
	for _, owner := range sel.Owners {
		owned, err := db.All(c, `SELECT repo FROM _repos WHERE substr(repo, 1, length(?1)) = ?1 COLLATE NOCASE`, db.Args{owner + "/"}, db.One[string])
		if err != nil {
			return nil, nil, err
		}
		if len(owned) == 0 {
			return nil, nil, fmt.Errorf("%s's repositories are %w. `prarchive status` lists what is", owner, db.ErrNotFound)
		}
		whole = append(whole, owned...)
	}
	for _, name := range sel.Repos {
		repo, err := rows.RequireRepo(c, name)
		if err != nil {
			return nil, nil, err
		}
		whole = append(whole, repo.Name)
	}
	for _, ref := range sel.Pulls {
		stored, err := rows.Require(c, ref)
		if err != nil {
			return nil, nil, err
		}
		pulls = append(pulls, stored.Record.Ref())
	}
	return whole, pulls, nil
}

// CurrentNames looks up repositories by any name that they have had, and owners, who stand for all their repositories.
func (a *Archive) CurrentNames(ctx context.Context, names []string) ([]string, error) {
	var sel Selection
	for _, name := range names {
		if strings.Contains(name, "/") {
			sel.Repos = append(sel.Repos, name)
		} else {
			sel.Owners = append(sel.Owners, name)
		}
	}
	return store.Ask(ctx, a.Reader, func(c *db.Conn) ([]string, error) {
		whole, _, err := sel.resolve(c)
		if err != nil {
			return nil, err
		}
		return append(sel.Owners, whole[len(whole)-len(sel.Repos):]...), nil
	})
}

func (sel Selection) named() bool { return len(sel.Owners)+len(sel.Repos)+len(sel.Pulls) > 0 }

// refs lists the selected pull requests in order.
func (sel Selection) refs(c *db.Conn) ([]model.Ref, error) {
	whole, pulls, err := sel.resolve(c)
	if err != nil {
		return nil, err
	}
	return sel.among(c, whole, pulls)
}

// among lists the selected pull requests in order, given the result of resolve.
func (sel Selection) among(c *db.Conn, whole []string, pulls []model.Ref) ([]model.Ref, error) {
	refs, err := db.All(c, `
		SELECT repo, number FROM _pulls
		WHERE iif(?3, landed_at >= ?1 AND (?2 = '' OR landed_at <= ?2),
		          (?1 = '' OR coalesce(closed_at, ?1) >= ?1) AND (?2 = '' OR coalesce(created_at, ?2) <= ?2))
		ORDER BY repo, number`, db.Args{sel.Since, sel.Until, sel.Landed}, func(r *model.Ref) db.Args { return db.Args{&r.Repo, &r.Number} })
	return slices.DeleteFunc(refs, func(r model.Ref) bool {
		return sel.named() && !slices.Contains(whole, r.Repo) && !slices.Contains(pulls, r)
	}), err
}
