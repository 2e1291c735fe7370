package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/prarchive/prarchive/store/dataset"
	"github.com/prarchive/prarchive/store/export"
	"github.com/prarchive/prarchive/store/read"
)

type exportOptions struct {
	*app
	filterFlags
	job     export.Job
	keyFile string
	after   int64
}

func (a *app) exportCommand() *cobra.Command {
	o := &exportOptions{app: a, job: export.Job{Format: export.CSV}}
	command := &cobra.Command{
		Use:   "export [TARGET...] --out DIR",
		Short: "Write the views as files, or each pull request as Markdown",
		Long: `Write one consistent moment of the archive to a folder, with a manifest of rows, checksums and gaps.

Targets (owner, owner/repo, owner/repo#N), dates and --filter choose pull requests, and each comes with all its rows.
The dates keep those that were open at some moment between them, or with --landed those that landed then.
The files of an earlier export to the same folder are replaced or removed.`,
		Example: `  prarchive export --format parquet --partition --out data
  prarchive export --format parquet --after "$(jq .run data/manifest.json)" --out changes
  prarchive export owner/repo --view prs,merges --since 2026-01-01 --until 2026-03-31 --out q1
  prarchive export owner/repo#12 owner/repo#40 --format markdown --out evidence
  prarchive export --landed --since 2026 --until 2026 --sample 25 --seed 7 --format markdown --out audit
  prarchive export --pseudonymise --format parquet --out study`,
		PreRun: func(command *cobra.Command, _ []string) {
			if command.Flags().Changed("after") {
				o.job.After = &o.after
			}
		},
		RunE: a.action(o.run),
	}
	choiceFlag(command, &o.job.Format, "format", export.Formats, "the kind of files")
	flags := command.Flags()
	flags.StringVar(&o.job.Dir, "out", "", "the folder `DIR` to write to")
	flags.StringSliceVar(&o.job.Views, "view", nil, "export only these `VIEWS` (default all)")
	flags.Int64Var(&o.after, "after", 0, "only what has changed after this `RUN`, which an earlier manifest gives")
	o.addFilters(command)
	addPeriodFlags(command, &o.job.Period)
	flags.BoolVar(&o.job.Landed, "landed", false, "only what landed between the dates, as in the report audit")
	addSampleFlags(command, &o.job.Sample, &o.job.Seed)
	flags.BoolVar(&o.job.Pseudonymise, "pseudonymise", false,
		"mask accounts and all that can be looked up on GitHub, and leave out texts")
	flags.BoolVar(&o.job.KeepIDs, "keep-ids", false,
		"with --pseudonymise, keep repositories, numbers, ids, hashes, labels and paths")
	flags.BoolVar(&o.job.KeepTexts, "keep-texts", false,
		"with --pseudonymise, keep the texts, with the logins and addresses in them replaced")
	flags.StringVar(&o.keyFile, "key-file", "",
		"make the names with the secret in this `FILE`, so that several archives agree (default the archive's own)")
	flags.BoolVar(&o.job.History, "history", false,
		"in Markdown, also write what was edited away, deleted or pushed away")
	flags.BoolVar(&o.job.Partition, "partition", false, "write one Hive-style folder for each repository")
	flags.BoolVar(&o.job.Raw, "raw", false, "in CSV, do not guard texts that a spreadsheet would run as formulas")
	// It fails only for a flag that does not exist.
	_ = command.RegisterFlagCompletionFunc("view",
		cobra.FixedCompletions(dataset.ViewNames(), cobra.ShellCompDirectiveNoFileComp))
	return command
}

func (o *exportOptions) prepare(arguments []string) (err error) {
	job := &o.job
	switch {
	case job.Dir == "":
		return usagef("name the folder to write to with --out")
	case job.Format == export.Markdown && (job.Partition || len(job.Views) > 0):
		return usagef("Markdown is one file for each pull request, so --view and --partition do not apply")
	case job.Sample < 0 || job.Sample > 0 && !job.Landed:
		return usagef("--sample draws from the audit, so it needs --landed and a number of 1 or more")
	case o.after < 0:
		return usagef("--after takes the run of an earlier export's manifest")
	case job.After != nil && job.Sample > 0:
		return usagef("a sample is drawn from all landings, so --sample does not go with --after")
	case job.Format != export.Markdown && job.History:
		return usagef("--history is for Markdown. The views always have it; --view chooses among them")
	}
	for _, view := range job.Views {
		if _, err := findView(view); err != nil {
			return err
		}
	}
	if job.Filter, err = o.filter(arguments...); err != nil {
		return err
	}
	if err := o.preparePseudonyms(); err != nil {
		return err
	}
	return checkPeriod(job.Period)
}

func (o *exportOptions) preparePseudonyms() error {
	job := &o.job
	switch {
	case !job.Pseudonymise && (job.KeepTexts || job.KeepIDs || o.keyFile != ""):
		return usagef("--keep-texts, --keep-ids and --key-file go with --pseudonymise")
	case job.Pseudonymise && job.Format == export.Markdown:
		return usagef("Markdown is mostly texts, and cannot be pseudonymised. Choose csv, jsonl or parquet")
	case o.keyFile == "":
		return nil
	}
	const shortest, longest = 16, 1 << 16
	key, err := readText(o.keyFile, longest)
	if err != nil {
		return fmt.Errorf("cannot read the key in %s: %w", o.keyFile, withoutPath(err))
	}
	o.job.Key = strings.TrimSpace(key)
	if len(o.job.Key) < shortest {
		return usagef("the key in %s is short enough to guess. Write at least %d random characters there", o.keyFile,
			shortest)
	}
	return nil
}

func (o *exportOptions) run(ctx context.Context, arguments []string) error {
	if err := o.prepare(arguments); err != nil {
		return err
	}

	return o.reading(ctx, func(archive *read.Archive) error {
		progress := &progressMeter{console: o.console, unit: "pull request", unannounced: true}
		o.job.Progress = progress.show
		manifest, err := o.job.Run(ctx, archive)
		progress.finish()
		if err != nil {
			return err
		}
		o.say("Wrote %s of %s to %s.", counted(len(manifest.Files), "file"), counted(manifest.Pulls, "pull request"),
			o.job.Dir)
		o.sayGuarded(manifest.Guarded)
		if o.job.Pseudonymise {
			o.say("This is not anonymous. "+
				"Whoever knows the repository and can read it on GitHub can tell who is who from its times%s%s.",
				when(o.job.KeepIDs, ", numbers, ids and hashes"),
				when(o.job.KeepTexts, ", and the texts can name anyone"))
		}
		if len(manifest.Gaps) > 0 {
			o.say("The data has gaps, which %s lists.", export.ManifestName)
		}
		for _, sentence := range manifest.Rewritten {
			o.say("%s.", sentence)
		}
		if manifest.Removed > 0 {
			o.say("Removed %s of an earlier export.", counted(manifest.Removed, "file"))
		}
		return nil
	})
}
