package report_test

import (
	"path/filepath"
	"testing"

	"github.com/prarchive/prarchive/scrape/demo"
	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/report"
	"github.com/prarchive/prarchive/store/storetest"
)

// firstCells holds, for each report, the start of its first row on the demo, worked out from the demo's stories.
var firstCells = map[string]string{
	"bots-and-people":         "2026-01|5|0|7|0",
	"cycle-time":              "2026-01|4|12.5|49.0",
	"edited-and-deleted":      "demo/lantern|1|2026-01-06|deleted|commented",
	"flaky-checks":            "demo/lantern|test|github-actions|1|3|33.3|2026-06-17|#26",
	"merged-while-red":        "demo/lantern|27|2026-06-19|demo-lead|demo-lead|failure|test|",
	"first-response":          "2026-01|5|1|7.5|20.0",
	"first-review":            "2026-01|4|7.5|20.0",
	"merged-without-approval": "demo/lantern|2|2026-01-12|demo-lead|demo-lead|1",
	"milestone-burndown":      "demo/lantern|1.0|2026-03-02|1|1",
	"pushed-after-approval":   "demo/lantern|4|2026-02-04|demo-newcomer|demo-reviewer",
	"reverts":                 "demo/lantern|2|2026-01-20|8.1|#3|0|1",
	"review-load":             "demo-reviewer|17|",
	"size-and-wait":           "0-9|4|4.0|4.8|",
	"throughput":              "2026-01|5|4|0",
	"time-under-label":        "feature|11|1|",
	"waiting-on":              "demo-reviewer|1|",
}

func TestEveryReport(t *testing.T) {
	path := filepath.Join(t.TempDir(), "demo.db")
	storetest.Write(t, path, func(w *store.Writer) error { _, err := demo.Fill(t.Context(), w, "test"); return err })
	for _, r := range report.All() {
		want, rows := firstCells[r.Name], append(storetest.Rows(t, path, r.SQL(report.Filter{})), "")
		if got := rows[0][:min(len(rows[0]), len(want))]; want == "" || got != want {
			t.Errorf("%s: got %s, want %s", r.Name, rows[0], want)
		}
		for _, nothing := range []report.Filter{{Repo: "it's/other"}, {Until: "2020"}, {Since: "2030"}} {
			storetest.Want(t, path, r.SQL(nothing))
		}
	}
}
