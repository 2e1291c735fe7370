package report

import (
	"cmp"
	"strings"
	"time"

	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/read"
)

// Grouping is what a report has one row for.
type Grouping string

// The groupings that the code tells apart.
const (
	Month      Grouping = "month"
	Quarter    Grouping = "quarter"
	Year       Grouping = "year"
	Whole      Grouping = "all"
	AuthorKind Grouping = "author-kind"
	Label      Grouping = "label"
)

// Groupings lists them all.
var Groupings = []Grouping{
	Month, "week", Quarter, Year, Whole, "repo", "team", "author", AuthorKind, Label, "path-owner",
}

// steps gives, for each Grouping by time, the group of the time AT.
var steps = map[Grouping]string{
	"week": "date(AT, '-6 days', 'weekday 1')", Month: "substr(AT, 1, 7)", Year: "substr(AT, 1, 4)",
	Quarter: "substr(AT, 1, 4) || '-Q' || ((substr(AT, 6, 2) + 2) / 3)",
}

// ByTime reports whether its groups are steps of time.
func (g Grouping) ByTime() bool { return steps[g] != "" }

// members gives, for each Grouping by something of a pull request, a query for the groups that it is in.
var members = map[Grouping]string{
	"author":     `SELECT repo, number, coalesce(author, 'ghost') AS part FROM prs`,
	AuthorKind:   `SELECT repo, number, author_kind AS part FROM prs`,
	"team":       `SELECT repo, number, team AS part FROM prs JOIN teams ON member = author`,
	Label:        `SELECT repo, number, label AS part FROM pr_labels`,
	"path-owner": `SELECT repo, number, owner AS part FROM pr_owners`,
}

// GroupName names the first column of a report that is grouped.
func (w writer) GroupName() string {
	if w.By == Whole {
		return "period"
	}
	return strings.ReplaceAll(string(w.By), "-", "_")
}

// Group is the group of a row that has this time, or NULL if there are none. It needs GroupJoin.
func (w writer) Group(at string) string {
	switch {
	case w.By == "":
		return "NULL"
	case w.By.ByTime():
		return strings.ReplaceAll(steps[w.By], "AT", at)
	case w.By == Whole:
		return w.periodName()
	case w.By == "repo":
		return "repo"
	}
	return "coalesce(part, '(none)')"
}

// GroupColumn starts the columns of a Keyed report with its column part, if it is grouped.
// The name of a repository or a label can be among its own columns too.
func (w writer) GroupColumn() string {
	switch w.By {
	case "":
		return ""
	case "repo", Label:
		return "part AS of_" + w.GroupName() + ", "
	}
	return "part AS " + w.GroupName() + ", "
}

// GroupJoin repeats a row for each group that its pull request is in.
func (w writer) GroupJoin() string {
	if members[w.By] == "" {
		return ""
	}
	return " LEFT JOIN (" + members[w.By] + ") USING (repo, number)"
}

// counted turns a List into the number of its rows in each group.
func (w writer) counted(list string, r Report) string {
	return "SELECT " + w.Group(r.Dated) + " AS " + w.GroupName() + ", count(*) AS count\nFROM (\n" + list + ")" +
		w.GroupJoin() + "\nGROUP BY 1\nORDER BY 1"
}

func (w writer) periodName() string {
	if w.Period == (model.Period{}) {
		return "'all'"
	}
	return read.Quote(w.Since.Day() + ".." + w.Until.Day())
}

func endOfDay(t time.Time) model.Time {
	return model.TimeOf(t.UTC().Truncate(24 * time.Hour).Add(24*time.Hour - time.Second))
}

// compared gives the two periods of a comparison. One with no end lasts through today.
func compared(p model.Period) (before, own model.Period) {
	p.Until = cmp.Or(p.Until, endOfDay(time.Now()))
	return previous(p), p
}

// previous gives the period that ends where one starts, and is as long. Whole months stay whole months.
func previous(p model.Period) model.Period {
	start, end := p.Since.Std(), p.Until.Std().Add(time.Second)
	months := (end.Year()-start.Year())*12 + int(end.Month()-start.Month())
	since := start.Add(-end.Sub(start))
	if start.Day() == 1 && start.AddDate(0, months, 0).Equal(end) {
		since = start.AddDate(0, -months, 0)
	}
	return model.Period{Since: model.TimeOf(since), Until: p.Since.Add(-time.Second)}
}
