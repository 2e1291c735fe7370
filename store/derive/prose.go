package derive

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// blocks leaves out links and emphasis, which do not matter here, and on which a parser can take quadratic time.
var blocks = parser.NewParser(
	parser.WithBlockParsers(parser.DefaultBlockParsers()...),
	parser.WithInlineParsers(util.Prioritized(parser.NewCodeSpanParser(), 100)))

// tooDeep matches a line that opens a hundred quotations or lists.
// The parser's time grows with the square of that number.
var tooDeep = regexp.MustCompile(`(?m)^(?:[ \t]*(?:>|[-+*][ \t]|\d{1,9}[.)][ \t])){100}`)

// WithoutCode gives a text with spaces in place of its code blocks and code spans.
func WithoutCode(markdown string) string {
	return without(markdown, func(n ast.Node, _ []byte) bool { return isCodeBlock(n) || n.Kind() == ast.KindCodeSpan })
}

var (
	hashOnly = regexp.MustCompile(`^[0-9a-f]{6,64}$`)
	// notSaid matches what a reader does not see, what is struck out, and what HTML quotes. One tilde strikes out too.
	notSaid = regexp.MustCompile(`(?is)<!--.*?(?:-->|$)|<(?:s|del|strike|blockquote|pre)>.*?(?:</(?:s|del|strike|` +
		`blockquote|pre)>|$)|~~[^~]+~~|\B~[^~\s][^~\n]*~`)
)

// Said gives only what the writer says in their own voice: no code, no quotation, and nothing that is struck out.
// A hash stays, also if it is set as code.
func Said(markdown string) string {
	// Someone who answers on the line below a quotation is speaking, although Markdown joins that line to it.
	if strings.Contains(markdown, ">") {
		markdown = quotation.ReplaceAllString(markdown, "")
	}
	said := without(markdown, func(n ast.Node, source []byte) bool {
		if text, ok := n.FirstChild().(*ast.Text); ok && n.Kind() == ast.KindCodeSpan {
			return !hashOnly.Match(text.Value(source))
		}
		return isCodeBlock(n) || n.Kind() == ast.KindBlockquote
	})
	if !strings.ContainsAny(said, "<~") {
		return said
	}
	return notSaid.ReplaceAllString(said, " ")
}

var quotation = regexp.MustCompile(`(?m)^ {0,3}>.*`)

func isCodeBlock(n ast.Node) bool {
	return n.Kind() == ast.KindCodeBlock || n.Kind() == ast.KindFencedCodeBlock
}

// without puts spaces in place of the parts that are chosen. A line that nests too deeply is not parsed.
func without(markdown string, chosen func(n ast.Node, source []byte) bool) string {
	source := []byte(markdown)
	shallow := tooDeep.ReplaceAllFunc(source, func(marks []byte) []byte {
		return bytes.Repeat([]byte("."), len(marks))
	})
	blank := func(s text.Segment) { copy(source[s.Start:s.Stop], bytes.Repeat([]byte(" "), s.Stop-s.Start)) }
	var walk func(n ast.Node, within bool)
	walk = func(n ast.Node, within bool) {
		within = within || chosen(n, shallow)
		if words, ok := n.(*ast.Text); ok && within {
			blank(words.Segment)
		}
		for i := 0; within && n.Type() == ast.TypeBlock && i < n.Lines().Len(); i++ {
			blank(n.Lines().At(i))
		}
		for child := n.FirstChild(); child != nil; child = child.NextSibling() {
			walk(child, within)
		}
	}
	walk(blocks.Parse(text.NewReader(shallow)), false)
	return string(source)
}
