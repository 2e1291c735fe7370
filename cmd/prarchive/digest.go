package main

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/read"
	"github.com/prarchive/prarchive/store/story"
	"github.com/prarchive/prarchive/store/tabular"
)

type digestOptions struct {
	*app
	filterFlags
	since         model.Time
	format        tabular.Format
	json, history bool
	limit         int
}

func (a *app) digestCommand() *cobra.Command {
	o := &digestOptions{app: a, format: tabular.Markdown}
	command := &cobra.Command{
		Use:   "digest [TARGET...]",
		Short: "Tell what the last run, or the time since a moment, has brought",
		Long: `Tell what was opened, what landed and how well it was approved, and what was reverted,
force-pushed after approval, edited and deleted, and which rules of branches have changed.
With --since, it also has what happened earlier but was first seen since then.`,
		Example: `  prarchive digest >> "$GITHUB_STEP_SUMMARY"
  prarchive digest owner/repo --since 7d --format json`,
		RunE: a.action(o.run),
	}
	command.Flags().Var(timeFlag{&o.since, model.Period.From}, "since", "from this date on, or from as long ago as 7d")
	o.addFilters(command)
	choiceFlag(command, &o.format, "format", []tabular.Format{tabular.Markdown, tabular.JSON}, "how to write it")
	command.Flags().BoolVar(&o.json, "json", false, "the same as --format json")
	command.Flags().IntVar(&o.limit, "limit", 50, "in Markdown, list at most `N` things under each heading")
	command.Flags().BoolVar(&o.history, "history", false, "also quote the start of what was edited away or deleted")
	return command
}

func (o *digestOptions) run(ctx context.Context, arguments []string) error {
	filter, err := o.filter(arguments...)
	switch {
	case err != nil:
		return err
	case slices.ContainsFunc(filter.Named(), isPull):
		return usagef("a digest is of owners or repositories. For one pull request, use `prarchive show`")
	case o.limit < 1:
		return usagef("--limit must be 1 or more")
	}
	return o.reading(ctx, func(archive *read.Archive) error {
		digest, err := archive.Digest(ctx, filter, o.since, o.history)
		switch {
		case err != nil:
			return err
		case o.json || o.format == tabular.JSON:
			return printJSON(o.console, digest)
		}
		o.printMarkdown(digest)
		return nil
	})
}

func (o *digestOptions) printMarkdown(d read.Digest) {
	if run := d.Run; run != nil {
		o.print("# What the %s of %s UTC brought", run.Command, story.Minute(run.StartedAt))
		if run.Outcome != store.Done {
			o.print("\nThat run is %s, so there may be more.", run.Outcome)
		}
	} else {
		o.print("# What is new%s", when(d.Since != "", " since "+story.Minute(d.Since)+" UTC"))
	}
	const mostStale = 10
	for _, stale := range d.Stale[:min(len(d.Stale), mostStale)] {
		o.print("\n%s.", tabular.MarkdownText(stale))
	}
	if more := len(d.Stale) - mostStale; more > 0 {
		o.print("\nSo are %s more.", thousands(more))
	}
	sections := d.Sections()
	if len(sections) == 0 {
		o.print("\nNothing was opened, landed, reverted, force-pushed after approval, edited or deleted.")
	}
	for _, s := range sections {
		o.print("\n## %s (%s)\n", s.Heading, thousands(len(s.News)))
		for _, n := range s.News[:min(len(s.News), o.limit)] {
			if n.Number == 0 {
				o.print("- %s%s", when(n.Repo != "", tabular.MarkdownText(n.Repo)+", "), tabular.MarkdownText(n.Detail))
				continue
			}
			o.print("- [%s](%s) %s%s", tabular.MarkdownText(n.String()), n.PullURL(d.Host, n.Anchor),
				tabular.MarkdownText(n.Title), when(n.Remark() != "", " — "+tabular.MarkdownText(n.Remark())))
		}
		if more := len(s.News) - o.limit; more > 0 {
			o.print("- and %s more", thousands(more))
		}
	}
	if d.Sealed.Run != 0 {
		o.print("\n%s", sealLine(d.Sealed))
	}
}
