package revert

import (
	"cmp"
	"slices"
	"strings"

	"github.com/prarchive/prarchive/store/backport"
	"github.com/prarchive/prarchive/store/code"
	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/model"
)

const revertPulls = `
	SELECT repo, number, coalesce(title, ''), coalesce(head_ref, ''), coalesce(landed_sha, ''), coalesce(hashes, ''),
	       coalesce(created_at, ''), coalesce(landed_at, ''), revert_claims
	FROM _pulls`

func revertPull(p *Pull) db.Args {
	return db.Args{
		&p.Repo, &p.Number, &p.Title, &p.HeadRef, &p.MergeSHA, &p.Hashes, &p.CreatedAt, &p.LandedAt, db.JSON(&p.Claims),
	}
}

// findReverts works out the reverts from what each pull request says about them, and from the code.
func findReverts(c *db.Conn) ([]Link, error) {
	claimants, err := db.All(c, revertPulls+` WHERE revert_claims IS NOT NULL ORDER BY +repo, number`, nil, revertPull)
	if err != nil {
		return nil, err
	}
	pushed, err := pushedClaims(c)
	if err != nil {
		return nil, err
	}
	names, err := currentNames(c)
	if err != nil {
		return nil, err
	}
	index := NewIndex(append(claimants, pushed...), names)
	if err := db.Each(c, revertPulls, nil, revertPull, index.Offer); err != nil {
		return nil, err
	}
	var patches Patches
	if patches.Undos, err = db.All(c, undos, nil, storedLink); err != nil {
		return nil, err
	}
	patches.Extent = func(l Link) model.Extent {
		by, byErr := code.Prints(c, l.By, l.SHA)
		of, ofErr := code.Prints(c, model.Ref{Repo: cmp.Or(l.Of.Repo, l.By.Repo), Number: l.Of.Number}, l.OfSHA)
		err = cmp.Or(err, byErr, ofErr)
		if len(by) == 0 || len(of) == 0 {
			return ""
		}
		return code.Extent(by, of[0])
	}
	patches.Elsewhere = func(l Link) bool {
		elsewhere, readErr := onAnotherBranch(c, l)
		err = cmp.Or(err, readErr)
		return elsewhere
	}
	if patches.Backports, err = backport.Stored(c); err != nil {
		return nil, err
	}
	links := index.Resolve(patches)
	return links, err
}

// undos gives the links that the code shows, in the columns of storedLinks.
const undos = `
	SELECT repo, coalesce(number, 0), sha, iif(of_number IS NULL, '', repo), coalesce(of_number, 0), of_sha, true,
	       NOT only, false, 'patch',
	       coalesce((SELECT landed_at FROM _pulls WHERE repo = u.repo AND number = u.number), at), 'whole'
	FROM _undos AS u ORDER BY repo, rowid`

// pushedClaims gives what the commits that no pull request brought say about reverts,
// as the claims of a pull request with no number.
func pushedClaims(c *db.Conn) (claimants []Pull, err error) {
	type pushed struct {
		repo string
		model.Commit
	}
	err = db.Each(c, `
		SELECT DISTINCT repo, sha, committed_at, message FROM _branch_commits CROSS JOIN _commits USING (repo, sha)
		WHERE number IS NULL AND gone_ms IS NULL AND message LIKE '%revert%' ORDER BY repo, committed_at, sha`, nil,
		func(p *pushed) db.Args { return db.Args{&p.repo, &p.SHA, &p.CommittedAt, &p.Message} },
		func(p pushed) {
			// The number is -1, because 0 is what a commit with no "(#12)" is looked up by.
			claimants = append(claimants, Pull{
				Ref: model.Ref{Repo: p.repo, Number: -1}, Claims: PushedClaims(p.repo, p.Commit),
			})
		})
	return claimants, err
}

// Refresh brings the table _reverts up to date. It keeps the order of its rows, so it writes all or none.
func Refresh(c *db.Conn) error {
	links, err := findReverts(c)
	if err != nil {
		return err
	}
	// Rows that cannot be read are damaged, and are replaced like any others that differ.
	if stored, err := db.All(c, storedLinks, nil, storedLink); err == nil && slices.Equal(stored, links) {
		return nil
	}
	if err := c.Exec(`DELETE FROM _reverts`); err != nil {
		return err
	}
	for _, l := range links {
		err := c.Exec(`
			INSERT INTO _reverts VALUES (?, nullif(?, 0), nullif(?, ''), nullif(?, ''), nullif(?, 0), nullif(?, ''),
			           ?, ?, ?, ?, nullif(?, ''), ?)`,
			l.By.Repo, l.By.Number, l.SHA, l.Of.Repo, l.Of.Number, l.OfSHA, l.Landed, l.Partial, l.Standing, l.Evidence,
			l.At, l.Extent)
		if err != nil {
			return err
		}
	}
	return nil
}

const storedLinks = `
	SELECT repo, coalesce(number, 0), coalesce(sha, ''), coalesce(reverted_repo, ''), coalesce(reverted_number, 0),
	       coalesce(reverted_sha, ''), landed, partial, standing, evidence, coalesce(occurred_at, ''),
	       coalesce(extent, '')
	FROM _reverts`

func storedLink(l *Link) db.Args {
	return db.Args{
		&l.By.Repo, &l.By.Number, &l.SHA, &l.Of.Repo, &l.Of.Number, &l.OfSHA, &l.Landed, &l.Partial, &l.Standing,
		&l.Evidence, &l.At, &l.Extent,
	}
}

// Faults finds the reverts again, and gives the pull requests whose stored links differ.
func Faults(c *db.Conn) (refs []model.Ref, err error) {
	found, err := findReverts(c)
	if err != nil {
		return nil, err
	}
	stored, err := db.All(c, storedLinks, nil, storedLink)
	surplus := map[Link]int{}
	for _, l := range stored {
		surplus[l]++
	}
	for _, l := range found {
		surplus[l]--
	}
	for _, l := range slices.Concat(found, stored) {
		if ref := cmp.Or(l.Of, l.By); surplus[l] != 0 && !slices.Contains(refs, ref) {
			refs = append(refs, ref)
		}
	}
	return refs, err
}

// currentNames maps every name that a repository has had, in lower case, to its current name.
func currentNames(c *db.Conn) (map[string]string, error) {
	names := map[string]string{}
	// Current names come last, so that they win over another repository's former name.
	err := db.Each(c, `
		SELECT lower(value), repo FROM _repos, json_each(former_names)
		UNION ALL SELECT lower(repo), repo FROM _repos`, nil,
		func(pair *[2]string) db.Args {
			return db.Args{&pair[0], &pair[1]}
		}, func(pair [2]string) { names[pair[0]] = pair[1] })
	return names, err
}

// ChainOf gives the links that a pull request is part of, and those that lead on from them, in order of time.
func ChainOf(c *db.Conn, ref model.Ref) (chain []Link, err error) {
	const longest = 50
	for reached, i := []model.Ref{ref}, 0; i < len(reached) && i < longest; i++ {
		links, err := db.All(c,
			storedLinks+` WHERE repo = ?1 AND number = ?2 OR reverted_repo = ?1 AND reverted_number = ?2`,
			db.Args{reached[i].Repo, reached[i].Number}, storedLink)
		if err != nil {
			return nil, err
		}
		for _, l := range links {
			if slices.Contains(chain, l) {
				continue
			}
			chain = append(chain, l)
			for _, next := range []model.Ref{l.By, l.Of} {
				if next.Number != 0 && l.Extent == model.ExtentWhole && !slices.Contains(reached, next) {
					reached = append(reached, next)
				}
			}
		}
	}
	slices.SortStableFunc(chain, func(a, b Link) int { return strings.Compare(string(a.At), string(b.At)) })
	return chain, nil
}
