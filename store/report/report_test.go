package report_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/prarchive/prarchive/scrape/demo"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/report"
	"github.com/prarchive/prarchive/store/storetest"
)

func rowsOf(t *testing.T, path, name string, options report.Options) []string {
	t.Helper()
	r, _ := report.Find(name)
	query, err := r.Query(options)
	storetest.Must(t, err)
	return storetest.Rows(t, path, query)
}

// landed gives the start of a row of the audit.
func landed(number int, at string) string {
	return fmt.Sprintf("demo/lantern|%d|2026-%s:00:00Z|merged|%s|main|", number, at, demo.MergeHash(number))
}

// answers has every row of the reports on storetest.Project, worked out from its stories.
var answers = map[string][]string{
	"audit": {
		landed(1, "01-05T12") + "ann|bob|approved|bob|success|0|Cache|NULL|NULL",
		landed(2, "01-06T15") + "ann|bob|changed_after_approval|NULL|NULL|0|Theme|NULL|NULL",
		landed(3, "01-07T10") + `cy|cy|unapproved|NULL|failure|0|Revert "Cache"|NULL|NULL`,
		landed(4, "02-02T21") + "app[bot]|bob|outsiders_only|ann|NULL|0|Bump|NULL|NULL",
	},
	"bots-and-people": {"2026-01|3|0|1|0", "2026-02|2|1|2|0"},
	"cycle-time":      {"2026-01|3|3.0|6.0"},
	"edited-and-deleted": {
		"demo/lantern|5|2026-02-04|edited|commented|5000005005|NULL|A cache would do|2026-02-05T09:00:00Z",
	},
	"first-response":   {"2026-01|3|1|3.0|4.0|0", "2026-02|2|1|24.0|24.0|0"},
	"first-review":     {"2026-01|2|3.0|4.0", "2026-02|1|24.0|24.0"},
	"flaky-checks":     {"demo/lantern|test|github-actions|1|2|50.0|2026-01-05|#1"},
	"merged-while-red": {`demo/lantern|3|2026-01-07|cy|cy|failure|test|Revert "Cache"`},
	"merged-without-approval": {
		"demo/lantern|4|2026-02-02|app[bot]|bob|0|0|0|0|Bump|outsiders_only|ann",
		`demo/lantern|3|2026-01-07|cy|cy|1|0|0|0|Revert "Cache"|unapproved|NULL`,
	},
	// The first two came and went within a week.
	"milestone-burndown":    {"demo/lantern|v1|2026-02-09|1|1"},
	"pushed-after-approval": {"demo/lantern|2|2026-01-06|ann|bob|bob|0|Theme"},
	"revert-rate":           {"2026-01|3|1|33.3|1|0", "2026-02|1|0|0.0|0|0"},
	"reverts":               {"demo/lantern|1|2026-01-07|1.9|#3|0|1|button,commit,title|Cache|whole"},
	"review-load":           {"bob|3|3|2|1|2026-02-04|0", "ann|1|1|1|0|2026-02-02|0"},
	"size-and-wait":         {"10-49|2|2.0|2.0|0.5", "200-999|1|4.0|6.0|1.0"},
	"throughput":            {"2026-01|3|3|0", "2026-02|2|0|1"},
	// The label was on one pull request for three hours, and on another for two days.
	"time-under-label": {"bug|2|0|1.1|2.0", "good first issue|1|0|0.1|0.0"},
	"verdicts":         {"2026-01|3|1|0|1|1|0|0", "2026-02|1|0|1|0|0|0|0"},
	"who-knows": {
		"demo/lantern|src/|3|3|2|ann (2), bob (1), cy (1)|33.0|0", "demo/lantern|docs/|1|2|1|ann (1), bob (1)|100.0|0",
	},
	// The wait ends where the data does.
	"waiting-on": {"bob|1|0.0|demo/lantern#6|0"},
}

// answersWithCode has every row from July on of the reports that need git, pushes or rules,
// which only the demo has.
var answersWithCode = map[string][]string{
	"against-the-rules": {
		"demo/lantern|33|2026-07-03|main|demo-regular|demo-lead|2|1 of 2 approving reviews|approved|" +
			"Make the tests pass again",
	},
	"direct-pushes": {
		"demo/lantern|main|" + demo.Hash("hotfix") +
			"|2026-07-03T18:00:00Z|demo-lead|NULL|Raise the limit on open files|demo-lead|2026-07-03T18:05:00Z|push",
	},
	"release-contents": {
		"demo/lantern|v1.1|2026-07-02|31|demo-regular|approved|1|Give up sooner on slow drives",
		"demo/lantern|v1.1|2026-07-02|32|demo-regular|changed_after_approval|0|Index larger files",
	},
	"time-to-release": {"2026-07|2|1|21.0|21.0"},
}

func TestEveryReport(t *testing.T) {
	project, withCode := storetest.Project(t), storetest.Demo(t)
	for _, r := range report.All {
		got, want := rowsOf(t, project, r.Name, report.Options{}), answers[r.Name]
		if answersWithCode[r.Name] != nil {
			july := report.Options{Period: model.Period{Since: "2026-07"}}
			got, want = rowsOf(t, withCode, r.Name, july), answersWithCode[r.Name]
		}
		if slices.ContainsFunc(trapped, func(c trap) bool { return c.report == r.Name }) && want == nil {
			continue
		}
		if len(want) == 0 || !slices.Equal(got, want) {
			t.Errorf("%s:\n got %q\nwant %q", r.Name, got, want)
		}
	}
}

func TestEveryReportKeepsToItsFilterAndItsPeriod(t *testing.T) {
	path := storetest.Demo(t)
	nothing := []report.Options{{Period: model.Period{Until: "2020"}}, {Period: model.Period{Since: "2030"}}}
	for qualifiers := range strings.FieldsSeq(
		"repo:other/one org:other -org:demo author:it's? base:it's? label:it's? path:it's?") {
		nothing = append(nothing, report.Options{Filter: storetest.Filter(t, qualifiers)})
	}
	for _, r := range report.All {
		for _, options := range nothing {
			if rows := rowsOf(t, path, r.Name, options); len(rows) > 0 {
				t.Errorf("%s with %+v: got %q", r.Name, options, rows)
			}
		}
		for _, by := range report.Groupings {
			if !r.Groups() || r.OfCommits && by != report.Year {
				continue
			}
			plain := rowsOf(t, path, r.Name, report.Options{})
			grouped := rowsOf(t, path, r.Name, report.Options{By: by, WorkingHours: r.CountsHours})
			compared := rowsOf(t, path, r.Name, report.Options{By: by, Compare: true, Period: model.Period{
				Since: "2026-04-01T00:00:00Z", Until: "2026-12-31T23:59:59Z",
			}})
			if len(plain) > 0 && len(grouped)*len(compared) == 0 {
				t.Errorf("%s by %s has no rows", r.Name, by)
			}
		}
	}
}

func TestAReportTakesJustTheOptionsThatItDeclares(t *testing.T) {
	files, err := filepath.Glob("*.sql")
	if err != nil || len(files) != len(report.All) {
		t.Fatalf("there are %d files and %d reports: %v", len(files), len(report.All), err)
	}
	for _, r := range report.All {
		plain, _ := r.Query(report.Options{})
		for i, options := range []report.Options{{By: "repo"}, {WorkingHours: true}, {Sample: 1}} {
			query, err := r.Query(options)
			if declared := []bool{r.Groups(), r.CountsHours, r.Samples}[i]; declared != (err == nil) || query == plain {
				t.Errorf("%s with %+v: the query is unchanged, or wrongly refused: %v", r.Name, options, err)
			}
		}
	}
}

func TestGroupings(t *testing.T) {
	path := storetest.Demo(t)
	for want, options := range map[string]report.Options{
		"2026-06|1|1|0":      {Filter: storetest.Filter(t, "path:docs/ repo:DEMO,other/one")},
		"demo/lantern|1|1|0": {Filter: storetest.Filter(t, "path:*.mod base:main"), By: "repo", Everyone: true},
		"2026-01-05|1|1|0": {
			Filter: storetest.Filter(t, "label:Performance author:demo-regular,demo-lead"), By: "week",
		},
		"core|2|2|0 writers|1|1|0": {
			Period: model.Period{Since: "2026-06-22", Until: "2026-06-25"}, By: "path-owner",
		},
		"(none)|2|2|0 maintainers|1|1|0": {
			Period: model.Period{Since: "2026-06-22", Until: "2026-06-25"}, By: "team",
		},
		"demo-lead|1|1|0 demo-newcomer|1|1|0": {
			Period: model.Period{Since: "2026-06-23T12", Until: "2026-06-25"}, By: "author",
		},
	} {
		if got := strings.Join(rowsOf(t, path, "throughput", options), " "); got != want {
			t.Errorf("%+v: got %s, want %s", options, got, want)
		}
	}
	// It was ready from 08:00 on a Monday until 08:00 the next day.
	got := rowsOf(t, path, "cycle-time", report.Options{Filter: storetest.Filter(t, "path:docs"), WorkingHours: true})
	if got[0] != "2026-06|1|8.0|8.0" {
		t.Errorf("got %q", got)
	}
}

func TestASampleIsRepeatableAndGivesEachTheSameChance(t *testing.T) {
	path, drawn := storetest.Demo(t), map[string]int{}
	const seeds = 60
	all := rowsOf(t, path, "audit", report.Options{})
	for seed := range uint64(seeds) {
		for _, row := range rowsOf(t, path, "audit", report.Options{Sample: len(all) / 2, Seed: seed}) {
			drawn[row]++
		}
	}
	for _, row := range all {
		if drawn[row] < seeds/4 || drawn[row] > seeds*3/4 {
			t.Errorf("%.20s was drawn %d times of %d", row, drawn[row], seeds)
		}
	}
	three := rowsOf(t, path, "audit", report.Options{Sample: 3})
	if len(three) != 3 || !slices.Equal(three, rowsOf(t, path, "audit", report.Options{Sample: 3})) {
		t.Errorf("got %q, and then another", three)
	}
}

func TestAReportKnowsWhereTheArchiveFallsShortForIt(t *testing.T) {
	path := storetest.Demo(t)
	short := demo.Open(99, model.Account{}, "2025-03-01T00:00:00Z", "x", "").
		Event(model.ClosedEvent, model.Account{}, "").Snapshot()
	short.Gaps = []model.Gap{{Reason: model.GapShort, Detail: "some comments"}}
	storetest.Save(t, path, short)
	r, _ := report.Find("throughput")
	storetest.Want(t, path, r.Shortfalls(report.Options{}),
		"demo/lantern: gaps in 1 of its pull requests (short), such as #99")
	storetest.Want(t, path, r.Shortfalls(report.Options{Period: model.Period{Since: "2026"}}))
	r, _ = report.Find("merged-while-red")
	storetest.Want(t, path, r.Shortfalls(report.Options{Period: model.Period{Since: "2026", Until: "2026-02"}}),
		"demo/lantern: no checks are archived for 4 of its landings")
}
