package report

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/read"
	"github.com/prarchive/prarchive/store/tabular"
)

// Answer is a report's rows, with what a reader has to know of them.
type Answer struct {
	tabular.Rows
	Definition string
	Shortfalls []string
	WhyEmpty   string // "" if it has rows
}

// Ask runs the report.
func (r Report) Ask(ctx context.Context, archive *read.Archive, o Options) (a Answer, err error) {
	if o.Filter, err = archive.Resolve(ctx, o.Filter); err != nil {
		return a, err
	}
	a.Definition = r.Question + " " + r.Definition(o)
	if a.Shortfalls, err = archive.Texts(ctx, r.Shortfalls(o)); err != nil {
		return a, err
	}
	if a.Rows, err = r.rows(ctx, archive, o); err == nil && len(a.All) == 0 {
		a.WhyEmpty, err = r.WhyEmpty(ctx, archive, o)
	}
	return a, err
}

func (r Report) rows(ctx context.Context, archive *read.Archive, o Options) (found tabular.Rows, err error) {
	query, err := r.Query(o)
	if err == nil {
		err = archive.Query(ctx, query, nil, &found)
	}
	return found, err
}

// WhyEmpty lifts one restriction after another, until the report has rows.
func (r Report) WhyEmpty(ctx context.Context, archive *read.Archive, o Options) (string, error) {
	for _, lift := range []struct {
		holds  bool
		change func()
		reason string
	}{
		{
			r.leftOut(o) != nil, func() { o.Everyone = true },
			"only bots' pull requests and backports match, and those need --everyone",
		},
		{
			o.Period != model.Period{}, func() { o.Period, o.Compare = model.Period{}, false },
			"nothing of it falls in that period",
		},
		{o.Filter.BesidesRepos().String() != "", func() { o.Filter = o.Filter.OnlyRepos() },
			"the filter lets none of it through"},
	} {
		if !lift.holds {
			continue
		}
		lift.change()
		if found, err := r.rows(ctx, archive, o); err != nil || len(found.All) > 0 {
			return "There are no rows, since " + lift.reason + ".", err
		}
	}
	return "There are no rows, since " + cmp.Or(r.Empty, "no archived pull request has come that far") + ".", nil
}

// Duration words a value of a column that counts hours or days. It gives "" for any other.
func Duration(column string, value tabular.Value, working bool) string {
	count, ok := value.(float64)
	words := strings.Split(column, "_")
	switch {
	case !ok:
	case slices.Contains(words, "days"):
		return model.Roughly(time.Duration(count * 24 * float64(time.Hour)))
	// A working day is not 24 hours.
	case slices.Contains(words, "hours") && working && count >= 48:
		return fmt.Sprintf("%.0f h", count)
	case slices.Contains(words, "hours"):
		return model.Roughly(time.Duration(count * float64(time.Hour)))
	}
	return ""
}

// WordDurations is for a table that a person reads.
func (a *Answer) WordDurations(working bool) {
	for _, row := range a.All {
		for i, value := range row {
			if words := Duration(a.Columns[i], value, working); words != "" {
				row[i] = words
			}
		}
	}
}
