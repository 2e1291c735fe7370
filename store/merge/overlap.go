package merge

import (
	"cmp"
	"strings"
	"unicode"

	"github.com/prarchive/prarchive/store/model"
)

// A line repeats other texts if it holds a whole line of them, or if most of its words, or many, are in runs that they
// have too. Wrapping, case and punctuation do not count. A few words in common are chance, and what is taken for a
// repeat is removed for good.

const (
	run  = 4 // words
	many = 8
	// leastLine is how many bytes a line needs to count by itself. Words such as "Thanks" are nobody's own.
	leastLine = 8
)

// PhraseSet are the short lines and the runs of words of some texts,
// each with the time of the earliest text that has it.
type PhraseSet map[phrase]model.Time

type phrase struct {
	words string
	line  bool
}

// Words gives the words of a text in lower case, without the punctuation around them.
func Words(text string) (words []string) {
	for field := range strings.FieldsSeq(strings.ToLower(text)) {
		word := strings.TrimFunc(field, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) })
		if word != "" {
			words = append(words, word)
		}
	}
	return words
}

// Add takes in a text. Only what is written from some time on can repeat it.
func (p PhraseSet) Add(text string, since model.Time) {
	add := func(words []string, line bool) {
		key := phrase{strings.Join(words, " "), line}
		if known, ok := p[key]; len(key.words) >= leastLine && (!ok || since < known) {
			p[key] = since
		}
	}
	for line := range strings.Lines(text) {
		if words := Words(line); len(words) < many {
			add(words, true)
		}
	}
	for words, i := Words(text), 0; i+run <= len(words); i++ {
		add(words[i:i+run], false)
	}
}

// Lines lists the repeats, counted from 1, in a text of some time.
func (p PhraseSet) Lines(text string, at model.Time) (found []int) {
	if len(p) == 0 {
		return nil
	}
	var words []string
	var ends []int
	for line := range strings.SplitSeq(text, "\n") {
		words = append(words, Words(line)...)
		ends = append(ends, len(words))
	}
	weights, start := p.weigh(words, cmp.Or(at, model.EndOfTime)), 0
	for i, end := range ends {
		sum := 0
		for _, weight := range weights[start:end] {
			sum += weight
		}
		if sum >= many || 2*sum > end-start {
			found = append(found, i+1)
		}
		start = end
	}
	return found
}

// weigh gives a word 1 if it is in a run, and enough to count by itself if it is in a whole line.
func (p PhraseSet) weigh(words []string, at model.Time) []int {
	weights := make([]int, len(words))
	for first := range words {
		for end := first + 1; end <= min(first+many-1, len(words)); end++ {
			joined, weight := strings.Join(words[first:end], " "), 0
			if since, ok := p[phrase{joined, true}]; ok && since <= at {
				weight = many
			} else if since, ok := p[phrase{joined, false}]; ok && since <= at {
				weight = 1
			}
			for i := first; weight > 0 && i < end; i++ {
				weights[i] = max(weights[i], weight)
			}
		}
	}
	return weights
}
