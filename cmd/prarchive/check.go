package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/ledger"
	"github.com/prarchive/prarchive/store/read"
)

type checkOptions struct {
	*app
	seal          string
	json, verbose bool
}

func (a *app) checkCommand() *cobra.Command {
	o := &checkOptions{app: a}
	command := &cobra.Command{
		Use:   "check",
		Short: "Verify that the file is intact and matches its ledger, with no network",
		Long: `Verify the file's integrity, hold all its rows to the ledger, replay each timeline against its
pull request's state and labels, and derive everything again to compare it with what is stored.
It prints what is wrong and how to mend it. To compare the archive with GitHub, use verify.`,
		Example: `  prarchive check
  prarchive check --seal "$(cat last-years-seal)"
  prarchive check --db backup.db --json`,
		Args: cobra.MatchAll(cobra.NoArgs, noEmptyFlags),
		RunE: a.action(o.run),
	}
	command.Flags().StringVar(&o.seal, "seal", "",
		"also prove that the file grew out of the one that had this `SEAL`, and list the landings that have "+
			"changed since")
	command.Flags().BoolVar(&o.json, "json", false, "print JSON")
	command.Flags().BoolVar(&o.verbose, "verbose", false,
		"also list timelines that disagree with their state on GitHub too, which is no fault")
	onlyOnce(command, "seal")
	return command
}

func (o *checkOptions) run(ctx context.Context, _ []string) error {
	seal := strings.ToLower(strings.TrimSpace(o.seal))
	if o.seal != "" && seal == "" {
		return usagef("--seal is empty. Give one that a run has printed")
	}
	return o.reading(ctx, func(archive *read.Archive) error {
		progress := &progressMeter{console: o.console, unit: "pull request", unannounced: true}
		findings, err := archive.Check(ctx, seal, func(done, total int) { progress.show("checking", done, total) })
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
	case f.Since != nil && f.Since.Run == 0:
		return errors.New("no run of this file has that seal. Compare all its 64 characters. If they are " +
			"right, this is an older copy, another archive, or one whose ledger was rewritten: " +
			"use the backup that has that seal")
	// The list is sorted, and these have no pull request.
	case len(f.Doctored) > 0 && f.Doctored[0].Number == 0:
		return errors.New("another program has changed the file. Keep it as evidence, restore a backup and sync again")
	case len(f.Doctored) > 0:
		return fmt.Errorf("another program has changed the file. Keep a copy as evidence. Then import a "+
			"backup, or read each pull request anew, as in `prarchive sync %s`. The ledger will show the repair",
			f.Doctored[0].Ref)
	case len(f.Mismatches) > 0:
		return errors.New("some timelines have lost events. " +
			"Read each again with `prarchive sync owner/repo#N`, or all with --full")
	case len(f.Wrong) > 0:
		return errors.New("some derived values are wrong. What they follow from is intact, " +
			"so `prarchive upgrade --rederive` works them out again")
	}
	return nil
}

func (o *checkOptions) printFindings(f store.Findings) {
	for _, damage := range f.Damage {
		o.print("damaged: %s", damage)
	}
	for _, m := range f.Doctored {
		o.print("changed: %s%s", when(m.Repo != "", m.String()+": "), m.Problem)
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
		o.printSince(f.Since)
	}
	if f.Sound() && f.Run == 0 {
		o.say("It has no seal yet, so a change by another program can go unnoticed. `prarchive upgrade` seals it.")
	}
	if f.Unfinished {
		o.say("Reverts and the search index were not compared: " +
			"a sync is running, or was killed and should be run again.")
	}
}

func (o *checkOptions) printSince(since *store.Since) {
	if since == nil {
		return
	}
	o.print("It grew out of the file of run %d. Of the landings that were in that, %s changed since.", since.Run,
		thousands(len(since.Landings))+when(len(since.Landings) == 1, " has")+when(len(since.Landings) != 1, " have"))
	for _, run := range since.Rules {
		o.print("Run %d replaced the rules.", run)
	}
	for _, l := range since.Landings {
		o.print("%s: %s; %s", l.Ref, l.Action, ledger.VerdictChange(l.Was, l.Verdict))
	}
}
