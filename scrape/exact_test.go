package scrape_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/prarchive/prarchive/scrape/githubtest"
	"github.com/prarchive/prarchive/scrape/scrapetest"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/storetest"
)

var ann, bob, app = githubtest.Ann, githubtest.Bob, githubtest.App

func TestIDsAbove32Bits(t *testing.T) {
	scrapetest.EachAPI(t, func(w *scrapetest.World) {
		story := w.Repo.Open("big ids")
		w.Clock.LastID = 1<<53 + 1 // a float could not hold the next ones
		story.Comment(bob, "hello").Event(model.ClosedEvent, bob, "")
		w.Sync()
		w.Want(`SELECT kind, github_id FROM timeline WHERE seq > 1`,
			"commented|9007199254740994", "closed|9007199254740995")
	})
}

func TestNullAuthors(t *testing.T) {
	scrapetest.EachAPI(t, func(w *scrapetest.World) {
		var nobody model.Account
		story := w.Repo.Open("left").Comment(nobody, "gone").Review(nobody, model.Approved, "").
			Thread("@@", "note", false).Comment(app, "beep")
		story.Pull.Author = nobody
		w.Sync()
		w.Want(`
			SELECT author, author_id, author_type FROM prs UNION ALL SELECT author, author_id, author_type FROM reviews
			UNION ALL SELECT author, author_id, author_type FROM review_comments`,
			"NULL|NULL|NULL", "NULL|NULL|NULL", "NULL|NULL|NULL")
		w.Want(`SELECT actor, actor_type, body FROM timeline WHERE kind = 'commented'`,
			"NULL|NULL|gone", "helper[bot]|bot|beep")
	})
}

func TestEachTextHasItsOwnReactions(t *testing.T) {
	scrapetest.EachAPI(t, func(w *scrapetest.World) {
		all := model.Reactions{
			ThumbsUp: 1, ThumbsDown: 2, Laugh: 3, Hooray: 4, Confused: 5, Heart: 6, Rocket: 7, Eyes: 8,
		}
		story := w.Repo.Open("liked")
		for _, reactions := range []model.Reactions{{}, all, {Eyes: 1}, {}, {Eyes: 10}, all} {
			story.Comment(app, "same").Last().Reactions = reactions
		}
		w.Sync()
		const eight = "+1=1 -1=2 laugh=3 hooray=4 confused=5 heart=6 rocket=7 eyes=8"
		w.Want(`
			SELECT (SELECT group_concat(reaction || '=' || count, ' ' ORDER BY count) FROM reactions
			    WHERE github_id = t.github_id)
			FROM timeline AS t WHERE kind = 'commented' ORDER BY seq`,
			"NULL", eight, "eyes=1", "NULL", "eyes=10", eight)
	})
}

func TestDeletedFork(t *testing.T) {
	scrapetest.EachAPI(t, func(w *scrapetest.World) {
		w.Repo.Open("from a fork").Pull.HeadRepo = ""
		w.Sync()
		w.Want(`SELECT head_repo, head_ref, merge_sha FROM prs`, "NULL|topic-1|NULL")
	})
}

func TestNULInText(t *testing.T) {
	scrapetest.EachAPI(t, func(w *scrapetest.World) {
		w.Repo.Open("a\x00b").Comment(bob, "c\x00d")
		w.Sync()
		w.Want(`SELECT title, length(title) FROM prs`, "a\ufffdb|3")
		w.Want(`SELECT body FROM timeline ORDER BY seq`, "a\ufffdb", "c\ufffdd")
		w.Options.Full = true
		w.Sync()
		w.Want(`SELECT count(*) FROM revisions`, "0")
	})
}

func Test101Commits(t *testing.T) {
	scrapetest.EachAPI(t, func(w *scrapetest.World) {
		story := w.Repo.Open("step 1")
		for i := 2; i <= 101; i++ {
			story.Commit(bob, fmt.Sprint("step ", i))
		}
		w.Sync()
		w.Want(`SELECT count(DISTINCT sha), count(author) FROM commits`, "101|101")
		w.Want(`SELECT body, actor FROM timeline WHERE seq = 101`, "step 101|Bob")
	})
}

func Test144Files(t *testing.T) {
	scrapetest.EachAPI(t, func(w *scrapetest.World) {
		p := &w.Repo.Open("wide").Pull
		p.Files, p.Size.Files = nil, 144
		for i := range 144 {
			p.Files = append(p.Files, model.File{Path: fmt.Sprint("f", i), Additions: i})
		}
		w.Sync()
		w.Want(`SELECT count(*), sum(additions) FROM pr_files`, "144|10296")
	})
}

func TestEveryNestedListIsPagedToItsEnd(t *testing.T) {
	w := scrapetest.NewWorld(t)
	story := w.Repo.Open("long").Review(bob, model.ReviewCommented, "").Comment(bob, "v0")
	for i := range 120 {
		story.Thread("@@", fmt.Sprint("note ", i), i%2 == 0)
		w.Repo.Label(story, model.Labeled, fmt.Sprint("label ", i))
		story.Pull.Closes = append(story.Pull.Closes, model.Ref{Repo: "o/r", Number: 500 + i})
	}
	for i := range 160 {
		story.Reply(ann, fmt.Sprint("reply ", i))
	}
	for i := range 45 {
		story.After(1).Edit(fmt.Sprint("v", i), fmt.Sprint("v", i+1))
	}
	w.Sync()
	w.Want(`SELECT count(*), count(DISTINCT thread_id), sum(resolved) FROM review_comments`, "280|120|60")
	w.Want(`
		SELECT (SELECT count(*) FROM pr_labels), (SELECT count(*) FROM pr_closing_issues),
		       (SELECT count(*) FROM revisions)`, "120|120|45")
}

func TestBothAPIsGiveTheSameRows(t *testing.T) {
	w := scrapetest.NewWorld(t)
	scrapetest.BusyPull(w)
	viaREST := w.Other("rest.db")
	viaREST.Options.Via = model.REST
	w.Sync()
	viaREST.Sync()
	storetest.Same(t, w.DB, viaREST.DB, append(storetest.All("reviews", "commits", "label_changes", "milestone_changes",
		"pr_labels", "pr_files", "pr_assignees", "reactions"),
		`SELECT seq, key, kind, github_id, occurred_at, actor, actor_id, actor_type, subject, body FROM timeline`,
		`SELECT title, body, state, author, merged_by, merge_sha, closed_at, milestone, url FROM prs`,
		`SELECT github_id, review_id, thread_id, author, path, line, diff_hunk, body FROM review_comments`)...)
	w.Want(`SELECT group_concat(kind, ' ') FROM timeline`,
		"review_requested milestoned reviewed review_dismissed renamed committed head_ref_force_pushed commented "+
			"cross_referenced labeled merged closed referenced")
	w.Want(`SELECT state, submitted_state, dismissed_at FROM reviews`, "dismissed|approved|2026-03-01T14:00:00Z")
	w.Want(`SELECT checks_state, kind, reaction, count FROM prs JOIN reactions USING (number)`,
		"success|commented|heart|2")
}

func TestOneAPIDoesNotSpoilTheOther(t *testing.T) {
	w := scrapetest.NewWorld(t)
	scrapetest.BusyPull(w)
	for _, via := range []model.Source{model.REST, model.GraphQL, model.REST} {
		w.Options.Via, w.Options.Full = via, true
		w.Sync()
	}
	w.Want(`SELECT count(*), min(sources), max(sources) FROM timeline`, "13|graphql,rest|graphql,rest")
	w.Want(`
		SELECT length(before_sha), (SELECT sum(resolved) FROM review_comments), (SELECT checks_state FROM prs)
		FROM force_pushes`, "40|2|success")
	w.Want(`SELECT kind FROM vanished UNION ALL SELECT kind FROM revisions`)
}

func TestATypeThatTheCodeHasNeverMetKeepsItsOperands(t *testing.T) {
	w := scrapetest.NewWorld(t)
	w.Repo.Open("new").Event("warped", bob, "")
	w.Sync()
	w.Want(`SELECT kind, actor, detail ->> 'factor', detail ->> 'label' FROM timeline WHERE seq = 2`,
		"warped|Bob|9|sideways")
}

func TestWhatATokenCannotReadIsAGapUntilAWiderOneReadsIt(t *testing.T) {
	w := scrapetest.NewWorld(t)
	for range 5 {
		w.Repo.Open("scoped").Ask(ann, model.Account{Login: "o/core", ID: 5, Type: model.Team}).
			Event("added_to_project_v2", bob, "")
	}
	const rows = `SELECT DISTINCT kind, github_id > 0, actor, subject FROM timeline WHERE seq > 1`
	w.Sync()
	w.Sync()
	w.Want(rows, "review_requested|1|ann|NULL", "added_to_project_v2|1|NULL|NULL")
	w.Want(`SELECT count(DISTINCT number), reason FROM gaps GROUP BY reason`, "5|scope")
	w.WideScopes = true
	w.Sync()
	w.Want(rows, "review_requested|1|ann|o/core", "added_to_project_v2|1|Bob|NULL")
	w.Want(`SELECT * FROM gaps`)
	w.WideScopes, w.Options.Full = false, true
	w.Sync()
	w.Want(rows, "review_requested|1|ann|o/core", "added_to_project_v2|1|Bob|NULL")
}

func TestBatchesLoseNothingUnderAnyCap(t *testing.T) {
	for _, limit := range []int{1, 9, 40, 120} {
		t.Run(fmt.Sprint(limit), func(t *testing.T) {
			w := scrapetest.NewWorld(t)
			scrapetest.ManyPulls(w, 70)
			w.Cap = limit
			w.Sync()
			w.Want(`SELECT kind, count(*) FROM timeline GROUP BY 1`,
				"closed|70", "committed|70", "merged|70", "subscribed|210")
		})
	}
}

func TestReplayCatchesLossesThatCountingCannot(t *testing.T) {
	w := scrapetest.NewWorld(t)
	scrapetest.ManyPulls(w, 20)
	// Counts lose the same events in any batch, so the proof is fooled. Only one loss shows in a replay.
	culprit := w.Repo.Pulls[3].Items[4].ID
	w.Drop = func(it model.Item) bool { return it.Kind == "subscribed" || it.ID == culprit }
	w.Sync()
	w.Want(`SELECT kind, count(*) FROM timeline GROUP BY 1`, "closed|20", "committed|20", "merged|20", "subscribed|57")
}

func TestAFirstSyncIsCheap(t *testing.T) {
	w := scrapetest.NewWorld(t)
	scrapetest.ManyPulls(w, 300)
	if report := w.Sync(); report.Pulls != 300 || report.Units > 40 {
		t.Errorf("%d pull requests for %d units", report.Pulls, report.Units)
	}
}

func TestBatchesShrinkAfterTimeouts(t *testing.T) {
	w := scrapetest.NewWorld(t)
	scrapetest.ManyPulls(w, 60)
	w.Intercept = func(out http.ResponseWriter, _ *http.Request, query string) bool {
		heavy := strings.Count(query, "...Header") > 8
		if heavy {
			out.WriteHeader(http.StatusGatewayTimeout)
		}
		return heavy
	}
	w.Sync()
	w.Want(`SELECT count(*), min(sources), max(sources) FROM timeline WHERE kind = 'merged'`, "60|graphql|graphql")
}

func TestRESTReadsWhatGraphQLAlwaysFailsOn(t *testing.T) {
	w := scrapetest.NewWorld(t)
	scrapetest.ManyPulls(w, 9)
	w.FailWhen("pullRequest(number: 4) { ...Header", http.StatusOK,
		`{"errors":[{"message":"Something went wrong while executing your query."}]}`)
	w.Sync()
	w.Want(`SELECT sources, count(*), min(number) FROM timeline WHERE kind = 'merged' GROUP BY 1`,
		"graphql|8|1", "rest|1|4")
	w.Want(`SELECT number, reason FROM gaps`, "4|source")
}

func TestAnArchiveHoldsOneGitHub(t *testing.T) {
	w := scrapetest.NewWorld(t)
	w.Repo.Host = "ghe.example.com"
	w.Repo.Open("inside")
	w.Sync()
	w.Want(`SELECT url FROM prs`, "https://ghe.example.com/o/r/pull/1")
	w.Repo.Host = "github.com"
	if _, err := w.Try(t.Context()); err == nil || !strings.Contains(err.Error(), "this one holds ghe.example.com") {
		t.Errorf("got %v", err)
	}
}

func TestGrowingTimelinesAreNotProvedBatchByBatch(t *testing.T) {
	w := scrapetest.NewWorld(t)
	for i := range 8 * 30 {
		pull := w.Repo.Open("Longer than the last")
		for range 1 + i/30 {
			pull.Event("subscribed", bob, "")
		}
	}
	counts := 0
	w.Intercept = func(_ http.ResponseWriter, _ *http.Request, query string) bool {
		if strings.Contains(query, "timelineItems(first: 1) { totalCount }") {
			counts++
		}
		return false
	}
	w.Sync()
	w.Want(`SELECT count(*) FROM timeline WHERE kind = 'subscribed'`, "1080")
	// The longest batch takes a proof of two counts. So does the next longest, which is not clearly under it.
	if counts != 4 {
		t.Errorf("%d queries counted a batch again", counts)
	}
}
