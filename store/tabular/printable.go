package tabular

import (
	"strings"
	"unicode"
)

// Printable replaces each character that a terminal would obey, or that would reorder a line,
// with one that can be seen. Line feeds and tabs stay.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r == '\t' || !steers(r):
			return r
		case r < ' ':
			return '␀' + r // Unicode's pictures of the control characters
		}
		return unicode.ReplacementChar
	}, strings.ReplaceAll(text, "\r\n", "\n"))
}

func steers(r rune) bool {
	return r < ' ' || r >= 0x7f && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) || r == '\u2028' || r == '\u2029')
}

var flatten = strings.NewReplacer("\n", "↵", "\t", " ")

// Line is Printable, on one line.
func Line(text string) string { return flatten.Replace(Printable(text)) }
