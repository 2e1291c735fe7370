// Package draw turns texts and numbers into the parts of a page: Markdown, the differences between two wordings, and
// plots. It knows nothing of routes or templates.
package draw

import (
	"bytes"
	"html/template"
	"regexp"
	"slices"
	"strings"

	"github.com/JohannesKaufmann/dom"
	"github.com/microcosm-cc/bluemonday"
	"github.com/yuin/goldmark"
	emoji "github.com/yuin/goldmark-emoji"
	"github.com/yuin/goldmark/extension"
	goldhtml "github.com/yuin/goldmark/renderer/html"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

var allowedTags = strings.Fields(
	`a b blockquote br code dd del details div dl dt em h1 h2 h3 h4 h5 h6 hr i img input ins kbd li ol p pre
	s span strong sub summary sup table tbody td tfoot th thead tr tt ul video`)

var (
	// Raw HTML is let through here, because people write <details>. The sanitiser removes what is not safe.
	renderer = goldmark.New(
		goldmark.WithExtensions(extension.GFM, extension.NewFootnote(extension.WithFootnoteBacklinkHTML("↩")),
			emoji.New(emoji.WithRenderingMethod(emoji.Unicode))),
		goldmark.WithRendererOptions(goldhtml.WithUnsafe(), goldhtml.WithHardWraps()))
	sanitiser = func() *bluemonday.Policy {
		p := bluemonday.NewPolicy().AllowElements(append([]string{"figure", "figcaption"}, allowedTags...)...)
		p.AllowStandardURLs()
		p.AllowAttrs("href").OnElements("a")
		p.AllowAttrs("id").Matching(regexp.MustCompile(`^note-[\w-]+$`)).OnElements("li", "sup")
		p.AllowAttrs("src").Matching(regexp.MustCompile(`^/[^/\\]`)).OnElements("img", "video")
		p.AllowAttrs("alt", "loading").OnElements("img")
		p.AllowAttrs("width").Matching(bluemonday.NumberOrPercent).OnElements("img")
		p.AllowAttrs("controls", "preload").OnElements("video")
		p.AllowAttrs("start").Matching(bluemonday.Integer).OnElements("ol")
		p.AllowAttrs("type").Matching(regexp.MustCompile(`^checkbox$`)).OnElements("input")
		p.AllowAttrs("checked", "disabled").OnElements("input")
		return p.RequireNoReferrerOnFullyQualifiedLinks(true)
	}()
)

// Markdown renders a user's text. It is parsed as HTML in between,
// so that no tag is left open to spoil the page around it.
func Markdown(text string, links Links) template.HTML {
	if tooIntricate(text) {
		return preformatted(text)
	}
	var rendered bytes.Buffer
	root := element(atom.Div, nil)
	if err := renderer.Convert([]byte(text), &rendered); err != nil {
		return preformatted(text)
	}
	nodes, err := html.ParseFragment(escapeUnknownTags(&rendered), root)
	if err != nil {
		return preformatted(text)
	}
	for _, n := range nodes {
		root.AppendChild(n)
	}
	links.rewrite(root, true)
	var out strings.Builder
	_ = html.Render(&out, root) // It fails only on trees that the parser does not make.
	return template.HTML(sanitiser.Sanitize(out.String()))
}

func preformatted(text string) template.HTML {
	return template.HTML("<pre>" + template.HTMLEscapeString(text) + "</pre>")
}

// escapeUnknownTags turns each tag that is not allowed into its own text. That has to come before parsing, where a
// placeholder such as <file> would take in all that follows it.
func escapeUnknownTags(markup *bytes.Buffer) *bytes.Buffer {
	var out bytes.Buffer
	for tokens := html.NewTokenizer(markup); ; {
		kind := tokens.Next()
		raw := string(tokens.Raw())
		tokens.NextIsNotRawText()
		name, _ := tokens.TagName()
		allowed := slices.Contains(allowedTags, string(name)) &&
			(string(name) != "input" || strings.Contains(raw, "checkbox"))
		if !allowed && kind != html.TextToken && !strings.HasPrefix(raw, "<!--") {
			raw = html.EscapeString(raw)
		}
		out.WriteString(raw)
		if kind == html.ErrorToken {
			return &out
		}
	}
}

// rewrite leads links into the archive where it can, and shows archived pictures. Other images become links, so that
// nothing is loaded from elsewhere. Prose says that the texts are neither code nor links already.
func (l Links) rewrite(parent *html.Node, prose bool) {
	for _, n := range slices.Collect(parent.ChildNodes()) {
		switch {
		case n.Type == html.TextNode && prose:
			l.linkReferences(n)
		case n.Type != html.ElementNode:
		case n.DataAtom == atom.Img || n.DataAtom == atom.Video:
			l.showPicture(n)
		case n.DataAtom == atom.A:
			l.rewrite(n, false)
			l.redirect(n)
		case n.DataAtom == atom.Pre && n.FirstChild != nil && dom.HasClass(n.FirstChild, "language-suggestion"):
			swap(n, suggestion(dom.CollectText(n)))
		default:
			l.renameFootnote(n)
			l.rewrite(n, prose && n.DataAtom != atom.Code && n.DataAtom != atom.Pre)
		}
	}
}

func suggestion(lines string) *html.Node {
	caption := "Suggested change"
	if lines == "" {
		caption += ": remove these lines"
	}
	return element(atom.Figure, nil, element(atom.Figcaption, nil, textNode(caption)),
		element(atom.Pre, nil, element(atom.Ins, nil, textNode(lines))))
}

func element(tag atom.Atom, attributes []html.Attribute, children ...*html.Node) *html.Node {
	n := &html.Node{Type: html.ElementNode, Data: tag.String(), DataAtom: tag, Attr: attributes}
	for _, child := range children {
		n.AppendChild(child)
	}
	return n
}

func swap(old *html.Node, replacements ...*html.Node) {
	for _, n := range replacements {
		old.Parent.InsertBefore(n, old)
	}
	old.Parent.RemoveChild(old)
}

func textNode(text string) *html.Node { return &html.Node{Type: html.TextNode, Data: text} }
