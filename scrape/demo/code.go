package demo

import (
	"bufio"
	"context"
	"fmt"
	"strings"

	"github.com/prarchive/prarchive/scrape/git"
	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/model"
)

// edit is a change of one line, as the git source would give it.
func edit(path, from, to string) git.Patch {
	text := fmt.Sprintf(":100644 100644 1 2 M\t%s\ndiff --git a b\n@@ -7,3 +7,3 @@\n const (\n-\t%s\n+\t%s\n )\n%s",
		path, from, to, git.PatchEnd)
	// The text is well formed.
	change, _ := git.ReadPatch(bufio.NewReader(strings.NewReader(text)), func(string) bool { return true })
	return change
}

// coded is a story with its code.
type coded struct {
	*Story
	change git.Patch
	push   model.Interdiff // what its force-push changed, if it has one
}

// withCode gives the pull requests that show a rebase, a change that is slipped in, and a revert that does not say so.
func withCode() []coded {
	const file, short, long = "src/limits.go", "timeout = 2 * time.Second", "timeout = 30 * time.Second"
	approved := func(number int, at model.Time, title string) *Story {
		return Open(number, regular, at, title, "").Touch(file, 1, 1).After(2).Review(reviewer, model.Approved, "").
			After(3)
	}
	fix := approved(31, "2026-06-29T09:00:00Z", "Give up sooner on slow drives")
	fix.Pull.Body = "Fixes #90."
	return []coded{
		{
			fix.ForcePush(regular, "Give up sooner on slow drives").After(1).Merge(lead),
			edit(file, long, short),
			model.Interdiff{Comparison: model.Comparison{Change: model.ChangeRebase, Same: true}},
		},
		{
			approved(32, "2026-07-01T09:00:00Z", "Index larger files").ForcePush(regular, "Index larger files").
				After(1).Merge(lead),
			edit(file, "largest = 1 << 20", "largest = 1 << 40"),
			model.Interdiff{
				Comparison: model.Comparison{Change: model.ChangeContent},
				Diff:       edit(file, "largest = 1 << 24", "largest = 1 << 40").Patches[0].Text(),
			},
		},
		{
			approved(33, "2026-07-03T09:00:00Z", "Make the tests pass again").Merge(lead), edit(file, short, long),
			model.Interdiff{},
		},
	}
}

// saveCode stores the pull requests with the end of the main branch,
// which has a release and a commit that was pushed directly.
func saveCode(ctx context.Context, archive *store.Writer, all []coded) error {
	var commits []model.Commit
	for _, s := range all {
		p := &s.Pull
		code := model.PullCode{
			Head: model.HeadCode{
				SHA: p.HeadSHA, Base: p.BaseSHA, Print: s.change.Print, Patches: s.change.Patches, TriedAt: s.Now,
			},
		}
		if s.push.Change != "" {
			s.push.Before = s.latest(func(it model.Item) bool { return it.Kind == model.ForcePushed }).Prior
			s.push.After = p.HeadSHA
			s.push.TriedAt = s.Now
			code.Interdiffs = []model.Interdiff{s.push}
		}
		if err := Save(ctx, archive, s.Story); err != nil {
			return err
		}
		if err := archive.SaveCode(ctx, Repo, p.Number, code); err != nil {
			return err
		}
		commits = append(commits, model.Commit{
			SHA: p.MergeSHA, AuthorName: p.Author.Login, CommittedAt: p.MergedAt,
			Message: fmt.Sprintf("%s (#%d)", p.Title, p.Number), Print: s.change.Print,
		})
	}
	commits = append(commits, model.Commit{
		SHA: Hash("hotfix"), AuthorName: lead.Login, CommittedAt: "2026-07-03T18:00:00Z",
		Message: "Raise the limit on open files",
		Print:   edit("src/open.go", "mostOpen = 64", "mostOpen = 512").Print,
	})
	branch := model.Branch{
		Name: "main", Default: true, Tip: commits[len(commits)-1].SHA,
		ReadAt: commits[len(commits)-1].CommittedAt.Instant(),
	}
	for i := range commits {
		commits[i].Via, branch.Line = commits[i].SHA, append(branch.Line, commits[i].SHA)
	}
	const tag, tagged = "v1.1", "2026-07-02T12:00:00Z"
	releases := []model.Release{
		{SHA: commits[0].SHA, Tag: tag, At: tagged}, {SHA: commits[1].SHA, Tag: tag, At: tagged},
	}
	if err := archive.SaveCommits(ctx, Repo, commits, releases); err != nil {
		return err
	}
	if err := archive.SaveBranch(ctx, Repo, branch, ""); err != nil {
		return err
	}
	return saveLinks(ctx, archive)
}

// saveLinks stores the issue that the first of those pull requests closes, and a backport of the second.
func saveLinks(ctx context.Context, archive *store.Writer) error {
	backport := Open(34, regular, "2026-07-02T09:00:00Z", "[release-1] Index larger files", "Backport of #32.").
		Touch("src/limits.go", 1, 1)
	backport.Pull.BaseRef = "release-1"
	if err := Save(ctx, archive, backport); err != nil {
		return err
	}
	_, err := archive.SaveIssues(ctx, []model.Issue{{
		Ref: model.Ref{Repo: Repo.Name, Number: 90}, Title: "The search hangs on a network drive",
		Body: "It waits half a minute for each file.", Author: reviewer, State: model.Closed, Labels: []string{"bug"},
		CreatedAt: "2026-06-27T10:00:00Z", UpdatedAt: "2026-06-29T15:00:00Z", ClosedAt: "2026-06-29T15:00:00Z",
	}}, nil)
	return err
}
