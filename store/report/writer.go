package report

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/prarchive/prarchive/store/read"
)

// Grouping is what a report has one row for.
type Grouping string

// Groupings lists them all.
var Groupings = []Grouping{"month", "week", "repo", "team", "author", "label", "path-owner"}

// members gives, for each Grouping that is not by time or by repository,
// a query for the groups that a pull request is in.
var members = map[Grouping]string{
	"author":     `SELECT repo, number, coalesce(author, 'ghost') AS part FROM prs`,
	"team":       `SELECT repo, number, team AS part FROM prs JOIN teams ON member = author`,
	"label":      `SELECT repo, number, label AS part FROM pr_labels`,
	"path-owner": `SELECT repo, number, owner AS part FROM pr_owners`,
}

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

// GroupName names the first column of a report that groups.
func (w writer) GroupName() string {
	return strings.ReplaceAll(string(cmp.Or(w.By, "month")), "-", "_")
}

// Group is the group of a row that has this time. It needs GroupJoin.
func (w writer) Group(at string) string {
	switch w.By {
	case "", "month":
		return "substr(" + at + ", 1, 7)"
	case "week":
		return "date(" + at + ", '-6 days', 'weekday 1')"
	case "repo":
		return "repo"
	}
	return "coalesce(part, '(none)')"
}

// GroupJoin repeats a row for each group that its pull request is in.
func (w writer) GroupJoin() string {
	if members[w.By] == "" {
		return ""
	}
	return " LEFT JOIN (" + members[w.By] + ") USING (repo, number)"
}

// Hours gives the column of pr_metrics to use for a duration.
func (w writer) Hours(column string) string {
	if w.WorkingHours {
		return "working_" + column
	}
	return column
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
