package read

import (
	"errors"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Words is a list of terms that must all occur.
type Words []term

type term struct {
	text   string
	prefix bool
}

const maxTerms = 64

// plainMarks also undoes the curly quotes that phones and word processors type.
var plainMarks = strings.NewReplacer("\x00", " ", "“", `"`, "”", `"`, "„", `"`, "«", `"`, "»", `"`)

// ParseWords reads words, "phrases in quotes" and prefixes*.
// No other character has a meaning, so nothing is a syntax error.
func ParseWords(typed string) (Words, error) {
	var q Words
	pieces := strings.Split(strings.ToValidUTF8(plainMarks.Replace(typed), " "), `"`)
	for i, piece := range pieces {
		if i%2 == 1 && i < len(pieces)-1 && strings.TrimSpace(piece) != "" {
			q = append(q, term{text: strings.TrimSpace(piece)})
			continue
		}
		for word := range strings.FieldsSeq(piece) {
			stem := strings.TrimRight(word, "*")
			if stem == "" {
				stem = word
			}
			q = append(q, term{stem, stem != word})
		}
	}
	// Punctuation beside real words is dropped, as the index has dropped it. Alone, it is looked for as it is.
	worded := slices.DeleteFunc(slices.Clone(q), func(t term) bool { return len(tokens(t.text)) == 0 })
	if len(worded) > 0 {
		q = worded
	}
	switch {
	case len(q) == 0:
		return nil, errors.New("there are no words to search for")
	case len(q) > maxTerms:
		return nil, errors.New("that is more than 64 words. Search for fewer, or put them in quotes")
	}
	return q, nil
}

// Indexed reports whether the index can answer. It holds words between spaces, which some scripts do not write.
func (q Words) Indexed() bool {
	return !slices.ContainsFunc(q, func(t term) bool {
		return len(tokens(t.text)) == 0 || strings.ContainsFunc(t.text, func(r rune) bool {
			return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai)
		})
	})
}

// FTS spells the query for FTS5.
func (q Words) FTS(anyWord bool) string {
	terms := make([]string, len(q))
	for i, t := range q {
		terms[i] = `"` + t.text + `"`
		if t.prefix {
			terms[i] += "*"
		}
	}
	if anyWord {
		return strings.Join(terms, " OR ")
	}
	return strings.Join(terms, " ")
}

// Literals gives the terms as they were typed.
func (q Words) Literals() []string {
	texts := make([]string, len(q))
	for i, t := range q {
		texts[i] = t.text
	}
	return texts
}

type token struct {
	folded     string
	start, end int
}

// tokens splits as the index does.
func tokens(text string) (found []token) {
	start := -1
	for i, r := range text + " " {
		inWord := unicode.In(r, unicode.Letter, unicode.Number, unicode.Mn)
		switch {
		case inWord && start < 0:
			start = i
		case !inWord && start >= 0:
			found, start = append(found, token{fold(text[start:i]), start, i}), -1
		}
	}
	return found
}

func fold(word string) string {
	return strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFD.String(word))
}

func (q Words) asPhrase() Words {
	return Words{{strings.Join(q.Literals(), " "), q[len(q)-1].prefix}}
}
