package scrape_test

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/prarchive/prarchive/scrape"
	"github.com/prarchive/prarchive/scrape/demo"
	"github.com/prarchive/prarchive/store/model"
)

func postStatus(s *demo.Story, name, state string) *demo.Story {
	s.Check(name, state)
	c := &s.Checks[len(s.Checks)-1]
	c.Kind, c.StartedAt = model.CommitStatus, s.Now
	s.Pull.Checks = state
	return s
}

// checkRequests counts the requests for checks since the last call.
func (w *world) checkRequests() int {
	return len(slices.DeleteFunc(w.Requests(), func(r string) bool { return !strings.Contains(r, "checkSuites") && !strings.Contains(r, "/commits/") }))
}

func TestEveryCheckIsReadAndOutlivesGitHubsOwn(t *testing.T) {
	eachAPI(t, func(w *world) {
		wide := w.repo.Open("wide")
		for i := range 230 + 60 {
			wide.Check(fmt.Sprint("job ", i), "success")
			if i >= 230 {
				wide.Checks[i].Workflow = fmt.Sprint("workflow ", i)
			}
		}
		postStatus(wide, "legacy", "success").After(1).Merge(bob)
		w.sync()
		const kept = `SELECT count(*), count(DISTINCT github_id), sum(kind = 'status'), checks_at_merge FROM checks JOIN merges USING (repo, number)`
		w.want(kept, "291|291|1|success")
		wide.Checks, wide.Pull.Checks, w.options.Full = nil, "", true
		w.sync()
		w.want(kept, "291|291|1|success")
		w.want(`SELECT checks_state FROM prs`, "success")
	})
}

func TestAReRunDoesNotHideWhatStoodAtTheMerge(t *testing.T) {
	eachAPI(t, func(w *world) {
		w.repo.Open("run").Check("test", "failure").After(1).Merge(bob).After(1).Check("test", "success")
		postStatus(postStatus(w.repo.Open("status"), "ci", "failure").After(1).Merge(bob).After(1), "ci", "success")
		w.repo.Open("flaky").Check("test", "failure").Check("test", "success").After(1).Merge(bob)
		w.sync()
		w.want(`SELECT checks_at_merge, checks_not_passed, checks_state FROM merges JOIN prs USING (repo, number) ORDER BY number`,
			"failure|test|success", "failure|ci|success", "success|NULL|success")
	})
}

func TestChecksThatChangeQuietlyAreFound(t *testing.T) {
	eachAPI(t, func(w *world) {
		s := w.repo.Open("red throughout").Check("lint", "failure").Check("test", "pending")
		w.syncUntilQuiet()
		const test = `SELECT state, replaced FROM checks WHERE name = 'test'`
		w.want(test, "pending|0")
		s.Checks[1].State, s.Checks[1].CompletedAt = "failure", s.Now
		w.sync()
		w.want(test, "failure|0")
		s.Check("test", "success")
		w.sync()
		w.want(test, "failure|1", "success|0")
	})
}

func TestAReplacedHeadIsReadOnceMore(t *testing.T) {
	eachAPI(t, func(w *world) {
		s := w.repo.Open("pushed").Check("test", "pending")
		w.sync()
		s.Checks[0].State, s.Checks[0].CompletedAt = "cancelled", s.Now
		s.ForcePush(ann, "again").Check("test", "success")
		w.sync()
		w.want(`SELECT state, sha = (SELECT head_sha FROM prs) FROM checks ORDER BY started_at`, "cancelled|0", "success|1")
	})
}

func TestChecksAreAskedForOnlyWhereThereAreSome(t *testing.T) {
	w := newWorld(t)
	w.repo.Open("none").Pull.Checks = ""
	if w.sync(); w.checkRequests() != 0 {
		t.Error("a head without checks was asked for them")
	}
	for range 40 {
		w.repo.Open("some").Check("test", "success")
	}
	w.targets[0].NoChecks = true
	if w.sync(); w.checkRequests() != 0 {
		t.Error("--no-checks asked for checks")
	}
	// Turning them on catches up, as an upgraded archive does.
	w.targets[0].NoChecks = false
	w.sync()
	first, last := w.repo.Pulls[1].Pull.HeadSHA, w.repo.Pulls[40].Pull.HeadSHA
	asked := slices.DeleteFunc(w.Requests(), func(r string) bool { return !strings.Contains(r, "checkSuites") })
	if len(asked) != 2 || strings.Index(asked[0], first) > strings.Index(asked[0], last) || strings.Contains(asked[0], "timelineItems") {
		t.Errorf("forty heads should take two queries of their own, the oldest first, and took %d", len(asked))
	}
	w.want(`SELECT count(*) FROM checks`, "40")
	if w.sync(); w.checkRequests() != 1 {
		t.Error("unchanged checks should take one query")
	}
}

func TestRESTStopsAskingWhereChecksHaveExpired(t *testing.T) {
	w := newWorld(t)
	w.options.Via = model.REST
	for range 60 {
		w.repo.Open("expired").Merge(bob)
	}
	w.repo.Open("kept for longer").Check("test", "success").Merge(bob).After(100 * 24)
	w.repo.Open("recent").Check("test", "success")
	if w.sync(); w.checkRequests() != 2*(2+25) {
		t.Error("it should ask for the two with checks, and for 25 without")
	}
	w.want(`SELECT number FROM checks`, "61", "62")
	if w.sync(); w.checkRequests() != 2 {
		t.Error("the next sync should ask only for the open one")
	}
}

func TestATokenThatMayNotReadChecksGivesOneGap(t *testing.T) {
	eachAPI(t, func(w *world) {
		for range 5 {
			postStatus(w.repo.Open("x").Check("test", "failure"), "ci", "success").After(1).Merge(bob)
		}
		w.repo.WithholdsRuns = true
		const gaps = `SELECT number, reason, detail LIKE '%--no-checks%' FROM gaps WHERE reason <> 'source'`
		for range 2 {
			w.sync()
			w.want(gaps, "NULL|forbidden|1")
			w.want(`SELECT count(*), count(checks_at_merge), (SELECT count(*) FROM checks) FROM merges`, "5|0|5")
		}
		w.repo.WithholdsRuns = false
		w.sync()
		w.want(gaps)
		w.want(`SELECT checks_at_merge, count(*) FROM merges GROUP BY 1`, "failure|5")
	})
}

func TestChecksThatGraphQLCannotGiveComeThroughREST(t *testing.T) {
	for name, spoil := range map[string]func(*world){
		"it fails":        func(w *world) { w.failWhen("checkSuites", http.StatusBadGateway, "") },
		"it refuses":      func(w *world) { w.failWhen("checkSuites", http.StatusOK, `{"errors":[{"message":"No such field"}]}`) },
		"a list is short": func(w *world) { w.spoil("detailsUrl", `"nodes":\[[^\]]*\]`, `"nodes":[]`) },
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.repo.Open("a").Check("test", "success")
			w.repo.Open("b").Check("test", "failure")
			spoil(w)
			w.sync()
			w.want(`SELECT state, workflow FROM checks ORDER BY number`, "success|NULL", "failure|NULL")
		})
	}
}

func TestChecksThatCannotBeReadStayDue(t *testing.T) {
	w := newWorld(t)
	w.options.Via = model.REST
	w.repo.Open("a").Check("test", "success").Merge(bob).After(30 * 24)
	w.repo.Open("b")
	w.spoil("check-runs", `"total_count":1`, `"total_count":2`)
	if _, err := w.try(t.Context()); !errors.Is(err, scrape.ErrUnfinished) {
		t.Fatalf("got %v", err)
	}
	w.want(`SELECT reason FROM gaps WHERE number IS NULL`, "failed")
	w.Rewrite = nil
	w.sync()
	w.want(`SELECT state FROM checks UNION ALL SELECT reason FROM gaps WHERE number IS NULL`, "success")
}

func TestHeadsThatCameAndWentBetweenTwoSyncsKeepTheirChecks(t *testing.T) {
	eachAPI(t, func(w *world) {
		w.repo.Open("pushed").Check("first", "failure").ForcePush(ann, "again").Check("second", "failure").Commit(ann, "more").Check("third", "success")
		w.sync()
		want := []string{"first|0", "second|0", "third|1"}
		if w.options.Via == model.REST {
			want = want[1:] // It does not show the first head, and its gap says so.
		}
		w.want(`SELECT name, sha = (SELECT head_sha FROM prs) FROM checks ORDER BY started_at, name`, want...)
	})
}
