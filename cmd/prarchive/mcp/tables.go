package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/prarchive/prarchive/cmd/prarchive/brief"
	"github.com/prarchive/prarchive/store/dataset"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/read"
	"github.com/prarchive/prarchive/store/report"
	"github.com/prarchive/prarchive/store/tabular"
)

const reportHelp = `Answer a standard question about how the project works, such as waits, review load, reverts, ` +
	`releases or unapproved merges. Prefer it to query, since its definitions avoid the traps. ` +
	`With no name it lists them.`

type reportInput struct {
	Name     string `json:"name,omitempty" jsonschema:"the report"`
	Filter   string `json:"filter,omitempty" jsonschema:"qualifiers, such as repo:OWNER/NAME label:bug -author:NAME"`
	Since    string `json:"since,omitempty" jsonschema:"a year, a month or a day, such as 2026-02"`
	Until    string `json:"until,omitempty" jsonschema:"the last year, month or day"`
	By       string `json:"by,omitempty" jsonschema:"what to have a row for, such as month, year, author or all"`
	Compare  bool   `json:"compare,omitempty" jsonschema:"also give the period of the same length before since"`
	Everyone bool   `json:"everyone,omitempty" jsonschema:"in waits and throughput, also count bots and backports"`
	Each     bool   `json:"each,omitempty" jsonschema:"in waiting-on, a row for each pull request"`
	Paged
}

func (in reportInput) options() (o report.Options, err error) {
	var since, until model.Period
	if in.Since != "" {
		since, err = model.ParseMoment(in.Since, time.Now())
	}
	if in.Until != "" && err == nil {
		until, err = model.ParseMoment(in.Until, time.Now())
	}
	o.Since, o.Until, o.By = since.Since, until.Until, report.Grouping(in.By)
	o.Compare, o.Everyone, o.Each = in.Compare, in.Everyone, in.Each
	err = errors.Join(err, o.Filter.AddOnlyQualifiers(in.Filter))
	return o, err
}

func (t Tools) report(ctx context.Context, in reportInput) (string, error) {
	var said brief.Text
	chosen, ok := report.Find(in.Name)
	switch {
	case in.Name == "":
		for _, r := range report.All {
			said.Say(r.Name+":", r.Question)
		}
		return said.String(), nil
	case !ok:
		return "", errors.New("there is no such report. With no name, this tool lists them")
	case chosen.QuotesHistory && !t.History:
		return "", errors.New("that report shows what was deleted, so it needs `prarchive mcp --history`")
	}
	options, err := in.options()
	if err != nil {
		return "", err
	}
	answer, err := chosen.Ask(ctx, t.Archive, options)
	if err != nil {
		return "", err
	}
	if !t.History {
		gone, err := t.Archive.Gone(ctx)
		if err != nil {
			return "", err
		}
		read.DropGone(&answer.Rows, gone)
	}
	said.Say(answer.Definition, answer.WhyEmpty)
	for _, note := range answer.Shortfalls {
		said.Say("Incomplete:", note)
	}
	err = sayRows(&said, &answer.Rows)
	return said.String(), err
}

func sayRows(said *brief.Text, found *tabular.Rows) error {
	var table strings.Builder
	err := found.Send(tabular.New(&table, tabular.TSV, tabular.Options{Raw: true}))
	said.Say("Rows:", fmt.Sprint(len(found.All))+", after a line of names, with tabs between the columns.")
	said.Quote(table.String())
	return err
}

const queryHelp = `Run one read-only SQLite SELECT on the views, for what no other tool answers. Call schema first. ` +
	`It also has median(X), percentile(X, 90) and REGEXP. It has a time limit, and gives at most 5,000 rows.`

type queryInput struct {
	SQL string `json:"sql" jsonschema:"one SELECT statement"`
	Paged
}

// limited is a result that refuses to grow past what anyone would page through.
type limited struct {
	tabular.Rows
	bytes int
}

func (l *limited) Row(values []tabular.Value) error {
	const mostBytes = 10 << 20
	for _, value := range values {
		l.bytes += len(tabular.Text(value))
	}
	if l.bytes > mostBytes {
		return errors.New("the result has over 10 MiB. Ask for fewer rows or columns")
	}
	return l.Rows.Row(values)
}

func (t Tools) query(ctx context.Context, in queryInput) (string, error) {
	const mostRows = 5000
	query, err := read.Bounded(in.SQL, mostRows+1, t.History)
	if err != nil {
		return "", err
	}
	ctx, stop := context.WithTimeoutCause(ctx, t.TimeLimit,
		fmt.Errorf("the query was stopped after %s. Narrow it, by repo and number if you can", t.TimeLimit))
	defer stop()
	var found limited
	if err := t.Archive.Query(ctx, query, nil, &found); err != nil {
		return "", cmp.Or(context.Cause(ctx), err)
	}
	var said brief.Text
	if len(found.All) > mostRows {
		found.All = found.All[:mostRows]
		said.Say("There are more rows than these. Narrow the query, or use OFFSET.")
	}
	err = sayRows(&said, &found.Rows)
	return said.String(), err
}

const schemaHelp = `Explain a view's columns, before you write a query. With no view it lists the views.`

type schemaInput struct {
	View string `json:"view,omitempty" jsonschema:"the view, such as prs, timeline or merges"`
	Paged
}

func (t Tools) schema(_ context.Context, in schemaInput) (string, error) {
	if view, ok := dataset.FindView(strings.ToLower(in.View)); ok {
		return fmt.Sprintln(view.Entry()), nil
	}
	if in.View != "" {
		return "", fmt.Errorf("there is no such view. Did you mean %s?", read.NearestName(in.View, dataset.ViewNames()))
	}
	var said brief.Text
	for _, view := range dataset.Views() {
		said.Say(view.Name+":", view.Entry().Holds())
	}
	if !t.History {
		said.Say("Here they lack what was deleted, edited away or pushed away, attachments, and timeline.detail.")
	}
	return said.String(), nil
}
