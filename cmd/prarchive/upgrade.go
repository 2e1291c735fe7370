package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/schema"
)

func (a *app) upgradeCommand() *cobra.Command {
	var rederive bool
	command := &cobra.Command{
		Use:   "upgrade",
		Short: "Bring an archive of an earlier format up to date, with no network",
		Long: `Bring an archive of an earlier format up to date. Every command that writes does this first.
Until then, each command that only reads has to upgrade a temporary copy.

An upgrade is done whole or not at all. Earlier versions of prarchive cannot open the result,
so make a backup first if you may want to go back.`,
		Example: `  prarchive backup before-upgrade.db
  prarchive upgrade`,
		Args: cobra.NoArgs,
		RunE: a.action(func(ctx context.Context, _ []string) error { return a.upgrade(ctx, rederive) }),
	}
	command.Flags().BoolVar(&rederive, "rederive", false,
		"also work out all metrics, spans and reverts and the search index again")
	return command
}

func (a *app) upgrade(ctx context.Context, rederive bool) error {
	return a.changing(ctx, func(archive *store.Writer) error {
		if rederive {
			err := archive.Rederive(ctx)
			if broken, _ := archive.Doctored(); err == nil && len(broken) > 0 {
				return errors.New("deriving cannot mend rows that another program has changed")
			}
			return err
		}
		if upgrade := archive.Upgraded(); upgrade == nil || upgrade.From == schema.Current() {
			a.say("%s is up to date: it has format %d.", a.path(), schema.Current())
		}
		return nil
	})
}
