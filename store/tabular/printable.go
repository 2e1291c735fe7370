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
		case r == '\n' || r == '\t':
			return r
		case r < ' ':
			return '␀' + r // Unicode has a picture of each of these control characters.
		case isControl(r):
			return unicode.ReplacementChar
		}
		return r
	}, strings.ReplaceAll(text, "\r\n", "\n"))
}

var oneLine = strings.NewReplacer("\n", "↵", "\t", " ")

// Line does the same as Printable, and also puts the text on one line.
func Line(text string) string { return oneLine.Replace(Printable(text)) }

// isControl reports whether a character changes how other characters are shown.
func isControl(r rune) bool {
	return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) || r == '\u2028' || r == '\u2029'
}
