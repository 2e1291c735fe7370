// Package report holds the named questions. Each is a template of SQL over the views, which a Scope fills in.
package report

import (
	"embed"
	"fmt"
	"slices"
	"strings"
	"text/template"

	"github.com/prarchive/prarchive/store/model"
)

//go:embed *.sql
var files embed.FS

// Report is one question. Its file starts with a comment: the question, and then how to read the answer.
type Report struct {
	Name, Question, Notes string
	text                  string
}

// All lists the reports by name.
func All() []Report {
	entries, _ := files.ReadDir(".") // embedded
	reports := make([]Report, len(entries))
	for i, entry := range entries {
		text, _ := files.ReadFile(entry.Name())
		r := Report{Name: strings.TrimSuffix(entry.Name(), ".sql"), text: string(text)}
		var comment []string
		for line := range strings.Lines(r.text) {
			words, ok := strings.CutPrefix(strings.TrimSpace(line), "-- ")
			if !ok {
				break
			}
			comment = append(comment, words)
		}
		r.Question, r.Notes = comment[0], strings.Join(comment[1:], " ")
		reports[i] = r
	}
	return reports
}

// Find gives the report of a name.
func Find(name string) (Report, bool) {
	for _, r := range All() {
		if r.Name == strings.ReplaceAll(strings.ToLower(name), "_", "-") {
			return r, true
		}
	}
	return Report{}, false
}

// Filter narrows a report. Scope has more ways to. Its zero value lets everything through.
type Filter struct {
	Repo         string
	Since, Until model.Time // both included
}

// SQL gives the query with the filter's values written in, so that it runs as it is in any SQLite.
func (r Report) SQL(f Filter) string {
	scope := Scope{Since: f.Since, Until: f.Until}
	if f.Repo != "" {
		scope.Repos = []string{f.Repo}
	}
	query, _ := r.Query(scope) // Every report takes these three.
	return query
}

// Query is SQL for any Scope. It refuses one that asks for something which makes no sense for this report.
func (r Report) Query(scope Scope) (string, error) {
	for _, option := range []struct {
		asked       bool
		mark, words string
	}{{scope.By != "", ".Group", "grouped"}, {scope.WorkingHours, ".Hours", "counted in working hours"}, {scope.Sample != 0, ".Sample", "sampled"}} {
		if option.asked && !strings.Contains(r.text, option.mark) {
			return "", fmt.Errorf("%s cannot be %s. These can: %s", r.Name, option.words, strings.Join(namesWith(option.mark), ", "))
		}
	}
	if scope.By != "" && !slices.Contains(Groupings, scope.By) {
		return "", fmt.Errorf("nothing can be grouped by %q", scope.By)
	}
	var query strings.Builder
	err := template.Must(template.New(r.Name).Parse(r.text)).Execute(&query, writer{scope})
	return query.String(), err
}

// Groups reports whether a Scope may say what the report's rows are grouped by.
func (r Report) Groups() bool { return strings.Contains(r.text, ".Group") }

// CountsHours reports whether a Scope may ask for working hours.
func (r Report) CountsHours() bool { return strings.Contains(r.text, ".Hours") }

func namesWith(mark string) (names []string) {
	for _, r := range All() {
		if strings.Contains(r.text, mark) {
			names = append(names, r.Name)
		}
	}
	return names
}
