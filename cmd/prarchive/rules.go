package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/derive"
	"github.com/prarchive/prarchive/store/read"
)

const maxRules = 1 << 20

func (a *app) rulesCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "rules",
		Short: "Show, set or suggest the rules for how this project works",
		Long: `Rules name a project's bots, approvers, words of approval, teams, path owners and working hours.
They are kept in the archive, so every SQLite gives the same answers. With none, the common conventions hold.`,
		Example: `  prarchive rules
  prarchive rules suggest > rules.toml
  prarchive rules set rules.toml`,
		Args: cobra.NoArgs,
		RunE: a.action(a.showRules),
	}
	command.AddCommand(
		&cobra.Command{
			Use: "show", Short: "Print the archive's rules", Args: cobra.NoArgs, RunE: a.action(a.showRules),
		},
		&cobra.Command{
			Use: "suggest", Short: "Print rules that fit the archived data, with the grounds for each",
			Args: cobra.NoArgs, RunE: a.action(a.suggestRules),
		},
		&cobra.Command{
			Use: "set FILE", Short: "Replace the rules with a TOML file, and derive everything again",
			Args: exactlyOne("name the TOML file of rules. An empty file removes them all"), RunE: a.action(a.setRules),
		})
	return command
}

func (a *app) showRules(ctx context.Context, _ []string) error {
	return a.printRules(ctx, (*read.Archive).Rules,
		"The archive has no rules, so the common conventions hold. `prarchive rules suggest` looks for more.")
}

func (a *app) suggestRules(ctx context.Context, _ []string) error {
	return a.printRules(ctx, (*read.Archive).SuggestRules, "Nothing in the archive calls for another rule.")
}

func (a *app) printRules(
	ctx context.Context, get func(*read.Archive, context.Context) (string, error), ifNone string,
) error {
	return a.reading(ctx, func(archive *read.Archive) error {
		text, err := get(archive, ctx)
		if text != "" {
			a.print("%s", strings.TrimRight(text, "\r\n"))
		} else if err == nil {
			a.say("%s", ifNone)
		}
		return err
	})
}

func (a *app) setRules(ctx context.Context, arguments []string) error {
	text, err := readText(arguments[0], maxRules)
	if err != nil {
		return fmt.Errorf("cannot read the rules in %s: %w", arguments[0], withoutPath(err))
	}
	if _, err := derive.ParseRules(text); err != nil {
		return fmt.Errorf("%s: %w. Nothing was changed. Rules are written in TOML, as docs/rules.md shows",
			arguments[0], err)
	}
	return a.changing(ctx, func(archive *store.Writer) error {
		if err := archive.SetRules(ctx, text); err != nil {
			return err
		}
		a.say("%s now follows these rules.", a.path())
		return nil
	})
}
