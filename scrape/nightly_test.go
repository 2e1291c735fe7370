package scrape_test

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/prarchive/prarchive/scrape"
	"github.com/prarchive/prarchive/scrape/demo"
	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/storetest"
)

func TestChangesThatLeaveUpdatedAtAlone(t *testing.T) {
	for name, c := range map[string]struct {
		change      func(*world, *demo.Story)
		query, want string
	}{
		"commit reference": {
			func(_ *world, s *demo.Story) { s.Event(model.Referenced, bob, "abc") },
			`SELECT subject FROM timeline WHERE kind = 'referenced'`, "abc",
		},
		"cross-reference": {
			func(_ *world, s *demo.Story) { s.MentionedIn(bob, 9, "") },
			`SELECT subject FROM timeline WHERE kind = 'cross_referenced'`, "demo/lantern#9",
		},
		"resolved thread": {
			func(_ *world, s *demo.Story) { s.Items[2].Resolved = true },
			`SELECT resolved FROM review_comments`, "1",
		},
		"checks": {
			func(_ *world, s *demo.Story) { s.Pull.Checks = "failure" },
			`SELECT checks_state FROM prs WHERE number = 1`, "failure",
		},
		"edited review comment": {
			func(_ *world, s *demo.Story) { s.Edit("note", "better note") },
			`SELECT c.body, r.body, r.kind FROM review_comments AS c JOIN revisions AS r USING (github_id)`, "better note|note|review_comment",
		},
		"deleted comment": {
			func(_ *world, s *demo.Story) { s.Delete("remark") },
			`SELECT body, (SELECT count(*) FROM timeline WHERE kind = 'commented') FROM vanished`, "remark|0",
		},
		"renamed label": {
			func(w *world, _ *demo.Story) { w.repo.RenameLabel("bug", "defect") },
			`SELECT l.label, c.label FROM pr_labels AS l, label_changes AS c`, "defect|defect",
		},
		"renamed milestone": {
			func(_ *world, s *demo.Story) { s.Pull.Milestone = "2.0" },
			`SELECT p.milestone, c.milestone FROM prs AS p JOIN milestone_changes AS c USING (number)`, "2.0|next",
		},
		"deleted pull request": {
			func(w *world, _ *demo.Story) { w.repo.Pulls = w.repo.Pulls[1:] },
			`SELECT number, (SELECT count(*) FROM timeline WHERE number = 1) FROM prs WHERE gone_at IS NOT NULL`, "1|5",
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			story := w.repo.Open("quiet").Review(bob, model.ReviewCommented, "").Thread("@@", "note", false).Comment(bob, "remark").Event(model.Milestoned, bob, "next")
			w.repo.Label(story, model.Labeled, "bug")
			manyPulls(w, 5)
			w.syncUntilQuiet()
			c.change(w, story)
			if report := w.sync(); report.Pulls > 1 {
				t.Errorf("read %d pull requests for one change", report.Pulls)
			}
			w.want(c.query, c.want)
		})
	}
}

func TestAQuietRepositoryCostsOneUnitAndChangesNothing(t *testing.T) {
	w := newWorld(t)
	busyPull(w)
	w.repo.Open("still open")
	w.targets[0].NoChecks = true // Watching checks takes a query more.
	w.syncUntilQuiet()
	w.sync()
	before := storetest.Rows(t, w.db, storetest.Data()...)
	if report := w.sync(); report.Units != 1 {
		t.Errorf("cost %d units: %q", report.Units, w.Requests())
	}
	if !slices.Equal(before, storetest.Rows(t, w.db, storetest.Data()...)) {
		t.Error("the views changed")
	}
}

func TestReopenedAndMerged(t *testing.T) {
	eachAPI(t, func(w *world) {
		story := w.repo.Open("second thoughts").Event(model.ClosedEvent, ann, "")
		w.syncUntilQuiet()
		story.Event(model.Reopened, ann, "").After(1).Merge(bob)
		w.sync()
		w.want(`SELECT state, merged_by, closed_at = merged_at, (SELECT count(*) FROM timeline) FROM prs`, "merged|Bob|1|5")
	})
}

func TestTwoChangesWithinOneSecondOnEitherSideOfASync(t *testing.T) {
	eachAPI(t, func(w *world) {
		story := w.repo.Open("quick").Comment(bob, "one").After(1).Edit("one", "two")
		_, err := w.try(context.Background())
		storetest.Must(w.t, err)
		story.Edit("two", "three")
		w.sync()
		w.want(`SELECT body FROM timeline WHERE kind = 'commented'`, "three")
		w.want(`SELECT count(*) FROM revisions WHERE body = 'two'`, "1")
	})
}

func TestAnEventShownLaterThanItsState(t *testing.T) {
	w := newWorld(t)
	story := w.repo.Open("slow").Merge(bob)
	w.repo.Open("later").Event("subscribed", bob, "")
	w.wait(48 * time.Hour)
	w.repo.Pulls[1].Event("subscribed", ann, "") // the feed has moved far past the merge
	all := story.Items
	story.Items = all[:1]
	w.sync()
	story.Items = all
	w.sync()
	w.want(`SELECT kind FROM timeline WHERE number = 1`, "committed", "merged", "closed")
}

func TestHistory(t *testing.T) {
	w := newWorld(t)
	story := w.repo.Open("history").Comment(bob, "first").After(1).Edit("first", "second")
	w.sync()
	w.want(`SELECT body, occurred_at, editor FROM revisions`, "first|2026-03-01T13:00:00Z|Bob")
	old := story.Pull.HeadSHA
	story.Edit("second", "third").ForcePush(ann, "redone")
	w.sync()
	w.want(`SELECT body FROM revisions ORDER BY occurred_at`, "first", "second")
	w.want(`SELECT message, gone_at IS NOT NULL FROM commits ORDER BY 2`, "redone|0", "history|1")
	w.want(`SELECT before_sha FROM force_pushes`, old)
}

func TestWhatComesBackIsRestored(t *testing.T) {
	eachAPI(t, func(w *world) {
		story := w.repo.Open("flagged").Comment(bob, "hidden for a while")
		w.repo.Open("stays")
		w.syncUntilQuiet()
		items, pulls := slices.Clone(story.Items), w.repo.Pulls
		story.Delete("hidden for a while")
		w.sync()
		w.repo.Pulls = pulls[1:]
		w.sync()
		w.want(`SELECT (SELECT count(*) FROM vanished), count(gone_at) FROM prs`, "1|1")
		story.Items, w.repo.Pulls = items, pulls
		w.sync()
		w.want(`SELECT (SELECT count(*) FROM vanished), count(gone_at) FROM prs`, "0|0")
	})
}

func TestARenamedAccountIsRenamedEverywhere(t *testing.T) {
	w := newWorld(t)
	manyPulls(w, 6)
	w.syncUntilQuiet()
	for _, story := range w.repo.Pulls {
		for i := range story.Items {
			if story.Items[i].Actor == bob {
				story.Items[i].Actor.Login = "robert"
			}
		}
	}
	w.repo.Pulls[0].Comment(ann, "one change shows it")
	w.sync()
	w.want(`SELECT DISTINCT actor FROM timeline WHERE actor_id = 12`, "robert")
}

func TestRollingRereadCatchesWhatNoProbeSees(t *testing.T) {
	w := newWorld(t)
	story := w.repo.Open("old").Comment(bob, "liked later")
	w.syncUntilQuiet()
	story.Last().Reactions.Heart = 1
	w.sync()
	w.want(`SELECT count FROM reactions`)
	w.wait(91 * 24 * time.Hour)
	w.sync()
	w.want(`SELECT count FROM reactions`, "1")
}

func TestARenamedRepositoryStaysOneAndItsNameCanBeTaken(t *testing.T) {
	eachAPI(t, func(w *world) {
		w.repo.Open("kept")
		w.sync()
		keys := storetest.Rows(w.t, w.db, `SELECT key FROM timeline`)
		w.repo.Name, w.repo.Former = "new/home", "o/r"
		w.sync()
		w.want(`SELECT repo, former_names FROM repos`, `new/home|["o/r"]`)
		w.want(`SELECT key FROM timeline WHERE repo = 'NEW/home'`, keys...)
		w.want(`SELECT target FROM _targets`, "new/home")

		w.repo.Name = "far/away"
		w.AddRepo("new/home").Open("usurper")
		w.targets = []store.Target{{Name: "new/home"}}
		w.sync()
		w.want(`SELECT repo, title FROM prs ORDER BY 1`, "new/home|usurper", "new/home~100|kept")
		w.want(`SELECT count(gone_at) FROM prs`, "0")
	})
}

func TestAnUnavailableRepositoryIsAGapAndNoDeletion(t *testing.T) {
	for _, status := range []int{http.StatusForbidden, http.StatusNotFound, http.StatusUnavailableForLegalReasons} {
		w := worldIn(t, newServer(t), t.TempDir())
		w.options.Via = model.REST
		w.repo.Open("kept")
		w.sync()
		w.failWhen("/repos/o/r", status, `{"message":"no"}`)
		if _, err := w.try(t.Context()); !errors.Is(err, scrape.ErrUnfinished) {
			t.Errorf("%d: got %v", status, err)
		}
		w.want(`SELECT count(*), count(gone_at), (SELECT reason FROM gaps WHERE number IS NULL) FROM prs`, "1|0|unavailable")
	}
}

func TestAFailedPullRequestStaysDueAndDoesNotStopTheRest(t *testing.T) {
	w := newWorld(t)
	manyPulls(w, 8)
	w.Intercept = func(out http.ResponseWriter, r *http.Request, query string) bool {
		broken := strings.Contains(query, "pullRequest(number: 5) { ...Header") || strings.HasSuffix(r.URL.Path, "/pulls/5")
		if broken {
			out.WriteHeader(http.StatusInternalServerError)
		}
		return broken
	}
	if report, err := w.try(t.Context()); !errors.Is(err, scrape.ErrUnfinished) || report.Pulls != 7 {
		t.Fatalf("read %d, with %v", report.Pulls, err)
	}
	w.want(`SELECT number, reason, (SELECT synced_at FROM repos) FROM gaps`, "5|failed|NULL")
	w.Intercept = nil
	w.sync()
	w.want(`SELECT count(*), (SELECT count(*) FROM gaps) FROM prs`, "8|0")
}

func TestAnOutageEndsTheRunWithoutFallingBackWholesale(t *testing.T) {
	w := newWorld(t)
	manyPulls(w, 40)
	down := false
	w.Intercept = func(out http.ResponseWriter, _ *http.Request, query string) bool {
		if down = down || strings.Contains(query, "...Header"); down && query != "" {
			out.WriteHeader(http.StatusBadGateway)
		}
		return down && query != ""
	}
	if report, err := w.try(t.Context()); !errors.Is(err, scrape.ErrUnfinished) || report.Pulls > 1 {
		t.Fatalf("read %d, with %v", report.Pulls, err)
	}
}

func TestAnOwner(t *testing.T) {
	w := newWorld(t)
	w.repo.Open("one")
	w.AddRepo("o/Sandbox-1").Open("excluded")
	w.AddRepo("o/fork").Fork = true
	w.AddRepo("o/attic").Archived = true
	w.AddRepo("o/broken").Open("two")
	w.targets = []store.Target{{Name: "O", TargetOptions: store.TargetOptions{Exclude: []string{"sandbox-*"}, NoForks: true, NoArchived: true}}}
	w.failWhen(`name: "broken"`, http.StatusBadGateway, "")
	if _, err := w.try(t.Context()); !errors.Is(err, scrape.ErrUnfinished) {
		t.Fatalf("got %v", err)
	}
	w.want(`SELECT repo, title FROM prs`, "o/r|one")
	w.Intercept = nil
	w.AddRepo("o/zebra")
	var order []string
	for _, r := range w.sync().Repos {
		order = append(order, r.Repo)
	}
	if want := []string{"o/broken", "o/zebra", "o/r"}; !slices.Equal(order, want) {
		t.Errorf("synced %q, want the stalest first: %q", order, want)
	}
	w.Repos = w.Repos[1:]
	w.sync()
	w.want(`SELECT repo, reason FROM gaps`, "o/r|unavailable")
}

func TestSinceAndSinglePullRequestsLeaveAGapUntilAllIsRead(t *testing.T) {
	eachAPI(t, func(w *world) {
		manyPulls(w, 6)
		const held = `SELECT group_concat(number), (SELECT reason FROM gaps WHERE number IS NULL) FROM prs`
		w.targets = []store.Target{{Name: "o/r#2"}}
		w.sync()
		w.want(held, "2|partial")
		w.targets = []store.Target{{Name: "o/r", TargetOptions: store.TargetOptions{Since: w.repo.Pulls[4].Pull.UpdatedAt}}}
		w.sync()
		w.sync()
		w.want(held, "2,5,6|partial")
		w.targets[0].Since = ""
		w.sync()
		w.want(held, "1,2,3,4,5,6|NULL")
	})
}
