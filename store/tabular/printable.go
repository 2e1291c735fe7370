package tabular

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Printable replaces each character that a terminal would obey, or that would reorder a line,
// with one that can be seen. Line feeds and tabs stay.
func Printable(text string) string { return defuse(text, "\n", "\t") }

// Line is Printable, on one line.
func Line(text string) string { return defuse(text, "↵", " ") }

func defuse(text, lineFeed, tab string) string {
	var out strings.Builder
	done := 0
	for i := 0; i < len(text); {
		if c := text[i]; c >= ' ' && c < 0x7f {
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(text[i:])
		shown := string(unicode.ReplacementChar)
		switch {
		case r == '\n':
			shown = lineFeed
		case r == '\t':
			shown = tab
		case strings.HasPrefix(text[i:], "\r\n"):
			shown = ""
		case r < ' ':
			shown = string('␀' + r) // Unicode's pictures of the control characters
		case size > 1 && !steers(r):
			shown = text[i : i+size]
		}
		if shown != text[i:i+size] {
			if done == 0 {
				out.Grow(len(text) + len(text)/8)
			}
			out.WriteString(text[done:i])
			out.WriteString(shown)
			done = i + size
		}
		i += size
	}
	if done == 0 {
		return text
	}
	out.WriteString(text[done:])
	return out.String()
}

func steers(r rune) bool {
	return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) || r == '\u2028' || r == '\u2029'
}
