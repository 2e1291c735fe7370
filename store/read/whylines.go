package read

import (
	"slices"
	"strings"
	"unicode"

	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/story"
)

// Lines recognises some lines of a file in patches and hunks. It goes by their text, since their numbers have changed
// many times, and most hunks are of commits that never landed.
type Lines struct {
	own, others map[string]bool
	function    string // the line that starts them, if they are a function
}

// NewLines takes a file, and the first and the last of the lines.
func NewLines(file []string, first, last int, isFunction bool) *Lines {
	l := &Lines{own: map[string]bool{}, others: map[string]bool{}}
	for _, line := range slices.Concat(file[:first-1], file[last:]) {
		l.others[plainLine(line)] = true
	}
	for _, line := range file[first-1 : last] {
		l.add(plainLine(line))
	}
	// Lines that the file also has elsewhere are known by their neighbours.
	if len(l.own) == 0 {
		const near = 3
		if first > 1 || last < len(file) {
			return NewLines(file, max(first-near, 1), min(last+near, len(file)), false)
		}
	}
	if isFunction {
		l.function = plainLine(file[first-1])
	}
	return l
}

func plainLine(line string) string { return strings.Join(strings.Fields(line), " ") }

// telling reports whether a line says enough to be recognised.
func telling(line string) bool {
	const fewest = 5
	return len(line) >= fewest && strings.ContainsFunc(line, unicode.IsLetter)
}

func (l *Lines) add(line string) {
	if telling(line) && !l.others[line] {
		l.own[line] = true
	}
}

// run is some changed lines in a row, with the unchanged ones on either side.
type run struct {
	removed, added []string
	before, after  string
}

func runsOf(hunks string) (runs []run) {
	var open run
	end := func(next string) {
		if len(open.removed)+len(open.added) > 0 {
			open.after = next
			runs = append(runs, open)
		}
		open = run{before: next}
	}
	for _, line := range story.Lines(hunks) {
		text := plainLine(line[min(len(line), 1):])
		switch {
		case strings.HasPrefix(line, "-"):
			open.removed = append(open.removed, text)
		case strings.HasPrefix(line, "+"):
			open.added = append(open.added, text)
		case strings.HasPrefix(line, "@@"):
			end("")
		case telling(text):
			end(text)
		}
	}
	end("")
	return runs
}

func (l *Lines) count(lines []string) (own int) {
	for _, line := range lines {
		if l.own[line] {
			own++
		}
	}
	return own
}

// addEarlier takes in the lines that a patch has replaced with some of these. A rewrite of much else tells nothing.
func (l *Lines) addEarlier(hunks string) {
	for _, r := range runsOf(hunks) {
		if own := l.count(r.added); own > 0 && len(r.removed) <= 3*own+3 {
			for _, line := range r.removed {
				l.add(line)
			}
		}
	}
}

// changedBy reports whether a patch changes one of the lines, or adds something among them.
func (l *Lines) changedBy(hunks string) bool {
	return slices.ContainsFunc(runsOf(hunks), func(r run) bool {
		return l.count(r.removed)+l.count(r.added) > 0 || l.own[r.before] && (l.own[r.after] || len(l.own) == 1) ||
			l.own[r.after] && len(l.own) == 1
	})
}

// discussedIn reports whether a thread's hunk ends in the lines, or in a draft of them.
func (l *Lines) discussedIn(hunk string) bool {
	const near = 6
	var last []string
	for _, line := range slices.Backward(story.Lines(hunk)) {
		if strings.HasPrefix(line, "@@") {
			// Git's heading names the function in which the hunk starts.
			_, heading, _ := strings.Cut(line[2:], "@@ ")
			if len(last) < near && len(heading) > 20 && strings.HasPrefix(l.function, plainLine(heading)) {
				return !slices.ContainsFunc(last, func(line string) bool { return l.others[line] })
			}
			break
		}
		if text := plainLine(line[min(len(line), 1):]); telling(text) && len(last) < near {
			last = append(last, text)
		}
	}
	return len(last) > 0 && (l.own[last[0]] || !l.others[last[0]] && l.count(last[:min(len(last), 3)]) > 0 &&
		2*l.count(last) >= len(last))
}

// patchesOf gives a pull request's hunks in the files of the question.
func (q whyQuery) patchesOf(number int) ([]string, error) {
	return db.All(q.conn, `
		SELECT hunks FROM _patches
		WHERE repo = ?1 AND number = ?3 AND +path IN (SELECT value FROM json_each(?2)) AND hunks IS NOT NULL`,
		q.params(number), db.One[string])
}

func (q whyQuery) addEarlierLines(changes []Change) error {
	for i := 0; i < len(changes) && q.Lines != nil; i++ {
		patches, err := q.patchesOf(changes[i].Ref().Number)
		if err != nil {
			return err
		}
		for _, hunks := range append(patches, changes[i].Hunks) {
			q.Lines.addEarlier(hunks)
		}
	}
	return nil
}
