package main

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/prarchive/prarchive/scrape/importer"
	"github.com/prarchive/prarchive/scrape/target"
	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/forget"
)

func (a *app) importCommand() *cobra.Command {
	var only []string
	var gitCache string
	command := &cobra.Command{
		Use:   "import PATH...",
		Short: "Read saved pages, other tools' backups, GH Archive and other archives",
		Long: `Read files, folders or standard input (-), which are told apart by their content:
  - a pull request's page, as curl, a browser, SingleFile or the Wayback Machine has it
  - a link listing of such a page
  - a web capture: WARC or HAR
  - a folder written by python-github-backup or github-metadata-backup
  - GH Archive's hours, dumps of the Events API, and BigQuery's rows as JSON
  - a migration archive or the export of an account, packed or not
  - another archive
  - a git clone, as the code of a repository that is archived

Any file but an archive may be gzipped. The order does not matter, and importing a file
twice changes nothing. A bad file or line is named, the rest are imported, and the exit
code is 3. A file of one of these kinds that holds no pull request is named too.`,
		Example: `  prarchive import saved-pages/
  prarchive import gharchive/ --only owner/repo
  prarchive import shard-*.db`,
		RunE: a.action(func(ctx context.Context, paths []string) error {
			return a.importPaths(ctx, paths, only, gitCache)
		}),
	}
	command.Flags().StringSliceVar(&only, "only", nil, "import only this `OWNER[/REPO]`; may be repeated")
	gitCacheFlag(command, &gitCache)
	return command
}

func (a *app) importPaths(ctx context.Context, paths, only []string, gitCache string) error {
	for i, text := range only {
		named, err := target.Parse(text)
		if err != nil || named.Number != 0 {
			return usagef("--only takes an owner or owner/repo, and %q is neither", text)
		}
		only[i] = named.String()
	}
	if len(paths) == 0 {
		if a.typing {
			return usagef("name the files or folders to import, or - for standard input")
		}
		paths = []string{"-"}
	}
	return a.writing(ctx, func(archive *store.Writer) error {
		progress := &progressMeter{console: a.console, unit: "item"}
		forgot := false
		job := importer.Import{
			Archive: archive,
			Only:    only, GitCache: gitCache,
			Progress: func(done, total int) {
				progress.unit = "item"
				progress.show("importing", done, total)
			},
			Reading: func(path string, done, total int64) {
				progress.unit = "megabyte"
				progress.show(filepath.Base(path), int(done/1e6), int(total/1e6))
			},
			Refused: func(path string, cause error) {
				progress.clear()
				a.say("%s: %v", path, cause)
			},
			Empty: func(path, why string) {
				progress.clear()
				a.say("%s gave nothing: %s.", path, strings.TrimSuffix(why, "."))
			},
			Removed: func(path string, loss forget.Loss) {
				forgot = true
				progress.clear()
				a.say("%s was told to forget things, and this archive now forgets them too. Removed %s", path,
					describeLoss(loss))
			},
		}
		if slices.Contains(paths, "-") {
			job.Stdin = a.input(ctx)
		}
		report, err := job.Run(ctx, paths)
		progress.finish()
		a.sayImported(report, only)
		if forgot {
			err = errors.Join(err, a.removeMirrors(ctx, archive, gitCache))
		}
		return err
	})
}

func (a *app) sayImported(report importer.ImportReport, only []string) {
	if report.Files+report.Pulls > 0 {
		a.say("Imported %s (%s new) from %s.", counted(report.Pulls, "pull request"), thousands(report.New),
			counted(max(report.Files, 1), "file"))
	}
	if report.Issues > 0 {
		a.say("Kept %s that pull requests close.", counted(report.Issues, "issue"))
	}
	for _, code := range report.Code {
		a.say("Imported the code of %s.%s", code.Repo, when(code.Lacking > 0, " It lacks the heads of "+
			counted(code.Lacking, "pull request")+", whose patches need a clone with refs/pull, or `sync --git`."))
	}
	if report.Forgotten > 0 {
		a.say("Left out, because of an earlier forget: %s.", counted(report.Forgotten, "pull request"))
	}
	if report.Unwanted > 0 {
		a.say("Passed over %s with nothing of %s.", counted(report.Unwanted, "file"), strings.Join(only, " or "))
	}
	if report.Skipped > 0 {
		a.say("Passed over %s of other kinds.", counted(report.Skipped, "file"))
	}
}
