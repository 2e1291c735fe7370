package scrape_test

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/prarchive/prarchive/scrape/demo"
	"github.com/prarchive/prarchive/scrape/githubtest"
	"github.com/prarchive/prarchive/scrape/scrapetest"
	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/storetest"
	"github.com/prarchive/prarchive/store/syncstate"
)

func TestChangesThatLeaveUpdatedAtAlone(t *testing.T) {
	for name, c := range map[string]struct {
		change      func(*scrapetest.World, *demo.Story)
		query, want string
	}{
		"commit reference": {
			func(_ *scrapetest.World, s *demo.Story) { s.Event(model.Referenced, bob, "abc") },
			`SELECT subject FROM timeline WHERE kind = 'referenced'`, "abc",
		},
		"cross-reference": {
			func(_ *scrapetest.World, s *demo.Story) { s.MentionedIn(bob, 9, "") },
			`SELECT subject FROM timeline WHERE kind = 'cross_referenced'`, "demo/lantern#9",
		},
		"resolved thread": {
			func(_ *scrapetest.World, s *demo.Story) { s.Items[2].Resolved = true },
			`SELECT resolved FROM review_comments`, "1",
		},
		"checks": {
			func(_ *scrapetest.World, s *demo.Story) { s.Pull.Checks = "failure" },
			`SELECT checks_state FROM prs WHERE number = 1`, "failure",
		},
		"edited review comment": {
			func(_ *scrapetest.World, s *demo.Story) { s.Edit("note", "better note") },
			`SELECT c.body, r.body, r.kind FROM review_comments AS c JOIN revisions AS r USING (github_id)`,
			"better note|note|review_comment",
		},
		"deleted comment": {
			func(_ *scrapetest.World, s *demo.Story) { s.Delete("remark") },
			`SELECT body, (SELECT count(*) FROM timeline WHERE kind = 'commented') FROM vanished`, "remark|0",
		},
		"renamed label": {
			func(w *scrapetest.World, _ *demo.Story) { w.Repo.RenameLabel("bug", "defect") },
			`SELECT l.label, c.label FROM pr_labels AS l, label_changes AS c`, "defect|defect",
		},
		"renamed milestone": {
			func(_ *scrapetest.World, s *demo.Story) { s.Pull.Milestone = "2.0" },
			`SELECT p.milestone, c.milestone FROM prs AS p JOIN milestone_changes AS c USING (number)`, "2.0|next",
		},
		"deleted pull request": {
			func(w *scrapetest.World, _ *demo.Story) { w.Repo.Pulls = w.Repo.Pulls[1:] },
			`SELECT number, (SELECT count(*) FROM timeline WHERE number = 1) FROM prs WHERE gone_at IS NOT NULL`, "1|5",
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := scrapetest.NewWorld(t)
			story := w.Repo.Open("quiet").Review(bob, model.ReviewCommented, "").Thread("@@", "note", false).
				Comment(bob, "remark").Event(model.Milestoned, bob, "next")
			w.Repo.Label(story, model.Labeled, "bug")
			scrapetest.ManyPulls(w, 5)
			w.SyncUntilQuiet()
			c.change(w, story)
			if report := w.Sync(); report.Pulls > 1 {
				t.Errorf("read %d pull requests for one change", report.Pulls)
			}
			w.Want(c.query, c.want)
		})
	}
}

func TestAQuietRepositoryCostsOneUnitAndChangesNothing(t *testing.T) {
	w := scrapetest.NewWorld(t)
	scrapetest.BusyPull(w)
	w.Repo.Open("still open")
	// Watching checks takes a query more, and so does watching the branches.
	for _, flag := range []string{"no-checks", "no-branch-rules", "no-pushes"} {
		w.SetFlag(flag, true)
	}
	w.SyncUntilQuiet()
	w.Sync()
	before := storetest.Rows(t, w.DB, storetest.Data()...)
	if report := w.Sync(); report.Units != 1 {
		t.Errorf("cost %d units: %q", report.Units, w.Requests())
	}
	if !slices.Equal(before, storetest.Rows(t, w.DB, storetest.Data()...)) {
		t.Error("the views changed")
	}
}

func TestReopenedAndMerged(t *testing.T) {
	scrapetest.EachAPI(t, func(w *scrapetest.World) {
		story := w.Repo.Open("second thoughts").Event(model.ClosedEvent, ann, "")
		w.SyncUntilQuiet()
		story.Event(model.Reopened, ann, "").After(1).Merge(bob)
		w.Sync()
		w.Want(`SELECT state, merged_by, closed_at = merged_at, (SELECT count(*) FROM timeline) FROM prs`,
			"merged|Bob|1|5")
	})
}

func TestTwoChangesWithinOneSecondOnEitherSideOfASync(t *testing.T) {
	scrapetest.EachAPI(t, func(w *scrapetest.World) {
		story := w.Repo.Open("quick").Comment(bob, "one").After(1).Edit("one", "two")
		_, err := w.Try(context.Background())
		storetest.Must(w.T, err)
		story.Edit("two", "three")
		w.Sync()
		w.Want(`SELECT body FROM timeline WHERE kind = 'commented'`, "three")
		w.Want(`SELECT count(*) FROM revisions WHERE body = 'two'`, "1")
	})
}

func TestAnEventShownLaterThanItsState(t *testing.T) {
	w := scrapetest.NewWorld(t)
	story := w.Repo.Open("slow").Merge(bob)
	w.Repo.Open("later").Event("subscribed", bob, "")
	w.Wait(48 * time.Hour)
	w.Repo.Pulls[1].Event("subscribed", ann, "") // the feed has moved far past the merge
	all := story.Items
	story.Items = all[:1]
	w.Sync()
	story.Items = all
	w.Sync()
	w.Want(`SELECT kind FROM timeline WHERE number = 1`, "committed", "merged", "closed")
}

func TestHistory(t *testing.T) {
	w := scrapetest.NewWorld(t)
	story := w.Repo.Open("history").Comment(bob, "first").After(1).Edit("first", "second")
	w.Sync()
	w.Want(`SELECT body, occurred_at, editor FROM revisions`, "first|2026-03-01T13:00:00Z|Bob")
	old := story.Pull.HeadSHA
	story.Edit("second", "third").ForcePush(ann, "redone")
	w.Sync()
	w.Want(`SELECT body FROM revisions ORDER BY occurred_at`, "first", "second")
	w.Want(`SELECT message, gone_at IS NOT NULL FROM commits ORDER BY 2`, "redone|0", "history|1")
	w.Want(`SELECT before_sha FROM force_pushes`, old)
}

func TestWhatComesBackIsRestored(t *testing.T) {
	scrapetest.EachAPI(t, func(w *scrapetest.World) {
		story := w.Repo.Open("flagged").Comment(bob, "hidden for a while")
		w.Repo.Open("stays")
		w.SyncUntilQuiet()
		items, pulls := slices.Clone(story.Items), w.Repo.Pulls
		story.Delete("hidden for a while")
		w.Sync()
		w.Repo.Pulls = pulls[1:]
		w.Sync()
		w.Want(`SELECT (SELECT count(*) FROM vanished), count(gone_at) FROM prs`, "1|1")
		story.Items, w.Repo.Pulls = items, pulls
		w.Sync()
		w.Want(`SELECT (SELECT count(*) FROM vanished), count(gone_at) FROM prs`, "0|0")
	})
}

func TestARenamedAccountIsRenamedEverywhere(t *testing.T) {
	w := scrapetest.NewWorld(t)
	scrapetest.ManyPulls(w, 6)
	w.SyncUntilQuiet()
	for _, story := range w.Repo.Pulls {
		for i := range story.Items {
			if story.Items[i].Actor == bob {
				story.Items[i].Actor.Login = "robert"
			}
		}
	}
	w.Repo.Pulls[0].Comment(ann, "one change shows it")
	w.Sync()
	w.Want(`SELECT DISTINCT actor FROM timeline WHERE actor_id = 12`, "robert")
}

func TestRollingRereadCatchesWhatNoProbeSees(t *testing.T) {
	w := scrapetest.NewWorld(t)
	story := w.Repo.Open("old").Comment(bob, "liked later")
	w.SyncUntilQuiet()
	story.Last().Reactions.Heart = 1
	w.Sync()
	w.Want(`SELECT count FROM reactions`)
	w.Wait(91 * 24 * time.Hour)
	w.Sync()
	w.Want(`SELECT count FROM reactions`, "1")
}

func TestARenamedRepositoryStaysOneAndItsNameCanBeTaken(t *testing.T) {
	scrapetest.EachAPI(t, func(w *scrapetest.World) {
		w.Repo.Open("kept")
		w.Sync()
		keys := storetest.Rows(w.T, w.DB, `SELECT key FROM timeline`)
		w.Repo.Name, w.Repo.Former = "new/home", "o/r"
		w.Sync()
		w.Want(`SELECT repo, former_names FROM repos`, `new/home|["o/r"]`)
		w.Want(`SELECT key FROM timeline WHERE repo = 'NEW/home'`, keys...)
		w.Want(`SELECT target FROM _targets`, "new/home")

		w.Repo.Name = "far/away"
		w.AddRepo("new/home").Open("usurper")
		w.Targets = []syncstate.Target{{Name: "new/home"}}
		w.Sync()
		w.Want(`SELECT repo, title FROM prs ORDER BY 1`, "new/home|usurper", "new/home~100|kept")
		w.Want(`SELECT count(gone_at) FROM prs`, "0")
	})
}

func TestAnUnavailableRepositoryIsAGapAndNoDeletion(t *testing.T) {
	for _, status := range []int{http.StatusForbidden, http.StatusNotFound, http.StatusUnavailableForLegalReasons} {
		w := scrapetest.WorldIn(t, githubtest.New(t), t.TempDir())
		w.Options.Via = model.REST
		w.Repo.Open("kept")
		w.Sync()
		w.FailWhen("/repos/o/r", status, `{"message":"no"}`)
		if _, err := w.Try(t.Context()); !errors.Is(err, store.ErrUnfinished) {
			t.Errorf("%d: got %v", status, err)
		}
		w.Want(`SELECT count(*), count(gone_at), (SELECT reason FROM gaps WHERE number IS NULL) FROM prs`,
			"1|0|unavailable")
	}
}

func TestAFailedPullRequestStaysDueAndDoesNotStopTheRest(t *testing.T) {
	w := scrapetest.NewWorld(t)
	scrapetest.ManyPulls(w, 8)
	w.Intercept = func(out http.ResponseWriter, r *http.Request, query string) bool {
		broken := strings.Contains(query, "pullRequest(number: 5) { ...Header") ||
			strings.HasSuffix(r.URL.Path, "/pulls/5")
		if broken {
			out.WriteHeader(http.StatusInternalServerError)
		}
		return broken
	}
	if report, err := w.Try(t.Context()); !errors.Is(err, store.ErrUnfinished) || report.Pulls != 7 {
		t.Fatalf("read %d, with %v", report.Pulls, err)
	}
	w.Want(`SELECT number, reason, (SELECT synced_at FROM repos) FROM gaps`, "5|failed|NULL")
	w.Intercept = nil
	w.Sync()
	w.Want(`SELECT count(*), (SELECT count(*) FROM gaps) FROM prs`, "8|0")
}

func TestAnOutageEndsTheRunWithoutFallingBackWholesale(t *testing.T) {
	w := scrapetest.NewWorld(t)
	scrapetest.ManyPulls(w, 40)
	down := false
	w.Intercept = func(out http.ResponseWriter, _ *http.Request, query string) bool {
		if down = down || strings.Contains(query, "...Header"); down && query != "" {
			out.WriteHeader(http.StatusBadGateway)
		}
		return down && query != ""
	}
	if report, err := w.Try(t.Context()); !errors.Is(err, store.ErrUnfinished) || report.Pulls > 1 {
		t.Fatalf("read %d, with %v", report.Pulls, err)
	}
}

func TestAnOwner(t *testing.T) {
	w := scrapetest.NewWorld(t)
	w.Repo.Open("one")
	w.AddRepo("o/Sandbox-1").Open("excluded")
	w.AddRepo("o/fork").Fork = true
	w.AddRepo("o/attic").Archived = true
	w.AddRepo("o/broken").Open("two")
	w.Targets = []syncstate.Target{
		{
			Name: "O", TargetOptions: syncstate.TargetOptions{
				Exclude: []string{"sandbox-*"}, NoForks: true, NoArchived: true,
			},
		},
	}
	w.FailWhen(`name: "broken"`, http.StatusBadGateway, "")
	if _, err := w.Try(t.Context()); !errors.Is(err, store.ErrUnfinished) {
		t.Fatalf("got %v", err)
	}
	w.Want(`SELECT repo, title FROM prs`, "o/r|one")
	w.Intercept = nil
	w.AddRepo("o/zebra")
	var order []string
	for _, r := range w.Sync().Repos {
		order = append(order, r.Repo)
	}
	if want := []string{"o/broken", "o/zebra", "o/r"}; !slices.Equal(order, want) {
		t.Errorf("synced %q, want the stalest first: %q", order, want)
	}
	w.Repos = w.Repos[1:]
	w.Sync()
	w.Want(`SELECT repo, reason FROM gaps`, "o/r|unavailable")
}

func TestSinceAndSinglePullRequestsLeaveAGapUntilAllIsRead(t *testing.T) {
	scrapetest.EachAPI(t, func(w *scrapetest.World) {
		scrapetest.ManyPulls(w, 6)
		const held = `SELECT group_concat(number), (SELECT reason FROM gaps WHERE number IS NULL) FROM prs`
		w.Targets = []syncstate.Target{{Name: "o/r#2"}}
		w.Sync()
		w.Want(held, "2|partial")
		w.Targets = []syncstate.Target{
			{Name: "o/r", TargetOptions: syncstate.TargetOptions{Since: w.Repo.Pulls[4].Pull.UpdatedAt}},
		}
		w.Sync()
		w.Sync()
		w.Want(held, "2,5,6|partial")
		w.Targets[0].Since = ""
		w.Sync()
		w.Want(held, "1,2,3,4,5,6|NULL")
	})
}
