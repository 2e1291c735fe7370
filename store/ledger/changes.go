package ledger

import (
	"strings"

	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/model"
)

// ChangedAfter is a query for the pull requests that have changed after the run ?1. Its column "now" has the present
// name of the repository, and "repo" has that too and each name that the pull request has had since that run.
const ChangedAfter = `
	WITH changed AS MATERIALIZED (
		SELECT repo, number FROM _ledger WHERE run > ?1 UNION SELECT repo, number FROM _touched)
	SELECT repo, number, repo AS now FROM changed
	UNION
	SELECT sealed_as, number, repo FROM changed CROSS JOIN _ledger AS l USING (repo, number)
	WHERE sealed_as IS NOT NULL AND NOT EXISTS (
		SELECT 1 FROM _ledger WHERE repo = l.repo AND number = l.number AND run > l.run AND run <= ?1)`

// Continuable gives the run after which the changes have to be applied to a copy of what the views show now.
// That is the last sealed one, or 0 while a sync has pull requests queued: their gaps can go with no row in the ledger.
func Continuable(c *db.Conn) (Mark, error) {
	m, err := Last(c)
	if err != nil {
		return m, err
	}
	var queued bool
	err = c.Get(`
		SELECT 1 FROM _touched AS t JOIN _due USING (repo, number) JOIN _pulls USING (repo, number)
		WHERE NOT EXISTS (SELECT 1 FROM _ledger WHERE repo = t.repo AND number = t.number AND run > ?)`,
		db.Args{m.Run}, &queued)
	if queued {
		m.Run = 0
	}
	return m, err
}

// Rewritings is a query for the rows of the ledger that an auditor has to know of: something was forgotten or repaired,
// or the verdict of a landing has changed. Its landed_at is the last that was known.
const Rewritings = `
	SELECT l.repo, l.number, l.run, l.action, l.digest IS NULL AS whole,
	       coalesce(l.landed_at, e.landed_at) AS landed_at, e.verdict AS was, l.verdict
	FROM _ledger AS l JOIN _runs AS r ON r.id = l.run AND r.seal IS NOT NULL
	LEFT JOIN _ledger AS e ON e.id = (
		SELECT id FROM _ledger WHERE repo = l.repo AND number = l.number AND run < l.run ORDER BY run DESC LIMIT 1)
	WHERE l.action IN ('forgotten', 'repaired') OR e.verdict IS NOT NULL AND e.verdict IS NOT l.verdict`

// Change is what has become of a landing since some run.
type Change struct {
	model.Ref
	Action  Action `json:"action"`
	Was     string `json:"verdict_then"`
	Verdict string `json:"verdict"` // "" if it is forgotten, or no landing any more
}

// LandingsChanged lists the pull requests that had landed by a run, and that a later one has changed.
func LandingsChanged(c *db.Conn, run int64) ([]Change, error) {
	return db.All(c, `
		WITH later AS (SELECT DISTINCT repo, number FROM _ledger WHERE run > ?1)
		SELECT later.repo, later.number,
		       (SELECT action FROM _ledger WHERE repo = later.repo AND number = later.number AND run > ?1
		        ORDER BY instr(?2, action) DESC),
		       e.verdict, (SELECT verdict FROM merges WHERE repo = later.repo AND number = later.number)
		FROM later JOIN _ledger AS e ON e.id = (
			SELECT id FROM _ledger WHERE repo = later.repo AND number = later.number AND run <= ?1 ORDER BY run DESC)
		WHERE e.verdict IS NOT NULL ORDER BY 1, 2`, db.Args{run, db.JSON(&actions)}, func(ch *Change) db.Args {
		return db.Args{&ch.Repo, &ch.Number, &ch.Action, &ch.Was, db.Optional(&ch.Verdict)}
	})
}

// VerdictChange words what has become of a verdict.
func VerdictChange(was, now string) string {
	was, now = strings.ReplaceAll(was, "_", " "), strings.ReplaceAll(now, "_", " ")
	switch {
	case was == "":
		return ""
	case now == was:
		return "still " + was
	case now == "":
		return "it had landed, and was " + was
	}
	return "was " + was + ", is now " + now
}
