package git

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// Clone is a repository that someone else has made: a developer's, or one in a backup. It is only ever read.
type Clone struct {
	Dir string // git's own folder
	Top string // that of the working tree; "" if it is bare
}

// CloneAt gives the clone whose top folder this is.
func CloneAt(dir string) (Clone, bool) {
	dir, err := filepath.Abs(dir)
	has := func(name string) bool {
		_, err := os.Stat(filepath.Join(dir, name))
		return err == nil
	}
	if err == nil && has(".git") {
		return Clone{filepath.Join(dir, ".git"), dir}, true
	}
	return Clone{Dir: dir}, err == nil && has("HEAD") && has("objects") && has("refs")
}

// CloneAround gives the clone that holds a folder.
func CloneAround(dir string) (Clone, bool) {
	for {
		if clone, ok := CloneAt(dir); ok || filepath.Dir(dir) == dir {
			return clone, ok
		}
		dir = filepath.Dir(dir)
	}
}

func (c Clone) lines(ctx context.Context, arguments ...string) ([]string, error) {
	return (&Mirror{dir: c.Dir}).lines(ctx, "", nil, arguments...)
}

// Origin is one of a clone's remotes.
type Origin struct{ Name, Repo string }

var remoteLine = regexp.MustCompile(`^remote\.(.+)\.url .*[:/]([\w.-]+/[\w.-]+?)(?:\.git)?/?$`)

// Origins lists the remotes. In the clone of a fork, the one called upstream has the pull requests, so it comes first.
func (c Clone) Origins(ctx context.Context) (origins []Origin) {
	lines, _ := c.lines(ctx, "config", "--get-regexp", `^remote\..*\.url$`) // Git fails if there is none.
	for _, line := range lines {
		if m := remoteLine.FindStringSubmatch(line); m != nil {
			origins = append(origins, Origin{m[1], m[2]})
		}
	}
	rank := func(o Origin) int { return slices.Index([]string{"origin", "upstream"}, o.Name) }
	slices.SortStableFunc(origins, func(a, b Origin) int { return rank(b) - rank(a) })
	return origins
}

// Latest lists HEAD and the commits before it, the newest first. It gives none if git cannot read the clone.
func (c Clone) Latest(ctx context.Context) []string {
	hashes, _ := c.lines(ctx, "rev-list", "--max-count=500", "HEAD", "--")
	return hashes
}

// Shallow reports whether the clone lacks the start of its history.
func (c Clone) Shallow(ctx context.Context) bool {
	lines, _ := c.lines(ctx, "rev-parse", "--is-shallow-repository")
	return slices.Contains(lines, "true")
}

// asRemote gives what ls-remote would list for the repository that a clone was made from. A working clone's own
// branches can hold work that was never pushed, so it takes those of a remote.
func asRemote(listed []string, origin string) (lines []string) {
	theirs := "refs/remotes/" + origin + "/"
	if !slices.ContainsFunc(listed, func(line string) bool { return strings.Contains(line, "\t"+theirs) }) {
		return listed
	}
	rename := strings.NewReplacer("\t"+theirs+"HEAD", "\tHEAD", theirs, "refs/heads/")
	// The remote's own HEAD is listed later than the clone's, and so wins.
	for _, line := range listed {
		if !strings.Contains(line, "\trefs/heads/") {
			lines = append(lines, rename.Replace(line))
		}
	}
	return lines
}
