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
		p.AllowAttrs("src").Matching(regexp.MustCompile(`^/[^/\\]`)).OnElements("img", "video")
		p.AllowAttrs("alt", "loading").OnElements("img")
		p.AllowAttrs("width").Matching(bluemonday.NumberOrPercent).OnElements("img")
		p.AllowAttrs("controls", "preload").OnElements("video")
		p.AllowAttrs("start").Matching(bluemonday.Integer).OnElements("ol")
		p.AllowAttrs("type").Matching(regexp.MustCompile(`^checkbox$`)).OnElements("input")
		p.AllowAttrs("checked", "disabled").OnElements("input")
		return p.RequireNoReferrerOnFullyQualifiedLinks(true)
	}()

	numberReference = regexp.MustCompile(`\B#(\d{1,9})\b`)
)

// Links says where the links of a text lead within the archive.
type Links struct {
	Repo string // the repository of #123; "" leaves such numbers alone
	// Copy finds the archived copy of an upload by its URL.
	Copy func(link string) (Copy, bool)
}

// Copy is an archived upload.
type Copy struct {
	Address        string
	Picture, Video bool
}

// Markdown renders a user's text. It is parsed as HTML in between, so that no tag is left open to spoil the page around it.
func Markdown(text string, links Links) template.HTML {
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
	makeHarmless(root, links)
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

// makeHarmless shows archived pictures, turns other images into links, and markup that is not allowed into its own text.
// So nothing is loaded from elsewhere, and nothing is lost.
func makeHarmless(parent *html.Node, links Links) {
	for _, n := range slices.Collect(parent.ChildNodes()) {
		switch {
		case n.Type == html.TextNode && links.Repo != "":
			linkNumbers(n, links.Repo)
		case n.Type != html.ElementNode:
		case n.DataAtom == atom.Img || n.DataAtom == atom.Video:
			swap(n, picture(n, links))
		case !slices.Contains(allowedTags, n.Data) || n.Namespace != "" || n.DataAtom == atom.Input && dom.GetAttributeOr(n, "type", "") != "checkbox":
			swap(n, textNode(htmlOf(n)))
		case n.DataAtom == atom.A || n.DataAtom == atom.Code || n.DataAtom == atom.Pre:
			makeHarmless(n, Links{Copy: links.Copy})
			linkToCopy(n, links)
		default:
			makeHarmless(n, links)
		}
	}
}

// linkToCopy leads a link to the archived copy. As on GitHub, the bare address of a video becomes a player.
func linkToCopy(link *html.Node, links Links) {
	address := dom.GetAttributeOr(link, "href", "")
	switch stored, ok := links.Copy(address); {
	case ok && stored.Video && dom.CollectText(link) == address:
		swap(link, player(stored))
	case ok:
		link.Attr = []html.Attribute{{Key: "href", Val: stored.Address}}
	}
}

func player(video Copy) *html.Node {
	return element(atom.Video, []html.Attribute{{Key: "src", Val: video.Address}, {Key: "controls"}, {Key: "preload", Val: "none"}})
}

func element(tag atom.Atom, attributes []html.Attribute) *html.Node {
	return &html.Node{Type: html.ElementNode, Data: tag.String(), DataAtom: tag, Attr: attributes}
}

func picture(image *html.Node, links Links) *html.Node {
	address, alt := dom.GetAttributeOr(image, "src", ""), dom.GetAttributeOr(image, "alt", "")
	text := "[image: " + cmp.Or(alt, address) + "]"
	switch stored, ok := links.Copy(address); {
	case ok && stored.Picture:
		return element(atom.Img, []html.Attribute{
			{Key: "src", Val: stored.Address}, {Key: "alt", Val: alt}, {Key: "width", Val: dom.GetAttributeOr(image, "width", "")}, {Key: "loading", Val: "lazy"},
		})
	case ok && stored.Video:
		return player(stored)
	case ok:
		address = stored.Address
	case image.DataAtom == atom.Video:
		return textNode(htmlOf(image))
	}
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
	a := element(atom.A, []html.Attribute{{Key: "href", Val: address}})
	a.AppendChild(textNode(text))
	return a
}
