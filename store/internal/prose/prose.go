// Package prose tells what the writer of a Markdown text says from what they only show, such as code.
package prose

import (
	"bytes"
	"regexp"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// blocks leaves out links and emphasis, which do not matter here, and on which a parser can take quadratic time.
var blocks = parser.NewParser(
	parser.WithBlockParsers(parser.DefaultBlockParsers()...), parser.WithInlineParsers(util.Prioritized(parser.NewCodeSpanParser(), 100)))

// tooDeep matches a line that opens a hundred quotations or lists. The parser's time grows with the square of that number.
var tooDeep = regexp.MustCompile(`(?m)^(?:[ \t]*(?:>|[-+*][ \t]|\d{1,9}[.)][ \t])){100}`)

// WithoutCode gives a text with spaces in place of its code blocks and code spans.
func WithoutCode(markdown string) string {
	source := []byte(markdown)
	blank := func(s text.Segment) { copy(source[s.Start:s.Stop], bytes.Repeat([]byte(" "), s.Stop-s.Start)) }
	for _, n := range nodes(source) {
		switch n.Kind() {
		case ast.KindCodeBlock, ast.KindFencedCodeBlock:
			for i := range n.Lines().Len() {
				blank(n.Lines().At(i))
			}
		case ast.KindText:
			if n.Parent().Kind() == ast.KindCodeSpan {
				blank(n.(*ast.Text).Segment)
			}
		}
	}
	return string(source)
}

// nodes parses a text, and lists its nodes in order. A line that nests too deeply is passed over.
func nodes(source []byte) (all []ast.Node) {
	shallow := tooDeep.ReplaceAllFunc(source, func(marks []byte) []byte { return bytes.Repeat([]byte("."), len(marks)) })
	_ = ast.Walk(blocks.Parse(text.NewReader(shallow)), func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		if entering {
			all = append(all, n)
		}
		return ast.WalkContinue, nil // Since this gives no error, neither does Walk.
	})
	return all
}
