package main

import (
	"context"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/prarchive/prarchive/scrape/target"
	"github.com/prarchive/prarchive/store/read"
	"github.com/prarchive/prarchive/store/report"
	"github.com/prarchive/prarchive/store/tabular"
)

type reportOptions struct {
	*app
	rowFlags
	scope  report.Scope
	owners []string
	sql    bool
}

func (a *app) reportCommand() *cobra.Command {
	o := &reportOptions{app: a}
	command := &cobra.Command{
		Use:   "report [NAME]",
		Short: "Answer a named question; with no name, list them",
		Long: `Answer a named question. The report's definition goes to standard error, and so does a warning if the archive is incomplete for it.
The flags that choose pull requests may be repeated, and a pull request must match one value of each.`,
		Example: `  prarchive report
  prarchive report cycle-time --repo owner/repo --since 2026-01-01 --until 2026-03-31
  prarchive report first-response --owner my-org --by team --working-hours
  prarchive report audit --since 2026 --until 2026 --sample 25 --seed 7 --format csv > sample.csv
  prarchive report reverts --sql`,
		Args: cobra.MaximumNArgs(1),
		RunE: a.action(o.run),
	}
	for _, r := range report.All() {
		command.ValidArgs = append(command.ValidArgs, r.Name+"\t"+r.Question)
	}
	o.add(command)
	flags := command.Flags()
	flags.StringArrayVar(&o.scope.Repos, "repo", nil, "only this `OWNER/REPO`")
	flags.StringArrayVar(&o.owners, "owner", nil, "only the repositories of this `OWNER`")
	flags.StringArrayVar(&o.scope.Authors, "author", nil, "only pull requests by this `LOGIN`")
	flags.StringArrayVar(&o.scope.Bases, "base", nil, "only pull requests into this `BRANCH`")
	flags.StringArrayVar(&o.scope.Labels, "label", nil, "only pull requests that have this `LABEL`")
	flags.StringArrayVar(&o.scope.Paths, "path", nil, "only pull requests that change this file or folder; the `PATH` may have * and ?")
	flags.StringArrayVar(&o.scope.Releases, "release", nil, "only pull requests that were first released in this `TAG`")
	flags.Var(timeFlag{time: &o.scope.Since}, "since", "from this date on, or from as long ago as 30d")
	flags.Var(timeFlag{time: &o.scope.Until, end: true}, "until", "up to this date, the whole day included")
	choiceFlag(command, &o.scope.By, "by", report.Groupings, "what to have a row for; teams and path owners come from the rules")
	flags.BoolVar(&o.scope.WorkingHours, "working-hours", false, "count only working hours: those of the rules, else Monday to Friday from 9 to 17 UTC")
	flags.IntVar(&o.scope.Sample, "sample", 0, "draw `N` rows of the audit at random")
	flags.Uint64Var(&o.scope.Seed, "seed", 1, "draw another sample with another `NUMBER`")
	flags.BoolVar(&o.sql, "sql", false, "print the report's SQL instead of running it")
	onlyOnce(command, "by")
	return command
}

func (o *reportOptions) run(ctx context.Context, arguments []string) error {
	if len(arguments) == 0 {
		return writeRows(o.writer(o.console), report.All(), []string{"report", "question"}, func(r report.Report) []tabular.Value {
			return []tabular.Value{r.Name, r.Question}
		})
	}
	chosen, err := o.prepare(arguments[0])
	if err != nil {
		return err
	}
	query, err := chosen.Query(o.scope)
	if err != nil {
		return usageError{err}
	}
	if o.sql {
		_, err := io.WriteString(o.out, query)
		return err
	}
	return o.reading(ctx, func(archive *read.Archive) error { return o.answer(ctx, archive, chosen) })
}

func (o *reportOptions) prepare(name string) (_ report.Report, err error) {
	chosen, ok := report.Find(name)
	if !ok {
		var names []string
		for _, r := range report.All() {
			names = append(names, r.Name)
		}
		return chosen, usagef("there is no report %q. Did you mean %s? `prarchive report` lists them", name, read.Nearest(name, names))
	}
	if o.scope.Sample < 0 {
		return chosen, usagef("--sample must be 1 or more")
	}
	if o.scope.Repos, err = reposOrOwners(append(o.scope.Repos, o.owners...)); err != nil {
		return chosen, err
	}
	for i, author := range o.scope.Authors {
		o.scope.Authors[i] = strings.TrimPrefix(author, "@")
	}
	return chosen, checkPeriod(o.scope.Since, o.scope.Until)
}

func (o *reportOptions) answer(ctx context.Context, archive *read.Archive, chosen report.Report) (err error) {
	if o.scope.Repos, err = archive.CurrentNames(ctx, o.scope.Repos); err != nil {
		return err
	}
	query, err := chosen.Query(o.scope)
	if err != nil {
		return err
	}
	shortfalls, err := archive.Texts(ctx, chosen.Shortfalls(o.scope))
	if err != nil {
		return err
	}
	o.say("%s %s%s%s", chosen.Question, chosen.Notes, when(o.scope.WorkingHours, " Only working hours count."), when(o.outWidth > 0, "\n"))
	if err := o.printQuery(ctx, o.console, archive, query, nil); err != nil || len(shortfalls) == 0 {
		return err
	}
	const most = 10
	o.say("The archive is incomplete for this report:\n  %s", strings.Join(shortfalls[:min(len(shortfalls), most)], "\n  "))
	if len(shortfalls) > most {
		o.say("  and %s more; `prarchive status` has the gaps", thousands(len(shortfalls)-most))
	}
	return nil
}

// reposOrOwners reads the values of --repo and --owner, and passes over empty ones.
func reposOrOwners(texts []string) (names []string, err error) {
	for _, text := range slices.DeleteFunc(texts, func(text string) bool { return text == "" }) {
		t, err := target.Parse(text)
		if err != nil {
			return nil, usagef("%q is no owner, owner/repo, or URL of one", text)
		}
		if names = append(names, t.Owner); t.Repo != "" {
			names[len(names)-1] = t.RepoName()
		}
	}
	return names, nil
}
