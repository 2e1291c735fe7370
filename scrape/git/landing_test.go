package git_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/prarchive/prarchive/scrape/demo"
	"github.com/prarchive/prarchive/scrape/githubtest"
	"github.com/prarchive/prarchive/scrape/scrapetest"
	"github.com/prarchive/prarchive/store/model"
)

func approve(s *demo.Story) *demo.Story { return s.Review(bob, model.Approved, "").As("MEMBER") }

func TestAnApprovalFollowsItsChangeAcrossUpstreamsWork(t *testing.T) {
	f := scrapetest.NewForge(t)
	renamed := approve(f.Open("x", "a.txt", "10+the new line"))
	f.Git("checkout", "-q", "main")
	f.Git("mv", "a.txt", "c.txt")
	f.Commit("Rename")
	f.Git("rebase", "-q", "main", renamed.Pull.HeadRef)
	f.Land(f.ForcePushed(renamed))

	// A conflict in one file must not hide a line that moves in another.
	for i, place := range []string{"5", "25"} {
		own, theirs := fmt.Sprint("30+own entry ", i), fmt.Sprint("30+their entry ", i)
		s := approve(f.Open("x", "c.txt", fmt.Sprint("5+check number ", i), "b.txt", own))
		f.OnMain("Upstream", "b.txt", theirs)
		f.Git("reset", "-q", "--hard", "main")
		f.Commit("x", "c.txt", fmt.Sprint(place, "+check number ", i), "b.txt", own)
		f.Land(f.ForcePushed(s))
	}
	f.SyncCode()
	f.Want(`SELECT change, verdict FROM force_pushes JOIN merges USING (repo, number) ORDER BY number`,
		"rebase|approved", "rebase|approved", "content|changed_after_approval")
}

func TestAChangeOfBaseCountsIfItBringsInOtherWork(t *testing.T) {
	f := scrapetest.NewForge(t)
	for i, lowerLands := range []bool{true, false} {
		lower := f.Open("lower", fmt.Sprint("lower", i), scrapetest.Numbered("lower"))
		upper := f.Repo.Open("upper")
		f.Git("checkout", "-q", "-b", upper.Pull.HeadRef)
		f.Commit("upper", fmt.Sprint("upper", i), scrapetest.Numbered("upper"))
		approve(f.Pushed(upper))
		if lowerLands {
			f.Land(lower)
			upper.Items = slices.DeleteFunc(upper.Items,
				func(it model.Item) bool { return it.Subject == lower.Pull.HeadSHA })
		}
		upper.After(1).Event(model.BaseChanged, githubtest.Ann, "main").Last().Prior = lower.Pull.HeadRef
		f.Land(upper)
	}
	f.SyncCode()
	f.Want(`SELECT number, why FROM approvals ORDER BY number`, "2|same_head", "4|other_base")
}

func TestWhatLandedIsHeldToWhatWasApproved(t *testing.T) {
	f := scrapetest.NewForge(t)
	pick := func(branch, says string, files ...string) {
		s := f.Open("x", fmt.Sprint("own", len(f.Repo.Pulls)), scrapetest.Numbered("own"))
		approve(s)
		f.Git("checkout", "-q", "-B", branch, "main")
		if says != "other work" {
			f.Git("cherry-pick", "-n", s.Pull.HeadSHA)
		}
		message := fmt.Sprintf("X (#%d)", s.Pull.Number)
		s.Event(model.Referenced, bob, f.Commit(message, files...)).Last().Body = message
		s.Event(model.ClosedEvent, bob, "")
	}
	pick("main", "a faithful copy")
	pick("main", "more than that", "a.txt", "3>slipped in")
	pick("staging", "never reached the branch")
	pick("main", "other work", "b.txt", "3>from another project")

	rebased := f.Open("x", "first", scrapetest.Numbered("first"))
	f.Commit("y", "second", scrapetest.Numbered("second"))
	approve(f.Pushed(rebased))
	f.OnMain("Meanwhile", "a.txt", "20>upstream")
	f.Land(rebased, "cherry-pick", "main.."+rebased.Pull.HeadSHA)

	stacked := approve(f.Open("x", "stacked", scrapetest.Numbered("stacked")))
	f.Git("checkout", "-q", "main")
	f.Git("cherry-pick", "-n", stacked.Pull.HeadSHA)
	picked := f.Commit("X\n\nPull Request resolved: https://github.com/o/r/pull/6")
	stacked.Merge(bob).Pull.BaseRef = "gh/ann/1/base"
	f.SyncCode()
	f.Want(`SELECT number, verdict, landed_sha = '`+picked+`' FROM merges ORDER BY number`,
		"1|approved|0", "2|changed_after_approval|0", "5|approved|0", "6|approved|1")
	f.Want(`SELECT message FROM direct_pushes ORDER BY seq`, "First", "X (#4)", "Meanwhile")
}

func TestATagThatMovesIsNoRelease(t *testing.T) {
	f := scrapetest.NewForge(t)
	f.Land(f.Open("first", "a.txt", "1>first"))
	f.Git("tag", "current")
	f.Git("tag", "nightly")
	f.SyncCode()
	f.Want(`SELECT released_in FROM prs`, "current")
	f.Land(f.Open("second", "a.txt", "9>second"))
	f.Git("tag", "-f", "current")
	f.Git("tag", "v1")
	f.Git("tag", "-a", "-m", "Release", "v1.0.0")
	f.SyncCode()
	f.Want(`SELECT released_in FROM prs`, "v1.0.0", "v1.0.0")
}
