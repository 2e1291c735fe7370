package brief

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/read"
	"github.com/prarchive/prarchive/store/story"
)

// Summary words what a pull request was for and what came of it, with who took part.
func Summary(s *story.Story) string {
	var t Text
	t.head(s, read.Gist)
	texts, threads := map[string]int{}, 0
	for e := range s.Entries {
		threads += len(e.Threads)
		if e.Written() && e.Body != "" {
			texts[e.Actor]++
		}
	}
	var people []string
	for _, who := range slices.SortedFunc(maps.Keys(texts), func(a, b string) int {
		return cmp.Or(texts[b]-texts[a], cmp.Compare(a, b))
	}) {
		people = append(people, fmt.Sprintf("%s (%d)", who, texts[who]))
	}
	t.Say("Discussion:", listed(english.Plural(threads, "review thread", ""),
		with("texts by", strings.Join(people, ", "))))
	t.gaps(s)
	return t.String()
}

// Story words all that was said and done, without the code.
func Story(s *story.Story) string {
	var t Text
	t.head(s, func(text string) string { return text })
	t.gaps(s)
	t.Say()
	t.Say("## Timeline. To cite an entry, add its #anchor to the address")
	for _, e := range s.Timeline {
		if !e.Quiet() {
			t.entry(e)
		}
	}
	return t.String()
}

func (t *Text) head(s *story.Story, shorten func(string) string) {
	t.Say("#", s.String(), s.URL)
	t.Quote(s.Title)
	t.Say("State:", listed(cmp.Or(s.State, "not known"), when(s.Reverted, "REVERTED"),
		when(s.GoneAt != "", "gone from GitHub"), with("opened by", s.Author), with("on", s.CreatedAt.Day()),
		with("into", s.BaseRef), with("labels:", strings.Join(s.Labels, ", "))))
	t.Quote(shorten(s.Body))
	t.earlier(s.Text)
	for _, fact := range s.Evidence() {
		// These quote the headlines of commits.
		if fact.Label == "Afterwards" && fact.Anchor != "" {
			t.Say("Afterwards:", "#"+fact.Anchor)
			t.Quote(fact.Text)
		} else {
			t.Say(fact.Label+":", fact.Text)
		}
	}
	t.links(s.Ref, s.Closes, shorten)
	for _, r := range s.Related() {
		t.Say(r.Label, r.Name, r.Text)
	}
	for _, l := range s.Reverts {
		t.Say("Revert:", s.Sentence(l))
	}
}

func (t *Text) gaps(s *story.Story) {
	const most = 3
	if len(s.Gaps) > 0 {
		t.Say("The archive has", english.Plural(len(s.Gaps), "gap", ""), "here, such as:")
		t.Quote(strings.Join(s.Gaps[:min(len(s.Gaps), most)], "\n"))
	}
}

func (t *Text) earlier(text story.Text) {
	for _, w := range text.Earlier {
		t.Say("  Before an edit, it said:")
		t.Quote(w.Body)
	}
}

func (t *Text) entry(e story.Entry) {
	deed, quoted := strings.TrimSuffix(e.Summary, ": "+e.Quote), e.Quote
	switch {
	case e.Kind == model.Renamed && e.Subject != "" || e.Kind == model.Unknown:
		deed, quoted = strings.ReplaceAll(string(e.Kind), "_", " "), e.Summary
	case e.Written() || e.Kind == model.Committed && e.Body != "":
		quoted = e.Body
	}
	t.Say("-", e.When(), e.Actor, deed, with("-", e.Gone()), when(e.Written() && e.Body != "", "#"+e.Anchor))
	t.Quote(quoted)
	t.earlier(e.Text)
	for _, thread := range e.Threads {
		t.Say("  Thread on", thread.Place(), when(thread.Resolved, "(resolved)"))
		t.Quote(strings.Join(thread.Tail(2), "\n"))
		for _, c := range thread.Comments {
			t.Say("  -", c.When(), c.Actor, with("-", c.Gone()), "#"+c.Anchor)
			t.Quote(c.Body)
			t.earlier(c.Text)
		}
	}
}

// Hits words what a search has found.
func Hits(host string, hits read.Hits) string {
	var t Text
	for _, h := range hits.List {
		anchor := when(h.Kind != "issue", strings.TrimPrefix(h.Anchor, "~"))
		t.Say("-", h.String(), "("+h.State+"):", strings.ReplaceAll(string(h.Kind), "_", " "), with("by", h.Author),
			h.OccurredAt.Day(), h.Status, h.PullURL(host, anchor))
		var snippet strings.Builder
		for _, f := range h.Snippet {
			snippet.WriteString(f.Text)
		}
		if !strings.HasPrefix(snippet.String(), h.Title) {
			t.Quote(h.Title)
		}
		t.Quote(snippet.String())
	}
	switch {
	case len(hits.List) == 0:
		t.Say("Nothing matches. Try other words, or a prefix*.")
	case hits.More:
		t.Say("More texts match. Add words or qualifiers, or raise the limit.")
	}
	return t.String()
}
