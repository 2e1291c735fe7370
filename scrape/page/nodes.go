package page

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"github.com/JohannesKaufmann/dom"

	"github.com/PuerkitoBio/goquery"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/prarchive/prarchive/scrape/target"
	"github.com/prarchive/prarchive/store/model"
)

// attr gives an attribute's value, or "". Like the other helpers here, it takes a nil node for one that has nothing.
func attr(n *html.Node, name string) string {
	if n == nil {
		return ""
	}
	return dom.GetAttributeOr(n, name, "")
}

func hasClass(n *html.Node, class string) bool { return n != nil && dom.HasClass(n, class) }

func class(name string) func(*html.Node) bool {
	return func(n *html.Node) bool { return hasClass(n, name) }
}

// first finds a descendant, or gives nil.
func first(root *html.Node, matches func(*html.Node) bool) *html.Node {
	if root != nil {
		for n := range root.Descendants() {
			if n.Type == html.ElementNode && matches(n) {
				return n
			}
		}
	}
	return nil
}

func within(n *html.Node) *goquery.Selection {
	if n == nil {
		return &goquery.Selection{}
	}
	return goquery.NewDocumentFromNode(n).Selection
}

// words gives a node's text on one line, however the markup is indented.
func words(n *html.Node) string { return strings.Join(strings.Fields(within(n).Text()), " ") }

// titleText does the same as words for a title. GitHub draws a title's backticks as code, and this puts them back.
func titleText(n *html.Node) string {
	var text strings.Builder
	for child := range n.ChildNodes() {
		switch {
		case child.Type == html.TextNode:
			text.WriteString(child.Data)
		case child.DataAtom == atom.Code:
			text.WriteString("`" + words(child) + "`")
		default:
			text.WriteString(" " + titleText(child) + " ")
		}
	}
	return strings.Join(strings.Fields(text.String()), " ")
}

// anchorID reads the number in an id such as event-12, or gives 0.
func anchorID(n *html.Node, prefix string) int64 {
	digits, ok := strings.CutPrefix(attr(n, "id"), prefix)
	if !ok {
		return 0
	}
	id, _ := strconv.ParseUint(digits, 10, 63)
	return int64(id)
}

func href(n *html.Node) target.Link { return target.ParseLink(attr(n, "href")) }

func isTime(n *html.Node) bool {
	return (n.Data == "relative-time" || n.Data == "time-ago" || n.Data == "time") && attr(n, "datetime") != ""
}

func timeIn(n *html.Node) model.Time { return model.ParseTime(attr(first(n, isTime), "datetime")) }

var loginWord = regexp.MustCompile(`^[\w./-]+(\[bot\])?`)

// accountOf reads a link to an account. It reports false if there is none, as opposed to a deleted one.
func accountOf(n *html.Node) (model.Account, bool) {
	if n == nil {
		return model.Account{}, false
	}
	name := loginWord.FindString(words(n))
	if account, ok := href(n).Account(name); ok {
		return account, true
	}
	return model.NewAccount(name, 0, ""), name != ""
}

func labelName(n *html.Node) string { return cmp.Or(attr(n, "data-name"), words(n)) }

func isLabel(n *html.Node) bool { return hasClass(n, "IssueLabel") }
