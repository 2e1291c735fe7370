package main

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/prarchive/prarchive/cmd/prarchive/web"
	"github.com/prarchive/prarchive/store/read"
)

func (a *app) siteCommand() *cobra.Command {
	var site web.Site
	command := &cobra.Command{
		Use:   "site [TARGET...] --out DIR",
		Short: "Write the pages of serve as static files, to publish or to keep",
		Long: `Write the overview, lists, reports and every pull request as files. Their search needs no server.
They work from any folder of any file host, and from a disk.
A target is an owner or a repository, and the default is all.
A private repository, and what it says in other timelines, is left out unless you name that repository itself.
A second run draws only the pull requests that have changed, and removes what the archive has forgotten.`,
		Example: `  prarchive site --out public
  prarchive site owner/repo --out public --history`,
		RunE: a.action(func(ctx context.Context, arguments []string) error {
			return a.writeSite(ctx, site, arguments)
		}),
	}
	command.Flags().StringVar(&site.Dir, "out", "", "write into this `DIR`")
	command.Flags().BoolVar(&site.History, "history", false,
		"also publish what was edited away, deleted or pushed away on GitHub")
	return command
}

func (a *app) writeSite(ctx context.Context, site web.Site, arguments []string) error {
	filter, err := new(filterFlags).filter(arguments...)
	switch {
	case err != nil:
		return err
	case site.Dir == "":
		return usagef("name the folder to write to with --out")
	case slices.ContainsFunc(filter.Named(), isPull):
		return usagef("a site is of owners or repositories. " +
			"For one pull request, use `prarchive export --format markdown`")
	}
	return a.reading(ctx, func(archive *read.Archive) error {
		progress := &progressMeter{console: a.console, unit: "pull request", unannounced: true}
		site.Filter, site.Progress = filter, func(done, total int) { progress.show("writing", done, total) }
		report, err := site.Write(ctx, archive)
		progress.finish()
		if err != nil {
			return err
		}
		a.say("The site has %s in %s: %s written, %s removed. Open %s.", counted(report.Pulls, "pull request"),
			counted(report.Files, "file"), thousands(report.Written), thousands(report.Removed),
			filepath.Join(site.Dir, "index.html"))
		if len(report.LeftOut) > 0 {
			a.say("Left out, since GitHub has not shown them to be public: %s. To publish one, name it.",
				strings.Join(report.LeftOut, ", "))
		}
		return nil
	})
}
