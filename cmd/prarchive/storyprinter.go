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

// storyPrinter lays a story out for a terminal.
type storyPrinter struct {
	console
	all  bool
	text bytes.Buffer
}

var (
	stateStyles = map[string]style{
		"open": green, "draft": faint, "closed": red, "merged": magenta, model.Approved: green,
		model.ChangesRequested: red,
	}
	checkStyles = map[string]style{model.CheckSuccess: green, model.CheckFailure: red, model.CheckPending: yellow}
	kindStyles  = map[model.Kind]style{
		model.MergedEvent: magenta, model.ClosedEvent: red, model.Reopened: green, model.ForcePushed: yellow,
	}
	diffStyles = map[string]style{"+": green, "-": red}
)

// line adds a line of the parts that are not empty, with spaces between them.
func (p *storyPrinter) line(indent string, parts ...string) {
	p.text.WriteString(indent)
	p.text.WriteString(strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " "))
	p.text.Truncate(len(bytes.TrimRight(p.text.Bytes(), " ")))
	p.text.WriteByte('\n')
}

func (p *storyPrinter) format(s *story.Story) string {
	p.header(s)
	p.evidence(s)
	p.links(s)
	if s.Body != "" || len(s.Earlier) > 0 {
		p.line("")
		p.line("", p.paint(faint, "Description"), p.edits(s.Text))
		p.body("    ", s.Text)
	}
	p.line("")
	for _, e := range s.Timeline {
		if p.all || !e.Quiet() {
			p.entry(e)
		}
	}
	p.checks(s)
	p.attachments(s)
	if len(s.Reverts) > 0 {
		p.line("\n", p.paint(bold, "Reverts"))
	}
	for _, l := range s.Reverts {
		p.line("", p.paint(faint, story.Minute(l.At)), p.paint(plain, s.Sentence(l)))
	}
	if len(s.Gaps) > 0 {
		p.line("\n", p.paint(bold, "Gaps"))
	}
	for _, gap := range s.Gaps {
		p.line("  ", p.paint(yellow, gap))
	}
	return p.text.String()
}

func when(condition bool, text string) string {
	if !condition {
		return ""
	}
	return text
}

func (p *storyPrinter) header(s *story.Story) {
	p.line("", p.paint(bold, s.Title), p.paint(faint, s.String()))
	if s.At != "" {
		p.line("", p.paint(yellow, "As it stood at "+string(s.At)))
	}
	p.line("", p.paint(stateStyles[s.State], strings.ToUpper(s.State)),
		p.paint(magenta, when(s.Landing != nil && s.State != string(model.Merged), "LANDED")),
		p.paint(red, when(s.Reverted, "REVERTED")), p.paint(red, when(s.GoneAt != "", "GONE FROM GITHUB")),
		p.paint(plain, "· opened"+when(s.Author != "", " by "+s.Author)+when(s.CreatedAt != "",
			" on "+story.Minute(s.CreatedAt))+when(s.BaseRef != "", ", "+s.HeadRef+" → "+s.BaseRef)))
	var about []string
	if s.Size != nil {
		about = append(about, fmt.Sprintf("+%d −%d in %s", s.Size.Additions, s.Size.Deletions,
			counted(s.Size.Files, "file")))
	}
	if len(s.Labels) > 0 {
		about = append(about, "labels: "+strings.Join(s.Labels, ", "))
	}
	if s.Milestone != "" {
		about = append(about, "milestone: "+s.Milestone)
	}
	if len(about) > 0 {
		p.line("", p.paint(plain, strings.Join(about, " · ")))
	}
	p.line("", p.paint(faint, s.URL))
}

func (p *storyPrinter) evidence(s *story.Story) {
	for i, fact := range s.Evidence() {
		look := plain
		if fact.Notable {
			look = yellow
		}
		p.line(when(i == 0, "\n"), p.paint(faint, fmt.Sprintf("%-10s", fact.Label)), p.paint(look, fact.Text))
	}
}

func (p *storyPrinter) links(s *story.Story) {
	for _, r := range s.Related() {
		p.line("", p.paint(faint, r.Label), p.paint(cyan, r.Name), p.paint(plain, r.Text))
	}
	for _, one := range s.Closes {
		p.line("", p.paint(faint, fmt.Sprintf("%-10s", "Closes")), p.paint(cyan, s.Name(one.Ref, "")),
			p.paint(plain, one.Title), p.paint(faint, "("+cmp.Or(one.State, "not archived")+")"),
			p.paint(red, when(one.GoneAt != "", "(deleted)")), p.edits(one.Text))
		if p.all {
			p.body("    ", one.Text)
		}
	}
}

func (p *storyPrinter) edits(t story.Text) string {
	return p.paint(yellow, when(len(t.Earlier) > 0, "(edited, "+counted(len(t.Earlier), "earlier wording")+")"))
}

func (p *storyPrinter) marks(e story.Entry) string {
	return strings.TrimSpace(p.edits(e.Text) + " " + p.paint(red, when(e.Gone() != "", "("+e.Gone()+")")))
}

func (p *storyPrinter) entry(e story.Entry) {
	look := kindStyles[e.Kind]
	if e.Kind == model.Reviewed {
		look = stateStyles[e.Subject]
	}
	p.line("", p.paint(faint, fmt.Sprintf("%-16s", e.When())), p.paint(bold, e.Actor), p.paint(look, e.Summary),
		p.marks(e))
	if e.CompareURL != "" {
		p.line("    ", p.paint(faint, e.CompareURL))
	}
	p.interdiff(e)
	if e.Written() {
		p.body("    ", e.Text)
	}
	for _, t := range e.Threads {
		p.thread(t)
	}
	if e.Written() && e.Body != "" || len(e.Threads) > 0 {
		p.line("")
	}
}

func (p *storyPrinter) interdiff(e story.Entry) {
	const most = 20
	lines := story.Lines(e.Interdiff)
	for i, code := range lines {
		if i == most && !p.all {
			p.line("    │ ", p.paint(faint, "and "+counted(len(lines)-most, "more line")+", which --all shows"))
			return
		}
		p.line("    │ ", p.paintDiff(code))
	}
}

func (c console) paintDiff(line string) string {
	return c.paint(cmp.Or(diffStyles[line[:min(len(line), 1)]], faint), expandTabs(line))
}

func (p *storyPrinter) thread(t story.Thread) {
	p.line("    ┌ ", p.paint(cyan, t.Place()), p.paint(green, when(t.Resolved, "(resolved)")))
	for _, code := range t.Tail(4) {
		p.line("    │ ", p.paintDiff(code))
	}
	for _, c := range t.Comments {
		p.line("    ├ ", p.paint(bold, cmp.Or(c.Actor, "(not shown)")), p.paint(faint, c.When()), p.marks(c))
		p.body("    │   ", c.Text)
	}
}

func expandTabs(line string) string { return strings.ReplaceAll(line, "\t", "    ") }

func (p *storyPrinter) body(indent string, t story.Text) {
	p.paragraphs(indent, plain, t.Body)
	for _, earlier := range slices.Backward(t.Earlier) {
		if p.all {
			p.line(indent, p.paint(yellow, "before that, from "+story.Minute(earlier.WrittenAt)+":"))
			p.paragraphs(indent+"  ", faint, earlier.Body)
		}
	}
}

// paragraphs indents every line, so that a text cannot pass for an event.
func (p *storyPrinter) paragraphs(indent string, look style, text string) {
	for line := range strings.Lines(strings.TrimSpace(text)) {
		p.line(indent, p.paint(look, expandTabs(strings.TrimRight(line, "\r\n"))))
	}
}

func (p *storyPrinter) checks(s *story.Story) {
	if len(s.Checks) > 0 {
		p.line("\n", p.paint(bold, "Checks"),
			when(s.ChecksAtMerge != "", "at the merge: "+p.paint(checkStyles[s.ChecksAtMerge], s.ChecksAtMerge)))
	}
	for _, head := range s.Checks {
		p.line("", story.Short(head.SHA), p.paint(checkStyles[head.State], head.State),
			p.paint(faint, "("+head.Tally()+")"))
		checks := head.Notable()
		if p.all {
			checks = head.Checks
		}
		for _, c := range checks {
			p.line("    ", p.paint(faint, fmt.Sprintf("%-16s", story.Minute(cmp.Or(c.CompletedAt, c.StartedAt)))),
				p.paint(checkStyles[c.Outcome()], c.State),
				p.paint(plain, when(c.Workflow != "", c.Workflow+" / ")+c.Name),
				p.paint(faint, when(c.Replaced, "(tried again)")))
		}
	}
}

// attachments lists the files that the archive has. The missing ones are listed among the gaps.
func (p *storyPrinter) attachments(s *story.Story) {
	stored := slices.DeleteFunc(slices.Clone(s.Attachments), func(a story.Attachment) bool { return a.SHA256 == "" })
	if len(stored) > 0 {
		p.line("\n", p.paint(bold, "Attachments"))
	}
	for _, a := range stored {
		p.line("", p.paint(plain, a.URL))
		p.line("    ", p.paint(faint, a.Description()+", sha256 "+a.SHA256))
	}
}
