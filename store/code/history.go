package code

import (
	"cmp"
	"slices"
	"strings"

	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/derive"
	"github.com/prarchive/prarchive/store/model"
)

// History is a repository's branches, tied to its pull requests.
type History struct {
	conn  *db.Conn
	repo  *model.Record // only its names are set
	lines [][]LineCommit
	names []string
	was   [][]int // the stored number of each commit
	pulls []*Candidate
}

// Read loads a repository's branches and ties them. Forgotten says which pull requests were removed:
// their commits stay theirs.
func Read(c *db.Conn, repo *model.Record, forgotten func(number int) bool) (*History, error) {
	h := &History{conn: c, repo: repo}
	tips, err := Tips(c, repo.Repo.Name)
	if err != nil {
		return nil, err
	}
	for _, t := range tips {
		if err := h.loadLine(t.Name, forgotten); err != nil {
			return nil, err
		}
	}
	type pullRow struct {
		Candidate
		hashes string
		print  model.Print
	}
	err = db.Each(c, `
		SELECT number,
		       landed_how IS NOT NULL AND NOT landing_found
		           AND NOT (landed_how = 'merged' AND coalesce(base_ref, '') LIKE 'gh/%/base'),
		       head_sha, merge_sha, iif(landing_found, NULL, landed_sha),
		       created_at, coalesce(closed_at, landed_at), hashes, iif(sha = head_sha, print, NULL)
		FROM _pulls LEFT JOIN _heads USING (repo, number) WHERE repo = ? AND (state <> 'open' OR landed_how IS NOT NULL)
		ORDER BY number`, db.Args{repo.Repo.Name},
		func(p *pullRow) db.Args {
			return db.Args{
				&p.Number, &p.Landed, db.Optional(&p.Head), db.Optional(&p.MergeSHA), db.Optional(&p.LandedSHA),
				db.Optional(&p.CreatedAt), db.Optional(&p.ClosedAt), db.Optional(&p.hashes), db.JSON(&p.print),
			}
		},
		func(p pullRow) {
			p.Sum, p.Commits = p.print.Sum, strings.Fields(strings.ReplaceAll(p.hashes, "-", ""))
			if !p.Landed {
				p.Print = p.print.Paths()
			}
			h.pulls = append(h.pulls, new(p.Candidate))
		})
	Tie(h.lines, h.pulls)
	return h, err
}

func (h *History) loadLine(name string, forgotten func(int) bool) error {
	type row struct {
		LineCommit
		message string
		print   model.Print
		was     int
	}
	var line []LineCommit
	var was []int
	err := db.Each(h.conn, `
		SELECT sha, merged, committed_at, message, print, number FROM _branch_commits
		CROSS JOIN _commits USING (repo, sha)
		WHERE repo = ? AND branch = ? AND gone_ms IS NULL ORDER BY position`, db.Args{h.repo.Repo.Name, name},
		func(r *row) db.Args {
			return db.Args{
				&r.SHA, db.Optional(&r.Merged), &r.At, db.Optional(&r.message), db.JSON(&r.print), db.Optional(&r.was),
			}
		},
		func(r row) {
			for _, ref := range derive.ClaimedBy(r.message) {
				if ref.Repo == "" || h.repo.HasName(ref.Repo) {
					r.Claims = append(r.Claims, ref.Number)
				}
			}
			// A commit keeps its number, because with its message forgotten nothing else may link it to the
			// pull request.
			if r.was != 0 && (r.message == "" || forgotten(r.was)) {
				r.Claims = []int{r.was}
			}
			if i := slices.IndexFunc(r.Claims, forgotten); i >= 0 {
				r.Number = r.Claims[i]
			}
			r.Sum = r.print.Sum
			if len(r.Claims) > 0 {
				r.Print = r.print.Paths()
			}
			line, was = append(line, r.LineCommit), append(was, r.was)
		})
	h.names, h.lines, h.was = append(h.names, name), append(h.lines, line), append(h.was, was)
	return err
}

// Differs reports whether any commit is stored with another pull request than it has now.
func (h *History) Differs() bool {
	return !slices.EqualFunc(h.lines, h.was, func(line []LineCommit, was []int) bool {
		return slices.EqualFunc(line, was, func(c LineCommit, number int) bool { return c.Number == number })
	})
}

// Write stores what follows from the history, and lists the pull requests whose landing is new.
// Those have to be derived again.
func (h *History) Write() (landed []int, err error) {
	name := h.repo.Repo.Name
	for i, line := range h.lines {
		for j, c := range line {
			if c.Number == h.was[i][j] {
				continue
			}
			err := h.conn.Exec(`
				UPDATE _branch_commits SET number = nullif(?, 0) WHERE repo = ? AND branch = ? AND sha = ?`,
				c.Number, name, h.names[i], c.SHA)
			if err != nil {
				return nil, err
			}
		}
	}
	if landed, err = h.writeFound(); err != nil {
		return nil, err
	}
	return landed, h.writeUndos()
}

// writeFound keeps a landing whose commit was later taken off the branch: it did land.
func (h *History) writeFound() (changed []int, err error) {
	for _, p := range h.pulls {
		var was model.Found
		var gone bool
		key := db.Args{h.repo.Repo.Name, p.Number}
		err := h.conn.Get(`
			SELECT how, at, sha,
			       EXISTS (SELECT 1 FROM _branch_commits WHERE repo = ?1 AND number = ?2 AND gone_ms IS NOT NULL)
			FROM _found WHERE repo = ?1 AND number = ?2`, key, &was.How, &was.At, &was.SHA, &gone)
		switch {
		case err != nil || p.Found == was || p.Found.How == "" && gone:
		case p.Found.How == "":
			changed = append(changed, p.Number)
			err = h.conn.Exec(`DELETE FROM _found WHERE repo = ? AND number = ?`, key...)
		default:
			changed = append(changed, p.Number)
			err = h.conn.Exec(`INSERT OR REPLACE INTO _found VALUES (?, ?, ?, ?, ?)`,
				append(key, p.Found.How, p.Found.At, p.Found.SHA)...)
		}
		if err != nil {
			return nil, err
		}
	}
	return changed, nil
}

func (h *History) writeUndos() error {
	name := h.repo.Repo.Name
	if err := h.conn.Exec(`DELETE FROM _undos WHERE repo = ?`, name); err != nil {
		return err
	}
	for _, line := range h.lines {
		undos, err := Undos(line, func(c Change) ([]model.Print, error) {
			return Prints(h.conn, model.Ref{Repo: name, Number: c.Number}, c.SHA)
		})
		if err != nil {
			return err
		}
		for _, u := range undos {
			err := h.conn.Exec(`INSERT INTO _undos VALUES (?, nullif(?, 0), ?, ?, nullif(?, 0), ?, ?)`,
				name, u.By.Number, u.By.SHA, u.By.At, u.Of.Number, u.Of.SHA, u.Only)
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// Prints gives the print of what a pull request brought to its branch, or with no number that of a commit.
// Those of the single commits within it follow. It gives none if the change is on no archived branch.
func Prints(c *db.Conn, ref model.Ref, sha string) (prints []model.Print, err error) {
	hashes := []string{sha}
	if ref.Number != 0 {
		hashes, err = db.All(c, `
			SELECT DISTINCT sha FROM _branch_commits WHERE repo = ? AND number = ? AND gone_ms IS NULL`,
			db.Args{ref.Repo, ref.Number}, db.One[string])
	}
	if len(hashes) > 1 {
		prints = make([]model.Print, 1)
		err = c.Get(`SELECT print FROM _heads WHERE repo = ? AND number = ?`,
			db.Args{ref.Repo, ref.Number}, db.JSON(&prints[0]))
	}
	for _, sha := range hashes {
		within, readErr := db.All(c, `SELECT print FROM _commits WHERE repo = ?1 AND via = ?2 ORDER BY sha <> ?2, sha`,
			db.Args{ref.Repo, sha},
			func(p *model.Print) db.Args { return db.Args{db.JSON(p)} })
		prints, err = append(prints, within...), cmp.Or(err, readErr)
	}
	return prints, err
}

// Ship works out the release of each pull request that has landed.
// One that was merged into another's branch ships with that one, and an original with its backports.
func Ship(c *db.Conn, repo string) error {
	// SQLite takes the tag from the row that has the least time.
	const shipped = `
		WITH RECURSIVE own AS MATERIALIZED (
			SELECT number, base_ref, head_ref, head_repo, landed_at, coalesce(
				(SELECT sha FROM _branch_commits WHERE repo = ?1 AND number = p.number AND gone_ms IS NULL
				    ORDER BY position DESC), landed_sha) AS sha
			FROM _pulls AS p WHERE repo = ?1 AND landed_how IS NOT NULL
		), carriers AS MATERIALIZED (
			SELECT upper.number, lower.number AS carrier, min(lower.landed_at)
			FROM own AS upper JOIN own AS lower ON lower.head_ref = upper.base_ref AND lower.head_repo = ?1
			  AND lower.landed_at >= upper.landed_at
			WHERE upper.base_ref NOT IN (SELECT branch FROM _branches WHERE repo = ?1 AND is_default)
			  AND lower.number <> upper.number
			GROUP BY upper.number
		), shipped (number, tag, at) AS (
			SELECT number, released_in, released_at FROM own JOIN _commits AS c ON c.repo = ?1 AND c.sha = own.sha
			WHERE released_in IS NOT NULL
			UNION SELECT original_number, c.released_in, c.released_at FROM backports AS b
			JOIN _commits AS c USING (repo, sha)
			WHERE repo = ?1 AND original_repo = ?1 AND landed AND NOT reverted AND c.released_in IS NOT NULL
			UNION SELECT carriers.number, tag, at FROM shipped JOIN carriers ON carrier = shipped.number
		)
		SELECT number, tag, min(at) AS at FROM shipped GROUP BY number`
	// Only the rows that differ are written, since the ledger looks at each pull request that is.
	err := c.Exec(`
		DELETE FROM _shipped WHERE repo = ?1 AND (number, released_in, released_at) NOT IN (`+shipped+`)`, repo)
	if err != nil {
		return err
	}
	return c.Exec(`INSERT OR IGNORE INTO _shipped SELECT ?1, * FROM (`+shipped+`)`, repo)
}
