package main

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/read"
)

type checkOptions struct {
	*app
	json, verbose bool
}

func (a *app) checkCommand() *cobra.Command {
	o := &checkOptions{app: a}
	command := &cobra.Command{
		Use:   "check",
		Short: "Verify that the file is intact and agrees with itself, with no network",
		Long: `Verify the file's integrity, replay each timeline against its pull request's state and labels,
and derive all metrics, spans and reverts again to compare them with what is stored.
It prints what is wrong and how to mend it. To compare the archive with GitHub, use verify.`,
		Example: `  prarchive check
  prarchive check --db backup.db --json`,
		Args: cobra.NoArgs,
		RunE: a.action(o.run),
	}
	command.Flags().BoolVar(&o.json, "json", false, "print JSON")
	command.Flags().BoolVar(&o.verbose, "verbose", false,
		"also list timelines that disagree with their state on GitHub too, which is no fault")
	return command
}

func (o *checkOptions) run(ctx context.Context, _ []string) error {
	return o.reading(ctx, func(archive *read.Archive) error {
		progress := &progressMeter{console: o.console, unit: "pull request", unannounced: true}
		findings, err := archive.Check(ctx, func(done, total int) { progress.show("checking", done, total) })
		progress.finish()
		if err != nil {
			return err
		}
		if o.json {
			err = printJSON(o.console, findings)
		} else {
			o.printFindings(findings)
		}
		return cmp.Or(adviceOn(findings), err)
	})
}

func adviceOn(f store.Findings) error {
	switch {
	case len(f.Damage) > 0:
		return errors.New("the file is damaged. " +
			"Restore it from a backup, or rescue its rows with the sqlite3 shell's .recover")
	case len(f.Mismatches) > 0:
		return errors.New("some timelines have lost events. " +
			"Read each again with `prarchive sync owner/repo#N`, or all with --full")
	case len(f.Wrong) > 0:
		return errors.New("some derived values are wrong. `prarchive upgrade --rederive` works them out again")
	}
	return nil
}

func (o *checkOptions) printFindings(f store.Findings) {
	for _, damage := range f.Damage {
		o.print("damaged: %s", damage)
	}
	for _, m := range slices.Concat(f.Mismatches, f.Wrong) {
		o.print("wrong: %s%s", when(m.Repo != "", m.String()+": "), m.Problem)
	}
	if o.verbose {
		for _, m := range f.Oddities {
			o.print("so on GitHub too: %s: %s", m.Ref, m.Problem)
		}
		o.print("Not replayed, because pages do not show every event: %s.", counted(f.Skipped, "pull request"))
	}
	if f.Sound() {
		o.print("%s is sound: the file is intact, and %s replayed.", o.path(), counted(f.Replayed, "timeline"))
	}
	if f.Unfinished {
		o.say("Reverts and the search index were not compared: " +
			"a sync is running, or was killed and should be run again.")
	}
}
