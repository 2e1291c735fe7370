package main

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/story"
)

// narrator lays a story out for a terminal.
type narrator struct {
	console
	all  bool
	text bytes.Buffer
}

var (
	stateStyles = map[string]style{"open": green, "draft": faint, "closed": red, "merged": magenta, model.Approved: green, model.ChangesRequested: red}
	kindStyles  = map[model.Kind]style{model.MergedEvent: magenta, model.ClosedEvent: red, model.Reopened: green, model.ForcePushed: yellow}
	diffStyles  = map[string]style{"+": green, "-": red}
)

func (n *narrator) line(indent string, parts ...string) {
	n.text.WriteString(indent)
	n.text.WriteString(strings.Join(slices.DeleteFunc(parts, func(p string) bool { return p == "" }), " "))
	n.text.Truncate(len(bytes.TrimRight(n.text.Bytes(), " ")))
	n.text.WriteByte('\n')
}

func (n *narrator) tell(s *story.Story) string {
	n.header(s)
	if s.Body != "" || len(s.Earlier) > 0 {
		n.line("")
		n.line("", n.paint(faint, "Description"), n.edits(s.Text))
		n.body("    ", s.Text)
	}
	n.line("")
	for _, e := range s.Timeline {
		if n.all || !e.Quiet() {
			n.entry(e)
		}
	}
	if len(s.Reverts) > 0 {
		n.line("\n", n.paint(bold, "Reverts"))
	}
	for _, l := range s.Reverts {
		n.line("", n.paint(faint, story.Minute(l.At)), n.paint(plain, s.Sentence(l)))
	}
	if len(s.Gaps) > 0 {
		n.line("\n", n.paint(bold, "Gaps"))
	}
	for _, gap := range s.Gaps {
		n.line("  ", n.paint(yellow, gap))
	}
	return n.text.String()
}

func when(condition bool, text string) string {
	if !condition {
		return ""
	}
	return text
}

func (n *narrator) header(s *story.Story) {
	n.line("", n.paint(bold, s.Title), n.paint(faint, s.String()))
	if s.At != "" {
		n.line("", n.paint(yellow, "As it stood at "+string(s.At)))
	}
	n.line("", n.paint(stateStyles[s.State], strings.ToUpper(s.State)), n.paint(red, when(s.Reverted, "REVERTED")), n.paint(red, when(s.GoneAt != "", "GONE FROM GITHUB")),
		n.paint(plain, "· opened"+when(s.Author != "", " by "+s.Author)+when(s.CreatedAt != "", " on "+story.Minute(s.CreatedAt))+when(s.BaseRef != "", ", "+s.HeadRef+" → "+s.BaseRef)))
	var about []string
	if s.Size != nil {
		about = append(about, fmt.Sprintf("+%d −%d in %s", s.Size.Additions, s.Size.Deletions, counted(s.Size.Files, "file")))
	}
	if len(s.Labels) > 0 {
		about = append(about, "labels: "+strings.Join(s.Labels, ", "))
	}
	if s.Milestone != "" {
		about = append(about, "milestone: "+s.Milestone)
	}
	if len(about) > 0 {
		n.line("", n.paint(plain, strings.Join(about, " · ")))
	}
	n.line("", n.paint(faint, s.URL))
}

func (n *narrator) edits(t story.Text) string {
	return n.paint(yellow, when(len(t.Earlier) > 0, "(edited, "+counted(len(t.Earlier), "earlier wording")+")"))
}

func (n *narrator) marks(e story.Entry) string {
	return strings.TrimSpace(n.edits(e.Text) + " " + n.paint(red, when(e.Gone() != "", "("+e.Gone()+")")))
}

func (n *narrator) entry(e story.Entry) {
	look := kindStyles[e.Kind]
	if e.Kind == model.Reviewed {
		look = stateStyles[e.Subject]
	}
	n.line("", n.paint(faint, fmt.Sprintf("%-16s", e.When())), n.paint(bold, e.Actor), n.paint(look, e.Summary), n.marks(e))
	if e.CompareURL != "" {
		n.line("    ", n.paint(faint, e.CompareURL))
	}
	if e.Written() {
		n.body("    ", e.Text)
	}
	for _, t := range e.Threads {
		n.thread(t)
	}
	if e.Written() && e.Body != "" || len(e.Threads) > 0 {
		n.line("")
	}
}

func (n *narrator) thread(t story.Thread) {
	n.line("    ┌ ", n.paint(cyan, t.Place()), n.paint(green, when(t.Resolved, "(resolved)")))
	for _, code := range t.Tail(4) {
		n.line("    │ ", n.paint(cmp.Or(diffStyles[code[:min(len(code), 1)]], faint), expandTabs(code)))
	}
	for _, c := range t.Comments {
		n.line("    ├ ", n.paint(bold, cmp.Or(c.Actor, "(not shown)")), n.paint(faint, c.When()), n.marks(c))
		n.body("    │   ", c.Text)
	}
}

func expandTabs(line string) string { return strings.ReplaceAll(line, "\t", "    ") }

func (n *narrator) body(indent string, t story.Text) {
	n.paragraphs(indent, plain, t.Body)
	for _, earlier := range slices.Backward(t.Earlier) {
		if n.all {
			n.line(indent, n.paint(yellow, "before that, from "+story.Minute(earlier.WrittenAt)+":"))
			n.paragraphs(indent+"  ", faint, earlier.Body)
		}
	}
}

// paragraphs indents every line, so that a text cannot pass for an event.
func (n *narrator) paragraphs(indent string, look style, text string) {
	for line := range strings.Lines(strings.TrimSpace(text)) {
		n.line(indent, n.paint(look, expandTabs(strings.TrimRight(line, "\r\n"))))
	}
}
