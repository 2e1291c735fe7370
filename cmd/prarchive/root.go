package main

import (
	"cmp"
	"context"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"github.com/prarchive/prarchive/store"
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
	cobra.EnableCommandSorting = false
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
	for _, group := range []struct {
		title    string
		commands []*cobra.Command
	}{
		{"Fill an archive:", []*cobra.Command{a.syncCommand(), a.importCommand(), a.demoCommand(), a.rulesCommand()}},
		{"Read about a change or some code:", []*cobra.Command{
			a.whyCommand(), a.showCommand(), a.diffCommand(), a.findCommand(), a.searchCommand(),
		}},
		{"Ask about the project:", []*cobra.Command{
			a.reportCommand(), a.digestCommand(), a.queryCommand(), a.schemaCommand(),
		}},
		{"Browse and share:", []*cobra.Command{a.serveCommand(), a.siteCommand(), a.exportCommand(), a.mcpCommand()}},
		{"Look after an archive:", []*cobra.Command{
			a.statusCommand(), a.checkCommand(), a.verifyCommand(), a.backupCommand(), a.forgetCommand(),
			a.upgradeCommand(),
		}},
	} {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title})
		for _, command := range group.commands {
			command.GroupID = group.title
			root.AddCommand(command)
		}
	}
	root.AddCommand(filtersTopic())
	return root
}

// action adapts a command's work to cobra.
func (a *app) action(work func(ctx context.Context, arguments []string) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, arguments []string) error {
		a.running, a.command = true, strings.TrimPrefix(command.CommandPath(), "prarchive ")
		return work(command.Context(), arguments)
	}
}
