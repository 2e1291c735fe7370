package page

import (
	"cmp"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"github.com/prarchive/prarchive/scrape/source"
	"github.com/prarchive/prarchive/store/model"
)

func isThread(n *html.Node) bool {
	return hasClass(n, "js-resolvable-timeline-thread-container") || anchorID(n, "review-thread-or-comment-id-") != 0 ||
		isJSONComment(n) ||
		// This is the box of old pages.
		hasClass(n, "file") && hasClass(n, "js-comment-container") && first(n, isReviewComment) != nil ||
		isReviewComment(n) // a reply that is drawn by itself
}

func isReviewComment(n *html.Node) bool { return anchorID(n, "discussion_r") != 0 }

func isJSONComment(n *html.Node) bool { return attr(n, "partial-name") == "automated-review-comment" }

// thread holds what the comments of a thread share.
type thread struct {
	*reader
	shared model.Item
	known  model.Field
	review int64
}

func (r *reader) readThread(n *html.Node, review int64) {
	t := thread{reader: r, review: review}
	container := cmp.Or(first(n, class("js-resolvable-timeline-thread-container")), n)
	if resolved := attr(container, "data-resolved"); resolved != "" {
		t.shared.Resolved, t.known = resolved == "true", model.FieldResolved
	}
	file := first(n, func(n *html.Node) bool {
		return n.Data == "a" && (hasClass(n, "text-mono") || hasClass(n, "file-info"))
	})
	if file != nil {
		// A long path is drawn without its start.
		path := cmp.Or(attr(file, "title"), words(file))
		if !strings.HasPrefix(path, "...") && !strings.HasPrefix(path, "…") {
			t.shared.Path = path
		}
		t.shared.SHA = href(file).Reviewed()
	}
	t.shared.Hunk, t.shared.Line = readDiff(first(n, class("diff-table")))
	rowsSeen := r.rowsSeen
	t.readComments(n)
	// A collapsed thread has only the ids of its comments.
	for digits := range strings.SplitSeq(attr(container, "data-hidden-comment-ids"), ",") {
		if id, err := strconv.ParseUint(strings.TrimSpace(digits), 10, 63); err == nil && id != 0 {
			it := t.start(int64(id))
			if _, shown := r.index[it.Anchor]; !shown {
				r.hiddenTexts++
			}
			r.add(it, t.known)
		}
	}
	if r.rowsSeen == rowsSeen {
		r.rowsSeen, r.Whole = r.rowsSeen+1, false
		r.gap(model.GapHidden, "the page has collapsed threads that do not name their comments")
	}
}

func (t *thread) start(id int64) model.Item {
	it, s := model.NewItem(model.ReviewComment, id), &t.shared
	// Only the first comment is sure to belong to the review that the thread is drawn in.
	if s.ThreadID == 0 {
		s.ThreadID, it.ReviewID = id, t.review
	}
	it.ThreadID, it.Path, it.SHA, it.Hunk, it.Line, it.Resolved = s.ThreadID, s.Path, s.SHA, s.Hunk, s.Line, s.Resolved
	return it
}

func (t *thread) readComments(n *html.Node) {
	id := anchorID(n, "discussion_r")
	switch {
	case isJSONComment(n):
		t.readJSONComment(n)
	case id != 0 && first(n, isJSONComment) == nil:
		if first(n, func(n *html.Node) bool { return attr(n, "title") == "Label: Pending" }) == nil {
			it := t.start(id)
			known := t.fillText(n, &it)
			t.add(it, known|t.known)
		}
	case isMoreForm(n):
		t.hidden(n)
	default:
		for child := range n.ChildNodes() {
			t.readComments(child)
		}
	}
}

// readJSONComment reads a bot's comment that the server leaves for the browser to draw.
func (t *thread) readJSONComment(n *html.Node) {
	var data struct {
		Props struct {
			Comment struct {
				ID     int64 `json:"databaseId"`
				Author struct {
					Login string `json:"login"`
				} `json:"author"`
				Body    string     `json:"body"`
				Created model.Time `json:"createdAt"`
			} `json:"comment"`
		} `json:"props"`
	}
	script := first(n, func(n *html.Node) bool { return n.Data == "script" })
	if source.Decode([]byte(within(script).Text()), &data) != nil || data.Props.Comment.ID <= 0 {
		// A browser has drawn it, and the saving has dropped the script.
		for child := range n.ChildNodes() {
			t.readComments(child)
		}
		return
	}
	comment := data.Props.Comment
	it := t.start(comment.ID)
	it.Actor, it.Body, it.OccurredAt = model.NewAccount(comment.Author.Login, 0, "bot"), comment.Body, comment.Created
	t.add(it, t.known|model.FieldBody)
}

// readDiff rebuilds the lines above a thread. The thread is on the last of them.
func readDiff(table *html.Node) (hunk string, line int) {
	var lines []string
	for _, cell := range within(table).Find("td").Nodes {
		if number, err := strconv.Atoi(attr(cell, "data-line-number")); err == nil {
			line = number
		}
		if hasClass(cell, "blob-code") {
			lines = append(lines, diffLine(cell))
		}
	}
	return strings.Join(lines, "\n"), line
}

func diffLine(cell *html.Node) string {
	code := codeText(cmp.Or(first(cell, class("blob-code-inner")), cell))
	switch {
	case hasClass(cell, "blob-code-hunk"):
		return strings.TrimSpace(code)
	case hasClass(cell, "blob-code-addition"):
		return "+" + code
	case hasClass(cell, "blob-code-deletion"):
		return "-" + code
	}
	return " " + code
}

func codeText(n *html.Node) string { return strings.Trim(within(n).Text(), "\n") }
