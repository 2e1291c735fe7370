package main

import (
	"context"
	"errors"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/prarchive/prarchive/cmd/prarchive/brief"
	"github.com/prarchive/prarchive/scrape/why"
	"github.com/prarchive/prarchive/store/read"
)

type whyOptions struct {
	*app
	repo, gitCache string
	limit          int
	json           bool
}

func (a *app) whyCommand() *cobra.Command {
	o := &whyOptions{app: a}
	command := &cobra.Command{
		Use:   "why PATH[:LINE[-LINE]|:FUNCTION]",
		Short: "Tell the story behind some code: its changes, its review threads, and what was tried",
		Long: `Tell which changes made some code, what reviewers said about it, and which attempts were closed
or reverted. Inside a clone, a path is relative to the working folder and lines are those of your working
tree. Elsewhere it uses the mirror that sync --git keeps. With neither, it answers for whole files.`,
		Example: `  prarchive why src/net/dial.go:120-135
  prarchive why dial.go:Connect --limit 0
  prarchive why https://github.com/owner/repo/blob/main/src/net/dial.go#L120`,
		Args: exactlyOne("name one file, with its lines or a function if you like"),
		RunE: a.action(o.run),
	}
	command.Flags().StringVar(&o.repo, "repo", "", "the `OWNER/REPO` that has the code")
	command.Flags().IntVar(&o.limit, "limit", brief.WhyLimit, "show at most `N` of each list; 0 for all")
	command.Flags().BoolVar(&o.json, "json", false, "print JSON")
	gitCacheFlag(command, &o.gitCache)
	onlyOnce(command, "repo")
	return command
}

func (o *whyOptions) run(ctx context.Context, arguments []string) (err error) {
	place, err := why.ParsePlace(arguments[0])
	switch {
	case err != nil:
		return usageError{err}
	case o.limit < 0:
		return usagef("--limit must be 0 or more")
	}
	if o.repo, err = repoName(o.repo); err != nil {
		return err
	}
	return o.reading(ctx, func(archive *read.Archive) error {
		answer, err := asker(archive, o.repo, o.gitCache).Ask(ctx, place, o.limit)
		switch {
		case err != nil:
			return explainPlace(err)
		case o.json:
			return printJSON(o.console, answer)
		}
		_, err = io.WriteString(o.out, brief.Why(answer, "--limit 0 shows all, and `prarchive show N` one in full"))
		return err
	})
}

func asker(archive *read.Archive, repo, gitCache string) why.Asker {
	dir, _ := os.Getwd() // With no working folder there is no clone.
	return why.Asker{Archive: archive, Repo: repo, Dir: dir, GitCache: gitCache}
}

func explainPlace(err error) error {
	if errors.Is(err, why.ErrPlace) || errors.Is(err, read.ErrWhichRepo) {
		return usageError{err}
	}
	return err
}
