// Package report holds the named questions. Each is a template of SQL over the views, and a line in list.go.
package report

import (
	"cmp"
	"embed"
	"errors"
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
	Name, For string
	Shape     Shape
	By        Grouping // what it has a row for, if it Sums by anything but the month
	Dated     string   // the date of a row of a List, by which its rows are counted in groups
	Period    Date     // set if its period chooses pull requests by one of their own dates
	OfCommits bool     // its rows have no pull request
	// OfPeople means that it is about waits or throughput, and so leaves out bots' pull requests and backports.
	OfPeople bool
	// These say which Options it takes.
	CountsHours, Samples, HasEach bool
	Needs                         Need
	QuotesHistory                 bool // it shows what was edited away or deleted
	// Audit is set if it has the rows of the report audit that these qualifiers choose.
	Audit string
	Empty string // why it can have no rows although there are pull requests

	Question, Notes string
	text            string
}

// Date is one of a pull request's dates.
type Date string

// The dates.
const (
	Opened Date = "opened"
	Landed Date = "landed"
)

// Shape is what a report's rows are, and so what grouping does to it.
type Shape int

// The shapes.
const (
	List   Shape = iota // a row for each thing. Grouped, it counts them
	Sums                // a row for each group
	Keyed               // a row for each label, reviewer or the like, within each group
	Series              // rows that carry on from one another, and cannot be grouped
)

// Groups reports whether it takes Options.By.
func (r Report) Groups() bool { return r.Shape != Series }

// Need is data without which a report falls short.
type Need int

// The needs.
const (
	Checks    Need = 1 << iota
	Git            // the repositories are synced with --git
	WholeCode      // git has given all that it was asked for
	Pushes         // GitHub or git shows what was pushed in the whole period
	BranchRules
	Drafts // events show when pull requests were drafts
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
	By      Grouping // "" for the report's own
	Compare bool     // also the period of the same length before it
	// Everyone also counts bots' pull requests and backports, and CountDrafts a return to draft as waiting.
	Everyone, CountDrafts bool
	FormalReviews         bool // only GitHub's own reviews count as rounds and as load
	Each                  bool // a row for each pull request
	WorkingHours          bool
	Sample                int // how many rows to draw; 0 for all
	Seed                  uint64
}

// Query gives SQL that runs as it is in any SQLite. It refuses options that make no sense for this report.
func (r Report) Query(o Options) (string, error) {
	if err := r.check(o); err != nil {
		return "", err
	}
	if !o.Compare {
		query, err := r.query(o)
		return query + ";\n", err
	}
	o.By = cmp.Or(o.By, r.By, Whole)
	before := o
	before.Period, o.Period = compared(o.Period)
	var halves []string
	for _, o := range []Options{before, o} {
		query, err := r.query(o)
		if err != nil {
			return "", err
		}
		if o.By == Whole {
			halves = append(halves, "SELECT * FROM (\n"+query+")")
		} else {
			halves = append(halves, "SELECT "+writer{Options: o}.periodName()+" AS period, * FROM (\n"+query+")")
		}
	}
	return strings.Join(halves, "\nUNION ALL\n") + r.besideEachOther(o), nil
}

// besideEachOther puts the two rows of one group, reviewer or the like next to each other.
func (r Report) besideEachOther(o Options) string {
	if o.By == Whole && r.Shape != Keyed || o.By.ByTime() {
		return ";\n"
	}
	return "\nORDER BY 2, 1;\n"
}

func (r Report) query(o Options) (string, error) {
	w, err := r.writer(o)
	if err != nil {
		return "", err
	}
	var query strings.Builder
	err = template.Must(template.New(r.Name).Parse(r.text)).Execute(&query, w)
	rows := strings.TrimSuffix(strings.TrimSpace(query.String()), ";")
	if r.Shape == List && w.By != "" {
		return w.counted(rows, r), err
	}
	return rows, err
}

func (r Report) writer(o Options) (writer, error) {
	o.By, o.Filter = cmp.Or(o.By, r.By), slices.Clone(o.Filter)
	if r.Shape == Sums {
		o.By = cmp.Or(o.By, Month)
	}
	err := o.Filter.AddOnlyQualifiers(r.Audit + " " + strings.Join(r.leftOut(o), " "))
	return writer{o}, err
}

// These qualifiers make the population of the reports that are OfPeople.
const (
	noBots      = "author-kind:person"
	noBackports = "-is:backport"
)

// leftOut spares what a filter or a grouping asks for.
func (r Report) leftOut(o Options) (qualifiers []string) {
	if !r.OfPeople || o.Everyone {
		return nil
	}
	if !o.Filter.Asks("author") && !o.Filter.Asks("author-kind") && o.By != AuthorKind {
		qualifiers = append(qualifiers, noBots)
	}
	if !o.Filter.Asks("is", "backport") {
		return append(qualifiers, noBackports)
	}
	return nil
}

// Definition says what the report counts with some options, and of which pull requests.
func (r Report) Definition(o Options) string {
	parts := []string{r.Notes}
	leftOut := r.leftOut(o)
	switch {
	case len(leftOut) == 2:
		parts = append(parts, "It is about people's pull requests, without bots' and backports.")
	case len(leftOut) == 1:
		parts = append(parts, "Backports are left out.")
	case r.OfPeople:
		parts = append(parts, "Bots' pull requests and backports count too.")
	}
	if r.CountsHours && o.CountDrafts {
		parts = append(parts, "Only time in draft before it was first ready is left out.")
	} else if r.CountsHours {
		parts = append(parts, "Time in draft is left out.")
	}
	if o.WorkingHours {
		parts = append(parts, "Only working hours count.")
	}
	return strings.Join(parts, " ")
}

func (r Report) check(o Options) error {
	for _, option := range []struct {
		asked bool
		takes func(Report) bool
		words string
	}{
		{o.By != "" || o.Compare, Report.Groups, "grouped or compared"},
		{o.WorkingHours, func(r Report) bool { return r.CountsHours }, "counted in working hours"},
		{o.Sample != 0, func(r Report) bool { return r.Samples }, "sampled"},
		{o.Each, func(r Report) bool { return r.HasEach }, "given for each pull request"},
	} {
		if option.asked && !option.takes(r) {
			others := strings.Join(Names(option.takes), ", ")
			return fmt.Errorf("%s cannot be %s. These can: %s", r.Name, option.words, others)
		}
	}
	switch {
	case o.By != "" && !slices.Contains(Groupings, o.By):
		return fmt.Errorf("nothing can be grouped by %q", o.By)
	case r.OfCommits && members[o.By] != "":
		return fmt.Errorf("the rows of %s have no pull request, so they cannot be grouped by %s", r.Name, o.By)
	case o.Compare && o.Since == "":
		return errors.New("to compare a period with the one before it, give its start with --since")
	}
	return o.Check()
}
