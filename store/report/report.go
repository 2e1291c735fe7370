// Package report holds the named questions. Each is a template of SQL over the views, and a line in list.go.
package report

import (
	"embed"
	"fmt"
	"slices"
	"strings"
	"text/template"

	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/read"
)

//go:embed *.sql
var files embed.FS

// Report is one question. Its file starts with a comment: the question, and then how to read the answer.
type Report struct {
	Name string
	// These say which Options it takes.
	Groups, CountsHours, Samples bool
	Needs                        Need
	QuotesHistory                bool // it shows what was edited away or deleted
	// Audit is set if it has the rows of the report audit that these qualifiers choose.
	Audit string

	Question, Notes string
	text            string
}

// Need is data without which a report falls short.
type Need int

// The needs.
const (
	Checks    Need = 1 << iota
	Git            // the repositories are synced with --git
	WholeCode      // git has given all that it was asked for
	Pushes         // GitHub or git shows what was pushed in the whole period
	BranchRules
	Ledger // no landing of the period has been forgotten or changed afterwards
)

func withFiles(reports []Report) []Report {
	for i := range reports {
		text, _ := files.ReadFile(reports[i].Name + ".sql") // A test holds the list to the files.
		var comment []string
		for line := range strings.Lines(string(text)) {
			words, ok := strings.CutPrefix(strings.TrimSpace(line), "-- ")
			if !ok {
				break
			}
			comment = append(comment, words)
		}
		reports[i].text = string(text)
		reports[i].Question = comment[0]
		reports[i].Notes = strings.Join(comment[1:], " ")
	}
	return reports
}

// Find gives the report of a name.
func Find(name string) (Report, bool) {
	for _, r := range All {
		if r.Name == strings.ReplaceAll(strings.ToLower(name), "_", "-") {
			return r, true
		}
	}
	return Report{}, false
}

// Names lists the reports that pass a test.
func Names(pass func(Report) bool) (names []string) {
	for _, r := range All {
		if pass(r) {
			names = append(names, r.Name)
		}
	}
	return names
}

// Options say what a report is about, and how it counts. Their zero value lets everything through.
type Options struct {
	Filter read.Filter
	// Period is about the date that the report itself goes by, such as that of a landing or of a review.
	model.Period
	By           Grouping // "" for the report's own
	WorkingHours bool
	Sample       int // how many rows to draw; 0 for all
	Seed         uint64
}

// Query gives SQL that runs as it is in any SQLite. It refuses options that make no sense for this report.
func (r Report) Query(o Options) (string, error) {
	if err := r.check(o); err != nil {
		return "", err
	}
	if err := o.Filter.AddOnlyQualifiers(r.Audit); err != nil {
		return "", err
	}
	var query strings.Builder
	err := template.Must(template.New(r.Name).Parse(r.text)).Execute(&query, writer{o})
	return query.String(), err
}

func (r Report) check(o Options) error {
	for _, option := range []struct {
		asked bool
		takes func(Report) bool
		words string
	}{
		{o.By != "", func(r Report) bool { return r.Groups }, "grouped"},
		{o.WorkingHours, func(r Report) bool { return r.CountsHours }, "counted in working hours"},
		{o.Sample != 0, func(r Report) bool { return r.Samples }, "sampled"},
	} {
		if option.asked && !option.takes(r) {
			others := strings.Join(Names(option.takes), ", ")
			return fmt.Errorf("%s cannot be %s. These can: %s", r.Name, option.words, others)
		}
	}
	if o.By != "" && !slices.Contains(Groupings, o.By) {
		return fmt.Errorf("nothing can be grouped by %q", o.By)
	}
	return o.Check()
}
