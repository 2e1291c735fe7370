package report

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/prarchive/prarchive/store/read"
)

// writer gives the templates their pieces of SQL. These name the columns repo and number with no table.
type writer struct{ Options }

// Chosen is true of the rows of the chosen pull requests.
func (w writer) Chosen() string { return w.Filter.Chosen() }

// Landings gives the rows of merges that are chosen, or a sample of them.
func (w writer) Landings() string {
	return w.sampled("SELECT * FROM merges WHERE " + w.Chosen() + " AND " + w.During("landed_at"))
}

// Pushed is true of the chosen rows of direct_pushes.
func (w writer) Pushed() string { return w.Filter.ChosenCommits() + " AND " + w.During("occurred_at") }

// Population is that of the audit: the chosen landings and direct pushes, or a sample of them.
// The first commit of a branch is left out, since it made the branch and no pull request could have.
func (w writer) Population() string {
	return w.sampled(`
    SELECT repo, number, landed_at, landed_how, landed_sha, base_ref, author, landed_by, verdict, approved_by,
           checks_at_merge, has_gaps, title, required_approvals, rules_met
    FROM merges WHERE ` + w.Chosen() + " AND " + w.During("landed_at") + `
    UNION ALL
    SELECT repo, NULL, occurred_at, 'push', sha, branch, NULL, actor, 'unapproved', NULL,
           NULL, NULL, substr(message, 1, instr(message || char(10), char(10)) - 1), NULL, NULL
    FROM direct_pushes WHERE seq IS NOT 1 AND ` + w.Pushed())
}

func (w writer) sampled(rows string) string {
	if w.Sample == 0 {
		return "(" + rows + ")"
	}
	return fmt.Sprintf("(SELECT * FROM (%s) AS drawn\nORDER BY %s, repo, number, landed_sha\nLIMIT %d)", rows,
		w.sampleOrder(), w.Sample)
}

// Sample is a query for the repo, the number and the commit of each row that the report audit has with these options.
func Sample(o Options) string {
	return "SELECT repo, number, landed_sha FROM " + writer{o}.Population()
}

// From is the first second of the period.
func (w writer) From() string { return read.Quote(w.Period.From()) }

// To is its last second.
func (w writer) To() string { return read.Quote(w.Period.To()) }

// During is true if a time is in the period.
func (w writer) During(at string) string { return read.During(at, w.Period) }

// Hours gives a wait of the pull request of a row of pr_metrics, which the query must call m.
func (w writer) Hours(column string) string {
	if w.WorkingHours {
		column = "working_" + column
	}
	if w.CountDrafts && !strings.HasSuffix(column, "last_approval") {
		return "m." + column
	}
	return "(SELECT " + column + " FROM pr_waits WHERE repo = m.repo AND number = m.number)"
}

// Rounds gives the column of pr_metrics that counts rounds of review.
func (w writer) Rounds() string {
	if w.FormalReviews {
		return "formal_review_rounds"
	}
	return "review_rounds"
}

// Ranked gives the columns that Median and P90 need, for the column hours within some partition.
func (w writer) Ranked(partition string) string {
	return "row_number() OVER (PARTITION BY " + partition + " ORDER BY hours NULLS LAST) AS place,\n" +
		"           count(hours) OVER (PARTITION BY " + partition + ") AS n"
}

// Median is a column. Stock SQLite has no function for it.
func (w writer) Median() string {
	return "round(avg(hours) FILTER (WHERE place IN ((n + 1) / 2, (n + 2) / 2)), 1) AS median_hours"
}

// P90 is a column with the wait that nine in ten do not exceed.
func (w writer) P90() string {
	return "round(max(hours) FILTER (WHERE place = (9 * n + 9) / 10), 1) AS p90_hours"
}

// sampleOrder shuffles pull requests by the seed and by their own ids, so that a draw can be repeated in any SQLite.
// Cubing is a permutation of the numbers below this prime, and none of the products overflows.
func (w writer) sampleOrder() string {
	const prime = 2147483579
	keys := rand.New(rand.NewPCG(w.Seed, 0))
	// A direct push has no number, so the start of its hash stands in for one.
	digits := "1"
	for place := 1; place <= 7; place++ {
		digits = fmt.Sprintf("(%s * 16 + instr('123456789abcdef', substr(landed_sha, %d, 1)))", digits, place)
	}
	order := fmt.Sprintf("coalesce(number, %s) + coalesce((SELECT id FROM repos WHERE repo = drawn.repo), 0) %% %d "+
		"* 65537",
		digits, prime)
	for range 3 {
		order = fmt.Sprintf("(SELECT x * x %% %[1]d * x %% %[1]d FROM (SELECT (%[2]s + %[3]d) %% %[1]d AS x))", prime,
			order, keys.Int64N(prime))
	}
	return order
}
