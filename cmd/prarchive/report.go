package main

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"github.com/prarchive/prarchive/scrape/target"
	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/report"
)

type reportOptions struct {
	*app
	rowFlags
	filter report.Filter
	sql    bool
}

func (a *app) reportCommand() *cobra.Command {
	o := &reportOptions{app: a}
	command := &cobra.Command{
		Use:   "report [NAME]",
		Short: "Answer a named question; with no name, list them",
		Example: `  prarchive report
  prarchive report cycle-time --repo owner/repo --since 2026-01-01 --until 2026-03-31
  prarchive report merged-without-approval --format csv > audit.csv
  prarchive report reverts --sql`,
		Args: cobra.MaximumNArgs(1),
		RunE: a.action(o.run),
	}
	for _, r := range report.All() {
		command.ValidArgs = append(command.ValidArgs, r.Name+"\t"+r.Question)
	}
	o.add(command)
	flags := command.Flags()
	flags.StringVar(&o.filter.Repo, "repo", "", "only this `OWNER/REPO`")
	flags.Var(timeFlag{time: &o.filter.Since}, "since", "from this date on, or from as long ago as 30d")
	flags.Var(timeFlag{time: &o.filter.Until, end: true}, "until", "up to this date, the whole day included")
	flags.BoolVar(&o.sql, "sql", false, "print the report's SQL instead of running it")
	onlyOnce(command, "repo")
	return command
}

func (o *reportOptions) run(ctx context.Context, arguments []string) (err error) {
	if len(arguments) == 0 {
		return writeRows(o.writer(o.console), report.All(), []string{"report", "question"}, func(r report.Report) []store.Value {
			return []store.Value{r.Name, r.Question}
		})
	}
	chosen, ok := report.Find(arguments[0])
	if !ok {
		var names []string
		for _, r := range report.All() {
			names = append(names, r.Name)
		}
		return usagef("there is no report %q. Did you mean %s? `prarchive report` lists them", arguments[0], store.Nearest(arguments[0], names))
	}
	if err := checkPeriod(o.filter.Since, o.filter.Until); err != nil {
		return err
	}
	if o.filter.Repo, err = repoName(o.filter.Repo); err != nil {
		return err
	}
	if o.sql {
		_, err := io.WriteString(o.out, chosen.SQL(o.filter))
		return err
	}
	return o.reading(ctx, func(archive *store.Archive) error {
		if o.filter.Repo != "" {
			repo, err := archive.Repo(ctx, o.filter.Repo)
			if err != nil {
				return err
			}
			o.filter.Repo = repo.Name
		}
		if o.outWidth > 0 {
			o.say("%s %s\n", chosen.Question, chosen.Notes)
		}
		return o.printQuery(ctx, o.console, archive, chosen.SQL(o.filter), nil)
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
