package backport_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/prarchive/prarchive/scrape/demo"
	"github.com/prarchive/prarchive/scrape/scrapetest"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/storetest"
)

func onRelease(number int, title, body, message string) *demo.Story {
	s := storetest.Change(number, title, body, message)
	s.Pull.BaseRef = "release-1"
	return s
}

func TestWhatShowsABackport(t *testing.T) {
	cases := []struct{ title, body, branch, message, want string }{
		{title: "Fix a leak (backport #1)", want: "1 title"},
		{title: "[3.12] Mend it (GH-1)", want: "1 title"},
		{title: "[release-1] Fix a leak", want: "1 title"},
		{title: "Automated cherry pick of #1: Fix #2", want: "1 title"},
		{body: "This is an automatic backport of pull request #1 done by a bot.", want: "1 description"},
		{body: "Backports:\n- #1 after #3\n\n* #2\n\nSee #3.", want: "1 description,2 description"},
		{branch: "backport-1-to-release-1", want: "1 branch"},
		{branch: "mergify/bp/release-1/pr-2", want: "2 branch"},
		{message: "x\n\n(cherry picked from commit " + demo.MergeHash(2) + ")", want: "2 commit"},
		{message: "x\n\nGithub-Pull: #1", want: "1 commit"},
		{body: "We should backport #1 one day.\n\n> Backport of #2"},
		{body: "Backport of #3, which never landed."},
		{title: `Revert "Fix a leak (backport #1)"`},
		{branch: "backport-1.2"},
		{title: "Follow up (#1)"},
		{title: "Fix a leak (GH-1)", want: "1 title"},
		{body: "Backport of gh-1 for 1.x", want: "1 description"},
		{body: "This is a backport of " + demo.MergeHash(2)[:10] + " from main.", want: "2 description"},
	}
	all := []*model.Snapshot{
		storetest.Change(1, "Fix a leak", "", "x").Merge(storetest.Bob).Snapshot(),
		storetest.Change(2, "Fix a race", "", "x").Merge(storetest.Bob).Snapshot(), storetest.Story(3, "x").Snapshot(),
		storetest.Change(4, "On the same branch", "Backport of #1", "x").Snapshot(),
	}
	for i, c := range cases {
		s := onRelease(10+i, c.title, c.body, c.message)
		s.Pull.HeadRef = c.branch
		all = append(all, s.Snapshot())
	}
	path := storetest.Archive(t, all...)
	for i, c := range cases {
		got := storetest.Rows(t, path, fmt.Sprint(`SELECT original_number || ' ' || evidence FROM backports
			WHERE number = `, 10+i))
		if strings.Join(got, ",") != c.want {
			t.Errorf("%+v gives %q", c, got)
		}
	}
	storetest.Want(t, path, `SELECT count(*) FROM backports WHERE number = 4`, "0")
}

func TestABackportedRevertUndoesTheBackport(t *testing.T) {
	var all []*model.Snapshot
	for _, s := range []*demo.Story{
		storetest.Change(1, "Cache", "", "x"), onRelease(2, "For 1.x", "Backport of #1", "x"),
		storetest.Change(3, "Undo", "Reverts demo/lantern#1", "x"), onRelease(4, "Also for 1.x", "Backport of #3", "x"),
		onRelease(5, "Other work", "", "x"),
	} {
		all = append(all, s.Merge(storetest.Bob).Snapshot())
	}
	path := storetest.Archive(t, all...)
	storetest.Want(t, path, `SELECT number, reverted_number, evidence, standing FROM reverts`, "3|1|button|1",
		"4|2|backport|1")
	storetest.Want(t, path, `SELECT number, reverted FROM backports`, "2|1", "4|0")
}

func TestGitShowsAPickAndItsReleaseHoldsTheOriginal(t *testing.T) {
	f := scrapetest.NewForge(t)
	f.Git("branch", "release-1")
	first := f.Land(f.Open("Mend one", "a.txt", "3>mended"))
	second := f.Land(f.Open("Mend another", "b.txt", "3>mended too"))
	f.Git("checkout", "-q", "release-1")
	f.Git("cherry-pick", "-x", first.Pull.HeadSHA)
	silent := f.Repo.Open("Says nothing")
	silent.Pull.BaseRef, silent.Pull.BaseSHA = "release-1", f.Git("rev-parse", "HEAD")
	f.Git("cherry-pick", second.Pull.HeadSHA)
	tip := f.Git("rev-parse", "HEAD")
	silent.Items, silent.Pull.HeadSHA = nil, tip
	silent.Merge(storetest.Bob).Pull.MergeSHA = tip
	silent.Items[0].Subject = tip
	f.Git("tag", "v1.0.1")
	f.SyncCode()
	f.Want(`SELECT number, original_number, branch, landed, evidence, released_in FROM backports`,
		"NULL|1|release-1|1|commit,patch|v1.0.1", "3|2|release-1|1|patch|v1.0.1")
	f.Want(`SELECT released_in FROM prs ORDER BY number`, "v1.0.1", "v1.0.1", "v1.0.1")
}
