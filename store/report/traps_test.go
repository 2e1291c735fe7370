package report_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/prarchive/prarchive/scrape/demo"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/read"
	"github.com/prarchive/prarchive/store/report"
	"github.com/prarchive/prarchive/store/storetest"
)

// traps is a history in which bots, backports, drafts and ACKs would each give a wrong answer.
func traps(t *testing.T) string {
	ann, bob, cy, app := storetest.Ann, storetest.Bob, storetest.Cy, storetest.App
	open := func(number int, by model.Account, day, title string) *demo.Story {
		return demo.Open(number, by, model.Time("2026-"+day+"T00:00:00Z"), title, "")
	}
	// It waits 2 hours, is a draft for 100, waits 1, is in review for 3 and approved for 4, and is queued twice for 1.
	long := open(1, ann, "01-05", "Fix a leak").Ask(ann, bob).After(2).Event(model.ConvertToDraft, ann, "").
		After(100).Event(model.ReadyForReview, ann, "").After(1).Review(cy, model.ChangesRequested, "No").
		After(1).Dismiss(ann, cy).ForcePush(ann, "again").After(2)
	long.Comment(bob, "ACK "+long.Pull.HeadSHA).As("MEMBER").After(4).Event(model.AddedToMergeQueue, bob, "").
		After(0.5).
		Event(model.RemovedFromMergeQueue, bob, "").Event(model.AddedToMergeQueue, bob, "").After(0.5).Merge(bob)
	backport := open(2, ann, "01-12", "Fix a leak (backport #1)").After(1).Merge(bob)
	backport.Pull.BaseRef = "release-1"
	nacked := open(3, ann, "04-06", "Fix the cache").Touch("a/b/c/d.go", 1, 1).After(1).Comment(bob, "Concept NACK").
		Comment(cy, "NACK").After(1).Comment(cy, "I retract my NACK").After(1).Merge(ann)
	agent := open(4, model.NewAccount("Copilot", 9, "Bot"), "04-07", "Tidy").After(1).Merge(bob)
	bot := open(5, app, "04-08", "Bump").After(1).Event(model.ClosedEvent, bob, "")
	// An outsider's approval does not make it ready, and a bot's reminder does not make it fresh.
	idle := open(6, cy, "04-09", "Zip").After(24).Review(model.Account{Login: "dee", ID: 8}, model.Approved, "").
		As("NONE").
		After(24*40).Comment(app, "Is this alive?")
	draft := open(7, cy, "04-09", "Sketch").Event(model.ConvertToDraft, cy, "")
	var all []*model.Snapshot
	for _, s := range []*demo.Story{long, backport, nacked, agent, bot, idle, draft} {
		all = append(all, s.Snapshot())
	}
	return storetest.Archive(t, all...)
}

type trap struct {
	report  string
	options report.Options
	want    string
}

var (
	whole  = report.Options{By: report.Whole}
	spring = model.Period{Since: "2026-04-01T00:00:00Z", Until: "2026-06-30T23:59:59Z"}
)

var trapped = []trap{
	{"cycle-time", whole, "all|2|7.0|11.0"},
	{"cycle-time", report.Options{By: report.Year, Everyone: true, CountDrafts: true}, "2026|4|2.0|111.0"},
	{"cycle-time", report.Options{By: report.AuthorKind}, "agent|1|1.0|1.0 person|2|7.0|11.0"},
	{"cycle-time", report.Options{By: report.Quarter, WorkingHours: true}, "2026-Q1|1|6.0|6.0 2026-Q2|1|0.0|0.0"},
	{"cycle-time", report.Options{Period: spring, Compare: true},
		"2026-01-01..2026-03-31|1|11.0|11.0 2026-04-01..2026-06-30|1|3.0|3.0"},
	{"where-time-goes", report.Options{}, "2026-01|1|100.0|3.0|3.0|4.0|1.0|NULL|111.0 " +
		"2026-04|1|0.0|3.0|0.0|0.0|0.0|NULL|3.0"},
	{"time-to-approval", whole, "all|1|6.0|6.0|2.0|0"},
	{"time-to-approval", report.Options{By: report.Whole, FormalReviews: true}, "all|1|6.0|6.0|1.0|1"},
	{"review-requests", report.Options{}, "bob|1|1|6.0|6.0|0|0|0"},
	{"merge-queue", whole, "all|1|1|1|1.0|1.0"},
	{"landed-over-objections", report.Options{},
		"demo/lantern|3|2026-04-06|ann|ann|0|bob|NULL|0|Fix the cache " +
			"demo/lantern|1|2026-01-09|ann|bob|0|NULL|cy|0|Fix a leak"},
	{"landed-over-objections", report.Options{By: report.Year}, "2026|2"},
	{"landing-rate", report.Options{}, "agent|1|1|0|100.0|0|0.0 bot|1|0|1|0.0|0|NULL person|5|3|0|100.0|0|0.0"},
	{"new-contributors", whole, "all|2|0|13.5|1|1|50.0"},
	{"stale", report.Options{},
		"demo/lantern|7|2026-04-09|41.0|1|cy|NULL|Sketch|https://github.com/demo/lantern/pull/7 " +
			"demo/lantern|6|2026-04-10|40.0|0|cy|(unreviewed)|Zip|https://github.com/demo/lantern/pull/6"},
	{"waiting-on", report.Options{Each: true},
		"demo/lantern|6|(any reviewer)|unreviewed|41.0|cy|Zip|https://github.com/demo/lantern/pull/6"},
	{"who-knows", report.Options{Period: spring}, "demo/lantern|a/b/|1|1|1|ann (1)|100.0|1"},
	{"backports", report.Options{}, "demo/lantern|3|2026-04-06|NULL|NULL|none|NULL|NULL|Fix the cache " +
		"demo/lantern|1|2026-01-09|release-1|2|landed|2.4|NULL|Fix a leak"},
}

func TestReportsAvoidTheTraps(t *testing.T) {
	path := traps(t)
	for _, c := range trapped {
		if got := strings.Join(rowsOf(t, path, c.report, c.options), " "); got != c.want {
			t.Errorf("%s %+v:\n got %s\nwant %s", c.report, c.options, got, c.want)
		}
	}
}

func TestAnEmptyReportSaysWhyAndATableWordsDurations(t *testing.T) {
	archive := storetest.Open(t, traps(t))
	defer archive.Close()
	for _, c := range []trap{
		{"cycle-time", report.Options{Filter: storetest.Filter(t, "base:release-1")}, "--everyone"},
		{"cycle-time", report.Options{Period: model.Period{Since: "2030"}}, "that period"},
		{"cycle-time", report.Options{Filter: storetest.Filter(t, "label:none")}, "the filter"},
		{"reverts", report.Options{}, "no revert has landed"},
		{"where-time-goes", report.Options{}, "[2026-01 1 4.2 days 3 h 3 h 4 h 60 min <nil> 4.6 days]"},
		{"cycle-time", report.Options{Filter: storetest.Filter(t, "author:Copilot")}, "[2026-04 1 60 min 60 min]"},
	} {
		r, _ := report.Find(c.report)
		answer, err := r.Ask(t.Context(), archive, c.options)
		answer.WordDurations(false)
		if got := fmt.Sprint(answer.WhyEmpty, answer.All); err != nil || !strings.Contains(got, c.want) {
			t.Errorf("%s %+v: got %s, %v", c.report, c.options, got, err)
		}
	}
}

func TestReviewCommentsAloneAreLoad(t *testing.T) {
	s := storetest.Story(1, "x").Review(storetest.Bob, model.ReviewCommented, "").Thread("@@", "a", false).
		Reply(storetest.Ann, "b").Reply(storetest.Bob, "c")
	s.Items = slices.DeleteFunc(s.Items, func(it model.Item) bool { return it.Kind == model.Reviewed })
	got := rowsOf(t, storetest.Archive(t, s.Snapshot()), "review-load", report.Options{})
	if strings.Join(got, " ") != "bob|1|1|0|0|2026-01-01|2" {
		t.Errorf("got %q", got)
	}
}

func TestReleaseNotes(t *testing.T) {
	var all []read.Shipped
	for i, s := range []read.Shipped{
		{Title: "fix(net): a <leak>", Closes: []model.Ref{{Repo: "o/r", Number: 90}}, First: true},
		{Title: "feat!: new flags"}, {Title: "feat: taken back", Undone: true}, {Title: "Revert", Undoes: []int{3}},
		{Title: "feat: twice", Undone: true}, {Title: "Revert", Undoes: []int{5}, Undone: true},
		{Title: "Reland twice", Undoes: []int{6}}, {Title: "fix: a copy", Copy: true},
	} {
		s.Ref, s.Tag, s.At, s.Author, s.ByPerson, s.URL = model.Ref{Repo: "o/r", Number: i + 1}, "v1", "2026-01-01T",
			"ann", true, "u"
		all = append(all, s)
	}
	const want = "## o/r v1 (2026-01-01)\n\n### Breaking changes\n\n- feat!: new flags ([#2](u)) by @ann\n\n" +
		"### Fixes\n\n- fix(net): a &lt;leak&gt; ([#1](u)) by @ann, closes #90\n\n" +
		"### Other changes\n\n- Reland twice ([#7](u)) by @ann\n\n### Contributors\n\nThanks to @ann.\n\n" +
		"### First-time contributors\n\n- @ann in [#1](u)\n"
	if got := report.Notes(all, ""); got != want {
		t.Errorf("got\n%s", got)
	}
	archive := storetest.Open(t, storetest.Demo(t))
	defer archive.Close()
	shipped, err := archive.Shipped(t.Context(), nil, model.Period{})
	// The revert of #31 came after the release.
	if got := report.Notes(shipped, report.Label); err != nil ||
		!strings.Contains(got, "/31)) by @demo-regular, closes #90") {
		t.Errorf("got %s, %v", got, err)
	}
}
