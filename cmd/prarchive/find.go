package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/prarchive/prarchive/scrape"
	"github.com/prarchive/prarchive/scrape/git"
	"github.com/prarchive/prarchive/scrape/target"
	"github.com/prarchive/prarchive/store/read"
	"github.com/prarchive/prarchive/store/tabular"
)

type findOptions struct {
	*app
	rowFlags
	repo, gitCache string
}

func (a *app) findCommand() *cobra.Command {
	o := &findOptions{app: a}
	command := &cobra.Command{
		Use:   "find HASH|PATH[:LINE]",
		Short: "Name the pull requests behind a commit, a file or a line, with their approvals",
		Long: `A hash may be short, and may be of a commit that was squashed, rebased or force-pushed away.
A path is a file, a folder or a pattern with *.
A line is one of the default branch, and needs the mirror that sync --git keeps.`,
		Example: `  prarchive find 1a2b3c4
  prarchive find src/net
  prarchive find src/net/dial.go:120 --repo owner/repo`,
		Args: exactlyOne("name one hash, path, or PATH:LINE"),
		RunE: a.action(o.run),
	}
	o.add(command)
	command.Flags().StringVar(&o.repo, "repo", "", "only this `OWNER/REPO`")
	gitCacheFlag(command, &o.gitCache)
	onlyOnce(command, "repo")
	return command
}

var pathAndLine = regexp.MustCompile(`^(?:\./)?(.+):([1-9]\d{0,8})$`)

func (o *findOptions) run(ctx context.Context, arguments []string) (err error) {
	if o.repo, err = repoName(o.repo); err != nil {
		return err
	}
	return o.reading(ctx, func(archive *read.Archive) error {
		what, err := o.resolve(ctx, archive, arguments[0])
		if err != nil {
			return err
		}
		found, err := archive.Find(ctx, o.repo, what)
		if err != nil {
			return err
		}
		if len(found) == 0 {
			defer o.say("No archived pull request has %s. "+
				"With `sync --git`, the archive also knows the commits on the branches.", what)
		}
		defer func() { o.sayGuarded(o.guarded) }()
		columns := []string{
			"repo", "number", "how", "state", "author", "landed_at", "verdict", "approved_by", "released_in", "title",
			"match",
		}
		return writeRows(o.writer(o.console), found, columns, func(m read.Match) []tabular.Value {
			var number tabular.Value
			if m.Number != 0 {
				number = int64(m.Number)
			}
			return []tabular.Value{
				m.Repo, number, m.How, orNull(m.State), orNull(m.Author), orNull(string(m.LandedAt)), orNull(m.Verdict),
				orNull(m.ApprovedBy),
				orNull(m.ReleasedIn), orNull(m.Title), m.What,
			}
		})
	})
}

// resolve gives --repo its current name, and turns a line into the commit that last changed it.
func (o *findOptions) resolve(ctx context.Context, archive *read.Archive, what string) (string, error) {
	match := pathAndLine.FindStringSubmatch(what)
	if match != nil && o.repo == "" {
		names, err := archive.RepoNames(ctx)
		if err != nil || len(names) != 1 {
			return "", cmp.Or(err, usagef("the archive holds %s, so say with --repo which has that line",
				counted(len(names), "repository")))
		}
		o.repo = names[0]
	}
	if o.repo == "" {
		return what, nil
	}
	repo, err := archive.Repo(ctx, o.repo)
	o.repo = repo.Name
	if err != nil || match == nil {
		return what, err
	}
	line, _ := strconv.Atoi(match[2]) // The pattern allows at most nine digits.
	sha, err := scrape.Blame(ctx, archive, o.gitCache, repo, match[1], line)
	if errors.Is(err, git.ErrNoMirror) {
		return "", fmt.Errorf("%w of %s here, which a line needs. "+
			"`prarchive sync %[2]s --git` makes one, or --git-cache names its folder", err, repo.Name)
	}
	return sha, err
}

// repoName reads a --repo flag, which may be empty.
func repoName(text string) (string, error) {
	if text == "" {
		return "", nil
	}
	t, err := target.Parse(text)
	if err != nil || t.Repo == "" {
		return "", usagef("--repo needs owner/repo, or a repository's URL")
	}
	return t.RepoName(), nil
}
