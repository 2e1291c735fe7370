package git

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/prarchive/prarchive/store/model"
)

// MirrorAt gives a mirror as a Clone, if it is there and the archive knows a commit to start from.
func MirrorAt(dir, tip string) (Clone, bool) {
	_, err := os.Stat(dir)
	return Clone{Dir: dir}, err == nil && IsHash(tip)
}

// Resolve gives the whole hash of a commit that may be short, or "".
func (c Clone) Resolve(ctx context.Context, hash string) string {
	lines, err := c.lines(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", hash+"^{commit}")
	if err != nil || len(lines) == 0 {
		return ""
	}
	return lines[0]
}

// File gives the lines of a file as of some commit.
func (c Clone) File(ctx context.Context, commit, path string) (lines []string, found bool) {
	p, err := (&Mirror{dir: c.Dir}).start(ctx, "", "cat-file", "blob", commit+":"+path)
	if err != nil {
		return nil, false
	}
	text, err := io.ReadAll(p.out)
	found = cmp.Or(p.wait(), err) == nil
	return SplitLines(string(text)), found
}

// SplitLines splits a file as git counts its lines, and drops their endings.
func SplitLines(text string) (lines []string) {
	for line := range strings.Lines(text) {
		lines = append(lines, strings.TrimRight(line, "\r\n"))
	}
	return lines
}

// Paths lists the files of a commit.
func (c Clone) Paths(ctx context.Context, commit string) ([]string, error) {
	return c.lines(ctx, "ls-tree", "-r", "--name-only", "--full-tree", commit)
}

// Step is a commit of a branch's first-parent history that has changed some code.
type Step struct {
	SHA, Author, Subject string
	At                   model.Time
	Lines                int    // how many of the lines are as it left them
	Hunks                string // what it did to the lines. Git does not show that of a merge
}

// Trace is the history of some code.
type Trace struct {
	Steps []Step   // the newest first
	Names []string // those that its file has had
}

// Range is from the first line to the last. With 0 for both it is a whole file, or a folder.
type Range struct{ First, Last int }

// These keep a clone's own configuration from running a program, or from changing what git prints.
var (
	plainLog = []string{
		"log", "--first-parent", "-M", "--no-color", "--no-ext-diff", "--no-textconv", "--no-show-signature",
		"--no-notes", "--encoding=UTF-8", "--format=%x00%H%x00%ct%x00%an%x00%s",
	}
	plainBlame = []string{"blame", "--porcelain", "--no-textconv", "--ignore-revs-file="}
)

// Trace follows some lines back from a commit. Blame counts the lines that still stand, and the log has the earlier
// changes too. Each can see a change that the other takes for a neighbour's.
func (c Clone) Trace(ctx context.Context, commit, path string, lines Range, isFile bool) (t Trace, err error) {
	log := append(slices.Clone(plainLog), "--follow", "--name-status", commit, "--", path)
	blame := append(slices.Clone(plainBlame), "--first-parent")
	if lines.First > 0 {
		log = append(slices.Clone(plainLog), fmt.Sprintf("-L%d,%d:%s", lines.First, lines.Last, path), commit)
		blame = append(blame, fmt.Sprintf("-L%d,%d", lines.First, lines.Last))
	}
	var logged, blamed []string
	var both errgroup.Group
	both.Go(func() (err error) {
		logged, err = c.lines(ctx, log...)
		return err
	})
	if isFile {
		blamed, err = c.lines(ctx, append(blame, commit, "--", path)...)
	}
	if err := cmp.Or(both.Wait(), err); err != nil {
		return t, err
	}
	t.Names = []string{path}
	t.readLog(logged)
	t.readBlame(blamed)
	slices.Sort(t.Names)
	t.Names = slices.Compact(t.Names)
	return t, nil
}

func secondsAt(digits string) model.Time {
	seconds, _ := strconv.ParseInt(digits, 10, 64) // A date that cannot be read counts as old.
	return model.TimeOf(time.Unix(seconds, 0))
}

func (t *Trace) readLog(lines []string) {
	hunks := map[int][]string{}
	for _, line := range lines {
		if f := strings.Split(line, "\x00"); len(f) == 5 && f[0] == "" {
			t.Steps = append(t.Steps, Step{SHA: f[1], At: secondsAt(f[2]), Author: f[3], Subject: f[4]})
		} else if f := strings.Split(line, "\t"); len(f) == 3 && strings.HasPrefix(line, "R") {
			t.Names = append(t.Names, f[1])
		} else if last := len(t.Steps) - 1; last >= 0 {
			hunks[last] = append(hunks[last], line)
		}
	}
	for i, lines := range hunks {
		start := slices.IndexFunc(lines, func(line string) bool { return strings.HasPrefix(line, "@@") })
		if start >= 0 {
			t.Steps[i].Hunks = strings.Join(lines[start:], "\n")
		}
	}
}

func (t *Trace) readBlame(lines []string) {
	places, at, logged := map[string]int{}, 0, len(t.Steps)
	for i, s := range t.Steps {
		places[s.SHA] = i
	}
	for _, line := range lines {
		word, rest, _ := strings.Cut(line, " ")
		switch {
		case IsHash(word):
			if _, known := places[word]; !known {
				places[word], t.Steps = len(t.Steps), append(t.Steps, Step{SHA: word})
			}
			at = places[word]
			t.Steps[at].Lines++
		case word == "filename":
			t.Names = append(t.Names, rest)
		case word == "author":
			t.Steps[at].Author = rest
		case word == "summary":
			t.Steps[at].Subject = rest
		case word == "committer-time":
			t.Steps[at].At = secondsAt(rest)
		}
	}
	if len(t.Steps) > logged {
		slices.SortStableFunc(t.Steps, func(a, b Step) int { return cmp.Compare(b.At, a.At) })
	}
}

// Blame gives the commits that last changed some lines, as of a commit. They need not be of the first-parent history.
func (c Clone) Blame(ctx context.Context, commit, path string, lines Range) (hashes []string, err error) {
	blamed, err := c.lines(ctx, append(slices.Clone(plainBlame), fmt.Sprintf("-L%d,%d", lines.First, lines.Last),
		commit,
		"--", path)...)
	var t Trace
	t.readBlame(blamed)
	for _, s := range t.Steps {
		hashes = append(hashes, s.SHA)
	}
	return hashes, err
}
