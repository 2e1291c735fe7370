package page_test

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/prarchive/prarchive/scrape/page"
	"github.com/prarchive/prarchive/store/model"
)

func fixture(t testing.TB) string {
	t.Helper()
	text, err := os.ReadFile("../../testdata/saved/rails.html")
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func parse(text string) (*model.Snapshot, error) {
	document, err := page.Parse([]byte(text))
	if err != nil {
		return nil, err
	}
	return document.Snapshot()
}

func mustParse(t *testing.T, text string) *model.Snapshot {
	t.Helper()
	snapshot, err := parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return snapshot
}

func describe(items []model.Item) string {
	var lines []string
	for _, it := range items {
		lines = append(lines, strings.Join(strings.Fields(fmt.Sprintln(it.Kind, it.ID, it.Actor.Login,
			fmt.Sprintf("%.12s %.12s", it.Prior, it.Subject), it.Body)), " "))
	}
	return strings.Join(lines, "; ")
}

func TestRailsPage(t *testing.T) {
	s := mustParse(t, fixture(t))
	p := s.Pull
	header := fmt.Sprintln(s.Repo, p.Number, p.ID, p.Title, p.State, p.Author.Login, p.MergedBy.Login, p.CreatedAt,
		p.MergedAt, p.BaseRef, p.HeadRepo, p.HeadRef, p.Milestone, p.Labels, p.Body)
	if want := "{100 own/repo github.com } 7 70 Use `mmap` merged ann bob 2026-01-01T09:00:00Z 2026-01-02T09:00:00Z " +
		"main ann/repo fast 2.0 [{0 speed}] Café **faster**, see #3\n"; header != want {
		t.Errorf(" got %swant %s", header, want)
	}
	want := "committed 0 aaaaaaaaaaaa Use mmap It is faster.; commented 11 helper[bot] beep; reviewed 21 " +
		"changes_requ; review_comment 31 why?; " +
		"review_comment 32 scanner[bot] *raw*; review_comment 33; review_comment 34; merged 49 bob bbbbbbbbbbbb"
	if got := describe(s.Items); got != want {
		t.Errorf(" got %s\nwant %s", got, want)
	}
	first, collapsed := s.Items[3], s.Items[6]
	got := fmt.Sprintln(first.Path, first.Line, first.Hunk, first.ReviewID, collapsed.ThreadID, collapsed.Resolved,
		collapsed.Path == "", collapsed.Silent&model.FieldBody != 0)
	if got != "io.go 4 +mmap() 21 33 true true true\n" {
		t.Errorf("threads: %s", got)
	}
}

func TestACommentSaysThatItWasEdited(t *testing.T) {
	const comment = `id="issuecomment-11"`
	before, after, _ := strings.Cut(fixture(t), comment)
	for mark, want := range map[string]string{
		"":                  "",
		"• edited":          `{"edited":true}`,
		"• edited by ann-b": `{"edited_by":"ann-b","edited":true}`,
	} {
		marked := strings.Replace(after, ">", `><span class="js-comment-edit-history">`+mark+`</span>`, 1)
		if got := mustParse(t, before+comment+marked).Items[1].Detail; got != want {
			t.Errorf("%q gives %s, want %s", mark, got, want)
		}
	}
}

func TestReactHeader(t *testing.T) {
	const drawn = `<div><span data-status="draft">Draft</span><a href="/own/repo/tree/dev">dev</a><a ` +
		`href="/ann/repo/tree/a/b">a/b</a></div>`
	data := func(number int) string {
		return fmt.Sprintf(`<script data-target="react-app.embeddedData">{"payload":
		{"pullRequestsLayoutRoute":{"repository":{"id":5,"name":"repo","ownerLogin":"own"},
			"pullRequest":{"number":%d,"state":"CLOSED","baseBranch":"main","headBranch":"x",
		"headSha":"abc","closedTime":"2026-02-02T00:00:00Z"}}}}</script>`, number)
	}
	for header, want := range map[string]string{
		data(7):          "closed false main x abc 2026-02-02T00:00:00Z",
		drawn:            "open true dev a/b  ", // SingleFile drops scripts
		data(99) + drawn: "open true dev a/b  ", // the JSON of the page visited before
	} {
		p := mustParse(t, strings.Replace(fixture(t), `<div class="gh-header-meta">`,
			"<header>"+header+"</header><div>", 1)).Pull
		got := strings.TrimSuffix(fmt.Sprintln(p.State, p.Draft, p.BaseRef, p.HeadRef, p.HeadSHA, p.ClosedAt), "\n")
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

var shorthand = strings.NewReplacer(
	"{bob}", `<a class="author" href="/bob">bob</a>`, "{ann}", `<a href="https://github.com/ann">ann</a>`, "{team}",
	`<a href="/orgs/own/teams/core">own/core</a>`,
	"{A}", `<a class="IssueLabel" data-name="and removed">x</a>`, "{B}", `<a class="IssueLabel">B</a>`,
	"{1.0}", `<a href="/own/repo/milestone/1">1.0</a>`, "{2.0}", `<a href="/own/repo/milestone/2">2.0</a>`,
	"{fast}", `<span class="commit-ref">fast</span>`, "{main}", `<span class="commit-ref">main</span>`,
	"{push}", `<a href="/own/repo/compare/`+strings.Repeat("1", 40)+".."+strings.Repeat("2", 40)+`">force-pushed</a>`,
	"{sha}", `<a href="/own/repo/commit/`+strings.Repeat("3", 40)+`">3333333</a>`)

func withRows(t testing.TB, rows string) string {
	return strings.Replace(fixture(t), "<!-- rows -->", shorthand.Replace(rows), 1)
}

// added gives the items that withRows has put between the fixture's own.
func added(s *model.Snapshot) string { return describe(s.Items[7 : len(s.Items)-1]) }

func TestEveryWording(t *testing.T) {
	for wording, want := range map[string]string{
		"{bob} added the {A} label": "labeled 40 bob and removed",
		"{bob} added {A} and removed {B} labels": "labeled 40 bob and removed; " +
			"unlabeled 0 bob B",
		"{bob} removed {A} {B} labels": "unlabeled 40 bob and removed; " +
			"unlabeled 0 bob B",
		"{bob} added this to the {1.0} milestone":     "milestoned 40 bob 1.0",
		"{bob} removed this from the {1.0} milestone": "demilestoned 40 bob 1.0",
		"{bob} modified the milestones: " +
			"{1.0}, {2.0}": "demilestoned 40 bob 1.0; milestoned 0 bob 2.0",
		"{bob} {push} the {fast} branch": "head_ref_force_pushed 40 bob " +
			"111111111111 222222222222",
		"{bob} {push} the {main} branch": "base_ref_force_pushed 40 bob " +
			"111111111111 222222222222",
		"{bob} self-assigned this":                  "assigned 40 bob bob",
		"{bob} assigned {ann} and unassigned {bob}": "assigned 40 bob ann; unassigned 0 bob bob",
		"{bob} removed their assignment":            "unassigned 40 bob bob",
		"{bob} requested review from {team} and removed request for {ann}": "review_requested 40 bob own/core; " +
			"review_request_removed 0 bob ann",
		"{bob} requested review from a team and {ann} as code owners": "review_requested 40 bob; " +
			"review_requested 0 bob ann",
		"{bob} self-requested a review":                                    "review_requested 40 bob bob",
		"{bob} review requested due to automatic review settings":          "review_requested 40 bob",
		"{bob} changed the title <del>a <code>b</code></del> <ins>c</ins>": "renamed 40 bob a `b` c",
		"{bob} reopened this":                                              "reopened 40 bob",
		"{bob} <form>Restore branch</form> deleted the {fast} branch":      "head_ref_deleted 40 bob",
		"{bob} restored the {fast} branch":                                 "head_ref_restored 40 bob",
		"{bob} changed the base branch from {fast} to {main}":              "base_ref_changed 40 bob fast main",
		"Base automatically changed from {fast} to {main}":                 "automatic_base_change_succeeded 40",
		"{bob} added this pull request to the merge queue":                 "added_to_merge_queue 40 bob",
		"{bob} removed this pull request from the merge queue due to x":    "removed_from_merge_queue 40 bob",
		"Merged via the queue into {main} with commit {sha}":               "merged 40 333333333333",
		"{bob} dismissed {ann}’s stale review via {sha}":                   "review_dismissed 40 bob",
		"{bob} enabled auto-merge (squash)":                                "auto_squash_enabled 40 bob",
		"{bob} locked as spam and limited conversation":                    "locked 40 bob",
		"{bob} sent {ann} to the Moon":                                     "unknown 40 bob bob sent ann to the Moon",
	} {
		s := mustParse(t, withRows(t, `<div class="TimelineItem" id="event-40">`+wording+
			`<time-ago datetime="2026-01-01T13:00:00Z">then</time-ago></div>`))
		if got := added(s); got != want || s.Items[7].OccurredAt != "2026-01-01T13:00:00Z" {
			t.Errorf("%s\n got %s\nwant %s", wording, got, want)
		}
	}
}

func TestRowsWithoutAnEventID(t *testing.T) {
	for rows, want := range map[string]string{
		`<div class="TimelineItem">{bob} mentioned this pull request <div id="ref-issue-5"><a ` +
			`href="/x/y/issues/3">Slow <span>#3</span></a></div></div>`: "cross_referenced 0 bob x/y#3",
		`<div class="TimelineItem"><div id="ref-commit-3333333">{bob} pushed a commit that referenced this pull ` +
			`request {sha}</div></div>`: "referenced 0 bob 333333333333",
		`<div class="js-timeline-item"><section>Something new</section></div>`: "unknown 0 Something new",
		`<div class="TimelineItem">{bob} and others added 3 ` +
			`commits</div>`: "",
		`<div id="pullrequestreview-23"><div class="TimelineItem">{bob} started a review</div><div ` +
			`class="comment-body">private</div></div>`: "",
		// The wrapper's id says that this row began with the removal.
		`<div class="js-timeline-item" data-gid="UNLE_kgAo"><div class="TimelineItem" id="event-40">{bob} added {B} ` +
			`and removed {B} labels</div></div>`: "unlabeled 40 bob B; labeled 0 bob B",
		// A comment cannot pass for a row.
		`<div id="issuecomment-12"><div class="comment-body"><div class="TimelineItem" id="event-1">closed ` +
			`this</div></div></div>`: "commented 12 closed this",
	} {
		if got := added(mustParse(t, withRows(t, rows))); got != want {
			t.Errorf("%s\n got %s\nwant %s", rows, got, want)
		}
	}
}

func TestWhatAPageHidesIsAGap(t *testing.T) {
	s := mustParse(t, withRows(t,
		`<div class="TimelineItem" id="event-40">{bob} {push} the {fast} branch 11 times, most recently</div>
		<form class="ajax-pagination-form" action="/more"><button>1,362 hidden items</button></form>`))
	for _, want := range []string{"11 force-pushes", "1,362 hidden items", "names 2 comments"} {
		if !slices.ContainsFunc(s.Gaps, func(g model.Gap) bool { return strings.Contains(g.Detail, want) }) {
			t.Errorf("no gap says %q: %v", want, s.Gaps)
		}
	}
	if s.Whole {
		t.Error("the page counts as whole")
	}
}

func TestBodiesBecomeMarkdown(t *testing.T) {
	for rendered, want := range map[string]string{
		`<p>This reverts commit <a class="commit-link" href="/o/r/commit/` + strings.Repeat("3", 40) +
			`"><tt>3333333</tt></a>.</p>`: "This reverts commit " + strings.Repeat("3", 40) + ".",
		`<p>cc <a class="user-mention" href="/a_b">@a_b</a>` +
			` now</p>`: "cc @a_b now",
		`<ul><li><input class="task-list-item-checkbox" checked> ` +
			`done</li></ul>`: "- [x] done",
		`<div class="highlight highlight-source-go"><pre><span>a</span> &lt; ` +
			`b</pre></div>`: "```go\na < b\n```",
		`<img alt="x" src="https://example.com/i.png?jwt=changes-hourly">`: "![x](https://example.com/i.png)",
	} {
		s := mustParse(t, withRows(t, `<div id="issuecomment-12"><div class="comment-body">`+rendered+`</div></div>`))
		if got := s.Items[7].Body; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestNothingIsAnEmptySuccess(t *testing.T) {
	good := fixture(t)
	for want, text := range map[string]string{
		"sign-in page":    `<title>Sign in to GitHub · GitHub</title><form action="/session"></form>`,
		"error page":      `<title>Unicorn! · GitHub</title>`,
		"issue's page":    `<title>Slow · Issue #3 · own/repo · GitHub</title>`,
		"no conversation": strings.ReplaceAll(good, "js-discussion", "renamed"),
		"open, closed":    strings.ReplaceAll(good, "gh-header-meta", "renamed"),
		"no description":  strings.ReplaceAll(good, "comment-body", "renamed"),
		"no timeline rows": upTo(good, `<div class="js-timeline-item">`) +
			"<article>ann merged this</article></div></html>",
		"cut short":          upTo(good, "beep") + "be",
		"nested deeper than": strings.Repeat("<div>", page.MaxDepth+1),
	} {
		if _, err := parse(text); !errors.Is(err, page.ErrUnreadable) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(fixture(f))
	f.Add(withRows(f, `<div class="TimelineItem" id="event-40">{bob} requested review from a team and {ann} added `+
		`{A} {1.0} {push} {sha}</div>`))
	f.Fuzz(func(t *testing.T, text string) {
		s, err := parse(text)
		if err != nil {
			if !errors.Is(err, page.ErrUnreadable) {
				t.Fatalf("an error of no known sort: %v", err)
			}
			return
		}
		record := s.Record()
		if s.Pull.Number <= 0 || s.Pull.State == "" || s.ReadAt == 0 || len(record.Items) > len(s.Items) {
			t.Fatalf("accepted %+v", s.Pull)
		}
	})
}

// BenchmarkParse uses pages on which, as on real ones, most of the bytes are menus.
func BenchmarkParse(b *testing.B) {
	menu := strings.Repeat(`<button class="dropdown-item btn-link" data-view-component="true"><svg class="octicon" `+
		`viewBox="0 0 16 16"><path d="M8 9a1.5 1.5 0 1 0 0-3"/></svg>Copy link</button>`, 20)
	for _, megabytes := range []int{1, 4, 16} {
		var rows strings.Builder
		for id := 100; rows.Len() < megabytes<<20; id++ {
			fmt.Fprintf(&rows, `<div class="js-timeline-item"><div class="TimelineItem"><div id="issuecomment-%d">
				<a class="author" href="/ann">ann</a><details-menu>%s</details-menu>
				<div class="comment-body"><p>Some <em>words</em> and <code>code</code>.</p>
				<ul><li>one</li><li>two</li></ul></div></div></div>
				<div class="TimelineItem" id="event-%[1]d"><a class="author" href="/ann">ann</a>
				added the <a class="IssueLabel">bug</a> label</div></div>`, id, menu)
		}
		text := withRows(b, rows.String())
		b.Run(fmt.Sprint(megabytes, "MB"), func(b *testing.B) {
			for b.Loop() {
				if _, err := parse(text); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func upTo(text, mark string) string {
	before, _, _ := strings.Cut(text, mark)
	return before
}

func TestThreadsThatStandBesideTheirReview(t *testing.T) {
	const by = `<a class="author" href="/bo">bo</a> `
	s := mustParse(t, withRows(t, `<div class="js-timeline-item"><div class="discussion-item-review"><div `+
		`id="pullrequestreview-970">`+by+`reviewed</div>
		<div class="file js-comment-container"><a class="file-info" title="old.go"></a>
		<div id="discussion_r971">`+by+`<div class="comment-body">Why?</div></div><div id="discussion_r972">`+by+
		`<div class="comment-body">So.</div></div></div></div></div>`))
	var got string
	for _, it := range s.Items {
		if it.ID >= 970 && it.ID <= 972 {
			got += fmt.Sprintln(it.ID, it.ReviewID, it.ThreadID, it.Path+it.Body)
		}
	}
	if want := "970 0 0 \n971 970 971 old.goWhy?\n972 0 971 old.goSo.\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
