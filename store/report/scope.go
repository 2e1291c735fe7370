package report

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/prarchive/prarchive/store/model"
)

// Scope says which pull requests a report is about, and how it counts. Its zero value lets everything through.
// A pull request must match one value of each list that has any.
type Scope struct {
	Repos        []string // each is owner/name, or an owner alone
	Authors      []string
	Bases        []string
	Labels       []string
	Paths        []string // each is a file, a folder, or a pattern with * and ?
	Releases     []string
	Since, Until model.Time // both included
	By           Grouping   // "" for the report's own
	WorkingHours bool
	Sample       int // how many rows to draw; 0 for all
	Seed         uint64
}

// Grouping is what a report has one row for.
type Grouping string

// Groupings lists them all.
var Groupings = []Grouping{"month", "week", "repo", "team", "author", "label", "path-owner"}

// members gives, for each Grouping that is not by time or by repository, a query for the groups that a pull request is in.
var members = map[Grouping]string{
	"author":     `SELECT repo, number, coalesce(author, 'ghost') AS part FROM prs`,
	"team":       `SELECT repo, number, team AS part FROM prs JOIN teams ON member = author`,
	"label":      `SELECT repo, number, label AS part FROM pr_labels`,
	"path-owner": `SELECT repo, number, owner AS part FROM pr_owners`,
}

// writer gives the templates their pieces of SQL. These name the columns repo and number with no table.
type writer struct{ Scope }

func quoted(text string) string {
	return "'" + strings.ReplaceAll(model.CleanText(text), "'", "''") + "'"
}

// anyOf repeats a condition for each value, which takes the place of its question marks.
func anyOf(condition string, values []string) string {
	conditions := make([]string, len(values))
	for i, value := range values {
		conditions[i] = strings.ReplaceAll(condition, "?", quoted(value))
	}
	return "(" + strings.Join(conditions, " OR ") + ")"
}

// InRepos is true of the rows of the chosen repositories.
func (w writer) InRepos() string {
	switch {
	case len(w.Repos) == 0:
		return "true"
	case len(w.Repos) == 1 && strings.Contains(w.Repos[0], "/"):
		return "repo = " + quoted(w.Repos[0])
	}
	return "repo IN (SELECT repo FROM repos WHERE " + anyOf("? COLLATE NOCASE IN (repo, substr(repo, 1, instr(repo, '/') - 1))", w.Repos) + ")"
}

// Chosen is true of the rows of the chosen pull requests.
func (w writer) Chosen() string {
	conditions := []string{w.InRepos()}
	add := func(view, condition string, values []string) {
		if len(values) > 0 {
			conditions = append(conditions, fmt.Sprintf("(repo, number) IN (SELECT repo, number FROM %s WHERE %s)", view, anyOf(condition, values)))
		}
	}
	add("prs", "coalesce(author, 'ghost') = ? COLLATE NOCASE", w.Authors)
	add("prs", "base_ref = ?", w.Bases)
	add("pr_labels", "label = ? COLLATE NOCASE", w.Labels)
	add("pr_files", "path = ? OR path GLOB ? OR instr(path, rtrim(?, '/') || '/') = 1", w.Paths)
	add("prs", "released_in = ?", w.Releases)
	return strings.Join(conditions, " AND ")
}

// ChosenCommits is Chosen for the rows of branch_commits that have no pull request, and so no labels and no known paths.
func (w writer) ChosenCommits() string {
	conditions := []string{w.InRepos()}
	for _, filter := range []struct {
		condition string
		values    []string
	}{{"author_name = ? COLLATE NOCASE", w.Authors}, {"branch = ?", w.Bases}, {"released_in = ?", w.Releases}, {"false", slices.Concat(w.Labels, w.Paths)}} {
		if len(filter.values) > 0 {
			conditions = append(conditions, anyOf(filter.condition, filter.values))
		}
	}
	return strings.Join(conditions, " AND ")
}

// From and To are the first and the last second of the period.
func (w writer) From() string { return quoted(string(cmp.Or(w.Since, "0000"))) }
func (w writer) To() string   { return quoted(string(cmp.Or(w.Until, model.EndOfTime))) }

// During is true if a time is in the period.
func (w writer) During(at string) string { return at + " BETWEEN " + w.From() + " AND " + w.To() }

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

// SampleOrder shuffles pull requests by the seed and by their own ids, so that a draw can be repeated in any SQLite.
// Cubing is a permutation of the numbers below this prime, and none of the products overflows.
func (w writer) SampleOrder() string {
	const prime = 2147483579
	keys := rand.New(rand.NewPCG(w.Seed, 0))
	order := fmt.Sprintf("number + coalesce((SELECT id FROM repos WHERE repo = merges.repo), 0) %% %d * 65537", prime)
	for range 3 {
		order = fmt.Sprintf("(SELECT x * x %% %[1]d * x %% %[1]d FROM (SELECT (%[2]s + %[3]d) %% %[1]d AS x))", prime, order, keys.Int64N(prime))
	}
	return order
}
