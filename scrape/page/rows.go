package page

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/prarchive/prarchive/scrape/source"
	"github.com/prarchive/prarchive/store/model"
)

// row is one row of the timeline that is neither a comment nor a review.
type row struct {
	*reader
	*sentence
	node *html.Node
	id   int64 // of its event, or of one of its events
}

const unknownRowPrefix = "row-"

// notEvents matches the rows that are addressed to the viewer, or that are only a heading for other rows.
var notEvents = regexp.MustCompile(
	`^(and .* )?added (\d+|some) commits?|^new changes since|^commented on|^add more commits by pushing`)

func (r *reader) readRow(n *html.Node) {
	r.rowsSeen++
	w := row{reader: r, sentence: readSentence(n), node: n}
	w.id = cmp.Or(anchorID(n, "event-"),
		anchorID(first(n, func(n *html.Node) bool { return anchorID(n, "event-") != 0 }), "event-"))
	for _, to := range w.links {
		if digits, ok := strings.CutPrefix(to.Fragment, "event-"); ok && w.id == 0 {
			w.id, _ = strconv.ParseInt(digits, 10, 64)
		}
	}
	switch {
	case w.id <= 0 && w.hasAnchor("ref-commit-"):
		w.readCommitReferences()
	case w.id <= 0 && (w.hasAnchor("ref-issue-") || w.hasAnchor("ref-pullrequest-")):
		w.readCrossReferences()
	case w.id > 0:
		w.readEvent()
	case w.readCommits() || w.text == "" || notEvents.MatchString(w.text):
	case strings.Contains(w.text, "sign in to view"):
		r.Whole = false
		r.gap(model.GapHidden, "the page has minimized comments, which visitors cannot see")
	default:
		it := model.NewProvisional(model.Unknown,
			fmt.Sprintf("%s%.8x", unknownRowPrefix, sha256.Sum256([]byte(w.plain+string(w.time)))))
		it.Body = w.plain
		w.addEvent(it)
	}
}

func (w *row) hasAnchor(prefix string) bool {
	anchored := func(n *html.Node) bool { return strings.HasPrefix(attr(n, "id"), prefix) }
	return anchored(w.node) || first(w.node, anchored) != nil
}

func (w *row) addEvent(it model.Item) {
	it.Actor, it.OccurredAt = w.actor, w.time
	w.add(it, w.sentence.known())
}

// anchors gives the row's links, without those inside a commit's message.
func (w *row) anchors() (links []*html.Node) {
	for n := range w.node.Descendants() {
		if n.DataAtom == atom.A && !hasClass(n, "commit-link") && !hasClass(n, "issue-link") {
			links = append(links, n)
		}
	}
	return links
}

func messageOf(a *html.Node) string { return strings.ReplaceAll(attr(a, "title"), "\r\n", "\n") }

func (w *row) readCommits() (found bool) {
	for _, a := range w.anchors() {
		if sha := href(a).PullCommit(); sha != "" {
			it := model.NewCommit(sha)
			it.Body, found = messageOf(a), true
			w.add(it, 0)
		}
	}
	return found
}

func (w *row) readCommitReferences() {
	for _, a := range w.anchors() {
		if to := href(a); to.Commit() != "" {
			it := model.NewProvisional(model.Referenced, "ref-commit-"+to.Commit())
			it.Subject = to.Commit()
			it.Body = messageOf(a)
			it.Detail = source.Detail(&model.MentionDetail{Repo: to.Repo()})
			w.addEvent(it)
		}
	}
}

var trailingNumber = regexp.MustCompile(`\s*([\w.-]+/[\w.-]+)?#\d+$`)

func (w *row) readCrossReferences() {
	var last *model.Item
	var detail model.ReferenceDetail
	flush := func() {
		if last != nil {
			last.Detail = source.Detail(&detail)
			w.addEvent(*last)
			w.time = "" // A group shows only the time of its first reference.
		}
	}
	for n := range w.node.Descendants() {
		to := href(n)
		if from, isPull, ok := to.Issue(); ok && !strings.HasPrefix(to.Fragment, "ref-") && !hasClass(n, "issue-link") {
			flush()
			last = new(model.NewCrossReference(from))
			detail = model.ReferenceDetail{
				Title: trailingNumber.ReplaceAllString(titleText(n), ""), PullRequest: isPull,
			}
		} else if hasClass(n, "State") {
			detail.State = model.State(strings.Replace(strings.ToLower(words(n)), "draft", "open", 1))
		}
	}
	flush()
}
