package read

import (
	"fmt"
	"slices"

	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/ledger"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/revert"
)

// Secret gives bytes that only this archive has, and those that grow out of it after a run. They are nil if it has no
// such run.
func (x *Extract) Secret(run int64) (secret []byte, err error) {
	err = x.conn.Get(`SELECT state FROM _runs WHERE id = ? AND seal IS NOT NULL`, db.Args{run}, &secret)
	return secret, err
}

// changedNames has each pull request that has changed after the run ?1, under every name that its repository has had.
const changedNames = `
	later AS MATERIALIZED (` + ledger.ChangedAfter + `),
	names AS (
		SELECT repo AS name, number FROM later
		UNION SELECT value, number FROM later JOIN _repos AS r ON r.repo = now, json_each(former_names))`

// NamesChanged gives all by which a link can name a pull request that has changed after a run: its number with each
// name of its repository, and its commits.
func (x *Extract) NamesChanged(run int64) (refs []model.Ref, hashes []string, err error) {
	if refs, err = db.All(x.conn, `WITH `+changedNames+` SELECT * FROM names`, db.Args{run}, db.RefPlaces); err != nil {
		return nil, nil, err
	}
	hashes, err = db.All(x.conn, `
		SELECT subject FROM (`+ledger.ChangedAfter+`) CROSS JOIN _items USING (repo, number)
		WHERE kind IN ('committed', 'merged') AND subject IS NOT NULL`, db.Args{run}, db.One[string])
	return refs, hashes, err
}

// ChangedAfter lists the pull requests of the selected repositories that a later run has changed or forgotten,
// under each name that they have had since.
func (x *Extract) ChangedAfter(run int64) ([]model.Ref, error) {
	last, err := ledger.Last(x.conn)
	switch {
	case err != nil:
		return nil, err
	case last.Run == 0:
		return nil, fmt.Errorf("the archive has no ledger yet, so it cannot tell what has changed. " +
			"Run `prarchive upgrade`, and start with a whole export")
	case run > last.Run:
		return nil, fmt.Errorf("run %d is %w, whose last is %d. If this is an older copy, start with a whole export",
			run, db.ErrNotFound, last.Run)
	}
	scope := x.filter.OnlyRepos()
	return db.All(x.conn, `
		SELECT DISTINCT name, number
		FROM (SELECT repo AS name, now COLLATE NOCASE AS repo, number FROM (`+ledger.ChangedAfter+`))
		WHERE `+scope.Where()+` ORDER BY name, number`, db.Args{run}, db.RefPlaces)
}

// Dependents lists the pull requests whose stories tell of those that have changed after a run: they quote a title or
// a commit, are in the same chain of reverts, or were backported.
// It also has those that quote a commit which has left its branch.
func (x *Extract) Dependents(run int64) ([]model.Ref, error) {
	quoting, err := db.All(x.conn, `
		WITH `+changedNames+`, quoted (subject) AS MATERIALIZED (
			SELECT lower(name || '#' || number) FROM names
			UNION SELECT iif(kind = 'head_ref_force_pushed', prior, subject) FROM later
			CROSS JOIN _items USING (repo, number)
			WHERE kind IN ('committed', 'merged', 'head_ref_force_pushed')
			UNION SELECT sha FROM _branch_commits WHERE gone_ms IS NOT NULL)
		SELECT DISTINCT repo, number FROM _items INDEXED BY _items_that_quote
		WHERE `+quotes+` AND lower(substr(subject, -8)) IN (SELECT substr(subject, -8) FROM quoted)
		  AND lower(subject) IN quoted`, db.Args{run}, db.RefPlaces)
	if err != nil {
		return nil, err
	}
	// The ledger does not tell of a commit that no pull request brought.
	originals, err := db.All(x.conn, `
		SELECT original_repo, original_number FROM _backports
		WHERE number IS NULL OR (repo, number) IN (SELECT repo, number FROM (`+ledger.ChangedAfter+`))`,
		db.Args{run}, db.RefPlaces)
	if err != nil {
		return nil, err
	}
	quoting = append(quoting, originals...)
	reverting, err := db.All(x.conn, `
		SELECT repo, number FROM (`+ledger.ChangedAfter+`)
		INTERSECT SELECT * FROM (
			SELECT repo, number FROM _reverts UNION SELECT reverted_repo, reverted_number FROM _reverts)`,
		db.Args{run}, db.RefPlaces)
	for _, ref := range reverting {
		chain, err := revert.ChainOf(x.conn, ref)
		if err != nil {
			return nil, err
		}
		for _, l := range chain {
			quoting = append(quoting, l.By, l.Of)
		}
	}
	return quoting, err
}

// quotes is the condition of the index _items_that_quote, which has only the end of each subject so as to stay small.
const quotes = `kind IN ('cross_referenced', 'referenced', 'merged', 'closed') AND subject IS NOT NULL`

// KeepChanged narrows the Extract to what has changed after a run, and to the rows that belong to no pull request.
// More names other pull requests to keep.
func (x *Extract) KeepChanged(run int64, more ...model.Ref) (err error) {
	if x.Changed, err = x.ChangedAfter(run); err != nil {
		return err
	}
	x.after, x.changed = &run, map[string][]int{}
	kept := map[model.Ref]bool{}
	for _, ref := range x.Changed {
		x.changed[ref.Repo] = append(x.changed[ref.Repo], ref.Number)
	}
	for _, ref := range slices.Concat(x.Changed, more) {
		kept[ref] = true
	}
	x.setRefs(slices.DeleteFunc(slices.Clone(x.refs), func(ref model.Ref) bool { return !kept[ref] }))
	return nil
}

// Rewritten is a query for a sentence about each way in which the chosen repositories' landings of a period have been
// changed afterwards. An audit has to state these.
func Rewritten(f Filter, p model.Period) string {
	return `
		SELECT repo || ': ' || count(DISTINCT number) || ' of its landings ' || words || ', such as #' || max(number)
		       || '; the ledger has them'
		FROM (
			SELECT repo, number, CASE WHEN action = 'forgotten' AND whole THEN 'were forgotten'
			    WHEN action = 'forgotten' THEN 'had something forgotten'
			    WHEN action = 'repaired' THEN 'were repaired'
			    ELSE 'got another verdict later' END AS words
			FROM (` + ledger.Rewritings + `) WHERE ` + f.InRepos() + ` AND ` + During("landed_at", p) + `)
		GROUP BY repo, words`
}

// Rewritten gives the sentences of that query.
func (x *Extract) Rewritten(p model.Period) ([]string, error) {
	return db.All(x.conn, Rewritten(x.filter, p), nil, db.One[string])
}
