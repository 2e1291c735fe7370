package main

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"github.com/prarchive/prarchive/scrape"
	"github.com/prarchive/prarchive/store"
)

func (a *app) importCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "import PATH...",
		Short: "Read saved pages, link listings, backup folders and other archives",
		Long: `Read files, folders or standard input (-), which are told apart by their content:

  - a pull request's page, as curl, a browser or SingleFile saves it, gzipped or not
  - a link listing of such a page
  - a folder written by github-metadata-backup
  - another archive

The order does not matter, and importing a file twice changes nothing. A bad file is
reported, the rest are imported, and the exit code is 3.`,
		Example: `  prarchive import saved-pages/
  curl -sL https://github.com/owner/repo/pull/12 | prarchive import -
  prarchive import shard-*.db`,
		RunE: a.action(a.importPaths),
	}
}

func (a *app) importPaths(ctx context.Context, paths []string) error {
	if len(paths) == 0 {
		if a.typing {
			return usagef("name the files or folders to import, or - for standard input")
		}
		paths = []string{"-"}
	}
	return a.writing(ctx, func(archive *store.Writer) error {
		progress := &progressMeter{console: a.console, unit: "item"}
		job := scrape.Import{
			Archive: archive, Version: programVersion(),
			Progress: func(done, total int) { progress.show("importing", done, total) },
			Refused: func(path string, cause error) {
				progress.clear()
				a.say("%s: %v", path, cause)
			},
			Removed: func(path string, loss store.Loss) {
				progress.clear()
				a.say("%s was told to forget things, and this archive now forgets them too. Removed %s", path, describeLoss(loss))
			},
		}
		if slices.Contains(paths, "-") {
			job.Stdin = a.input(ctx)
		}
		report, err := job.Run(ctx, paths)
		progress.finish()
		if report.Files > 0 {
			a.say("Imported %s (%s new) from %s.", counted(report.Pulls, "pull request"), thousands(report.New), counted(report.Files, "file"))
		}
		if report.Forgotten > 0 {
			a.say("Left out, because of an earlier forget: %s.", counted(report.Forgotten, "pull request"))
		}
		if report.Skipped > 0 {
			a.say("Passed over %s of other kinds.", counted(report.Skipped, "file"))
		}
		return err
	})
}
