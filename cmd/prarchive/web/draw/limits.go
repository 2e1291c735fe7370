package draw

import (
	"regexp"
	"strings"
)

// The renderer's time or memory grows with the square of these figures.
// No text that people write comes near the limits.
const (
	maxNesting = 100     // quotations and lists within each other
	maxMarks   = 1500    // links and marks of emphasis in one paragraph
	maxCells   = 100_000 // cells in all tables, including the empty ones that fill up short rows
)

var (
	containers = regexp.MustCompile(`^(?:[ \t]*(?:>|[-+*][ \t]|\d{1,9}[.)][ \t]))+`)
	container  = regexp.MustCompile(`>|[-+*.)][ \t]`)
	inlineMark = regexp.MustCompile(`\]\(|[*~]+|\b_+|_+\b`)
	ruleOfHead = regexp.MustCompile(`^[-|:>\s]+$`)
)

// tooIntricate reports whether a text is past one of the limits, and so is to be shown as it was typed.
func tooIntricate(text string) bool {
	var marks, columns, cells int
	for line := range strings.Lines(text) {
		if strings.TrimSpace(line) == "" {
			marks, columns = 0, 0
		}
		if ruleOfHead.MatchString(line) {
			columns = max(columns, strings.Count(line, "|"))
		}
		marks, cells = marks+len(inlineMark.FindAllStringIndex(line, maxMarks+1)), cells+columns
		if marks > maxMarks || cells > maxCells ||
			len(container.FindAllStringIndex(containers.FindString(line), maxNesting+1)) > maxNesting {
			return true
		}
	}
	return false
}
