package git

import (
	"cmp"
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/prarchive/prarchive/store/model"
)

type commit struct {
	sha, tree string
	parents   []string
	seconds   int64 // the committer's date
}

func (c *commit) time() model.Time { return model.TimeOf(time.Unix(c.seconds, 0)) }

const (
	// mostCached bounds the memory for commits that walks go through again and again.
	mostCached = 100_000
	// maxMessage is how much of a commit is read.
	maxMessage = 64 << 10
)

// commit gives nil if the mirror does not have it.
func (m *Mirror) commit(ctx context.Context, sha string) (*commit, error) {
	if c, ok := m.commits[sha]; ok || !IsHash(sha) {
		return c, nil
	}
	c, _, err := m.readCommit(ctx, sha)
	if len(m.commits) >= mostCached {
		clear(m.commits)
	}
	if c != nil {
		m.commits[sha] = c
	}
	return c, err
}

var person = regexp.MustCompile(`^(.*?) *<.*> (\d+)`)

// readCommit also takes the hash of a tag, and gives its commit.
func (m *Mirror) readCommit(ctx context.Context, sha string) (*commit, model.Commit, error) {
	sha, text, err := m.object(ctx, sha+"^{commit}")
	if sha == "" {
		return nil, model.Commit{}, err
	}
	c := &commit{sha: sha}
	headers, message, _ := strings.Cut(text, "\n\n")
	whole := model.Commit{SHA: sha, Message: strings.TrimRight(message, "\n")}
	for line := range strings.SplitSeq(headers, "\n") {
		name, value, _ := strings.Cut(line, " ")
		switch name {
		case "tree":
			c.tree = strings.Clone(value) // A part of the text would keep all of it in memory.
		case "parent":
			c.parents = append(c.parents, strings.Clone(value))
		case "author", "committer":
			if match := person.FindStringSubmatch(value); match != nil && name == "author" {
				whole.AuthorName = match[1]
			} else if match != nil {
				c.seconds, _ = strconv.ParseInt(match[2], 10, 36) // A date that is out of range becomes the last one.
			}
		}
	}
	whole.CommittedAt = c.time()
	if len(c.parents) > 1 {
		whole.Merged = c.parents[1]
	}
	return c, whole, nil
}

// object gives no hash if the mirror has no such object.
func (m *Mirror) object(ctx context.Context, name string) (sha, text string, err error) {
	if m.objects == nil {
		if m.objects, err = m.start(ctx, "", "cat-file", "--batch"); err != nil {
			return "", "", err
		}
	}
	if sha, text, err = readObject(m.objects, name); err != nil {
		err, m.objects = m.objects.abandon(err), nil
	}
	return sha, text, err
}

func readObject(p *process, name string) (sha, text string, err error) {
	if _, err := io.WriteString(p.in, name+"\n"); err != nil {
		return "", "", err
	}
	header, err := p.out.ReadString('\n')
	if err != nil || strings.HasSuffix(header, " missing\n") {
		return "", "", err
	}
	var kind string
	var size int
	if _, err := fmt.Sscan(header, &sha, &kind, &size); err != nil {
		return "", "", err
	}
	start := make([]byte, min(size, maxMessage))
	if _, err := io.ReadFull(p.out, start); err != nil {
		return "", "", err
	}
	_, err = p.out.Discard(size - len(start) + 1)
	return sha, string(start), err
}

// objectFormat is the kind of hash that a repository has.
type objectFormat struct{ name, emptyTree string }

func formatOf(sha string) objectFormat {
	const empty = "tree 0\x00"
	if len(sha) == 2*sha256.Size {
		return objectFormat{"sha256", fmt.Sprintf("%x", sha256.Sum256([]byte(empty)))}
	}
	return objectFormat{"sha1", fmt.Sprintf("%x", sha1.Sum([]byte(empty)))}
}

func noText(string) bool  { return false }
func allText(string) bool { return true }

// diff compares two trees. Git prints a line back if it is no hash, which marks the end of its answer.
func (m *Mirror) diff(ctx context.Context, from, to string, keep func(path string) bool) (change Patch, err error) {
	if m.differ == nil {
		m.differ, err = m.start(ctx, "", "diff-tree", "--stdin", "-r", "--raw", "--patch", "--find-renames",
			"--no-ext-diff", "--no-textconv")
		if err != nil {
			return change, err
		}
	}
	if _, err = io.WriteString(m.differ.in, from+" "+to+"\n"+PatchEnd); err == nil {
		change, err = ReadPatch(m.differ.out, keep)
	}
	if err == nil && from != to && len(change.Lines) == 0 {
		// Git only warns if a tree is missing, and that must not pass for an empty change.
		err = m.hasTrees(ctx, from, to)
	}
	if err != nil {
		err, m.differ = m.differ.abandon(err), nil
	}
	return change, err
}

func (m *Mirror) hasTrees(ctx context.Context, trees ...string) error {
	for _, tree := range trees {
		if found, _, err := m.object(ctx, tree); found == "" {
			return cmp.Or(err, error(&Error{Command: "diff-tree", Message: "the tree " + tree + " is missing"}))
		}
	}
	return nil
}
