package main

import (
	"context"

	"github.com/spf13/cobra"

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
		Use:   "find HASH|PATH[:LINE[-LINE]|:FUNCTION]",
		Short: "Name the pull requests behind a commit, a file or a line, with their approvals",
		Long: `A hash may be short, and may be of a commit that was squashed, rebased or force-pushed away.
A path is a file, its bare name, a folder or a pattern with *. A file is followed through its renames.
Lines are found as why finds them. A commit's or a file's address on GitHub works too.`,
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

func (o *findOptions) run(ctx context.Context, arguments []string) (err error) {
	if o.repo, err = repoName(o.repo); err != nil {
		return err
	}
	return o.reading(ctx, func(archive *read.Archive) error {
		found, err := asker(archive, o.repo, o.gitCache).Find(ctx, arguments[0])
		if err != nil {
			return explainPlace(err)
		}
		if len(found) == 0 {
			defer o.say("No archived pull request has %s as a commit or a file. "+
				"With `sync --git`, the archive also knows the commits on the branches.", arguments[0])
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
