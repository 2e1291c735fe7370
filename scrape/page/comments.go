package page

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"github.com/prarchive/prarchive/scrape/source"
	"github.com/prarchive/prarchive/store/model"
)

var (
	minimizedAs = regexp.MustCompile(`(?i)(?:marked as ([\w -]+)|has been minimized)\.`)
	// A page names the editor only if that is not the author.
	editedBy = regexp.MustCompile(`\bedited\b(?: by ([\w-]+))?`)
)

// fillText reads who wrote what and when from a comment of any kind, and gives the fields that it is sure of.
func (r *reader) fillText(n *html.Node, it *model.Item) (known model.Field) {
	var ok bool
	it.Actor, ok = accountOf(first(n, class("author")))
	if ok {
		known |= model.FieldActor
	}
	it.OccurredAt = cmp.Or(timeIn(first(n, class("js-timestamp"))), timeIn(n))
	// In 2019 and 2020 every review comment had a hidden stub that called it minimized.
	stub := first(n, func(n *html.Node) bool { return hasClass(n, "minimized-comment") && !hasClass(n, "d-none") })
	var detail source.CommentDetail
	if match := minimizedAs.FindStringSubmatch(words(stub)); match != nil {
		detail.Minimized = cmp.Or(match[1], "minimized")
	}
	if match := editedBy.FindStringSubmatch(words(first(n, class("js-comment-edit-history")))); match != nil {
		detail.Edited, detail.EditedBy = true, match[1]
	}
	it.Detail = detail.Encode()
	body := r.bodyIn(n)
	if body == nil {
		r.hiddenTexts++
		return known
	}
	it.Body, it.Reactions = markdown(body), reactionsIn(n)
	return known | model.FieldBody | model.FieldReactions
}

// bodyIn finds a comment's text. It passes over the preview in the edit form, which the comment's author sees.
func (r *reader) bodyIn(n *html.Node) *html.Node {
	return r.bodies[first(n, func(n *html.Node) bool { return r.bodies[n] != nil && !hasClass(n, "js-preview-body") })]
}

func reactionsIn(n *html.Node) (r model.Reactions) {
	counts := map[string]*int{
		"+1": &r.ThumbsUp, "-1": &r.ThumbsDown, "smile": &r.Laugh, "tada": &r.Hooray,
		"thinking_face": &r.Confused, "confused": &r.Confused, "heart": &r.Heart, "rocket": &r.Rocket, "eyes": &r.Eyes,
	}
	for count := range n.Descendants() {
		if hasClass(count, "js-discussion-reaction-group-count") {
			total := counts[attr(first(count.Parent, func(n *html.Node) bool { return n.Data == "g-emoji" }), "alias")]
			if total != nil {
				*total, _ = strconv.Atoi(words(count))
			}
		}
	}
	return r
}

// readDescription also takes the author from there, since the header of a merged pull request names whoever merged it.
func (r *reader) readDescription(n *html.Node) {
	var it model.Item
	known := r.fillText(n, &it)
	// SingleFile leaves out a text that is being edited.
	r.described = known&model.FieldBody != 0 || first(n, class("is-comment-editing")) != nil
	p := &r.Pull
	if known&model.FieldActor != 0 {
		p.Author = it.Actor
	}
	p.CreatedAt, p.Body, p.Reactions = cmp.Or(p.CreatedAt, it.OccurredAt), it.Body, it.Reactions
	p.ID = cmp.Or(anchorID(first(n, func(n *html.Node) bool { return anchorID(n, "pullrequest-") != 0 }),
		"pullrequest-"), p.ID)
	if strings.Trim(p.Body, "*_") == "No description provided." {
		p.Body = ""
	}
	r.known |= known
}

func (r *reader) readComment(n *html.Node) {
	it := model.NewItem(model.Commented, anchorID(n, "issuecomment-"))
	known := r.fillText(n, &it)
	r.add(it, known)
}

// isCommitNote finds a comment on a line of a commit, whose anchor is r123.
func isCommitNote(n *html.Node) bool {
	return anchorID(n, "r") != 0 && first(n, class("comment-body")) != nil
}

func (r *reader) readCommitComment(n *html.Node) {
	it := model.NewItem(model.CommitCommented, anchorID(n, "commitcomment-")+anchorID(n, "r"))
	known := r.fillText(n, &it)
	r.add(it, known)
}

// verdicts are tried in order against a review's heading.
var verdicts = []struct{ wording, state, prior string }{
	{"previously approved", model.Dismissed, model.Approved},
	{"previously requested changes", model.Dismissed, model.ChangesRequested},
	{"previously suggested changes", model.Dismissed, model.ChangesRequested},
	{"approved", model.Approved, ""},
	{"requested changes", model.ChangesRequested, ""},
	{"suggested changes", model.ChangesRequested, ""},
	{"reviewed", model.ReviewCommented, ""},
	{"commented", model.ReviewCommented, ""},
	{"left a comment", model.ReviewCommented, ""},
	{"found potential problems", model.ReviewCommented, ""},
}

// readReview adds a review, whose text is somewhere in box.
// It reports false for a pending one, which is its author's private draft.
func (r *reader) readReview(n, box *html.Node) bool {
	heading := readSentence(cmp.Or(first(n, isRow), n))
	if strings.HasPrefix(heading.text, "started a review") {
		r.rowsSeen++
		return false
	}
	it := model.NewItem(model.Reviewed, anchorID(n, "pullrequestreview-"))
	it.Actor, it.OccurredAt = heading.actor, heading.time
	for _, v := range verdicts {
		if strings.HasPrefix(heading.text, v.wording) {
			it.Subject, it.Prior = v.state, v.prior
			break
		}
	}
	for _, to := range heading.links {
		it.SHA = cmp.Or(it.SHA, to.Reviewed())
	}
	known := heading.known()
	if body := r.ownBody(box); body != nil {
		it.Body = markdown(body)
	}
	if it.Body != "" ||
		first(n, func(n *html.Node) bool { return hasClass(n, "minimized-comment") && !hasClass(n, "d-none") }) == nil {
		known |= model.FieldBody
	}
	r.add(it, known)
	return true
}

// ownBody finds a review's text, as opposed to those of its threads.
func (r *reader) ownBody(parent *html.Node) *html.Node {
	for n := range parent.ChildNodes() {
		if body := r.bodies[n]; body != nil && !hasClass(n, "js-preview-body") {
			return body
		}
		if n.Type == html.ElementNode && !isThread(n) && anchorID(n, "discussion_r") == 0 {
			if body := r.ownBody(n); body != nil {
				return body
			}
		}
	}
	return nil
}
