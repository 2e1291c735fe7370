package read

import (
	"context"
	"strings"

	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/rows"
)

// Place is where in the archive a link leads. Its Number is 0 if the archive has no such pull request.
type Place struct {
	model.Ref
	Anchor           string // "" if the pull request has no such item
	Gone, AnchorGone bool   // GitHub no longer has the pull request, or the item
}

// Locate finds a pull request by any name of its repository, and an item of it by its anchor, which may be "".
func (a *Archive) Locate(ctx context.Context, ref model.Ref, anchor string) (Place, error) {
	return store.Ask(ctx, a.Reader, func(c *db.Conn) (p Place, err error) {
		repo, err := rows.RepoByName(c, ref.Repo)
		if err != nil {
			return p, err
		}
		err = c.Get(`SELECT repo, number, gone_ms IS NOT NULL FROM _pulls WHERE repo = ? AND number = ?`,
			db.Args{repo.Name, ref.Number}, &p.Repo, &p.Number, &p.Gone)
		if err != nil || anchor == "" {
			return p, err
		}
		// A review that holds only a reply is no item, but its comment names it.
		err = c.Get(`
			SELECT ?3, gone_ms IS NOT NULL FROM _items
			WHERE repo = ?1 AND number = ?2 AND ?3 IN (anchor, 'pullrequestreview-' || review_id) ORDER BY 2`,
			db.Args{p.Repo, p.Number, anchor}, &p.Anchor, &p.AnchorGone)
		return p, err
	})
}

// LocateCommit finds the pull request that has a commit, or was merged as it. The hash may be short.
// Find looks further, but is slow.
func (a *Archive) LocateCommit(ctx context.Context, name, hash string) (Place, error) {
	return store.Ask(ctx, a.Reader, func(c *db.Conn) (p Place, err error) {
		repo, err := rows.RepoByName(c, name)
		if err != nil || !hashStart.MatchString(hash) {
			return p, err
		}
		err = c.Get(`
			SELECT i.repo, number, ltrim(anchor, '~'), p.gone_ms IS NOT NULL, i.gone_ms IS NOT NULL FROM _items AS i
			CROSS JOIN _pulls AS p USING (repo, number)
			WHERE kind IN ('committed', 'merged') AND subject >= ?2 AND subject < ?2 || 'g' AND +i.repo = ?1
			  AND (kind = 'committed' OR i.gone_ms IS NULL)
			ORDER BY p.gone_ms IS NOT NULL, landed_at IS NULL, i.gone_ms IS NOT NULL, landed_at, number`,
			db.Args{repo.Name, strings.ToLower(hash)}, &p.Repo, &p.Number, &p.Anchor, &p.Gone, &p.AnchorGone)
		return p, err
	})
}
