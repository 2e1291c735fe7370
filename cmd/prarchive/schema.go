package main

import (
	"cmp"
	"context"
	_ "embed"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/prarchive/prarchive/store/read"
	"github.com/prarchive/prarchive/store/schema"
	"github.com/prarchive/prarchive/store/tabular"
)

// schemaPage is a copy of the manual's page, because Go cannot embed a file from another folder. A test keeps the two the same.
//
//go:generate cp ../../docs/schema.md schema.md
//go:embed schema.md
var schemaPage string

type schemaOptions struct {
	*app
	rowFlags
}

func (a *app) schemaCommand() *cobra.Command {
	o := &schemaOptions{app: a}
	command := &cobra.Command{
		Use:   "schema [VIEW]",
		Short: "Explain a view's columns; with no view, list the views",
		Example: `  prarchive schema
  prarchive schema merges
  prarchive schema approvals --format json`,
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: schema.Views(),
		RunE:      a.action(o.run),
	}
	o.add(command)
	return command
}

// explained is a name with its meaning.
type explained struct{ name, meaning string }

func (o *schemaOptions) run(ctx context.Context, arguments []string) error {
	// A table that is cut to the terminal's width would lose the end of each meaning.
	o.outWidth = 0
	cells := func(e explained) []tabular.Value { return []tabular.Value{e.name, e.meaning} }
	var rows []explained
	if len(arguments) == 0 {
		for _, view := range slices.Sorted(slices.Values(schema.Views())) {
			first, _, _ := strings.Cut(sectionOf(view).about, ". ")
			rows = append(rows, explained{view, strings.TrimSuffix(first, ".")})
		}
		return writeRows(o.writer(o.console), rows, []string{"view", "holds"}, cells)
	}
	view := strings.ToLower(arguments[0])
	if !slices.Contains(schema.Views(), view) {
		return usagef("there is no view %q. Did you mean %s?", view, read.Nearest(view, schema.Views()))
	}
	columns, err := schema.Columns(ctx, view)
	if err != nil {
		return err
	}
	own, common := sectionOf(view), sectionOf("Common columns")
	for _, column := range columns {
		rows = append(rows, explained{column, cmp.Or(own.meanings[column], common.meanings[column])})
	}
	if o.format != tabular.Table {
		return writeRows(o.writer(o.console), rows, []string{"column", "meaning"}, cells)
	}
	// Columns that the manual explains together share a line.
	o.print("%s\n", own.about)
	for i := 0; i < len(rows); {
		meaning, names := rows[i].meaning, []string{}
		for ; i < len(rows) && rows[i].meaning == meaning; i++ {
			names = append(names, rows[i].name)
		}
		o.print("%s\n    %s", strings.Join(names, ", "), meaning)
	}
	if own.more != "" {
		o.print("\n%s", own.more)
	}
	return nil
}

// pageSection is what the manual says under one heading: some sentences, a table of columns, and perhaps more.
type pageSection struct {
	about, more string
	meanings    map[string]string
}

var (
	nextSection = regexp.MustCompile(`(?m)^#{1,3} `)
	markup      = regexp.MustCompile("\\[([^\\]]*)\\]\\([^)]*\\)|`|\\*\\*|#### ")
)

func sectionOf(heading string) pageSection {
	_, text, _ := strings.Cut(strings.ReplaceAll(schemaPage, "\r", ""), "# "+heading+"\n")
	about, rest, _ := strings.Cut(markup.ReplaceAllString(nextSection.Split(text, 2)[0], "$1"), "| Column | Meaning |\n|---|---|\n")
	table, more, _ := strings.Cut(rest, "\n\n")
	s := pageSection{strings.Join(strings.Fields(about), " "), strings.TrimSpace(more), map[string]string{}}
	for row := range strings.Lines(table) {
		names, meaning, _ := strings.Cut(strings.Trim(row, "| \n"), " | ")
		for name := range strings.SplitSeq(names, ", ") {
			s.meanings[name] = meaning
		}
	}
	return s
}
