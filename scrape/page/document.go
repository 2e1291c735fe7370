// Package page reads the conversation page of a pull request, as GitHub has drawn it since 2018.
//
// It goes by anchors, links and wording, which carry GitHub's meaning and outlast its styling. Parse builds the tree
// and finds its main parts. Snapshot then reads the header, walks through the conversation, and reads the sidebar.
package page

import (
	"bytes"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/PuerkitoBio/goquery"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/prarchive/prarchive/scrape/target"
	"github.com/prarchive/prarchive/store/model"
)

// ErrUnreadable means that a page is not a pull request's conversation, or not in a form that is known.
var ErrUnreadable = errors.New("cannot read the page")

// MaxDepth is how deeply elements may nest. It is the HTML parser's own limit.
const MaxDepth = 512

func unreadable(format string, values ...any) error {
	return fmt.Errorf("%w: %s", ErrUnreadable, fmt.Sprintf(format, values...))
}

// Document is a parsed page.
type Document struct {
	*goquery.Document
	// bodies holds what people wrote, taken out of the tree so that it cannot pass for GitHub's own markup.
	bodies    map[*html.Node]*html.Node
	landmarks landmarks
	more      []*html.Node // "Load more" forms not yet tried
	tried     map[string]bool
	closed    bool // the text reaches </html>
}

// landmarks are the parts of the page that the readers start from.
type landmarks struct {
	title, discussion, railsHeader, stickyHeader                 *html.Node
	reactTitle, reactStatus, embedded, timelinePartial, password *html.Node

	meta         map[string]string
	sidebar      []*html.Node
	lastModified string
	wayback      bool       // the Wayback Machine has rewritten its links
	capturedAt   model.Time // when that fetched it
	pages        int        // how many pages of GitHub's the text holds
}

// Parse parses a page, of whatever kind.
func Parse(text []byte) (*Document, error) {
	root, err := html.Parse(bytes.NewReader(text))
	if err != nil {
		return nil, parseError(err)
	}
	d := &Document{
		Document: goquery.NewDocumentFromNode(root), bodies: map[*html.Node]*html.Node{}, tried: map[string]bool{},
		landmarks: landmarks{meta: map[string]string{}},
		closed:    bytes.Contains(bytes.ToLower(text[max(0, len(text)-4096):]), []byte("</html>")),
	}
	d.scan(root)
	if d.landmarks.wayback {
		d.restoreLinks()
	}
	return d, nil
}

func parseError(err error) error {
	if strings.Contains(err.Error(), "stack") {
		return unreadable("its elements are nested deeper than the limit of %d", MaxDepth)
	}
	return unreadable("%v", err)
}

// ignoredTags say nothing about the pull request, but hold words that could be mistaken for part of a row.
var ignoredTags = []string{
	"style", "template", "tool-tip", "details-menu", "details-dialog", "dialog", "action-menu", "reactions-menu",
	"textarea", "select", "noscript", "link",
}

// scan notes the landmarks, removes the ignored tags, and moves what people wrote out of the tree.
func (d *Document) scan(parent *html.Node) {
	for n, next := parent.FirstChild, (*html.Node)(nil); n != nil; n = next {
		next = n.NextSibling
		switch {
		case n.Type == html.CommentNode || n.Type == html.ElementNode && slices.Contains(ignoredTags, n.Data):
			parent.RemoveChild(n)
		case n.Type != html.ElementNode:
		case n.Data == "svg":
			n.FirstChild, n.LastChild = nil, nil
		case hasClass(n, "comment-body"):
			d.setAside(n)
		default:
			d.note(n)
			d.scan(n)
		}
	}
}

func (d *Document) setAside(n *html.Node) {
	body := &html.Node{Type: html.ElementNode, Data: "div", DataAtom: atom.Div}
	for n.FirstChild != nil {
		child := n.FirstChild
		n.RemoveChild(child)
		body.AppendChild(child)
	}
	d.bodies[n] = body
}

// restoreLinks gives the links in people's texts their own addresses back.
// On any other page, a link to the Wayback Machine is what its author wrote.
func (d *Document) restoreLinks() {
	for _, body := range d.bodies {
		for n := range body.Descendants() {
			for i := range n.Attr {
				n.Attr[i].Val = target.Original(n.Attr[i].Val)
			}
		}
	}
}

func (d *Document) note(n *html.Node) {
	m := &d.landmarks
	first := func(mark **html.Node, is bool) {
		if is && *mark == nil {
			*mark = n
		}
	}
	first(&m.title, n.DataAtom == atom.Title)
	if len(n.Attr) == 0 {
		return
	}
	first(&m.discussion, hasClass(n, "js-discussion"))
	first(&m.railsHeader, hasClass(n, "gh-header-meta"))
	first(&m.stickyHeader, hasClass(n, "sticky-content"))
	first(&m.reactTitle, attr(n, "data-component") == "PH_Title")
	first(&m.reactStatus, reactStates[attr(n, "data-status")] != "")
	first(&m.embedded, attr(n, "data-target") == "react-app.embeddedData")
	first(&m.timelinePartial, strings.HasSuffix(attr(n, "data-partial-name"), ".Timeline") ||
		attr(n, "id") == "js-timeline-progressive-loader")
	first(&m.password, n.DataAtom == atom.Form && strings.HasSuffix(attr(n, "action"), "/session"))
	if hasClass(n, "author") && target.Original(attr(n, "href")) != attr(n, "href") {
		m.wayback, m.capturedAt = true, target.CapturedAt(attr(n, "href"))
	}
	switch {
	case n.DataAtom == atom.Meta:
		m.meta[attr(n, "name")+attr(n, "property")] = target.Original(strings.TrimSpace(attr(n, "content")))
		if attr(n, "name") == "hostname" {
			m.pages++
		}
	case hasClass(n, "discussion-sidebar-item"):
		m.sidebar = append(m.sidebar, n)
	case isMoreForm(n):
		d.more = append(d.more, n)
	case m.lastModified == "":
		m.lastModified = attr(n, "data-last-modified")
	}
}

func isMoreForm(n *html.Node) bool {
	return n.DataAtom == atom.Form && hasClass(n, "ajax-pagination-form")
}

// More is a "Load more" button.
type More struct {
	Path     string // on the page's own host, whichever the form names
	form     *html.Node
	document *Document
}

// NextMore gives a button that has not been given before.
func (d *Document) NextMore() (More, bool) {
	for len(d.more) > 0 {
		form := d.more[0]
		d.more = d.more[1:]
		action, err := url.Parse(attr(form, "action"))
		if err == nil && action.Path != "" && !d.tried[action.RequestURI()] {
			d.tried[action.RequestURI()] = true
			return More{action.RequestURI(), form, d}, true
		}
	}
	return More{}, false
}

// Fill puts what the button loaded in its place.
func (m More) Fill(fragment []byte) error {
	holder := &html.Node{Type: html.ElementNode, Data: "div", DataAtom: atom.Div}
	nodes, err := html.ParseFragment(bytes.NewReader(fragment), holder)
	if err != nil {
		return parseError(err)
	}
	for _, n := range nodes {
		holder.AppendChild(n)
	}
	m.document.scan(holder)
	known := first(holder, func(n *html.Node) bool { return isRow(n) || isBlock(n) || isMoreForm(n) })
	if first(holder, func(n *html.Node) bool { return n.DataAtom == atom.Title }) != nil ||
		known == nil && words(holder) != "" {
		return unreadable(`what "Load more" loaded has no timeline rows`)
	}
	m.form.Parent.InsertBefore(holder, m.form)
	m.form.Parent.RemoveChild(m.form)
	return nil
}
