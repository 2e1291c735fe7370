package tabular

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Printable replaces each character that a terminal would obey, or that would reorder a line,
// with one that can be seen. Line feeds and tabs stay.
func Printable(text string) string { return defused(text, "\n", "\t") }

// Line is Printable, on one line.
func Line(text string) string { return defused(text, lineFeedMark, " ") }

const lineFeedMark = "↵"

func defused(text, lineFeed, tab string) string {
	if plainStart(text) == len(text) {
		return text
	}
	var out strings.Builder
	out.Grow(len(text) + len(text)/8)
	defuse(text, lineFeed, tab, func(piece string) { out.WriteString(piece) })
	return out.String()
}

// plainStart counts the printable ASCII characters that a text starts with.
func plainStart(text string) int {
	for i := range len(text) {
		if text[i]-' ' > '~'-' ' {
			return i
		}
	}
	return len(text)
}

// defuse gives the result in pieces.
func defuse(text, lineFeed, tab string, put func(string)) {
	for {
		plain := plainStart(text)
		put(text[:plain])
		if text = text[plain:]; text == "" {
			return
		}
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case r == '\n':
			put(lineFeed)
		case r == '\t':
			put(tab)
		case strings.HasPrefix(text, "\r\n"):
		case r < ' ':
			put(string('␀' + r)) // Unicode's pictures of the control characters
		case size > 1 && !steers(r):
			put(text[:size])
		default:
			put(string(unicode.ReplacementChar))
		}
		text = text[size:]
	}
}

func steers(r rune) bool {
	return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) || r == '\u2028' || r == '\u2029'
}
