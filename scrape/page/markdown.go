package page

import (
	"cmp"
	"net/url"
	"strings"

	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/base"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/commonmark"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/strikethrough"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/table"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// verbatim is an element of ours whose "text" attribute goes into the Markdown as it is.
const verbatim = "prarchive-verbatim"

var toMarkdown = func() *converter.Converter {
	c := converter.NewConverter(converter.WithPlugins(
		base.NewBasePlugin(),
		commonmark.NewCommonmarkPlugin(commonmark.WithListEndComment(false), commonmark.WithHorizontalRule("---")),
		strikethrough.NewStrikethroughPlugin(),
		table.NewTablePlugin(table.WithNewlineBehavior(table.NewlineBehaviorPreserve),
			table.WithCellPaddingBehavior(table.CellPaddingBehaviorMinimal)),
	))
	c.Register.RendererFor(verbatim, converter.TagTypeInline,
		func(_ converter.Context, w converter.Writer, n *html.Node) converter.RenderStatus {
			_, _ = w.WriteString(attr(n, "text"))
			return converter.RenderSuccess
		}, converter.PriorityEarly)
	for _, tag := range []string{"details", "summary"} {
		c.Register.RendererFor(tag, converter.TagTypeBlock, renderFold, converter.PriorityEarly)
	}
	return c
}()

// renderFold keeps <details>, which Markdown has no spelling for.
func renderFold(ctx converter.Context, w converter.Writer, n *html.Node) converter.RenderStatus {
	if n.Data == "summary" {
		_, _ = w.WriteString("<summary>" + html.EscapeString(words(n)) + "</summary>\n\n")
		return converter.RenderSuccess
	}
	_, _ = w.WriteString("\n\n<details>\n")
	ctx.RenderChildNodes(ctx, w, n)
	_, _ = w.WriteString("\n\n</details>\n\n")
	return converter.RenderSuccess
}

// markdown turns a rendered text back into something close to what its author typed.
func markdown(body *html.Node) string {
	undoRendering(body)
	text, err := toMarkdown.ConvertNode(body)
	if err != nil {
		return words(body)
	}
	return strings.TrimSpace(string(text))
}

// undoRendering undoes what GitHub adds to a text: links for mentions, highlighting, proxies for images.
func undoRendering(parent *html.Node) {
	for n, next := parent.FirstChild, (*html.Node)(nil); n != nil; n = next {
		next = n.NextSibling
		if n.Type != html.ElementNode {
			continue
		}
		if typed := asTyped(n); typed != nil {
			parent.InsertBefore(typed, n)
			parent.RemoveChild(n)
			continue
		}
		for i := range n.Attr {
			if a := &n.Attr[i]; a.Key == "src" || a.Key == "href" {
				a.Val = stableAddress(n, a.Val)
			}
		}
		undoRendering(n)
	}
}

// asTyped gives what the author typed to get this node, or nil if the converter can work that out itself.
func asTyped(n *html.Node) *html.Node {
	switch {
	case n.Data == "svg" || n.Data == "tool-tip" || n.DataAtom == atom.Button || n.DataAtom == atom.Template ||
		hasClass(n, "zeroclipboard-container"):
		return &html.Node{Type: html.TextNode}
	case hasClass(n, "js-suggested-changes-blob"):
		var lines []string
		for _, cell := range within(n).Find(".blob-code-addition").Nodes {
			lines = append(lines, codeText(cell))
		}
		return codeBlock("suggestion", strings.Join(lines, "\n"))
	case n.DataAtom == atom.Pre:
		return codeBlock(languageOf(n), within(n).Text())
	case hasClass(n, "task-list-item-checkbox"):
		if within(n).Is("[checked]") {
			return literal("[x]")
		}
		return literal("[ ]")
	case n.DataAtom == atom.Img && hasClass(n, "emoji"):
		return literal(attr(n, "alt"))
	case n.DataAtom == atom.A:
		return typedLink(n)
	}
	return nil
}

func typedLink(a *html.Node) *html.Node {
	text, to := words(a), href(a)
	switch {
	case hasClass(a, "commit-link") && to.Commit() != "" && strings.HasPrefix(to.Commit(), text):
		return literal(to.Commit())
	case hasClass(a, "user-mention") || hasClass(a, "team-mention") || hasClass(a, "issue-link") && to.Fragment == "":
		return literal(text)
	case hasClass(a, "commit-link") || hasClass(a, "issue-link") || text == attr(a, "href"):
		return literal(attr(a, "href"))
	case text == "" && attr(a, "target") == "_blank":
		// GitHub links each image to itself.
		if image := first(a, func(n *html.Node) bool { return n.DataAtom == atom.Img }); image != nil {
			return literal("![" + strings.NewReplacer("[", "", "]", "").Replace(attr(image, "alt")) + "](" +
				stableAddress(image, cmp.Or(attr(a, "href"), attr(image, "src"))) + ")")
		}
	}
	return nil
}

// stableAddress gives an address that is the same at every visit. That is the one behind GitHub's image proxy, and
// without the token that GitHub changes every few minutes.
func stableAddress(n *html.Node, address string) string {
	address = cmp.Or(attr(n, "data-canonical-src"), address)
	if u, err := url.Parse(address); err == nil && u.Query().Has("jwt") {
		u.RawQuery = ""
		return u.String()
	}
	if strings.HasPrefix(address, "data:") {
		return ""
	}
	return address
}

func languageOf(pre *html.Node) string {
	for name := range strings.FieldsSeq(attr(pre.Parent, "class")) {
		if scope, ok := strings.CutPrefix(name, "highlight-"); ok {
			return scope[strings.LastIndex(scope, "-")+1:]
		}
	}
	return attr(pre, "lang")
}

func element(tag string, child *html.Node, attributes ...html.Attribute) *html.Node {
	n := &html.Node{Type: html.ElementNode, Data: tag, DataAtom: atom.Lookup([]byte(tag)), Attr: attributes}
	n.AppendChild(child)
	return n
}

// literal holds its text as a child too, so that the spaces around it are kept.
func literal(text string) *html.Node {
	return element(verbatim, &html.Node{Type: html.TextNode, Data: text}, html.Attribute{Key: "text", Val: text})
}

func codeBlock(language, code string) *html.Node {
	return element("pre", element("code", &html.Node{Type: html.TextNode, Data: code},
		html.Attribute{Key: "class", Val: "language-" + language}))
}
