package main

import (
	"cmp"
	"context"
	"runtime/debug"
	"strings"

	"github.com/prarchive/prarchive/store"
	"github.com/spf13/cobra"
)

// version is set by `make dist`.
var version string

func programVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" && info.Main.Version != "(devel)" {
		return cmp.Or(info.Main.Version, "devel")
	}
	return cmp.Or(version, "devel")
}

// app is what every command shares.
type app struct {
	console
	db      string
	command string // as in "rules set"
	running bool   // the arguments were accepted, so an error is no longer one of usage
}

func newApp() *app {
	store.ProgramVersion = programVersion()
	return &app{console: newConsole()}
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "prarchive",
		Short: "Archive the whole timeline of GitHub pull requests into one SQLite file",
		Example: `  prarchive sync cli/cli     archive a repository
  prarchive demo             or fill an archive with a sample, offline
  prarchive query "SELECT state, count(*) FROM prs GROUP BY 1"`,
		Version:       programVersion(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.PersistentFlags().StringVar(&a.db, "db", "", "the archive `FILE` (default $PRARCHIVE_DB, else prarchive.db)")
	root.AddCommand(a.syncCommand(), a.importCommand(), a.showCommand(), a.queryCommand(), a.reportCommand(),
		a.searchCommand(),
		a.exportCommand(), a.serveCommand(), a.siteCommand(), a.demoCommand(),
		a.statusCommand(), a.checkCommand(), a.verifyCommand(), a.backupCommand(), a.forgetCommand(),
		a.upgradeCommand(),
		a.rulesCommand(), a.schemaCommand(), a.digestCommand(), a.findCommand(), a.diffCommand(), filtersTopic())
	return root
}

// action adapts a command's work to cobra.
func (a *app) action(work func(ctx context.Context, arguments []string) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, arguments []string) error {
		a.running, a.command = true, strings.TrimPrefix(command.CommandPath(), "prarchive ")
		return work(command.Context(), arguments)
	}
}
