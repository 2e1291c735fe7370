package main

import (
	"context"
	"io"
	"slices"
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
  prarchive report cycle-time --repo owner/repo --since 2026-01 --until 2026-03 --compare
  prarchive report first-response --owner my-org --by team --working-hours
  prarchive report audit --since 2026 --until 2026 --sample 25 --seed 7 --format csv > sample.csv
  prarchive report throughput --by quarter --exclude-label docs
  prarchive report release-contents --release v2.0 --format markdown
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
	o.addExclusions(command, "author", "base", "label", "path")
	addPeriodFlags(command, &o.options.Period)
	choiceFlag(command, &o.options.By, "by", append(slices.Clone(report.Groupings), report.Prefix),
		"what to have a row for; all gives one figure, and prefix is for release notes")
	flags.BoolVar(&o.options.Compare, "compare", false, "also give the period of the same length before --since")
	flags.BoolVar(&o.options.Everyone, "everyone", false, "in waits and throughput, also count bots and backports")
	flags.BoolVar(&o.options.CountDrafts, "count-drafts", false, "count a return to draft as waiting")
	flags.BoolVar(&o.options.FormalReviews, "formal-reviews", false,
		"count only GitHub's own reviews as rounds, and no review comments as load")
	flags.BoolVar(&o.options.Each, "each", false, "in waiting-on, a row for each pull request")
	flags.BoolVar(&o.options.WorkingHours, "working-hours", false,
		"count only working hours: those of the rules, else Monday to Friday from 9 to 17 UTC")
	addSampleFlags(command, &o.options.Sample, &o.options.Seed)
	flags.BoolVar(&o.sql, "sql", false, "print the report's SQL instead of running it")
	onlyOnce(command, "by")
	return command
}

func (o *reportOptions) run(ctx context.Context, arguments []string) error {
	if len(arguments) == 0 {
		return o.list()
	}
	chosen, err := o.prepare(arguments[0])
	if err != nil {
		return err
	}
	if chosen.Name == "release-contents" && o.format == tabular.Markdown && !o.sql && !o.options.Compare &&
		slices.Contains([]report.Grouping{"", report.Label, report.Prefix}, o.options.By) {
		return o.reading(ctx, func(archive *read.Archive) error { return o.notes(ctx, archive, chosen) })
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

func (o *reportOptions) list() error {
	if o.format != tabular.Table {
		return writeRows(o.writer(o.console), report.All, []string{"report", "question", "for"},
			func(r report.Report) []tabular.Value { return []tabular.Value{r.Name, r.Question, r.For} })
	}
	for i, r := range report.All {
		if i == 0 || r.For != report.All[i-1].For {
			o.print("%s%s:", when(i > 0, "\n"), r.For)
		}
		o.print("  %-24s %s", r.Name, r.Question)
	}
	return nil
}

func (o *reportOptions) answer(ctx context.Context, archive *read.Archive, chosen report.Report) error {
	answer, err := chosen.Ask(ctx, archive, o.options)
	if err != nil {
		return err
	}
	o.say("%s%s", answer.Definition, when(o.outWidth > 0, "\n"))
	if o.format == tabular.Table || o.format == tabular.Markdown {
		answer.WordDurations(o.options.WorkingHours)
	}
	err = answer.Send(o.writer(o.console))
	o.sayGuarded(o.guarded)
	o.sayLimits(answer)
	return err
}

func (o *reportOptions) notes(ctx context.Context, archive *read.Archive, chosen report.Report) error {
	by := o.options.By
	o.options.By = ""
	answer, err := chosen.Ask(ctx, archive, o.options)
	if err != nil {
		return err
	}
	defer o.sayLimits(answer)
	shipped, err := archive.Shipped(ctx, o.options.Filter, o.options.Period)
	if err == nil {
		_, err = io.WriteString(o.out, report.Notes(shipped, by))
	}
	return err
}

func (o *reportOptions) sayLimits(answer report.Answer) {
	const most = 10
	if answer.WhyEmpty != "" {
		o.say("%s", answer.WhyEmpty)
	}
	if all := answer.Shortfalls; len(all) > 0 {
		o.say("The archive is incomplete for this report:\n  %s", strings.Join(all[:min(len(all), most)], "\n  "))
	}
	if more := len(answer.Shortfalls) - most; more > 0 {
		o.say("  and %s more; `prarchive status` has the gaps", thousands(more))
	}
}

func addSampleFlags(command *cobra.Command, size *int, seed *uint64) {
	command.Flags().IntVar(size, "sample", 0, "draw `N` rows of the audit at random")
	command.Flags().Uint64Var(seed, "seed", 1, "draw another sample with another `NUMBER`")
}
