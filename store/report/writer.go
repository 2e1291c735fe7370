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

// Landings is the population of the audit: the rows of merges that are chosen, or a sample of them.
func (w writer) Landings() string {
	rows := "SELECT * FROM merges WHERE " + w.Chosen() + " AND " + w.During("landed_at")
	if w.Sample == 0 {
		return "(" + rows + ")"
	}
	return fmt.Sprintf("(%s\nORDER BY %s, repo, number\nLIMIT %d)", rows, w.sampleOrder(), w.Sample)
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
	order := fmt.Sprintf("number + coalesce((SELECT id FROM repos WHERE repo = merges.repo), 0) %% %d * 65537", prime)
	for range 3 {
		order = fmt.Sprintf("(SELECT x * x %% %[1]d * x %% %[1]d FROM (SELECT (%[2]s + %[3]d) %% %[1]d AS x))", prime,
			order, keys.Int64N(prime))
	}
	return order
}
