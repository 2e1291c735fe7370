package checks_test

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/prarchive/prarchive/scrape/githubtest"
	"github.com/prarchive/prarchive/scrape/scrapetest"
	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/model"
)

var ann, bob = githubtest.Ann, githubtest.Bob

// checkRequests counts the requests for checks since the last call.
func checkRequests(w *scrapetest.World) int {
	return len(slices.DeleteFunc(w.Requests(), func(r string) bool {
		return !strings.Contains(r, "checkSuites") && !strings.Contains(r, "/commits/")
	}))
}

func TestEveryCheckIsReadAndOutlivesGitHubsOwn(t *testing.T) {
	scrapetest.EachAPI(t, func(w *scrapetest.World) {
		wide := w.Repo.Open("wide")
		for i := range 230 + 60 {
			wide.Check(fmt.Sprint("job ", i), "success")
			if i >= 230 {
				wide.Checks[i].Workflow = fmt.Sprint("workflow ", i)
			}
		}
		scrapetest.PostStatus(wide, "legacy", "success").After(1).Merge(bob)
		w.Sync()
		const kept = `
			SELECT count(*), count(DISTINCT github_id), sum(kind = 'status'), checks_at_merge
			FROM checks JOIN merges USING (repo, number)`
		w.Want(kept, "291|291|1|success")
		wide.Checks, wide.Pull.Checks, w.Options.Full = nil, "", true
		w.Sync()
		w.Want(kept, "291|291|1|success")
		w.Want(`SELECT checks_state FROM prs`, "success")
	})
}

func TestAReRunDoesNotHideWhatStoodAtTheMerge(t *testing.T) {
	scrapetest.EachAPI(t, func(w *scrapetest.World) {
		w.Repo.Open("run").Check("test", "failure").After(1).Merge(bob).After(1).Check("test", "success")
		scrapetest.PostStatus(scrapetest.PostStatus(w.Repo.Open("status"), "ci", "failure").After(1).Merge(bob).
			After(1), "ci", "success")
		w.Repo.Open("flaky").Check("test", "failure").Check("test", "success").After(1).Merge(bob)
		w.Sync()
		w.Want(`
			SELECT checks_at_merge, checks_not_passed, checks_state FROM merges JOIN prs USING (repo, number)
			ORDER BY number`,
			"failure|test|success", "failure|ci|success", "success|NULL|success")
	})
}

func TestChecksThatChangeQuietlyAreFound(t *testing.T) {
	scrapetest.EachAPI(t, func(w *scrapetest.World) {
		s := w.Repo.Open("red throughout").Check("lint", "failure").Check("test", "pending")
		w.SyncUntilQuiet()
		const test = `SELECT state, replaced FROM checks WHERE name = 'test'`
		w.Want(test, "pending|0")
		s.Checks[1].State, s.Checks[1].CompletedAt = "failure", s.Now
		w.Sync()
		w.Want(test, "failure|0")
		s.Check("test", "success")
		w.Sync()
		w.Want(test, "failure|1", "success|0")
	})
}

func TestAReplacedHeadIsReadOnceMore(t *testing.T) {
	scrapetest.EachAPI(t, func(w *scrapetest.World) {
		s := w.Repo.Open("pushed").Check("test", "pending")
		w.Sync()
		s.Checks[0].State, s.Checks[0].CompletedAt = "cancelled", s.Now
		s.ForcePush(ann, "again").Check("test", "success")
		w.Sync()
		w.Want(`SELECT state, sha = (SELECT head_sha FROM prs) FROM checks ORDER BY started_at`,
			"cancelled|0", "success|1")
	})
}

func TestChecksAreAskedForOnlyWhereThereAreSome(t *testing.T) {
	w := scrapetest.NewWorld(t)
	w.Repo.Open("none").Pull.Checks = ""
	w.Sync()
	if checkRequests(w) != 0 {
		t.Error("a head without checks was asked for them")
	}
	for range 40 {
		w.Repo.Open("some").Check("test", "success")
	}
	w.SetFlag("no-checks", true)
	w.Sync()
	if checkRequests(w) != 0 {
		t.Error("--no-checks asked for checks")
	}
	// Turning them on catches up, as an upgraded archive does.
	w.SetFlag("no-checks", false)
	w.Sync()
	first, last := w.Repo.Pulls[1].Pull.HeadSHA, w.Repo.Pulls[40].Pull.HeadSHA
	asked := slices.DeleteFunc(w.Requests(), func(r string) bool { return !strings.Contains(r, "checkSuites") })
	if len(asked) != 2 || strings.Index(asked[0], first) > strings.Index(asked[0], last) ||
		strings.Contains(asked[0], "timelineItems") {
		t.Errorf("forty heads should take two queries of their own, the oldest first, and took %d", len(asked))
	}
	w.Want(`SELECT count(*) FROM checks`, "40")
	w.Sync()
	if checkRequests(w) != 1 {
		t.Error("unchanged checks should take one query")
	}
}

func TestRESTStopsAskingWhereChecksHaveExpired(t *testing.T) {
	w := scrapetest.NewWorld(t)
	w.Options.Via = model.REST
	for range 60 {
		w.Repo.Open("expired").Merge(bob)
	}
	w.Repo.Open("kept for longer").Check("test", "success").Merge(bob).After(100 * 24)
	w.Repo.Open("recent").Check("test", "success")
	w.Sync()
	if checkRequests(w) != 2*(2+25) {
		t.Error("it should ask for the two with checks, and for 25 without")
	}
	w.Want(`SELECT number FROM checks`, "61", "62")
	w.Sync()
	if checkRequests(w) != 2 {
		t.Error("the next sync should ask only for the open one")
	}
}

func TestATokenThatMayNotReadChecksGivesOneGap(t *testing.T) {
	scrapetest.EachAPI(t, func(w *scrapetest.World) {
		for range 5 {
			scrapetest.PostStatus(w.Repo.Open("x").Check("test", "failure"), "ci", "success").After(1).Merge(bob)
		}
		w.Repo.WithholdsRuns = true
		const gaps = `SELECT number, reason, detail LIKE '%--no-checks%' FROM gaps WHERE reason <> 'source'`
		for range 2 {
			w.Sync()
			w.Want(gaps, "NULL|forbidden|1")
			w.Want(`SELECT count(*), count(checks_at_merge), (SELECT count(*) FROM checks) FROM merges`, "5|0|5")
		}
		w.Repo.WithholdsRuns = false
		w.Sync()
		w.Want(gaps)
		w.Want(`SELECT checks_at_merge, count(*) FROM merges GROUP BY 1`, "failure|5")
	})
}

func TestChecksThatGraphQLCannotGiveComeThroughREST(t *testing.T) {
	for name, spoil := range map[string]func(*scrapetest.World){
		"it fails": func(w *scrapetest.World) { w.FailWhen("checkSuites", http.StatusBadGateway, "") },
		"it refuses": func(w *scrapetest.World) {
			w.FailWhen("checkSuites", http.StatusOK, `{"errors":[{"message":"No such field"}]}`)
		},
		"a list is short": func(w *scrapetest.World) { w.Spoil("detailsUrl", `"nodes":\[[^\]]*\]`, `"nodes":[]`) },
	} {
		t.Run(name, func(t *testing.T) {
			w := scrapetest.NewWorld(t)
			w.Repo.Open("a").Check("test", "success")
			w.Repo.Open("b").Check("test", "failure")
			spoil(w)
			w.Sync()
			w.Want(`SELECT state, workflow FROM checks ORDER BY number`, "success|CI", "failure|CI")
		})
	}
}

func TestChecksThatCannotBeReadStayDue(t *testing.T) {
	w := scrapetest.NewWorld(t)
	w.Options.Via = model.REST
	w.Repo.Open("a").Check("test", "success").Merge(bob).After(30 * 24)
	w.Repo.Open("b")
	w.Spoil("check-runs", `"total_count":1`, `"total_count":2`)
	if _, err := w.Try(t.Context()); !errors.Is(err, store.ErrUnfinished) {
		t.Fatalf("got %v", err)
	}
	w.Want(`SELECT reason FROM gaps WHERE number IS NULL`, "failed")
	w.Rewrite = nil
	w.Sync()
	w.Want(`SELECT state FROM checks UNION ALL SELECT reason FROM gaps WHERE number IS NULL`, "success")
}

func TestHeadsThatCameAndWentBetweenTwoSyncsKeepTheirChecks(t *testing.T) {
	scrapetest.EachAPI(t, func(w *scrapetest.World) {
		w.Repo.Open("pushed").Check("first", "failure").ForcePush(ann, "again").Check("second", "failure").
			Commit(ann, "more").Check("third", "success")
		w.Sync()
		want := []string{"first|0", "second|0", "third|1"}
		if w.Options.Via == model.REST {
			want = want[1:] // It does not show the first head, and its gap says so.
		}
		w.Want(`SELECT name, sha = (SELECT head_sha FROM prs) FROM checks ORDER BY started_at, name`, want...)
	})
}
