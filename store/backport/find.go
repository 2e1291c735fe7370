package backport

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/model"
)

// claimant is a pull request, or a commit on a branch other than the default one, that may be a backport.
type claimant struct {
	Link
	headRef  string
	closedAt model.Time
	claims   []Claim
}

// original is a pull request that has landed.
type original struct {
	model.Ref
	base     string
	landedAt model.Time
}

// find works out all links, in order.
func find(c *db.Conn) ([]Link, error) {
	pulls, err := db.All(c, pullClaimants+` WHERE backport_claims IS NOT NULL`, nil, claimantPlaces)
	if err != nil {
		return nil, err
	}
	shown, err := shownByBranches(c)
	if err != nil {
		return nil, err
	}
	evidence := map[Link][]string{}
	for _, by := range slices.Concat(pulls, shown) {
		for _, claim := range by.claims {
			o, err := lookUp(c, by, claim)
			if err != nil {
				return nil, err
			}
			if by.brings(o) {
				by.Of = o.Ref
				evidence[by.Link] = append(evidence[by.Link], string(claim.Evidence))
			}
		}
	}
	links := slices.Collect(maps.Keys(evidence))
	for i, l := range links {
		links[i].Evidence = strings.Join(slices.Compact(slices.Sorted(slices.Values(evidence[l]))), ",")
	}
	slices.SortFunc(links, func(a, b Link) int {
		return cmp.Or(cmp.Compare(a.By.Repo, b.By.Repo), a.By.Number-b.By.Number, cmp.Compare(a.SHA, b.SHA),
			cmp.Compare(a.Branch, b.Branch), cmp.Compare(a.Of.Repo, b.Of.Repo), a.Of.Number-b.Of.Number)
	})
	return links, nil
}

const pullClaimants = `
	SELECT repo, number, base_ref, landed_how IS NOT NULL, landed_sha, coalesce(landed_at, created_at), head_ref,
	       coalesce(landed_at, closed_at), backport_claims
	FROM _pulls`

func claimantPlaces(p *claimant) db.Args {
	return db.Args{
		&p.By.Repo, &p.By.Number, db.Optional(&p.Branch), &p.Landed, db.Optional(&p.SHA), db.Optional(&p.At),
		db.Optional(&p.headRef), db.Optional(&p.closedAt), db.JSON(&p.claims),
	}
}

// brings reports whether an original had landed on another branch. Merging that branch itself is no backport.
func (by claimant) brings(o original) bool {
	elsewhere := o.Repo != by.By.Repo || o.base != by.Branch && o.base != by.headRef && o.base != "" && by.Branch != ""
	return o.Number != 0 && o.Ref != by.By && elsewhere && (by.closedAt == "" || o.landedAt <= by.closedAt)
}

// lookUp gives the zero original if the claim names no pull request that has landed.
func lookUp(c *db.Conn, by claimant, claim Claim) (o original, err error) {
	const landed = `SELECT repo, number, base_ref, landed_at FROM _pulls WHERE landed_how IS NOT NULL AND `
	places := db.Args{&o.Repo, &o.Number, db.Optional(&o.base), db.Optional(&o.landedAt)}
	switch {
	case claim.SHA != "":
		// Several can hold a commit, and the one that landed first brought it.
		err = c.Get(landed+`repo = ?1 AND number IN (
			SELECT number FROM _pulls WHERE landed_sha >= ?2 AND landed_sha < ?2 || 'g' AND +repo = ?1
			UNION SELECT number FROM _items
			WHERE kind IN ('committed', 'merged') AND subject >= ?2 AND subject < ?2 || 'g' AND +repo = ?1
			  AND gone_ms IS NULL
			UNION SELECT b.number FROM _commits AS c CROSS JOIN _branch_commits AS b
			WHERE c.repo = ?1 AND c.sha >= ?2 AND c.sha < ?2 || 'g' AND b.repo = ?1 AND b.sha = c.via)
			ORDER BY landed_at, number`, db.Args{by.By.Repo, claim.SHA}, places...)
	case claim.Title != "":
		err = c.Get(landed+`+repo = ? AND title = ? AND base_ref <> ? AND landed_at <= ? AND ? IN (0, number)
			ORDER BY landed_at DESC`,
			db.Args{by.By.Repo, claim.Title, by.Branch, cmp.Or(by.closedAt, model.EndOfTime), claim.Ref.Number},
			places...)
	default:
		err = c.Get(landed+`number = ?2 AND repo = coalesce((SELECT repo FROM _repos WHERE repo = ?1),
			(SELECT repo FROM _repos, json_each(former_names) WHERE value = ?1 COLLATE NOCASE))`,
			db.Args{cmp.Or(claim.Ref.Repo, by.By.Repo), claim.Ref.Number}, places...)
	}
	return o, err
}
