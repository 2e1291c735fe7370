// Package why finds the code that a user means, in their clone or in the mirror, and has the archive tell its story.
package why

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/prarchive/prarchive/scrape/git"
	"github.com/prarchive/prarchive/scrape/target"
	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/read"
)

// Asker says where to look for code.
type Asker struct {
	Archive  *read.Archive
	Repo     string // "" if the address, the clone or the archive is to tell
	Dir      string // the working folder, which may be in a clone; "" for none
	GitCache string
}

// Answer is the story of a place. Its JSON is the output of why --json.
type Answer struct {
	Repo  string `json:"repo"`
	Place string `json:"place"` // as it was understood
	read.Why
	Notes []string `json:"notes"` // how the answer falls short
}

// Ask tells the story of a place. A limit of 0 gives whole lists.
func (a Asker) Ask(ctx context.Context, place Place, limit int) (Answer, error) {
	l, err := a.locate(ctx, place)
	if err != nil {
		return Answer{}, err
	}
	code := read.Code{Repo: l.repo.Name, Names: []string{l.Path}, Limit: limit}
	if l.commit != "" {
		trace, err := l.clone.Trace(ctx, l.commit, l.Path, l.Range, l.isFile)
		if err != nil {
			return Answer{}, err
		}
		code.Names = trace.Names
		for _, s := range trace.Steps {
			code.Commits = append(code.Commits, read.Change{
				SHA: s.SHA, Author: s.Author, Title: s.Subject, At: s.At, Lines: s.Lines, Hunks: s.Hunks,
			})
		}
	}
	if l.First > 0 {
		code.Lines = read.NewLines(l.file, l.First, l.Last, l.Function != "")
	}
	story, err := a.Archive.Why(ctx, code)
	if err == nil && l.commit != "" && !l.isFile &&
		story.Totals.Changes+story.Totals.Threads+story.Totals.Attempts == 0 {
		err = l.noSuchFile()
	}
	return Answer{l.repo.Name, l.shown, story, l.notes}, err
}

// Find names the pull requests behind a commit, behind some lines as they are now, or all that changed a file.
func (a Asker) Find(ctx context.Context, sought string) ([]read.Match, error) {
	if link := target.ParseLink(sought); strings.Contains(sought, "://") && link.Commit()+link.PullCommit() != "" {
		a.Repo, sought = link.Repo(), link.Commit()+link.PullCommit()
	}
	if a.Repo != "" {
		repo, err := a.Archive.Repo(ctx, a.Repo)
		if err != nil {
			return nil, err
		}
		a.Repo = repo.Name
	}
	if read.IsHash(sought) {
		return a.Archive.Find(ctx, a.Repo, sought)
	}
	place, err := ParsePlace(sought)
	if err != nil {
		return nil, err
	}
	return a.findPlace(ctx, place)
}

func (a Asker) findPlace(ctx context.Context, place Place) (found []read.Match, err error) {
	l, err := a.locate(ctx, place)
	switch {
	case place.Whole() && (err != nil || !l.isFile):
		// The archive alone also knows patterns, files that never landed, and several repositories at once.
		return a.Archive.Find(ctx, cmp.Or(a.Repo, l.repo.Name), cmp.Or(l.Path, place.Path))
	case err != nil:
		return nil, err
	case l.commit == "":
		return nil, errors.New(noGit(l.repo, "a line needs one"))
	case l.First == 0:
		trace, err := l.clone.Trace(ctx, l.commit, l.Path, git.Range{}, false)
		if err != nil {
			return nil, err
		}
		return a.Archive.Find(ctx, l.repo.Name, l.Path, trace.Names...)
	}
	hashes, err := l.clone.Blame(ctx, l.commit, l.Path, l.Range)
	for _, sha := range hashes {
		matches, err := a.Archive.Find(ctx, l.repo.Name, sha)
		if err != nil {
			return nil, err
		}
		found = append(found, slices.DeleteFunc(matches, func(m read.Match) bool {
			return m.Number != 0 && slices.ContainsFunc(found,
				func(other read.Match) bool { return other.Ref == m.Ref })
		})...)
	}
	return found, err
}

func noGit(repo model.Repo, so string) string {
	return fmt.Sprintf("there is no mirror and no clone of %s here, and %s. "+
		"`prarchive sync %[1]s --git` makes one, or --git-cache names its folder", repo.Name, so)
}

func (l *located) noSuchFile() error {
	return fmt.Errorf("the file %s of %s is %w. Outside a clone, give its path from the top folder", l.Path,
		l.repo.Name, db.ErrNotFound)
}
