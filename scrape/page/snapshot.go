package page

import (
	"cmp"
	"fmt"
	"net/http"
	"regexp"
	"strings"

	"golang.org/x/net/html"

	"github.com/prarchive/prarchive/scrape/source"
	"github.com/prarchive/prarchive/store/model"
)

// reader builds a snapshot from a document.
type reader struct {
	*Document
	model.Snapshot
	known       model.Field    // the fields of the pull request that the page speaks of even when they are empty
	index       map[string]int // the position of each item, by anchor
	described   bool
	gid         string          // the node id of the current wrapper's first item
	labels      map[string]bool // the labels that the rows so far have left on
	rowsSeen    int             // counts the rows and blocks that were read, new or not
	hiddenTexts int
}

// Snapshot reads the page as a pull request's conversation. It can be called once.
func (d *Document) Snapshot() (*model.Snapshot, error) {
	r := &reader{Document: d, index: map[string]int{}, labels: map[string]bool{}}
	r.Source, r.Whole, r.Alone = model.Page, true, true
	// The parser makes one tree of several pages, in which their rows and sidebars cannot be told apart.
	if d.landmarks.pages > 1 || d.Find(".js-discussion").Not(".js-discussion .js-discussion").Length() > 1 {
		return nil, unreadable("it holds several pages, one after the other. Import each as a file of its own")
	}
	data, err := r.identify()
	if err != nil {
		return nil, err
	}
	if d.landmarks.discussion == nil {
		return nil, unreadable("it has no conversation. " +
			"If it is the Files or Commits tab, save the Conversation tab. Otherwise " + redesign)
	}
	if len(d.landmarks.sidebar) == 0 && !d.closed {
		return nil, unreadable("it ends before its sidebar, so it was cut short. Save it again")
	}
	if err := r.readHeader(data); err != nil {
		return nil, err
	}
	r.walk(d.landmarks.discussion, 0)
	if err := r.plausible(); err != nil {
		return nil, err
	}
	r.readSidebar()
	r.finish()
	return &r.Snapshot, nil
}

// plausible refuses a page in which nothing was recognised, so that a redesigned timeline does not pass for an empty
// one.
func (r *reader) plausible() error {
	recognised := len(r.Gaps) > 0
	for i := range r.Items {
		recognised = recognised || !strings.HasPrefix(r.Items[i].Anchor, "~"+unknownRowPrefix)
	}
	switch {
	case !r.described:
		return unreadable("its conversation has no description. " + redesign)
	case !recognised &&
		(len(r.Items) > 0 || r.landmarks.timelinePartial == nil || words(r.landmarks.timelinePartial) != ""):
		return unreadable("its conversation has no timeline rows of a known form. " + redesign)
	}
	return nil
}

// walk reads the conversation in order. Review is the id of the review that n is within, if any.
func (r *reader) walk(parent *html.Node, review int64) {
	for n := range parent.ChildNodes() {
		switch {
		case n.Type != html.ElementNode:
		case isMoreForm(n):
			r.hidden(n)
		case anchorID(n, "issue-") != 0 && !r.described:
			r.readDescription(n)
		case anchorID(n, "issuecomment-") != 0:
			r.readComment(n)
		case isThread(n):
			r.readThread(n, review)
		case anchorID(n, "commitcomment-") != 0 || isCommitNote(n):
			r.readCommitComment(n)
		case anchorID(n, "pullrequestreview-") != 0:
			if review == 0 && r.readReview(n, n) {
				r.walk(n, anchorID(n, "pullrequestreview-"))
			}
		case hasClass(n, "discussion-item-review") && review == 0:
			r.readOldReview(n)
		case hasClass(n, "js-timeline-item"):
			r.readWrapper(n, review)
		case isRow(n) && review == 0 &&
			first(n, func(n *html.Node) bool { return isRow(n) || isBlock(n) || isMoreForm(n) }) == nil:
			r.readRow(n)
		default:
			r.walk(n, review)
		}
	}
}

// readOldReview reads a review as pages drew it up to 2019, with its text and its threads beside the
// element that has its id.
func (r *reader) readOldReview(n *html.Node) {
	heading := first(n, func(n *html.Node) bool { return anchorID(n, "pullrequestreview-") != 0 })
	if heading == nil {
		r.walk(n, 0)
		return
	}
	if r.readReview(heading, n) {
		r.walk(heading, anchorID(heading, "pullrequestreview-"))
		r.walk(n, anchorID(heading, "pullrequestreview-"))
	}
}

func isRow(n *html.Node) bool { return hasClass(n, "TimelineItem") || hasClass(n, "discussion-item") }

// isBlock reports whether a node is a comment, a review or a thread. Each of those has a reader of its own.
func isBlock(n *html.Node) bool {
	return isThread(n) || isCommitNote(n) ||
		attr(n, "id") != "" && anchorID(n, "issue-")+anchorID(n, "issuecomment-")+anchorID(n, "pullrequestreview-")+
			anchorID(n, "commitcomment-")+anchorID(n, "discussion_r") != 0
}

// readWrapper reads a run of rows. One in a form that is not known is still kept, with its text.
func (r *reader) readWrapper(n *html.Node, review int64) {
	rowsSeen := r.rowsSeen
	r.gid = attr(n, "data-gid")
	r.walk(n, review)
	if r.rowsSeen == rowsSeen && words(n) != "" {
		r.readRow(n)
	}
}

// add appends an item. The item is silent on each field that it has no value for, unless that field is in known. If the
// page shows an item twice, the second one fills in what the first lacked.
func (r *reader) add(it model.Item, known model.Field) {
	r.rowsSeen++
	it.Silent = it.Empty() &^ known
	if it.Kind == model.Unknown {
		it.Silent |= model.FieldKind // Then even a link listing's guess at the kind wins.
	}
	i, seen := r.index[it.Anchor]
	if !seen {
		r.index[it.Anchor], r.Items = len(r.Items), append(r.Items, it)
		return
	}
	existing := &r.Items[i]
	for _, slot := range model.ItemSlots {
		if existing.Silent&^it.Silent&slot.Field != 0 {
			slot.Copy(existing, &it)
		}
	}
	existing.Silent &= it.Silent
}

func (r *reader) gap(reason model.GapReason, format string, values ...any) {
	r.Gaps = append(r.Gaps, model.Gap{Reason: reason, Detail: fmt.Sprintf(format, values...)})
}

var hiddenCount = regexp.MustCompile(`[\d,]+ hidden \w+`)

func (r *reader) hidden(form *html.Node) {
	r.rowsSeen, r.Whole = r.rowsSeen+1, false
	r.gap(model.GapHidden, `the page keeps %s behind "Load more"`,
		cmp.Or(hiddenCount.FindString(words(form)), "some items"))
}

func (r *reader) finish() {
	p := &r.Pull
	for _, it := range r.Items {
		if it.Kind == model.MergedEvent && p.State == model.Merged {
			p.MergeSHA = it.Subject
			p.MergedAt = cmp.Or(p.MergedAt, it.OccurredAt)
			p.MergedBy = cmp.Or(it.Actor, p.MergedBy)
		}
		if it.Kind == model.ClosedEvent && p.State == model.Closed && r.Whole {
			p.ClosedAt = max(p.ClosedAt, it.OccurredAt)
		}
	}
	p.ClosedAt = cmp.Or(p.ClosedAt, p.MergedAt)
	p.Silent = p.Empty() &^ r.known
	if r.hiddenTexts > 0 {
		r.gap(model.GapHidden, "the page names %d comments without showing them, in collapsed threads or minimized",
			r.hiddenTexts)
	}
	r.gap(model.GapSource, "pages do not show files, sizes, checks, commit dates, earlier texts, or events such as "+
		"mentions and subscriptions; texts are turned back from HTML")
	modified := model.ParseTime(r.landmarks.lastModified)
	if t, err := http.ParseTime(r.landmarks.lastModified); err == nil {
		modified = model.TimeOf(t)
	}
	// Only the Wayback Machine says when it saved a page. Any other is dated by the latest time that it shows.
	r.ReadAt = max(r.LatestTime(), modified, r.landmarks.capturedAt, "1970-01-01T00:00:01Z").Instant()
}

// rowDetail is the Detail of a row that cannot be recognised, or of one that says more than its columns.
type rowDetail struct {
	Text string `json:"text"`
}

func detailOf(text string) string { return source.Detail(&rowDetail{text}) }
