package story

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/prarchive/prarchive/store/model"
)

// DiffLine is a line of a patch.
type DiffLine struct {
	Sign     byte // +, - or a space; anything else starts a line that is not code
	Text     string
	Old, New int // its numbers in the file before and after; 0 on a side that lacks it
}

var hunkStart = regexp.MustCompile(`^@@ -(\d{1,9})(?:,\d+)? \+(\d{1,9})`)

// Numbered gives the lines of some hunks their numbers. Those before the first header get none.
func Numbered(hunks string) (all []DiffLine) {
	var before, after, step int
	for _, text := range Lines(hunks) {
		text = cmp.Or(strings.TrimSuffix(text, "\r"), " ")
		line := DiffLine{Sign: text[0], Text: text[1:]}
		switch line.Sign {
		case ' ':
			line.Old, line.New, before, after = before, after, before+step, after+step
		case '-':
			line.Old, before = before, before+step
		case '+':
			line.New, after = after, after+step
		default:
			line.Text = text
			if match := hunkStart.FindStringSubmatch(text); match != nil {
				// The pattern allows at most nine digits.
				before, _ = strconv.Atoi(match[1])
				after, _ = strconv.Atoi(match[2])
				step = 1
			}
		}
		all = append(all, line)
	}
	return all
}

// IsCode is false for the header of a hunk, and for git's remark on the end of a file.
func (l DiffLine) IsCode() bool { return l.Sign == ' ' || l.Sign == '+' || l.Sign == '-' }

// FileDiff is a file's patch with the threads on that file.
type FileDiff struct {
	model.Patch
	Lines                []DiffLine
	Additions, Deletions int
	Under                map[int][]Thread // by the index of their line
	Apart                []Thread         // those on the whole file, or on code that the patch does not show
	Comments             int
}

// Diff sets the story's threads beside some patches, which lead to the given commit. It also gives the threads on
// other files.
func (s *Story) Diff(patches []model.Patch, commit string) (files []FileDiff, rest []Thread) {
	byPath := map[string]int{}
	for i, p := range patches {
		f := FileDiff{Patch: p, Lines: Numbered(p.Hunks), Under: map[int][]Thread{}}
		for _, line := range f.Lines {
			switch line.Sign {
			case '+':
				f.Additions++
			case '-':
				f.Deletions++
			}
		}
		files, byPath[cmp.Or(p.OldPath, p.Path)] = append(files, f), i
	}
	for i, p := range patches {
		byPath[p.Path] = i
	}
	for _, e := range s.Timeline {
		for _, t := range e.Threads {
			if i, ok := byPath[t.Path]; ok {
				files[i].add(t, commit)
			} else {
				rest = append(rest, t)
			}
		}
	}
	return files, rest
}

func (f *FileDiff) add(t Thread, commit string) {
	f.Comments += len(t.Comments)
	if at := f.lineOf(t, commit); at >= 0 {
		f.Under[at] = append(f.Under[at], t)
		return
	}
	t.Outdated = f.Hunks != "" && (t.Line > 0 || t.Hunk != "") && t.SHA != commit
	f.Apart = append(f.Apart, t)
}

const (
	// nearLines is how many lines before a thread's own have to be the same for it to be the same place.
	nearLines = 3
	// telling is the length from which a line is told by its own text, if the patch has no other like it.
	telling = 12
)

// lineOf finds the line that a thread is about, or gives -1. It goes by the code, since the number that GitHub
// keeps for an outdated thread is that of another commit. A thread's hunk ends at its line.
func (f *FileDiff) lineOf(t Thread, commit string) int {
	hunk := slices.DeleteFunc(Numbered(t.Hunk), func(l DiffLine) bool { return !l.IsCode() })
	if len(hunk) == 0 {
		return slices.IndexFunc(f.Lines, func(l DiffLine) bool {
			return t.SHA == commit && t.Line > 0 && l.New == t.Line
		})
	}
	own := hunk[len(hunk)-1]
	var candidates []int
	for i, l := range f.Lines {
		if l.IsCode() && l.Text == own.Text && (l.Sign == '-') == (own.Sign == '-') {
			// A number other than the hunk's own means that GitHub has followed the line.
			followed := l.New == t.Line && own.New > 0 && own.New != t.Line
			if followed || t.SHA == commit && l.New == own.New && (l.New > 0 || l.Old == own.Old) {
				return i
			}
			candidates = append(candidates, i)
		}
	}
	if len(candidates) == 1 && len(strings.TrimSpace(own.Text)) >= telling {
		return candidates[0]
	}
	return f.bestPlaced(candidates, leadingUpTo(hunk, len(hunk)-1))
}

// bestPlaced gives the one of some lines that has most of the wanted lines before it, or -1.
func (f *FileDiff) bestPlaced(candidates []int, wanted []string) int {
	best, most, tied := -1, -1, false
	for _, i := range candidates {
		same, has := 0, leadingUpTo(f.Lines, i)
		for same < min(len(has), len(wanted)) && has[same] == wanted[same] {
			same++
		}
		if same >= most {
			best, most, tied = i, same, same == most
		}
	}
	if tied || most < min(nearLines, len(wanted)) {
		return -1
	}
	return best
}

// leadingUpTo gives the lines before one, on its own side and in its own hunk, the nearest first.
func leadingUpTo(lines []DiffLine, at int) (texts []string) {
	const enough = 20
	other := byte('-')
	if lines[at].Sign == '-' {
		other = '+'
	}
	for i := at - 1; i >= 0 && lines[i].Sign != '@' && len(texts) < enough; i-- {
		if lines[i].IsCode() && lines[i].Sign != other {
			texts = append(texts, lines[i].Text)
		}
	}
	return texts
}

// Resolve gives the whole hash of one of the pull request's commits or heads, or "".
func (s *Story) Resolve(short string) string {
	for _, sha := range s.Hashes() {
		if short != "" && strings.HasPrefix(sha, strings.ToLower(short)) {
			return sha
		}
	}
	return ""
}

// Hashes lists the commits that the pull request has had, or has landed as. Some may be there twice.
func (s *Story) Hashes() []string {
	hashes := []string{s.Head, s.MergeSHA, cmp.Or(s.Landing, &Landing{}).SHA}
	for _, e := range s.Timeline {
		if e.Kind == model.Committed || e.Kind == model.ForcePushed {
			hashes = append(hashes, e.Subject, e.Before)
		}
		for _, t := range e.Threads {
			hashes = append(hashes, t.SHA)
		}
	}
	for _, a := range s.Approvals {
		hashes = append(hashes, a.SHA)
	}
	return slices.DeleteFunc(hashes, func(sha string) bool { return sha == "" })
}
