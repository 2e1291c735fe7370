package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/prarchive/prarchive/store"
)

type backupOptions struct {
	*app
	force bool
}

func (a *app) backupCommand() *cobra.Command {
	o := &backupOptions{app: a}
	command := &cobra.Command{
		Use:   "backup FILE",
		Short: "Write a consistent copy of the archive, also during a sync",
		Example: `  prarchive backup prarchive-2026-01.db
  prarchive backup --force latest.db`,
		Args: exactlyOne("name the file to write"),
		RunE: a.action(o.run),
	}
	command.Flags().BoolVar(&o.force, "force", false, "replace FILE if it exists")
	return command
}

func (o *backupOptions) run(ctx context.Context, arguments []string) error {
	if err := store.Backup(ctx, o.path(), arguments[0], o.force); err != nil {
		return err
	}
	o.say("Copied %s to %s.", o.path(), arguments[0])
	return nil
}
