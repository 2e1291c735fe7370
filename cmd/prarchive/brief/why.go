package brief

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/prarchive/prarchive/scrape/why"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/read"
	"github.com/prarchive/prarchive/store/story"
)

// WhyLimit makes an answer fit a screen or two.
const WhyLimit = 5

// Why words the story of some code. More says how to see the rest.
func Why(a why.Answer, more string) string {
	var t Text
	t.Say("#", a.Place, "in", a.Repo)
	for _, note := range a.Notes {
		t.Say("Note:", note)
	}
	t.heading("Changes", len(a.Changes), a.Totals.Changes)
	for _, ch := range a.Changes {
		t.change(ch)
	}
	t.older(a.Older)
	t.heading("Review threads", len(a.Threads), a.Totals.Threads)
	for _, thread := range a.Threads {
		t.thread(thread)
	}
	t.heading("Closed or reverted attempts", len(a.Attempts), a.Totals.Attempts)
	for _, at := range a.Attempts {
		t.Say(fmt.Sprint("#", at.Number), "by", at.Author+",", at.Outcome, at.At.Day(), at.URL)
		t.Quote(at.Title)
		if at.Words != nil {
			t.Say("  It ended with", cmp.Or(at.Words.Author, "a commit"), at.Words.URL)
			t.Quote(read.Gist(at.Words.Body))
		}
	}
	if len(a.Changes)+len(a.Threads)+len(a.Attempts) < a.Totals.Changes+a.Totals.Threads+a.Totals.Attempts {
		t.Say()
		t.Say("There is more:", more+".")
	}
	return t.String()
}

func (t *Text) older(changes []read.Change) {
	const most = 8
	var names []string
	slices.SortStableFunc(changes, func(a, b read.Change) int { return b.Lines - a.Lines })
	for _, ch := range changes[:min(len(changes), most)] {
		name := story.NameIn(ch.Repo, ch.Ref(), ch.SHA)
		names = append(names, fmt.Sprintf("%s (%s)", name, english.Plural(ch.Lines, "line", "")))
	}
	if len(names) > 0 {
		t.Say("Older changes that wrote some of it:", strings.Join(names, ", "), when(len(changes) > most, "and more"))
	}
}

func (t *Text) change(ch read.Change) {
	name := "Commit " + story.Short(ch.SHA) + when(ch.Direct, ", pushed directly") +
		when(!ch.Direct, ", of no archived pull request,")
	if ch.Number != nil {
		name = fmt.Sprint("#", *ch.Number)
	}
	t.Say(name, with("by", ch.Author), with("on", ch.At.Day()), ch.URL)
	t.Quote(ch.Title)
	t.Quote(ch.Purpose)
	verdict := strings.ReplaceAll(ch.Verdict, "_", " ")
	facts := listed(when(ch.Lines > 0, "wrote "+english.Plural(ch.Lines, "line", "")+" of it"),
		with("approved by", strings.Join(ch.ApprovedBy, ", ")), when(verdict != "approved", with("verdict:", verdict)),
		with("released in", ch.ReleasedIn), when(ch.Reverted, "REVERTED"))
	if facts != "" {
		t.Say("  -", facts)
	}
	t.links(ch.Ref(), ch.Closes, nil)
	for _, b := range ch.Backports {
		r := story.RelatedBy(ch.Ref(), b)
		t.Say("  -", r.Label, r.Name, r.Text)
	}
}

func (t *Text) links(own model.Ref, closes []story.Issue, text func(string) string) {
	for _, one := range closes {
		t.Say("  - Closes", story.NameIn(own.Repo, one.Ref, ""), "("+cmp.Or(one.State, "not archived")+")",
			one.URL)
		t.Quote(one.Title)
		if text != nil {
			t.Quote(text(one.Body))
		}
	}
}

// thread gives how it began and how it ended.
func (t *Text) thread(thread read.CodeThread) {
	for i, c := range thread.Comments {
		switch {
		case i == 0:
			t.Say(fmt.Sprint("#", thread.Number), c.Author, "on", c.At.Day(), when(thread.Resolved, "(resolved)"),
				c.URL)
		case i == len(thread.Comments)-1:
			t.Say("  "+when(i > 1, fmt.Sprintf("After %d more, ", i-1))+"answered by", c.Author)
		default:
			continue
		}
		t.Quote(read.Gist(c.Body))
	}
}
