package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/mattn/go-runewidth"
	"github.com/spf13/cobra"

	"github.com/prarchive/prarchive/store/read"
	"github.com/prarchive/prarchive/store/story"
	"github.com/prarchive/prarchive/store/tabular"
)

type searchOptions struct {
	*app
	rowFlags
	filterFlags
	search read.Search
}

func (a *app) searchCommand() *cobra.Command {
	o := &searchOptions{app: a}
	command := &cobra.Command{
		Use:   "search WORDS...",
		Short: "Find words in titles, texts, review comments, commit messages and closed issues",
		Long: `Find the texts that hold all the words, the best match first. Case and accents do not matter.
Double quotes make a phrase and a final * a prefix. Qualifiers such as is:merged or label:bug choose the pull
requests, as 'prarchive help filters' explains. With no words, search lists those pull requests.`,
		Example: `  prarchive search race condition
  prarchive search '"out of memory"' 'alloc*' --repo owner/repo
  prarchive search timeout is:merged label:bug merged:2026
  prarchive search --history password
  prarchive search -- --no-verify`,
		RunE: a.action(o.run),
	}
	o.add(command)
	flags := command.Flags()
	o.addFilters(command, "repo")
	flags.BoolVar(&o.search.History, "history", false, "also search what was edited away or deleted")
	flags.IntVar(&o.search.Limit, "limit", 20, "show at most `N` matches")
	return command
}

func (o *searchOptions) run(ctx context.Context, arguments []string) (err error) {
	if o.search.Filter, err = o.filter(); err != nil {
		return err
	}
	if typed := strings.Join(arguments, " "); typed != "" || len(o.qualifiers) == 0 {
		if err := o.search.AddText(typed); err != nil {
			return usageError{err}
		}
	}
	if o.search.Limit < 1 {
		return usagef("--limit must be 1 or more")
	}
	return o.reading(ctx, func(archive *read.Archive) error {
		hits, err := archive.Search(ctx, o.search)
		if err != nil {
			return err
		}
		defer o.remark(hits)
		if o.format == tabular.Table && o.outWidth > 0 {
			return o.printHits(hits.List)
		}
		columns := strings.Fields("repo number kind author occurred_at status anchor snippet title state")
		defer func() { o.sayGuarded(o.guarded) }()
		return writeRows(o.writer(o.console), hits.List, columns, func(h read.Hit) []tabular.Value {
			return []tabular.Value{h.Repo, int64(h.Number), string(h.Kind), orNull(h.Author),
				orNull(string(h.OccurredAt)), orNull(h.Status), orNull(h.Anchor),
				snippet(h, func(_ style, text string) string { return text }), h.Title, orNull(h.State)}
		})
	})
}

func orNull(text string) tabular.Value {
	if text == "" {
		return nil
	}
	return text
}

func snippet(h read.Hit, paint func(style, string) string) string {
	var text strings.Builder
	for _, f := range h.Snippet {
		if f.Match {
			text.WriteString(paint(yellow, f.Text))
		} else {
			text.WriteString(paint(plain, f.Text))
		}
	}
	return text.String()
}

// fitSnippet cuts a snippet to one line that still has its first match.
func fitSnippet(fragments []read.Fragment, width int) (fitted []read.Fragment) {
	for _, f := range fragments {
		f.Text = tabular.Line(f.Text)
		if len(fitted) == 0 && !f.Match && len(fragments) > 1 && runewidth.StringWidth(f.Text) > width/3 {
			f.Text = runewidth.TruncateLeft(f.Text, runewidth.StringWidth(f.Text)-width/3, "…")
		}
		if runewidth.StringWidth(f.Text) >= width {
			return append(fitted, read.Fragment{Text: runewidth.Truncate(f.Text+" ", width, "…"), Match: f.Match})
		}
		fitted, width = append(fitted, f), width-runewidth.StringWidth(f.Text)
	}
	return fitted
}

// printHits is for a terminal, where a table would cut off the snippets.
func (o *searchOptions) printHits(hits []read.Hit) error {
	for _, h := range hits {
		about := strings.Join(strings.Fields(fmt.Sprintln(story.Minute(h.OccurredAt), h.Author,
			strings.ReplaceAll(string(h.Kind), "_", " "))), " ")
		name := h.String() + " " + h.State
		h.Snippet = fitSnippet(h.Snippet, o.outWidth-2)
		_, err := fmt.Fprintf(o.out, "%s %s %s\n  %s %s\n  %s\n\n", o.paint(cyan, h.String()),
			o.paint(stateStyles[h.State], h.State),
			o.paint(bold, runewidth.Truncate(tabular.Line(h.Title), max(o.outWidth-len(name)-1, 20), "…")),
			o.paint(faint, about), o.paint(red, h.Status), snippet(h, o.paint))
		if err != nil {
			return err
		}
	}
	return nil
}

func (o *searchOptions) remark(hits read.Hits) {
	switch {
	case hits.Capped:
		o.say("Over %s texts match, and only so many were ranked. Add words to narrow it.", thousands(read.MaxRanked))
	case hits.More && o.search.Words == nil:
		o.say("More pull requests match. Raise --limit to see them.")
	case len(hits.List) == 0 && !o.search.History:
		o.say("Nothing matches. --history also searches what was edited away or deleted.")
	}
	if hits.Behind {
		o.say("The newest texts are not indexed yet: a sync is running, or was killed and should be run again.")
	}
}
