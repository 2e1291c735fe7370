// Package draw turns texts and numbers into the parts of a page: Markdown, the differences between two wordings, and
// plots. It knows nothing of routes or templates.
package draw

import (
	"bytes"
	"cmp"
	"html/template"
	"regexp"
	"slices"
	"strings"

	"github.com/JohannesKaufmann/dom"
	"github.com/microcosm-cc/bluemonday"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	goldhtml "github.com/yuin/goldmark/renderer/html"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

var allowedTags = strings.Fields(`a b blockquote br code dd del details div dl dt em h1 h2 h3 h4 h5 h6 hr i input ins kbd li ol p pre
	s span strong sub summary sup table tbody td tfoot th thead tr tt ul`)

var (
	// Raw HTML is let through here, because people write <details>. The sanitiser removes what is not safe.
	renderer = goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(goldhtml.WithUnsafe(), goldhtml.WithHardWraps()))

	sanitiser = func() *bluemonday.Policy {
		p := bluemonday.NewPolicy().AllowElements(allowedTags...)
		p.AllowStandardURLs()
		p.AllowAttrs("href").OnElements("a")
		p.AllowAttrs("start").Matching(bluemonday.Integer).OnElements("ol")
		p.AllowAttrs("type").Matching(regexp.MustCompile(`^checkbox$`)).OnElements("input")
		p.AllowAttrs("checked", "disabled").OnElements("input")
		return p.RequireNoReferrerOnFullyQualifiedLinks(true)
	}()

	numberReference = regexp.MustCompile(`\B#(\d{1,9})\b`)
)

// Markdown renders a user's text. It is parsed as HTML in between, so that no tag is left open to spoil the page around it.
func Markdown(repo, text string) template.HTML {
	if tooIntricate(text) {
		return preformatted(text)
	}
	var rendered bytes.Buffer
	root := &html.Node{Type: html.ElementNode, Data: "div", DataAtom: atom.Div}
	if err := renderer.Convert([]byte(text), &rendered); err != nil {
		return preformatted(text)
	}
	nodes, err := html.ParseFragment(&rendered, root)
	if err != nil {
		return preformatted(text)
	}
	for _, n := range nodes {
		root.AppendChild(n)
	}
	makeHarmless(root, repo)
	return template.HTML(sanitiser.Sanitize(htmlOf(root)))
}

func preformatted(text string) template.HTML {
	return template.HTML("<pre>" + template.HTMLEscapeString(text) + "</pre>")
}

func htmlOf(n *html.Node) string {
	var out strings.Builder
	_ = html.Render(&out, n) // It fails only on trees that the parser does not make.
	return out.String()
}

// makeHarmless turns images into links, and markup that is not allowed into its own text, so that nothing is loaded and nothing is lost.
func makeHarmless(parent *html.Node, repo string) {
	for _, n := range slices.Collect(parent.ChildNodes()) {
		switch {
		case n.Type == html.TextNode && repo != "":
			linkNumbers(n, repo)
		case n.Type != html.ElementNode:
		case n.DataAtom == atom.Img:
			swap(n, imageLink(n))
		case !slices.Contains(allowedTags, n.Data) || n.Namespace != "" || n.DataAtom == atom.Input && dom.GetAttributeOr(n, "type", "") != "checkbox":
			swap(n, textNode(htmlOf(n)))
		case n.DataAtom == atom.A || n.DataAtom == atom.Code || n.DataAtom == atom.Pre:
			makeHarmless(n, "")
		default:
			makeHarmless(n, repo)
		}
	}
}

func imageLink(image *html.Node) *html.Node {
	address := dom.GetAttributeOr(image, "src", "")
	text := "[image: " + cmp.Or(dom.GetAttributeOr(image, "alt", ""), address) + "]"
	if image.Parent.DataAtom == atom.A {
		return textNode(text)
	}
	return linkNode(address, text)
}

func linkNumbers(n *html.Node, repo string) {
	var pieces []*html.Node
	done := 0
	for _, at := range numberReference.FindAllStringSubmatchIndex(n.Data, -1) {
		pieces, done = append(pieces, textNode(n.Data[done:at[0]]), linkNode("/"+repo+"/pull/"+n.Data[at[2]:at[3]], n.Data[at[0]:at[1]])), at[1]
	}
	swap(n, append(pieces, textNode(n.Data[done:]))...)
}

func swap(old *html.Node, replacements ...*html.Node) {
	for _, n := range replacements {
		old.Parent.InsertBefore(n, old)
	}
	old.Parent.RemoveChild(old)
}

func textNode(text string) *html.Node { return &html.Node{Type: html.TextNode, Data: text} }

func linkNode(address, text string) *html.Node {
	a := &html.Node{Type: html.ElementNode, Data: "a", DataAtom: atom.A, Attr: []html.Attribute{{Key: "href", Val: address}}}
	a.AppendChild(textNode(text))
	return a
}
