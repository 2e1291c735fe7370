package main

import (
	"context"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/prarchive/prarchive/store/read"
	"github.com/prarchive/prarchive/store/report"
	"github.com/prarchive/prarchive/store/tabular"
)

type reportOptions struct {
	*app
	rowFlags
	filterFlags
	options report.Options
	sql     bool
}

func (a *app) reportCommand() *cobra.Command {
	o := &reportOptions{app: a}
	command := &cobra.Command{
		Use:   "report [NAME]",
		Short: "Answer a named question; with no name, list them",
		Long: `Answer a named question.
The report's definition goes to standard error, and so does a warning if the archive is incomplete for it.
The flags that choose pull requests may be repeated, and a pull request must match one value of each.`,
		Example: `  prarchive report
  prarchive report cycle-time --repo owner/repo --since 2026-01-01 --until 2026-03-31
  prarchive report first-response --owner my-org --by team --working-hours
  prarchive report audit --since 2026 --until 2026 --sample 25 --seed 7 --format csv > sample.csv
  prarchive report throughput --filter '-author:app/dependabot -label:backport'
  prarchive report reverts --sql`,
		Args: cobra.MaximumNArgs(1),
		RunE: a.action(o.run),
	}
	for _, r := range report.All {
		command.ValidArgs = append(command.ValidArgs, r.Name+"\t"+r.Question)
	}
	o.add(command)
	flags := command.Flags()
	o.addFilters(command, "repo", "owner", "author", "base", "label", "path", "release")
	addPeriodFlags(command, &o.options.Period)
	choiceFlag(command, &o.options.By, "by", report.Groupings,
		"what to have a row for; teams and path owners come from the rules")
	flags.BoolVar(&o.options.WorkingHours, "working-hours", false,
		"count only working hours: those of the rules, else Monday to Friday from 9 to 17 UTC")
	addSampleFlags(command, &o.options.Sample, &o.options.Seed)
	flags.BoolVar(&o.sql, "sql", false, "print the report's SQL instead of running it")
	onlyOnce(command, "by")
	return command
}

func (o *reportOptions) run(ctx context.Context, arguments []string) error {
	if len(arguments) == 0 {
		return writeRows(o.writer(o.console), report.All, []string{"report", "question"},
			func(r report.Report) []tabular.Value {
				return []tabular.Value{r.Name, r.Question}
			})
	}
	chosen, err := o.prepare(arguments[0])
	if err != nil {
		return err
	}
	query, err := chosen.Query(o.options)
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
		names := report.Names(func(report.Report) bool { return true })
		return chosen, usagef("there is no report %q. Did you mean %s? `prarchive report` lists them", name,
			read.NearestName(name, names))
	}
	if o.options.Sample < 0 {
		return chosen, usagef("--sample must be 1 or more")
	}
	if o.options.Filter, err = o.filter(); err != nil {
		return chosen, err
	}
	return chosen, checkPeriod(o.options.Period)
}

func (o *reportOptions) answer(ctx context.Context, archive *read.Archive, chosen report.Report) (err error) {
	if o.options.Filter, err = archive.Resolve(ctx, o.options.Filter); err != nil {
		return err
	}
	query, err := chosen.Query(o.options)
	if err != nil {
		return err
	}
	shortfalls, err := archive.Texts(ctx, chosen.Shortfalls(o.options))
	if err != nil {
		return err
	}
	o.say("%s %s%s%s", chosen.Question, chosen.Notes, when(o.options.WorkingHours, " Only working hours count."),
		when(o.outWidth > 0, "\n"))
	if err := o.printQuery(ctx, o.console, archive, query, nil); err != nil || len(shortfalls) == 0 {
		return err
	}
	const most = 10
	o.say("The archive is incomplete for this report:\n  %s",
		strings.Join(shortfalls[:min(len(shortfalls), most)], "\n  "))
	if len(shortfalls) > most {
		o.say("  and %s more; `prarchive status` has the gaps", thousands(len(shortfalls)-most))
	}
	return nil
}

func addSampleFlags(command *cobra.Command, size *int, seed *uint64) {
	command.Flags().IntVar(size, "sample", 0, "draw `N` rows of the audit at random")
	command.Flags().Uint64Var(seed, "seed", 1, "draw another sample with another `NUMBER`")
}
