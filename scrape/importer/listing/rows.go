package listing

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/prarchive/prarchive/scrape/source"
	"github.com/prarchive/prarchive/store/model"
)

// A row is its actor, its operands, and then a dated link to the row's own anchor.
// After the anchor of a reference, the operands follow instead.

var anchorPattern = regexp.MustCompile(`^(issue-|event-|issuecomment-|pullrequestreview-|discussion_r|ref-issue-|` +
	`ref-pullrequest-)(\d{1,18})$|^(ref-commit-|commits-pushed-)([0-9a-f]+)$`)

func (p *parser) isAnchor(e entry) bool {
	ref, _, _ := e.Issue()
	return ref == p.ref && anchorPattern.MatchString(e.Fragment) && e.date() != ""
}

type detail struct {
	Date     string   `json:"date,omitzero"`
	Headline string   `json:"headline,omitzero"`
	Links    []string `json:"links,omitempty"` // the operands of a row that cannot be told
}

// row is an anchor with the links on either side, up to the neighbouring anchors.
type row struct {
	anchor        entry
	before, after []entry
}

func (p *parser) readTimeline(links []entry) {
	var anchors []int
	for i, e := range links {
		if p.isAnchor(e) {
			anchors = append(anchors, i)
		}
	}
	anchors = append(anchors, len(links))
	for i, at := range anchors[:len(anchors)-1] {
		r := row{anchor: links[at], after: links[at+1 : anchors[i+1]]}
		if i > 0 {
			r.before = links[anchors[i-1]+1 : at]
		}
		p.readRow(r)
	}
}

var commentKinds = map[string]model.Kind{
	"issuecomment-": model.Commented, "pullrequestreview-": model.Reviewed, "discussion_r": model.ReviewComment,
}

func (p *parser) readRow(r row) {
	match := anchorPattern.FindStringSubmatch(r.anchor.Fragment)
	prefix, rest := match[1]+match[3], r.after
	id, _ := strconv.ParseInt(match[2], 10, 64)
	kind := commentKinds[prefix]
	switch {
	case kind != "":
		p.readComment(model.NewItem(kind, id), r)
	case prefix == "event-":
		p.readEvent(id, r)
	case prefix == "ref-commit-":
		p.readCommitReference(match[4], r)
	}
	// The links in a comment's text prove nothing, and reach as far as its reload link.
	if prefix == "issue-" || prefix == "issuecomment-" || prefix == "discussion_r" || prefix == "pullrequestreview-" {
		rest = rest[lastIndex(rest, entry.reload)+1:]
	}
	p.readUndated(rest, r, strings.HasPrefix(prefix, "ref-") && prefix != "ref-commit-")
}

func lastIndex(links []entry, matches func(entry) bool) int {
	for i, e := range slices.Backward(links) {
		if matches(e) {
			return i
		}
	}
	return -1
}

func lastAccount(links []entry) model.Account {
	if len(links) == 0 {
		return model.Account{}
	}
	account, _ := links[len(links)-1].account()
	return account
}

func (p *parser) add(it model.Item, actor model.Account, d detail) {
	it.Actor, it.Detail = actor, source.Detail(&d)
	p.Items = append(p.Items, it)
}

func (p *parser) readComment(it model.Item, r row) {
	if it.Kind == model.Reviewed && len(r.after) > 0 {
		it.SHA = r.after[0].Reviewed()
	}
	actor := lastAccount(r.before)
	p.add(it, actor, detail{Date: r.anchor.date()})
}

var numbered = regexp.MustCompile(`^(.+?)\s*(?:[\w.-]+/[\w.-]+)?#(\d+)$`)

// readUndated finds commits, and cross-references, of which only the first of a group has an anchor.
func (p *parser) readUndated(links []entry, r row, referenced bool) {
	for i, e := range links {
		// A commit has two links, its headline and its short hash. One alone is somebody's mention of it.
		if sha := e.PullCommit(); sha != "" && strings.HasPrefix(sha, e.text) && e.text != "" && p.inRepo(e) {
			if at := lastIndex(links[max(0, i-8):i], func(h entry) bool { return h.address == e.address }); at >= 0 {
				p.add(model.NewCommit(sha), model.Account{}, detail{Headline: links[max(0, i-8)+at].text})
			}
		}
		from, isPull, ok := e.Issue()
		match := numbered.FindStringSubmatch(e.text)
		if ok && match != nil && match[2] == strconv.Itoa(from.Number) && strings.Contains(e.text, " ") {
			it := model.NewCrossReference(from)
			d := struct {
				model.ReferenceDetail
				Date string `json:"date,omitzero"`
			}{ReferenceDetail: model.ReferenceDetail{Title: match[1], PullRequest: isPull}}
			if referenced && i == 0 {
				it.Actor = lastAccount(r.before)
				d.Date = r.anchor.date()
			}
			it.Detail = source.Detail(&d)
			p.Items = append(p.Items, it)
		}
	}
}

func (p *parser) readCommitReference(short string, r row) {
	start := slices.IndexFunc(r.after, func(e entry) bool {
		return e.Commit() != "" && strings.HasPrefix(e.Commit(), short)
	})
	if start < 0 {
		return
	}
	own := r.after[start]
	d := model.MentionDetail{Repo: own.Repo(), Headline: own.text, Date: r.anchor.date()}
	// What its message links to comes next, up to the following row's actor or title.
	for _, e := range r.after[start+1:] {
		ref, _, isIssue := e.Issue()
		if _, isAccount := e.Account(e.text); isAccount || isIssue && strings.Contains(e.text, " ") {
			break
		}
		switch {
		case isIssue && p.inRepo(e):
			d.Numbers = append(d.Numbers, ref.Number)
		case e.Commit() != "" && e.Commit() != own.Commit():
			d.Commits = append(d.Commits, e.Commit())
		}
	}
	it := model.NewProvisional(model.Referenced, "ref-commit-"+own.Commit())
	it.Actor = lastAccount(r.before)
	it.Subject, it.Detail = own.Commit(), source.Detail(&d)
	p.Items = append(p.Items, it)
}

// split finds an event's actor, who appears as two links, an avatar and a name. It also gives the links after those.
func split(before []entry) (model.Account, []entry) {
	for i := len(before) - 1; i > 0; i-- {
		if actor, ok := before[i].account(); ok && before[i-1].text == "" && before[i-1].address == before[i].address {
			return actor, before[i+1:]
		}
		if before[i].reload() || before[i].PullCommit() != "" {
			return model.Account{}, before[i+1:]
		}
	}
	return model.Account{}, nil
}

func (p *parser) readEvent(id int64, r row) {
	actor, operands := split(r.before)
	it, d := model.NewItem(model.Unknown, id), detail{Date: r.anchor.date()}
	all := func(is func(entry) bool) bool {
		return len(operands) > 0 && !slices.ContainsFunc(operands, func(e entry) bool { return !is(e) || !p.inRepo(e) })
	}
	switch {
	case all(entry.IsLabel) || all(func(e entry) bool { return e.Milestone() != 0 }):
		p.rows = append(p.rows, ambiguousRow{len(p.Items), operands})
		for i, e := range operands {
			if i > 0 {
				it = model.NewProvisional(model.Unknown, fmt.Sprintf("event-%d+%d", id, i))
			}
			it.Subject = e.text
			p.add(it, actor, d)
		}
		return
	case len(operands) > 0 && operands[0].text == "force-pushed":
		it.Kind = model.ForcePushed
		it.Prior, it.Subject, _ = operands[0].Compare()
	// The reload link belongs to the list of checks, which only the merge row has.
	case len(operands) == 1 && operands[0].Commit() != "" && len(r.after) > 0 && r.after[0].reload():
		it.Kind, it.Subject = model.MergedEvent, operands[0].Commit()
	default:
		for _, e := range operands {
			d.Links = append(d.Links, e.address)
		}
	}
	p.add(it, actor, d)
}

// ambiguousRow is a row of labels or of milestones. A listing has no verbs, so the row does not say whether they were
// added or removed. Its items start at an index of the snapshot's.
type ambiguousRow struct {
	at       int
	operands []entry
}

// inferVerbs works out what was added and what was removed, by playing the rows backwards from what the sidebar shows.
// A milestone goes by its number, since a row keeps the title that the milestone had on the day.
func (p *parser) inferVerbs(milestone int) {
	on := map[string]bool{}
	for _, label := range p.Pull.Labels {
		on[label.Name] = true
	}
	for _, r := range slices.Backward(p.rows) {
		for i, e := range slices.Backward(r.operands) {
			it := &p.Items[r.at+i]
			added := i == len(r.operands)-1 && (i > 0 || e.Milestone() == milestone)
			switch {
			case e.IsLabel() && on[e.text]:
				it.Kind, on[e.text] = model.Labeled, false
			case e.IsLabel():
				it.Kind, on[e.text] = model.Unlabeled, true
			case added:
				it.Kind, milestone = model.Milestoned, 0
			default:
				it.Kind, milestone = model.Demilestoned, e.Milestone()
			}
		}
	}
}
