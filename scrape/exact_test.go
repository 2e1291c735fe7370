package scrape_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/prarchive/prarchive/scrape/demo"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/storetest"
)

func TestIDsAbove32Bits(t *testing.T) {
	eachAPI(t, func(w *world) {
		story := w.repo.Open("big ids")
		w.Clock.LastID = 1<<53 + 1 // a float could not hold the next ones
		story.Comment(bob, "hello").Event(model.ClosedEvent, bob, "")
		w.sync()
		w.want(`SELECT kind, github_id FROM timeline WHERE seq > 1`, "commented|9007199254740994", "closed|9007199254740995")
	})
}

func TestNullAuthors(t *testing.T) {
	eachAPI(t, func(w *world) {
		var nobody model.Account
		story := w.repo.Open("left").Comment(nobody, "gone").Review(nobody, model.Approved, "").Thread("@@", "note", false).Comment(app, "beep")
		story.Pull.Author = nobody
		w.sync()
		w.want(`SELECT author, author_id, author_type FROM prs UNION ALL SELECT author, author_id, author_type FROM reviews
			UNION ALL SELECT author, author_id, author_type FROM review_comments`, "NULL|NULL|NULL", "NULL|NULL|NULL", "NULL|NULL|NULL")
		w.want(`SELECT actor, actor_type, body FROM timeline WHERE kind = 'commented'`, "NULL|NULL|gone", "helper[bot]|bot|beep")
	})
}

func TestEachTextHasItsOwnReactions(t *testing.T) {
	eachAPI(t, func(w *world) {
		all := model.Reactions{ThumbsUp: 1, ThumbsDown: 2, Laugh: 3, Hooray: 4, Confused: 5, Heart: 6, Rocket: 7, Eyes: 8}
		story := w.repo.Open("liked")
		for _, reactions := range []model.Reactions{{}, all, {Eyes: 1}, {}, {Eyes: 10}, all} {
			story.Comment(app, "same").Last().Reactions = reactions
		}
		w.sync()
		const eight = "+1=1 -1=2 laugh=3 hooray=4 confused=5 heart=6 rocket=7 eyes=8"
		w.want(`SELECT (SELECT group_concat(reaction || '=' || count, ' ' ORDER BY count) FROM reactions WHERE github_id = t.github_id)
			FROM timeline AS t WHERE kind = 'commented' ORDER BY seq`, "NULL", eight, "eyes=1", "NULL", "eyes=10", eight)
	})
}

func TestDeletedFork(t *testing.T) {
	eachAPI(t, func(w *world) {
		w.repo.Open("from a fork").Pull.HeadRepo = ""
		w.sync()
		w.want(`SELECT head_repo, head_ref, merge_sha FROM prs`, "NULL|topic-1|NULL")
	})
}

func TestNULInText(t *testing.T) {
	eachAPI(t, func(w *world) {
		w.repo.Open("a\x00b").Comment(bob, "c\x00d")
		w.sync()
		w.want(`SELECT title, length(title) FROM prs`, "a\ufffdb|3")
		w.want(`SELECT body FROM timeline ORDER BY seq`, "a\ufffdb", "c\ufffdd")
		w.options.Full = true
		w.sync()
		w.want(`SELECT count(*) FROM revisions`, "0")
	})
}

func Test101Commits(t *testing.T) {
	eachAPI(t, func(w *world) {
		story := w.repo.Open("step 1")
		for i := 2; i <= 101; i++ {
			story.Commit(bob, fmt.Sprint("step ", i))
		}
		w.sync()
		w.want(`SELECT count(DISTINCT sha), count(author) FROM commits`, "101|101")
		w.want(`SELECT body, actor FROM timeline WHERE seq = 101`, "step 101|Bob")
	})
}

func Test144Files(t *testing.T) {
	eachAPI(t, func(w *world) {
		p := &w.repo.Open("wide").Pull
		p.Files, p.Size.Files = nil, 144
		for i := range 144 {
			p.Files = append(p.Files, model.File{Path: fmt.Sprint("f", i), Additions: i})
		}
		w.sync()
		w.want(`SELECT count(*), sum(additions) FROM pr_files`, "144|10296")
	})
}

func TestEveryNestedListIsPagedToItsEnd(t *testing.T) {
	w := newWorld(t)
	story := w.repo.Open("long").Review(bob, model.ReviewCommented, "").Comment(bob, "v0")
	for i := range 120 {
		story.Thread("@@", fmt.Sprint("note ", i), i%2 == 0)
		w.repo.Label(story, model.Labeled, fmt.Sprint("label ", i))
		story.Pull.Closes = append(story.Pull.Closes, model.Ref{Repo: "o/r", Number: 500 + i})
	}
	for i := range 160 {
		story.Reply(ann, fmt.Sprint("reply ", i))
	}
	for i := range 45 {
		story.After(1).Edit(fmt.Sprint("v", i), fmt.Sprint("v", i+1))
	}
	w.sync()
	w.want(`SELECT count(*), count(DISTINCT thread_id), sum(resolved) FROM review_comments`, "280|120|60")
	w.want(`SELECT (SELECT count(*) FROM pr_labels), (SELECT count(*) FROM pr_closing_issues), (SELECT count(*) FROM revisions)`, "120|120|45")
}

func busyPull(w *world) {
	story := w.repo.Open("first title").Ask(ann, bob).Event(model.Milestoned, bob, "1.0").After(1).
		Review(bob, model.Approved, "fine").Thread("@@ -1 +1 @@", "why?", true).Reply(ann, "because").Dismiss(ann, bob).
		Event(model.Renamed, ann, "second title").ForcePush(ann, "again").Comment(bob, "thanks").MentionedIn(bob, 7, "")
	story.Items[len(story.Items)-2].Reactions.Heart = 2
	story.Pull.Assignees = []model.Account{ann}
	w.repo.Label(story, model.Labeled, "bug")
	story.After(1).Merge(bob).Event(model.Referenced, bob, demo.Hash("elsewhere"))
}

func TestBothAPIsGiveTheSameRows(t *testing.T) {
	w := newWorld(t)
	busyPull(w)
	viaREST := w.other("rest.db")
	viaREST.options.Via = model.REST
	w.sync()
	viaREST.sync()
	storetest.Same(t, w.db, viaREST.db, append(storetest.All("reviews", "commits", "label_changes", "milestone_changes", "pr_labels", "pr_files", "pr_assignees", "reactions"),
		`SELECT seq, key, kind, github_id, occurred_at, actor, actor_id, actor_type, subject, body FROM timeline`,
		`SELECT title, body, state, author, merged_by, merge_sha, closed_at, milestone, url FROM prs`,
		`SELECT github_id, review_id, thread_id, author, path, line, diff_hunk, body FROM review_comments`)...)
	w.want(`SELECT group_concat(kind, ' ') FROM timeline`,
		"review_requested milestoned reviewed review_dismissed renamed committed head_ref_force_pushed commented cross_referenced labeled merged closed referenced")
	w.want(`SELECT state, submitted_state, dismissed_at FROM reviews`, "dismissed|approved|2026-03-01T14:00:00Z")
	w.want(`SELECT checks_state, kind, reaction, count FROM prs JOIN reactions USING (number)`, "success|commented|heart|2")
}

func TestOneAPIDoesNotSpoilTheOther(t *testing.T) {
	w := newWorld(t)
	busyPull(w)
	for _, via := range []model.Source{model.REST, model.GraphQL, model.REST} {
		w.options.Via, w.options.Full = via, true
		w.sync()
	}
	w.want(`SELECT count(*), min(sources), max(sources) FROM timeline`, "13|graphql,rest|graphql,rest")
	w.want(`SELECT length(before_sha), (SELECT sum(resolved) FROM review_comments), (SELECT checks_state FROM prs) FROM force_pushes`, "40|2|success")
	w.want(`SELECT kind FROM vanished UNION ALL SELECT kind FROM revisions`)
}

func TestATypeThatTheCodeHasNeverMetKeepsItsOperands(t *testing.T) {
	w := newWorld(t)
	w.repo.Open("new").Event("warped", bob, "")
	w.sync()
	w.want(`SELECT kind, actor, detail ->> 'factor', detail ->> 'label' FROM timeline WHERE seq = 2`, "warped|Bob|9|sideways")
}

func TestWhatATokenCannotReadIsAGapUntilAWiderOneReadsIt(t *testing.T) {
	w := newWorld(t)
	for range 5 {
		w.repo.Open("scoped").Ask(ann, model.Account{Login: "o/core", ID: 5, Type: model.Team}).Event("added_to_project_v2", bob, "")
	}
	const rows = `SELECT DISTINCT kind, github_id > 0, actor, subject FROM timeline WHERE seq > 1`
	w.sync()
	w.sync()
	w.want(rows, "review_requested|1|ann|NULL", "added_to_project_v2|1|NULL|NULL")
	w.want(`SELECT count(DISTINCT number), reason FROM gaps GROUP BY reason`, "5|scope")
	w.WideScopes = true
	w.sync()
	w.want(rows, "review_requested|1|ann|o/core", "added_to_project_v2|1|Bob|NULL")
	w.want(`SELECT * FROM gaps`)
	w.WideScopes, w.options.Full = false, true
	w.sync()
	w.want(rows, "review_requested|1|ann|o/core", "added_to_project_v2|1|Bob|NULL")
}

func manyPulls(w *world, count int) {
	for i := range count {
		story := w.repo.Open(fmt.Sprint("change ", i))
		for range i % 7 {
			story.Event("subscribed", bob, "")
		}
		story.Merge(bob)
	}
}

func TestBatchesLoseNothingUnderAnyCap(t *testing.T) {
	for _, limit := range []int{1, 9, 40, 120} {
		t.Run(fmt.Sprint(limit), func(t *testing.T) {
			w := newWorld(t)
			manyPulls(w, 70)
			w.Cap = limit
			w.sync()
			w.want(`SELECT kind, count(*) FROM timeline GROUP BY 1`, "closed|70", "committed|70", "merged|70", "subscribed|210")
		})
	}
}

func TestReplayCatchesLossesThatCountingCannot(t *testing.T) {
	w := newWorld(t)
	manyPulls(w, 20)
	// Counts lose the same events in any batch, so the proof is fooled. Only one loss shows in a replay.
	culprit := w.repo.Pulls[3].Items[4].ID
	w.Drop = func(it model.Item) bool { return it.Kind == "subscribed" || it.ID == culprit }
	w.sync()
	w.want(`SELECT kind, count(*) FROM timeline GROUP BY 1`, "closed|20", "committed|20", "merged|20", "subscribed|57")
}

func TestAFirstSyncIsCheap(t *testing.T) {
	w := newWorld(t)
	manyPulls(w, 300)
	if report := w.sync(); report.Pulls != 300 || report.Units > 40 {
		t.Errorf("%d pull requests for %d units", report.Pulls, report.Units)
	}
}

func TestBatchesShrinkAfterTimeouts(t *testing.T) {
	w := newWorld(t)
	manyPulls(w, 60)
	w.Intercept = func(out http.ResponseWriter, _ *http.Request, query string) bool {
		heavy := strings.Count(query, "...Header") > 8
		if heavy {
			out.WriteHeader(http.StatusGatewayTimeout)
		}
		return heavy
	}
	w.sync()
	w.want(`SELECT count(*), min(sources), max(sources) FROM timeline WHERE kind = 'merged'`, "60|graphql|graphql")
}

func TestRESTReadsWhatGraphQLAlwaysFailsOn(t *testing.T) {
	w := newWorld(t)
	manyPulls(w, 9)
	w.failWhen("pullRequest(number: 4) { ...Header", http.StatusOK, `{"errors":[{"message":"Something went wrong while executing your query."}]}`)
	w.sync()
	w.want(`SELECT sources, count(*), min(number) FROM timeline WHERE kind = 'merged' GROUP BY 1`, "graphql|8|1", "rest|1|4")
	w.want(`SELECT number, reason FROM gaps`, "4|source")
}

func TestAnArchiveHoldsOneGitHub(t *testing.T) {
	w := newWorld(t)
	w.repo.Host = "ghe.example.com"
	w.repo.Open("inside")
	w.sync()
	w.want(`SELECT url FROM prs`, "https://ghe.example.com/o/r/pull/1")
	w.repo.Host = "github.com"
	if _, err := w.try(t.Context()); err == nil || !strings.Contains(err.Error(), "this one holds ghe.example.com") {
		t.Errorf("got %v", err)
	}
}

func TestGrowingTimelinesAreNotProvedBatchByBatch(t *testing.T) {
	w := newWorld(t)
	for i := range 8 * 30 {
		pull := w.repo.Open("Longer than the last")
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
	w.sync()
	w.want(`SELECT count(*) FROM timeline WHERE kind = 'subscribed'`, "1080")
	// The longest batch takes a proof of two counts. So does the next longest, which is not clearly under it.
	if counts != 4 {
		t.Errorf("%d queries counted a batch again", counts)
	}
}
