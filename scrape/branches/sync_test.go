package branches_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/prarchive/prarchive/scrape/demo"
	"github.com/prarchive/prarchive/scrape/githubtest"
	"github.com/prarchive/prarchive/scrape/scrapetest"
	"github.com/prarchive/prarchive/store/forget"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/storetest"
)

var (
	ann, bob = githubtest.Ann, githubtest.Bob
	dee      = model.Account{Login: "dee", ID: 14, Type: model.User}
)

func merge(w *scrapetest.World, s *demo.Story) {
	s.After(1).Merge(bob)
	w.Repo.Push(bob, s.Pull.BaseRef, model.PushMerge, s.Pull.BaseSHA, s.Pull.MergeSHA)
}

func activityRequests(w *scrapetest.World) int {
	return len(slices.DeleteFunc(w.Requests(), func(r string) bool { return !strings.Contains(r, "/activity") }))
}

func TestPushesAreReadBackToTheLastKnownOneAndKept(t *testing.T) {
	scrapetest.EachAPI(t, func(w *scrapetest.World) {
		merge(w, w.Repo.Open("a"))
		for i := range 250 {
			w.Wait(time.Hour)
			w.Repo.Push(dee, "main", "push", demo.Hash(fmt.Sprint(i)), demo.Hash(fmt.Sprint(i+1)))
		}
		w.Repo.Push(ann, "elsewhere", "push", "", demo.Hash("other"))
		const tally = `SELECT number, actor, how, count(*) FROM pushes GROUP BY 1, 2, 3`
		for _, want := range []int{3, 0} {
			w.Sync()
			if activityRequests(w) != want {
				t.Errorf("the activity should take %d requests", want)
			}
			w.Want(tally, "NULL|dee|push|250", "1|Bob|pr_merge|1")
		}
		w.Repo.Push(dee, "main", "force_push", demo.Hash("250"), demo.Hash("amended"))
		w.Sync()
		if activityRequests(w) != 1 {
			t.Error("one new push should take one request")
		}
		w.Want(`SELECT actor, count(*) FROM direct_pushes`, "dee|251")
		w.Want(`SELECT known_from, lost_from FROM push_periods`, "2026-03-01T14:00:00Z|NULL")

		w.Repo.Pushes = nil
		w.Repo.Push(dee, "main", "push", demo.Hash("unseen"), demo.Hash("last"))
		w.Sync()
		w.Want(`SELECT count(*), (SELECT lost_to IS NOT NULL FROM push_periods) FROM pushes`, "253|1")
	})
}

func TestARefusalOfPushesIsOneGap(t *testing.T) {
	w := scrapetest.NewWorld(t)
	merge(w, w.Repo.Open("a"))
	w.Repo.WithholdsPushes = true
	w.Sync()
	w.Want(`SELECT number, reason, detail LIKE '%--no-pushes%' FROM gaps`, "NULL|pushes|1")
	w.Repo.WithholdsPushes = false
	w.Sync()
	w.Want(`SELECT count(*), (SELECT count(*) FROM gaps) FROM pushes`, "1|0")
}

func TestAHeadsBranchIsReadOnlyIfTheVerdictDependsOnIt(t *testing.T) {
	w := scrapetest.NewWorld(t)
	merge(w, w.Repo.Open("first"))
	twoCommits := func(title string, pushFirst bool) {
		s := w.Repo.Open(title)
		first := s.Pull.HeadSHA
		s.Pull.HeadRepo = w.Repo.Name
		push := func() { w.Repo.Push(ann, s.Pull.HeadRef, "push", first, s.After(1).Pull.HeadSHA) }
		s.Commit(ann, "more")
		if pushFirst {
			push()
		}
		s.After(1).Comment(bob, "/lgtm").As("MEMBER")
		if !pushFirst {
			push()
		}
		merge(w, s)
	}
	twoCommits("pushed before", true)
	twoCommits("held back", false)
	w.Sync()
	w.Want(`SELECT number, verdict FROM merges`, "1|unapproved", "2|approved", "3|changed_after_approval")
	w.Want(`SELECT number, branch FROM pushes WHERE branch <> 'main'`, "2|topic-2", "3|topic-3")
	if !storetest.Check(t, w.DB).Sound() {
		t.Errorf("got %+v", storetest.Check(t, w.DB))
	}
}

func TestForgettingAPusherLeavesThePushes(t *testing.T) {
	w := scrapetest.NewWorld(t)
	merge(w, w.Repo.Open("a"))
	w.Repo.Push(dee, "main", "push", demo.MergeHash(1), demo.Hash("direct"))
	w.Sync()
	storetest.Forget(t, w.DB, forget.Request{Account: "dee"})
	w.Repo.Push(dee, "main", "push", demo.Hash("direct"), demo.Hash("later"))
	w.Sync()
	w.Want(`SELECT count(*), count(actor) FROM direct_pushes`, "2|0")
	w.Want(`SELECT count(*) FROM pushes WHERE actor = 'dee' OR actor_id = 14`, "0")
}

func TestLandingsAreHeldToTheRulesOfTheirDay(t *testing.T) {
	scrapetest.EachAPI(t, func(w *scrapetest.World) {
		land := func(checks string, approvers ...model.Account) {
			s := w.Repo.Open("x").Check("test", checks).Check("optional", "failure")
			for _, approver := range approvers {
				s.Review(approver, model.Approved, "").As("MEMBER")
			}
			merge(w, s)
		}
		land("success", bob)
		w.Wait(time.Hour)
		w.Repo.Rules = []model.BranchRule{{
			Branch: "main", Source: model.Ruleset, ID: 7, Name: "Guard", Approvals: 2, Checks: `["test"]`,
			StartedAt: w.Clock.Now, NotBefore: w.Clock.Now,
		}}
		land("success", bob, dee)
		land("failure", bob)
		w.Sync()
		earlier := w.Other("earlier.db")
		earlier.Sync()
		w.Repo.Rules[0].Approvals, w.Repo.Rules[0].StartedAt = 1, w.Clock.Now
		land("success", bob)
		w.Sync()
		later := w.Other("later.db")
		later.Sync()
		later.Want(`SELECT number FROM merges WHERE required_approvals IS NOT NULL`, "4")
		for _, path := range []string{w.DB, storetest.Merge(t, later.DB, earlier.DB)} {
			storetest.Want(t, path, `SELECT required_approvals, rules_met, rules_missed FROM merges ORDER BY number`,
				"NULL|NULL|NULL", "2|1|NULL", "2|0|1 of 2 approving reviews; test had failed", "1|1|NULL")
			storetest.Want(t, path, `SELECT required_approvals, ended_at IS NULL FROM branch_rules`, "2|0", "1|1")
		}
	})
}

func TestAClassicRuleStoodOnlyBetweenTwoSyncsThatSawIt(t *testing.T) {
	w := scrapetest.NewWorld(t)
	w.Repo.Rules = []model.BranchRule{{Branch: "main", Source: model.Classic, Approvals: 1}}
	for _, approvals := range []int{1, 1, 2} {
		merge(w, w.Repo.Open("x"))
		w.Repo.Rules[0].Approvals = approvals
		w.Sync()
	}
	w.Want(`SELECT required_approvals, rules_met FROM merges ORDER BY number`, "NULL|NULL", "1|0", "NULL|NULL")
	wantNews := func(want string) {
		t.Helper()
		archive := storetest.Open(t, w.DB)
		defer archive.Close()
		digest, err := archive.Digest(t.Context(), nil, "", false)
		storetest.Must(t, err)
		if len(digest.Rules) != 1 || digest.Rules[0].Detail != want {
			t.Errorf("got %+v, want %q", digest.Rules, want)
		}
	}
	wantNews("main: its protection now requires 2 approvals")
	w.Repo.Rules = nil
	w.Sync()
	wantNews("main: its protection no longer holds")
}

func TestAPlanWithNoRulesIsNoGap(t *testing.T) {
	w := scrapetest.NewWorld(t)
	w.Options.Via = model.REST
	merge(w, w.Repo.Open("x"))
	for message, want := range map[string]string{"Upgrade to GitHub Pro or make this public": "0", "No access": "1"} {
		w.FailWhen("/rules/", http.StatusForbidden, `{"message":"`+message+`"}`)
		w.Sync()
		w.Want(`SELECT count(*) FROM gaps WHERE reason = 'rules'`, want)
	}
}

func TestACommitThatWasPushedElsewhereIsNoLanding(t *testing.T) {
	w := scrapetest.NewWorld(t)
	merge(w, w.Repo.Open("first"))
	for _, branch := range []string{"scratch", "main"} {
		s := w.Repo.Open("x")
		sha := demo.Hash(branch)
		w.Repo.Push(ann, branch, "push", "", sha)
		s.Event(model.Referenced, ann, sha).Last().Body = fmt.Sprintf("X (#%d)", s.Pull.Number)
		s.Event(model.ClosedEvent, ann, "").After(1)
	}
	w.Sync()
	w.Want(`SELECT number FROM merges`, "1", "3")
}
