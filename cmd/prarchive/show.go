package main

import (
	"context"
	"errors"
	"io"

	"github.com/spf13/cobra"

	"github.com/prarchive/prarchive/cmd/prarchive/brief"
	"github.com/prarchive/prarchive/scrape/target"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/read"
	"github.com/prarchive/prarchive/store/story"
)

type showOptions struct {
	*app
	at               model.Time
	json, all, brief bool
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
	command.Flags().Var(timeFlag{&o.at, model.Period.Moment}, "at",
		"show it as it stood then; a date means the end of that day")
	command.Flags().BoolVar(&o.all, "all", false,
		"also print earlier wordings, every check, whole interdiffs, mentions and subscriptions")
	command.Flags().BoolVar(&o.brief, "brief", false, "print only what it was for and what came of it")
	command.Flags().BoolVar(&o.json, "json", false, "print JSON")
	command.MarkFlagsMutuallyExclusive("brief", "all")
	return command
}

func (o *showOptions) run(ctx context.Context, arguments []string) error {
	return o.withStory(ctx, arguments[0], o.at, func(pull *story.Story) error {
		switch {
		case o.json && o.brief:
			pull.Timeline, pull.Checks, pull.Attachments, pull.Earlier = nil, nil, nil, nil
			fallthrough
		case o.json:
			return printJSON(o.console, pull)
		case o.brief:
			_, err := io.WriteString(o.out, brief.Summary(pull))
			return err
		}
		_, err := io.WriteString(o.out, (&storyPrinter{console: o.console, all: o.all}).format(pull))
		return err
	})
}

// withStory runs work on the pull request that an argument names.
func (a *app) withStory(ctx context.Context, argument string, at model.Time, work func(*story.Story) error) error {
	ref, ok := target.ParsePull(argument)
	if !ok {
		return usagef("name a pull request, as owner/repo#N or by its URL")
	}
	return a.reading(ctx, func(archive *read.Archive) (err error) {
		if ref.Repo, err = archive.OnlyRepo(ctx, ref.Repo); errors.Is(err, read.ErrWhichRepo) {
			return usagef("%v, as in owner/repo#%d", err, ref.Number)
		} else if err != nil {
			return err
		}
		pull, err := archive.Story(ctx, ref, at)
		if err != nil {
			return err
		}
		return work(pull)
	})
}
