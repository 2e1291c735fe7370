package main

import (
	"cmp"
	"context"
	"io"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/prarchive/prarchive/scrape/target"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/read"
	"github.com/prarchive/prarchive/store/story"
)

type showOptions struct {
	*app
	at        model.Time
	json, all bool
}

func (a *app) showCommand() *cobra.Command {
	o := &showOptions{app: a}
	command := &cobra.Command{
		Use:   "show OWNER/REPO#N",
		Short: "Tell one pull request's story, or its state at a moment",
		Long: "Tell one pull request's story, with what was edited or deleted. Times are in UTC.\n" +
			"In an archive of one repository the number is enough.",
		Example: `  prarchive show owner/repo#12
  prarchive show https://github.com/owner/repo/pull/12 --at 2026-03-31
  prarchive show 12 --json`,
		Args: exactlyOne("name one pull request, as owner/repo#N or by its URL"),
		RunE: a.action(o.run),
	}
	command.Flags().Var(timeFlag{time: &o.at, end: true}, "at",
		"show it as it stood then; a date means the end of that day")
	command.Flags().BoolVar(&o.all, "all", false,
		"also print earlier wordings, every check, whole interdiffs, mentions and subscriptions")
	command.Flags().BoolVar(&o.json, "json", false, "print JSON")
	return command
}

func (o *showOptions) run(ctx context.Context, arguments []string) error {
	return o.withStory(ctx, arguments[0], o.at, func(pull *story.Story) error {
		if o.json {
			return printJSON(o.console, pull)
		}
		_, err := io.WriteString(o.out, (&storyPrinter{console: o.console, all: o.all}).format(pull))
		return err
	})
}

// withStory runs work on the pull request that an argument names.
func (a *app) withStory(ctx context.Context, argument string, at model.Time, work func(*story.Story) error) error {
	var ref model.Ref
	if number, err := strconv.Atoi(strings.TrimPrefix(argument, "#")); err == nil && number > 0 {
		ref.Number = number
	} else if t, err := target.Parse(argument); err == nil && t.Number != 0 {
		ref = t.Ref()
	} else {
		return usagef("name a pull request, as owner/repo#N or by its URL")
	}
	return a.reading(ctx, func(archive *read.Archive) error {
		if ref.Repo == "" {
			names, err := archive.RepoNames(ctx)
			if err != nil || len(names) != 1 {
				return cmp.Or(err, usagef("the archive holds %s, so say which, as in owner/repo#%d",
					counted(len(names), "repository"), ref.Number))
			}
			ref.Repo = names[0]
		}
		pull, err := archive.Story(ctx, ref, at)
		if err != nil {
			return err
		}
		return work(pull)
	})
}
