package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/prarchive/prarchive/scrape/demo"
	"github.com/prarchive/prarchive/store"
)

func (a *app) demoCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "demo",
		Short: "Fill an archive with a small invented repository, with no network",
		Example: `  prarchive demo --db demo.db
  prarchive query --db demo.db "SELECT number, state, title FROM prs"`,
		Args: cobra.NoArgs,
		RunE: a.action(a.demo),
	}
}

func (a *app) demo(ctx context.Context, _ []string) error {
	return a.writing(ctx, func(archive *store.Writer) error {
		pulls, err := demo.Fill(ctx, archive)
		if err != nil {
			return err
		}
		db := ""
		if a.db != "" {
			db = " --db " + a.db
		}
		a.say("%s now holds %s of %s, an invented repository. Try:", a.path(), counted(pulls, "pull request"),
			demo.Repo.Name)
		a.say(`  prarchive query%s "SELECT number, state, title FROM prs"`, db)
		a.say("  prarchive show%s 1", db)
		a.say("  prarchive serve%s", db)
		return nil
	})
}
