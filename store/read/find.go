package read

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/model"
)

// Match is a pull request that is behind a commit or a file. Its Number is 0 for a commit that was pushed directly.
type Match struct {
	model.Ref
	How            string // what the commit or the file is to it
	What           string // the whole hash, or the path
	Title, Author  string
	State, Verdict string
	LandedAt       model.Time
	ApprovedBy     string // those whose approval covers what landed, or stands if nothing has
	ReleasedIn     string
}

// hashPlaces finds the pull requests that have a hash which matches the pattern ?2, the surest tie first.
const hashPlaces = `
	SELECT repo, coalesce(number, 0) AS number, 1 AS rank, iif(number IS NULL, 'pushed directly', 'landed as') AS how,
	       c.sha AS what
	FROM _commits AS c JOIN _branch_commits AS b USING (repo) WHERE c.sha GLOB ?2 AND b.sha = c.sha
	UNION ALL SELECT repo, number, 1, 'landed as', landed_sha FROM _pulls WHERE landed_sha GLOB ?2
	UNION ALL SELECT repo, number, 2, 'head', head_sha FROM _pulls WHERE head_sha GLOB ?2
	UNION ALL SELECT repo, number, 3, iif(gone_ms IS NULL, 'commit', 'dropped commit'), subject FROM _items
	WHERE kind = 'committed' AND subject GLOB ?2
	UNION ALL SELECT repo, number, 4, 'earlier head', iif(prior GLOB ?2, prior, subject) FROM _items
	          WHERE kind = 'head_ref_force_pushed' AND (prior GLOB ?2 OR subject GLOB ?2)
	UNION ALL SELECT repo, number, 4, 'earlier head', sha FROM _approvals WHERE sha GLOB ?2
	UNION ALL SELECT repo, number, 5, 'brought along', c.sha FROM _commits AS c JOIN _branch_commits AS b USING (repo)
	          WHERE c.sha GLOB ?2 AND b.sha = via AND number IS NOT NULL
	UNION ALL SELECT repo, number, 6, 'test merge', merge_sha FROM _pulls WHERE merge_sha GLOB ?2`

// pathPlaces finds those that change one of the files or folders in the JSON list ?2, or a file that matches one as a
// pattern.
const pathPlaces = `
	SELECT repo, number, 1 AS rank, 'changes' AS how, f_path AS what
	FROM (SELECT repo, number, path AS f_path FROM _files UNION ALL SELECT repo, number, path FROM _patches
	    UNION ALL SELECT repo, number, old_path FROM _patches)
	WHERE EXISTS (
		SELECT 1 FROM json_each(?2) AS name
		WHERE name.value = f_path OR f_path GLOB name.value OR instr(f_path, name.value || '/') = 1)`

// ShortestHash is how many digits of a hash it takes to name a commit.
const ShortestHash = 6

var hashStart = regexp.MustCompile(fmt.Sprintf(`^[0-9a-fA-F]{%d,64}$`, ShortestHash))

// IsHash reports whether a text can be the start of a commit's hash.
func IsHash(text string) bool { return hashStart.MatchString(text) }

// Find names the pull requests behind a hash, which may be short, or else behind a path. The latest come first.
// Repo is "" for all. A file is followed through its renames, and through any earlier names that are given.
func (a *Archive) Find(ctx context.Context, repo, hashOrPath string, earlier ...string) ([]Match, error) {
	return store.Interruptible(ctx, a.Reader, func() ([]Match, error) {
		return store.Ask(ctx, a.Reader, func(c *db.Conn) ([]Match, error) {
			if hashStart.MatchString(hashOrPath) {
				found, err := matchesIn(c, hashPlaces, repo, strings.ToLower(hashOrPath)+"*")
				if err != nil || len(found) > 0 {
					return found, err
				}
			}
			name := strings.Trim(strings.TrimPrefix(hashOrPath, "./"), "/")
			paths, err := filesCalled(c, repo, name)
			if err != nil {
				return nil, err
			}
			if paths, err = formerPaths(c, repo, slices.Concat(paths, earlier, []string{name})); err != nil {
				return nil, err
			}
			return matchesIn(c, pathPlaces, repo, db.JSONText(&paths))
		})
	})
}

func matchesIn(c *db.Conn, places, repo, what string) ([]Match, error) {
	return db.All(c, `
		SELECT repo, number, how, what,
		       coalesce(p.title, (SELECT substr(message, 1, instr(message || char(10), char(10)) - 1) FROM _commits
		           WHERE repo = f.repo AND sha = what)),
		       p.author, state, p.landed_verdict, p.landed_at,
		       released_in,
		       (SELECT group_concat(DISTINCT approver) FROM _approvals
		        WHERE repo = f.repo AND number = f.number AND coalesce(bearing = 'covers', withdrawn_at IS NULL))
		FROM (SELECT repo, number, min(rank) AS rank, how, what FROM (`+places+`) WHERE ?1 = '' OR repo = ?1
		GROUP BY repo, number) AS f
		LEFT JOIN prs AS p USING (repo, number)
		ORDER BY rank, coalesce(p.landed_at, created_at) DESC, repo, number`,
		db.Args{repo, what}, func(m *Match) db.Args {
			return db.Args{
				&m.Repo, &m.Number, &m.How, &m.What, db.Optional(&m.Title), db.Optional(&m.Author),
				db.Optional(&m.State),
				db.Optional(&m.Verdict),
				db.Optional(&m.LandedAt), db.Optional(&m.ReleasedIn), db.Optional(&m.ApprovedBy),
			}
		})
}
