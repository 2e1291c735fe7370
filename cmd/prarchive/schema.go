package main

import (
	"context"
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
	if o.format == tabular.Table {
		o.print("%s", view.Entry())
		return nil
	}
	header := []string{"column", "meaning", "type"}
	return writeRows(o.writer(o.console), view.Entry().Columns, header, func(c dataset.EntryColumn) []tabular.Value {
		return []tabular.Value{c.Name, c.Meaning, string(c.Type)}
	})
}

func (o *schemaOptions) listViews() error {
	views := dataset.Views()
	slices.SortFunc(views, func(a, b dataset.View) int { return strings.Compare(a.Name, b.Name) })
	return writeRows(o.writer(o.console), views, []string{"view", "holds"}, func(v dataset.View) []tabular.Value {
		return []tabular.Value{v.Name, v.Entry().Holds()}
	})
}

func findView(name string) (dataset.View, error) {
	view, ok := dataset.FindView(name)
	if !ok {
		return view, usagef("there is no view %q. Did you mean %s?", name, read.NearestName(name, dataset.ViewNames()))
	}
	return view, nil
}
