package main

import (
	"context"
	_ "embed"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/prarchive/prarchive/store/dataset"
	"github.com/prarchive/prarchive/store/read"
	"github.com/prarchive/prarchive/store/tabular"
)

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
		ValidArgs: dataset.ViewNames(),
		RunE:      a.action(o.run),
	}
	o.add(command)
	return command
}

func (o *schemaOptions) run(_ context.Context, arguments []string) error {
	// A table that is cut to the terminal's width would lose the end of each meaning.
	o.outWidth = 0
	if len(arguments) == 0 {
		return o.listViews()
	}
	view, err := findView(strings.ToLower(arguments[0]))
	if err != nil {
		return err
	}
	if o.format != tabular.Table {
		header := []string{"column", "meaning", "type"}
		return writeRows(o.writer(o.console), view.Columns, header, func(c dataset.Column) []tabular.Value {
			return []tabular.Value{c.Name, withoutMarkup(c.Meaning), string(c.Type)}
		})
	}
	o.print("%s\n", withoutMarkup(view.About))
	for _, c := range view.Columns {
		o.print("%s\n    %s", c.Name, withoutMarkup(c.Meaning))
	}
	if view.More != "" {
		o.print("\n%s", strings.TrimSpace(withoutMarkup(view.More)))
	}
	return nil
}

func (o *schemaOptions) listViews() error {
	views := dataset.Views()
	slices.SortFunc(views, func(a, b dataset.View) int { return strings.Compare(a.Name, b.Name) })
	return writeRows(o.writer(o.console), views, []string{"view", "holds"}, func(v dataset.View) []tabular.Value {
		first, _, _ := strings.Cut(withoutMarkup(v.About), ". ")
		return []tabular.Value{v.Name, strings.TrimSuffix(first, ".")}
	})
}

func findView(name string) (dataset.View, error) {
	view, ok := dataset.FindView(name)
	if !ok {
		return view, usagef("there is no view %q. Did you mean %s?", name, read.NearestName(name, dataset.ViewNames()))
	}
	return view, nil
}

var markup = regexp.MustCompile("\\[([^\\]]*)\\]\\([^)]*\\)|`|\\*\\*|#### |\r")

func withoutMarkup(markdown string) string { return markup.ReplaceAllString(markdown, "$1") }
