// Package brief words answers compactly, for people in a hurry and for agents.
//
// All that someone else has written stands on lines that start with "> ", and no other line does.
// So no archived text can pass for our words.
package brief

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/prarchive/prarchive/store/tabular"
)

// LongestLine is in bytes. A longer line of a text goes on in the next.
const LongestLine = 20000

// Text is an answer that is being written.
type Text struct{ strings.Builder }

// Say adds a line of our own words, from the parts that are not empty. The first must not come from the archive.
func (t *Text) Say(parts ...string) {
	line := tabular.Line(strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " "))
	t.WriteString(line[:end(line)] + "\n")
}

// Quote adds what someone has written.
func (t *Text) Quote(text string) {
	for line := range strings.Lines(strings.TrimSpace(tabular.Printable(text))) {
		for line = strings.TrimSuffix(line, "\n"); ; line = line[end(line):] {
			t.WriteString("> " + line[:end(line)] + "\n")
			if end(line) == len(line) {
				break
			}
		}
	}
}

func end(line string) int {
	at := min(len(line), LongestLine)
	for at < len(line) && !utf8.RuneStart(line[at]) {
		at--
	}
	return at
}

func (t *Text) heading(name string, shown, total int) {
	t.Say()
	if shown < total {
		t.Say(fmt.Sprintf("## %s (the newest %d of %d)", name, shown, total))
	} else {
		t.Say(fmt.Sprintf("## %s (%d)", name, total))
	}
}

// with puts a word before a value, unless that is empty.
func with(word, value string) string {
	if value == "" {
		return ""
	}
	return word + " " + value
}

func when(condition bool, text string) string {
	if !condition {
		return ""
	}
	return text
}

func listed(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "; ")
}
