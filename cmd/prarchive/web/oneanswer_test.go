package web_test

import (
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"testing"

	"github.com/prarchive/prarchive/cmd/prarchive/web"
	"github.com/prarchive/prarchive/store/storetest"
)

// TestAQuestionHasOneAnswerEverywhere asks about the pull request 2 of storetest.Project. It has an ACK and no review,
// and was force-pushed after that.
func TestAQuestionHasOneAnswerEverywhere(t *testing.T) {
	path := storetest.Project(t)
	archive := storetest.Open(t, path)
	defer archive.Close()
	server := httptest.NewServer(web.New(archive, nil, t.TempDir()))
	defer server.Close()
	wantPage := func(address, pattern string, want ...string) {
		t.Helper()
		_, _, body := request(t, http.MethodGet, server.URL+"/demo/lantern"+address, "")
		var got []string
		for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(body, -1) {
			got = append(got, match[1])
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s has %q for %s, want %q", address, got, pattern, want)
		}
	}
	const listed = `class="title" href="/demo/lantern/pull/(\d+)`

	// What was changed after its approval, and then landed?
	storetest.Want(t, path, `SELECT number FROM merges WHERE verdict = 'changed_after_approval'`, "2")
	wantPage("/reports/pushed-after-approval?format=csv", `demo/lantern,(\d+)`, "2")
	wantPage("/reports/audit?format=csv&filter=verdict:changed_after_approval", `demo/lantern,(\d+)`, "2")
	wantPage("/pulls?verdict=changed_after_approval", listed, "2")
	wantPage("", `<strong>(\d+)</strong> changed after approval`, "1")
	wantPage("/digest?since=2026", `#(\d+) · [^\n]*changed after approval`, "2")

	// What was force-pushed after an approval?
	storetest.Want(t, path, `SELECT number FROM pr_metrics WHERE late_force_pushes`, "2")
	wantPage("/pulls?force_pushed=1", listed, "2")
	wantPage("/pulls?q=is:force-pushed", listed, "2")
	wantPage("/digest?since=2026", `#(\d+) · [^\n]*approved by bob`, "2")

	// How long did January's first reviews take? One took two hours, and this one four.
	storetest.Want(t, path, `SELECT median(hours_to_reviewed) FROM pr_metrics WHERE ready_at < '2026-02'`, "3.0")
	wantPage("/reports/first-review?format=csv", `2026-01,2,([\d.]+)`, "3.0")
	wantPage("", `(?s)From ready to first review.*?<title>2026-01[^<]*?(\d+ h)</title>`, "3 h")
	wantPage("/pull/2", `<title>(\w[\w ]*: \d+ \w+)</title>`, "waiting for review: 4 h", "approved: 60 min",
		"in review: 60 min")
}
