package code

import (
	"slices"

	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/model"
)

// wantedPairs lists the pairs of heads to compare: those of each force-push, and each approved one with the last.
const wantedPairs = `
	SELECT number, before_sha, after_sha FROM (
		SELECT number, coalesce(prior, '') AS before_sha, coalesce(subject, '') AS after_sha FROM _items
		WHERE repo = ?1 AND kind = 'head_ref_force_pushed' AND gone_ms IS NULL
		  AND number IN (SELECT number FROM _pulls WHERE repo = ?1 AND force_pushes IS NOT 0)
		UNION SELECT number, sha, head_sha FROM _approvals JOIN _pulls USING (repo, number)
		WHERE repo = ?1 AND sha <> head_sha) AS w
	WHERE ?2 IN (0, number) AND NOT EXISTS (
		SELECT 1 FROM _comparisons
		WHERE repo = ?1 AND number = w.number AND before_sha = w.before_sha AND after_sha = w.after_sha
		  AND (failure IS NULL OR tried_at > ?3))`

// Wants lists what is still to be read, the newest pull request first. What could not be had is wanted again if it
// was last tried before some time. Unless number is 0, it takes only that pull request.
func Wants(c *db.Conn, repo string, number int, retryBefore model.Time) ([]model.CodeWant, error) {
	type pair struct {
		number int
		model.Comparison
	}
	params, pairs := db.Args{repo, number, retryBefore}, map[int][]model.Comparison{}
	err := db.Each(c, wantedPairs, params, func(p *pair) db.Args { return db.Args{&p.number, &p.Before, &p.After} },
		func(p pair) { pairs[p.number] = append(pairs[p.number], p.Comparison) })
	if err != nil {
		return nil, err
	}
	var wants []model.CodeWant
	err = db.Each(c, `
		SELECT number, head_sha, base_ref, base_sha, closed_at, hashes,
		       head_sha IS NOT NULL AND (sha IS NOT head_sha OR failure IS NOT NULL AND tried_at <= ?3)
		FROM _pulls LEFT JOIN _heads USING (repo, number) WHERE repo = ?1 AND ?2 IN (0, number) ORDER BY number DESC`,
		params,
		func(w *model.CodeWant) db.Args {
			return db.Args{
				&w.Number, db.Optional(&w.HeadSHA), db.Optional(&w.BaseRef), db.Optional(&w.BaseSHA),
				db.Optional(&w.ClosedAt), db.Optional(&w.Commits), &w.Head,
			}
		},
		func(w model.CodeWant) {
			w.Pairs = pairs[w.Number]
			if w.Head || len(w.Pairs) > 0 {
				wants = append(wants, w)
			}
		})
	return wants, err
}

const (
	headColumns      = `sha, base, failure, tried_at, print`
	patchColumns     = `path, old_path, status, omitted, hunks`
	interdiffColumns = `before_sha, after_sha, change, same, before_made_at, failure, tried_at, diff`
)

func headPlaces(h *model.HeadCode) db.Args {
	return db.Args{&h.SHA, db.Optional(&h.Base), db.Optional(&h.Failure), &h.TriedAt, db.JSON(&h.Print)}
}

func patchPlaces(p *model.Patch) db.Args {
	return db.Args{
		&p.Path, db.Optional(&p.OldPath), &p.Status, db.Optional(&p.Omitted), db.Known(&p.Hunks, p.Omitted == ""),
	}
}

func interdiffPlaces(d *model.Interdiff) db.Args {
	return db.Args{
		&d.Before, &d.After, db.Optional(&d.Change), &d.Same, db.Optional(&d.BeforeMadeAt), db.Optional(&d.Failure),
		&d.TriedAt, db.Optional(&d.Diff),
	}
}

// Put adds to what is known of a pull request's code. A failure never replaces a result.
func Put(c *db.Conn, ref model.Ref, code model.PullCode) error {
	key := db.Args{ref.Repo, ref.Number}
	for _, d := range code.Interdiffs {
		d.Diff = model.CleanText(d.Diff)
		err := c.Exec(`
			DELETE FROM _comparisons
			WHERE repo = ? AND number = ? AND before_sha = ? AND after_sha = ? AND failure IS NOT NULL`,
			append(key, d.Before, d.After)...)
		if err != nil {
			return err
		}
		err = c.Exec(`
			INSERT OR IGNORE INTO _comparisons (repo, number, `+interdiffColumns+`)
			VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`, append(key, interdiffPlaces(&d)...)...)
		if err != nil {
			return err
		}
	}
	if err := putFindings(c, key, code.Findings); err != nil {
		return err
	}
	return putHead(c, key, code.Head)
}

// putHead keeps the patches of an earlier head for as long as those of the last one cannot be had.
func putHead(c *db.Conn, key db.Args, head model.HeadCode) error {
	var settled bool
	err := c.Get(`
		SELECT sha = head_sha AND (failure IS NULL OR ?3 <> sha) OR ?3 = sha AND failure IS NULL
		FROM _heads JOIN _pulls USING (repo, number) WHERE repo = ?1 AND number = ?2`,
		append(key, head.SHA), db.Optional(&settled))
	if err != nil || settled || head.SHA == "" {
		return err
	}
	err = c.Exec(`INSERT OR REPLACE INTO _heads (repo, number, `+headColumns+`) VALUES (?, ?, ?, ?, ?, ?, ?)`,
		append(key, headPlaces(&head)...)...)
	if err != nil || head.Failure != "" {
		return err
	}
	if err := c.Exec(`DELETE FROM _patches WHERE repo = ? AND number = ?`, key...); err != nil {
		return err
	}
	for _, p := range head.Patches {
		p.Path, p.OldPath, p.Hunks = model.CleanText(p.Path), model.CleanText(p.OldPath), model.CleanText(p.Hunks)
		err := c.Exec(`INSERT INTO _patches (repo, number, sha, `+patchColumns+`) VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
			slices.Concat(key, db.Args{head.SHA}, patchPlaces(&p))...)
		if err != nil {
			return err
		}
	}
	return nil
}

// Of gives all that is known of a pull request's code.
func Of(c *db.Conn, ref model.Ref) (code model.PullCode, err error) {
	const where = ` WHERE repo = ? AND number = ? ORDER BY rowid`
	key := db.Args{ref.Repo, ref.Number}
	if err := c.Get(`SELECT `+headColumns+` FROM _heads`+where, key, headPlaces(&code.Head)...); err != nil {
		return code, err
	}
	if code.Head.Patches, err = db.All(c, `SELECT `+patchColumns+` FROM _patches`+where, key, patchPlaces); err != nil {
		return code, err
	}
	if code.Findings, err = Findings(c, ref); err != nil {
		return code, err
	}
	code.Interdiffs, err = db.All(c, `SELECT `+interdiffColumns+` FROM _comparisons`+where, key, interdiffPlaces)
	return code, err
}

// CopyPull adds what another archive has of a pull request's code, and reports whether that Bears.
func CopyPull(to, from *db.Conn, ours, theirs model.Ref) (bool, error) {
	code, err := Of(from, theirs)
	if err != nil {
		return false, err
	}
	return Bears(code), Put(to, ours, code)
}

// Bears reports whether what git has shown can alter what is derived from the pull request's record.
func Bears(code model.PullCode) bool { return len(code.Interdiffs)+len(code.Findings) > 0 }
