// Package report holds the named questions, each a SQL file over the views.
package report

import (
	"embed"
	"strings"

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

// Filter narrows a report. Its zero value lets everything through.
type Filter struct {
	Repo         string
	Since, Until model.Time // both included
}

// SQL gives the query with the filter's values written in, so that it runs as it is in any SQLite.
func (r Report) SQL(f Filter) string {
	quoted := func(text, otherwise string) string {
		if text == "" {
			return otherwise
		}
		return "'" + strings.ReplaceAll(text, "'", "''") + "'"
	}
	return strings.NewReplacer(
		":repo", quoted(f.Repo, "repo"), ":since", quoted(string(f.Since), "'0000'"), ":until", quoted(string(f.Until), "'9999'"),
	).Replace(r.text)
}
