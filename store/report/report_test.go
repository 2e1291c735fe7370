package report_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/prarchive/prarchive/scrape/demo"
	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/report"
	"github.com/prarchive/prarchive/store/storetest"
)

func demoArchive(t *testing.T) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "demo.db")
	storetest.Write(t, path, func(w *store.Writer) error { _, err := demo.Fill(t.Context(), w, "test"); return err })
	return path
}

func rowsOf(t *testing.T, path, name string, scope report.Scope) []string {
	t.Helper()
	r, _ := report.Find(name)
	query, err := r.Query(scope)
	storetest.Must(t, err)
	return storetest.Rows(t, path, query)
}

// firstCells holds, for each report, the start of its first row on the demo, worked out from the demo's stories.
var firstCells = map[string]string{
	"audit":                   "demo/lantern|1|2026-01-08T10:00:00Z|merged|",
	"bots-and-people":         "2026-01|5|0|7|0",
	"cycle-time":              "2026-01|4|12.5|49.0",
	"direct-pushes":           "demo/lantern|main|" + demo.Hash("hotfix") + "|2026-07-03T18:00:00Z|demo-lead|NULL|Raise the limit on open files",
	"release-contents":        "demo/lantern|v1.1|2026-07-02|31|demo-regular|approved|1|",
	"time-to-release":         "2026-01|4|4|",
	"edited-and-deleted":      "demo/lantern|1|2026-01-06|deleted|commented",
	"flaky-checks":            "demo/lantern|test|github-actions|1|3|33.3|2026-06-17|#26",
	"merged-while-red":        "demo/lantern|27|2026-06-19|demo-lead|demo-lead|failure|test|",
	"first-response":          "2026-01|5|1|7.5|20.0",
	"first-review":            "2026-01|4|7.5|20.0",
	"merged-without-approval": "demo/lantern|30|2026-06-24|demo-lead|demo-lead|1|0|0|0|Send usage statistics|outsiders_only|demo-passer-by",
	"milestone-burndown":      "demo/lantern|1.0|2026-03-02|1|1",
	"pushed-after-approval":   "demo/lantern|32|2026-07-01|demo-regular|demo-reviewer",
	"revert-rate":             "2026-01|4|2|50.0|1|0",
	"reverts":                 "demo/lantern|31|2026-07-03|4.0|#33|0|1|patch|",
	"review-load":             "demo-reviewer|21|25|21|4|",
	"size-and-wait":           "0-9|7|2.0|6.0|",
	"throughput":              "2026-01|5|4|0",
	"time-under-label":        "feature|11|1|",
	"verdicts":                "2026-01|4|3|0|0|1|0",
	"waiting-on":              "demo-reviewer|1|",
}

func TestEveryReport(t *testing.T) {
	path := demoArchive(t)
	for _, r := range report.All() {
		want, rows := firstCells[r.Name], append(storetest.Rows(t, path, r.SQL(report.Filter{})), "")
		if got := rows[0][:min(len(rows[0]), len(want))]; want == "" || got != want {
			t.Errorf("%s: got %s, want %s", r.Name, rows[0], want)
		}
		odd := []string{"it's?"}
		for _, nothing := range []report.Scope{{Repos: []string{"it's/other"}}, {Repos: odd}, {Until: "2020"}, {Since: "2030"}, {Authors: odd}, {Bases: odd}, {Labels: odd}, {Paths: odd}} {
			if rows := rowsOf(t, path, r.Name, nothing); len(rows) > 0 {
				t.Errorf("%s with %+v: got %q", r.Name, nothing, rows)
			}
		}
		for _, by := range report.Groupings {
			if r.Groups() && len(rowsOf(t, path, r.Name, report.Scope{By: by, WorkingHours: r.CountsHours()})) == 0 {
				t.Errorf("%s by %s has no rows", r.Name, by)
			}
		}
	}
}

func TestScopes(t *testing.T) {
	path := demoArchive(t)
	for want, scope := range map[string]report.Scope{
		"2026-06|1|1|0":                       {Paths: []string{"docs/"}, Repos: []string{"DEMO", "other/one"}},
		"demo/lantern|1|1|0":                  {Paths: []string{"*.mod"}, Bases: []string{"main"}, By: "repo"},
		"2026-01-05|1|1|0":                    {Labels: []string{"Performance"}, Authors: []string{"demo-regular", "demo-lead"}, By: "week"},
		"core|2|2|0 writers|1|1|0":            {Since: "2026-06-22", Until: "2026-06-25", By: "path-owner"},
		"(none)|2|2|0 maintainers|1|1|0":      {Since: "2026-06-22", Until: "2026-06-25", By: "team"},
		"demo-lead|1|1|0 demo-newcomer|1|1|0": {Since: "2026-06-23T12", Until: "2026-06-25", By: "author"},
	} {
		if got := strings.Join(rowsOf(t, path, "throughput", scope), " "); got != want {
			t.Errorf("%+v: got %s, want %s", scope, got, want)
		}
	}
	// It was ready from 08:00 on a Monday until 08:00 the next day.
	if got := rowsOf(t, path, "cycle-time", report.Scope{Paths: []string{"docs"}, WorkingHours: true}); got[0] != "2026-06|1|8.0|8.0" {
		t.Errorf("got %q", got)
	}
}

func TestASampleIsRepeatableAndGivesEachTheSameChance(t *testing.T) {
	path, drawn := demoArchive(t), map[string]int{}
	const seeds = 60
	all := rowsOf(t, path, "audit", report.Scope{})
	for seed := range uint64(seeds) {
		for _, row := range rowsOf(t, path, "audit", report.Scope{Sample: len(all) / 2, Seed: seed}) {
			drawn[row]++
		}
	}
	for _, row := range all {
		if drawn[row] < seeds/4 || drawn[row] > seeds*3/4 {
			t.Errorf("%.20s was drawn %d times of %d", row, drawn[row], seeds)
		}
	}
	if three := rowsOf(t, path, "audit", report.Scope{Sample: 3}); len(three) != 3 || !slices.Equal(three, rowsOf(t, path, "audit", report.Scope{Sample: 3})) {
		t.Errorf("got %q, and then another", three)
	}
}

func TestAReportKnowsWhereTheArchiveFallsShortForIt(t *testing.T) {
	path := demoArchive(t)
	short := demo.Open(99, model.Account{}, "2025-03-01T00:00:00Z", "x", "").Event(model.ClosedEvent, model.Account{}, "").Snapshot()
	short.Gaps = []model.Gap{{Reason: model.GapShort, Detail: "some comments"}}
	storetest.Save(t, path, short)
	r, _ := report.Find("throughput")
	storetest.Want(t, path, r.Shortfalls(report.Scope{}), "demo/lantern: gaps in 1 of its pull requests (short), such as #99")
	storetest.Want(t, path, r.Shortfalls(report.Scope{Since: "2026"}))
	r, _ = report.Find("merged-while-red")
	storetest.Want(t, path, r.Shortfalls(report.Scope{Since: "2026", Until: "2026-02"}), "demo/lantern: no checks are archived for 4 of its landings")
}
