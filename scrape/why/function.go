package why

import (
	"cmp"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/sergi/go-diff/diffmatchpatch"

	"github.com/prarchive/prarchive/scrape/git"
)

var (
	// aside starts a line that defines nothing.
	aside = regexp.MustCompile(
		`^\s*(?://|/\*|\*|# |--|(?:return|if|else|while|for|switch|case|await|new|throw|assert)\b)`)
	// continuing starts a line that stands as far out as its function's first, and still belongs to it.
	continuing = regexp.MustCompile(`^\s*(?:[){]|#\s*(?:if|el|endif|define|undef|pragma)|\w+:\s*$|where\b)`)
	ending     = regexp.MustCompile(`^\s*(?:\}|end\b)`)
)

// findFunction finds a definition in any language that is indented as people do. Git's own search finds no method.
// A name such as Type.method or Type::method is looked for whole, and then by its last part after its first.
func findFunction(file []string, name string) (git.Range, bool) {
	start := definition(file, name)
	if parts := strings.FieldsFunc(name, func(r rune) bool { return r == '.' || r == ':' }); start < 0 &&
		len(parts) > 1 {
		from := max(definition(file, parts[len(parts)-2]), 0)
		start = definition(file[from:], parts[len(parts)-1])
		if start >= 0 {
			start += from
		}
	}
	if start < 0 {
		return git.Range{}, false
	}
	last := start
	for i := start + 1; i < len(file); i++ {
		line := file[i]
		switch {
		case strings.TrimSpace(line) == "":
		case indent(line) > indent(file[start]):
			last = i
		case ending.MatchString(line) && indent(line) == indent(file[start]):
			return git.Range{First: start + 1, Last: i + 1}, true
		case !continuing.MatchString(line):
			return git.Range{First: start + 1, Last: last + 1}, true
		}
	}
	return git.Range{First: start + 1, Last: last + 1}, true
}

// definition gives the place of the line that most looks like one, or -1.
func definition(file []string, name string) int {
	word := regexp.QuoteMeta(name)
	keyword := regexp.MustCompile(`(?:^|[\s#])(?:func|def|c?pdef|fn|function|sub|class|` +
		`struct|enum|type|interface|trait|` +
		`module|define)\s+(?:\([^)]*\)\s*|[\w.]+[.:])?` + word +
		`(?:\s*[(<\[:{=]|\s+\w+\s*\{|\s*$|\s+(?:extends|implements|\d))`)
	typed := regexp.MustCompile(`^[^=(]*(?:^|[\s*&:])` + word + `\s*(?:\(|[=:]\s*(?:async\s*)?(?:function\b|\(.*=>))`)
	best, bestRank := -1, 0
	for i, line := range file {
		if !strings.Contains(line, name) || aside.MatchString(line) {
			continue
		}
		// Further out is better, and a keyword is best.
		rank := 1000 - indent(line)
		switch {
		case keyword.MatchString(line) && !strings.HasSuffix(line, ";"):
			rank += 1000
		case !typed.MatchString(line) || !opensBlock(file[i:]):
			continue
		}
		if rank > bestRank {
			best, bestRank = i, rank
		}
	}
	return best
}

// opensBlock tells a definition from a call or a declaration.
func opensBlock(lines []string) bool {
	const longestHead = 20
	for _, line := range lines[:min(len(lines), longestHead)] {
		if at := strings.IndexAny(line, ";{"); at >= 0 || strings.HasSuffix(line, ":") {
			return at < 0 || line[at] == '{'
		}
	}
	return false
}

func indent(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

// inEarlier gives the lines of an earlier version of a file that stand where some lines of a later one do.
// It also counts those of them that the earlier one lacks. Lines that are all new are given their neighbour.
func inEarlier(earlier, later []string, r git.Range) (was git.Range, fresh int) {
	differ := diffmatchpatch.New()
	a, b, _ := differ.DiffLinesToRunes(strings.Join(earlier, "\n")+"\n", strings.Join(later, "\n")+"\n")
	take := func(first, last int) { was = git.Range{First: cmp.Or(was.First, first), Last: max(was.Last, last)} }
	old, now, replaced, before := 0, 0, 0, 0
	for _, d := range differ.DiffMainRunes(a, b, false) {
		count := utf8.RuneCountInString(d.Text)
		from, to := max(r.First, now+1), min(r.Last, now+count)
		switch d.Type {
		case diffmatchpatch.DiffDelete:
			old, replaced = old+count, count
			continue
		case diffmatchpatch.DiffEqual:
			if from <= to {
				take(old+from-now, old+to-now)
			}
			old += count
		case diffmatchpatch.DiffInsert:
			if from <= to {
				fresh, before = fresh+to-from+1, old
			}
			if from <= to && replaced > 0 {
				take(old-replaced+1, old)
			}
		}
		now, replaced = now+count, 0
	}
	if was.First == 0 {
		take(max(before, 1), max(before, 1))
	}
	return was, fresh
}
