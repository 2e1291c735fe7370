package web_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/prarchive/prarchive/cmd/prarchive/web"
	"github.com/prarchive/prarchive/scrape/demo"
	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/report"
	"github.com/prarchive/prarchive/store/storetest"
)

// serve serves the demo with the pull requests of fixture_test.go.
func serve(t *testing.T) (url, path string) {
	t.Helper()
	path = filepath.Join(t.TempDir(), "a.db")
	storetest.Write(t, path, func(w *store.Writer) error { _, err := demo.Fill(t.Context(), w); return err })
	storetest.Save(t, path, append(eventful(), hostile(), hiding(), onlyDays())...)
	storetest.Write(t, path, func(w *store.Writer) error {
		return w.SaveMissing(t.Context(), demo.Repo, 96, model.Time("2026-07-20T00:00:00Z").Instant(), true)
	})
	archive := storetest.Open(t, path)
	server := httptest.NewServer(web.New(archive, []string{"archive.test"}, filepath.Dir(path)))
	t.Cleanup(func() {
		server.Close()
		storetest.Must(t, archive.Close())
	})
	return server.URL, path
}

func request(t *testing.T, method, url, host string) (status int, header http.Header, body string) {
	t.Helper()
	req, err := http.NewRequestWithContext(t.Context(), method, url, nil)
	storetest.Must(t, err)
	req.Host = host
	resp, err := http.DefaultClient.Do(req)
	storetest.Must(t, err)
	defer resp.Body.Close()
	text, err := io.ReadAll(resp.Body)
	storetest.Must(t, err)
	return resp.StatusCode, resp.Header, string(text)
}

func TestPages(t *testing.T) {
	url, _ := serve(t)
	pages := map[string]string{
		"/":                      "demo/lantern",
		"/DEMO/lantern":          "<polyline",
		"/demo/lantern/pull/1":   `<del>2</del><ins>0.3</ins>`,
		"/demo/lantern/pull/2":   `<a href="/demo/lantern/pull/3">#3</a> reverted`,
		"/demo/lantern/pull/4":   "changed after approval: demo-reviewer approved, but",
		"/demo/lantern/pull/99":  "&lt;script&gt;",
		"/demo/lantern/pull/1?x": `id="issuecomment-5000001004"`,
		"/demo/lantern/reports":  "Who does the reviewing?",

		"/demo/lantern/pulls?format=csv&state=merged": ",'=1+1 <b>",
		"/demo/lantern?":                 "</strong> approved only by outsiders",
		"/demo/lantern/reports/verdicts": `series3">outsiders only`,
		"/demo/lantern/reports/merged-without-approval?format=csv": ",'=1+1 <b>",
	}
	for _, r := range report.All {
		pages["/demo/lantern/reports/"+r.Name+"?everyone=1"] = "<td"
	}
	for path, want := range pages {
		status, header, body := request(t, http.MethodGet, url+path, "")
		if status != http.StatusOK || !strings.Contains(body, want) ||
			!strings.HasPrefix(header.Get("Content-Security-Policy"), "default-src 'none'") {
			t.Errorf("%s: %d, without %q in %.300s", path, status, want, body)
		}
	}
}

func TestFilters(t *testing.T) {
	url, _ := serve(t)
	titles := regexp.MustCompile(`class="title" href="/demo/lantern/pull/(\d+)`)
	for query, want := range map[string]string{
		"state=closed": "29 6", "author=DEMO-bumper[bot]": "5", "label=performance": "1",
		"milestone=1.1&state=open": "7", "reverted=1": "31 2", "force_pushed=1": "32 4",
		"since=2026-01-12&until=2026-01-19": "3 2", "q=cache&before=3": "2 1", "q=wrong+branch": "",
		"q=wrong+branch&history=1": "1", "q=%22NOT+(nowhere": "",
		"verdict=changed_after_approval": "32 4", "checks=failure": "27", "landing=commit": "29",
		"release=v1.1": "32 31", "state=gone": "96", "author=ghost": "96",
		"landed_since=2026-01-12&landed_until=2026-01-12": "2", "q=is:closed+author:demo-regular+tokenizer": "6",
	} {
		_, _, body := request(t, http.MethodGet, url+"/demo/lantern/pulls?"+query, "")
		var numbers []string
		for _, match := range titles.FindAllStringSubmatch(body, -1) {
			numbers = append(numbers, match[1])
		}
		if got := strings.Join(numbers, " "); got != want || !strings.Contains(body, "<h1>Pull requests") {
			t.Errorf("%s: got %q, want %q", query, got, want)
		}
	}
}

func TestWhatIsRefused(t *testing.T) {
	url, _ := serve(t)
	for _, c := range []struct {
		method, path, host string
		want               int
	}{
		{http.MethodGet, "/", "rebound.test", http.StatusForbidden},
		{http.MethodGet, "/", "archive.test:80", http.StatusOK},
		{http.MethodPost, "/demo/lantern", "", http.StatusMethodNotAllowed},
		{http.MethodGet, "/demo/other", "", http.StatusNotFound},
		{http.MethodGet, "/demo/lantern/pull/98", "", http.StatusNotFound},
		{http.MethodGet, "/demo/lantern/pull/1?at=2020", "", http.StatusBadRequest},
		{http.MethodGet, "/demo/lantern/reports/reverts?since=x'", "", http.StatusBadRequest},
	} {
		if got, _, _ := request(t, c.method, url+c.path, c.host); got != c.want {
			t.Errorf("%+v: got %d", c, got)
		}
	}
}

func TestPagesFollowARunningSync(t *testing.T) {
	url, path := serve(t)
	storetest.Write(t, path, func(w *store.Writer) error {
		_, err := w.Save(t.Context(), demo.Open(100, model.Account{}, "2026-08-01T00:00:00Z", "Just arrived", "").
			Snapshot(), nil)
		_, _, body := request(t, http.MethodGet, url+"/demo/lantern/pulls", "")
		if !strings.Contains(body, "Just arrived") {
			t.Error("the new pull request is not listed")
		}
		return err
	})
}

func TestAPlotTakesItsStepFromItsSpan(t *testing.T) {
	for year, want := range map[model.Time]string{"2024": "2024-02", "2020": "2020-Q2", "2010": "2011"} {
		url, path := serve(t)
		storetest.Save(t, path, demo.Open(200, ann, year+"-01-05T00:00:00Z", "Old", "").Snapshot())
		for _, page := range []string{lantern, lantern + "/reports/throughput"} {
			if _, _, body := request(t, http.MethodGet, url+page, ""); !strings.Contains(body,
				"<title>"+want+", opened: 0<") {
				t.Errorf("%s since %s has no point for %s", page, year, want)
			}
		}
	}
}
