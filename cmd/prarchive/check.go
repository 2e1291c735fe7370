package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/prarchive/prarchive/store"
)

type checkOptions struct {
	*app
	json bool
}

func (a *app) checkCommand() *cobra.Command {
	o := &checkOptions{app: a}
	command := &cobra.Command{
		Use:   "check",
		Short: "Verify the file, and replay each timeline against its pull request's state",
		Long: `Verify the file's integrity, then replay each timeline and compare the result with the pull request's
own state and labels. Where GitHub itself showed the two at odds, that is noted and is no failure.`,
		Example: `  prarchive check
  prarchive check --db backup.db --json`,
		Args: cobra.NoArgs,
		RunE: a.action(o.run),
	}
	command.Flags().BoolVar(&o.json, "json", false, "print JSON")
	return command
}

func (o *checkOptions) run(ctx context.Context, _ []string) error {
	return o.reading(ctx, func(archive *store.Archive) error {
		progress := &progressMeter{console: o.console, unit: "pull request"}
		findings, err := archive.Check(ctx, func(done, total int) { progress.show("replaying", done, total) })
		if err != nil {
			return err
		}
		progress.finish()
		if o.json {
			err = printJSON(o.console, findings)
		} else {
			o.printFindings(findings)
		}
		switch {
		case len(findings.Damage) > 0:
			return errors.New("the file is damaged. Restore it from a backup, or rescue its rows with the sqlite3 shell's .recover")
		case !findings.Sound():
			return errors.New("some timelines have lost events. Read each again with `prarchive sync owner/repo#N`, or all with --full")
		}
		return err
	})
}

func (o *checkOptions) printFindings(f store.Findings) {
	for _, damage := range f.Damage {
		o.print("damaged: %s", damage)
	}
	for _, m := range f.Mismatches {
		o.print("wrong: %s: %s", m.Ref, m.Problem)
	}
	for _, m := range f.Oddities {
		o.print("so on GitHub too: %s: %s", m.Ref, m.Problem)
	}
	if f.Sound() {
		o.print("%s is sound: the file is intact, and %s replayed.", o.path(), counted(f.Replayed, "timeline"))
	}
	if f.Skipped > 0 {
		o.print("Not replayed, because pages do not show every event: %s.", counted(f.Skipped, "pull request"))
	}
}
