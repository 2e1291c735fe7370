//go:build unix

package main

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/prarchive/prarchive/cmd/prarchive/web"
	"github.com/prarchive/prarchive/store/storetest"
)

// BenchmarkPages compares the pages of ten copies of a repository with those of one.
// It uses the archives that BenchmarkScale makes.
func BenchmarkPages(b *testing.B) {
	program := builtProgram(b)
	var archives [2]string
	var servers [2]http.Handler
	for i, copies := range []string{"1", "10"} {
		archives[i] = filepath.Join(os.Getenv("PRARCHIVE_BENCH_DIR"), copies+"x.db")
		if _, err := os.Stat(archives[i]); err != nil {
			b.Skipf("run `make bench BENCH=Scale/%sx/sync` first", copies)
		}
		archive := storetest.Open(b, archives[i])
		b.Cleanup(func() { _ = archive.Close() })
		servers[i] = web.New(archive, nil, b.TempDir())
	}
	repo := "/" + benchRepo
	for _, page := range []struct{ name, path string }{
		{"list", repo + "/pulls"},
		{"list-of-all", "/-/pulls"},
		{"list-of-open", repo + "/pulls?state=open"},
		{"list-by-state", repo + "/pulls?state=merged"},
		{"list-by-author", repo + "/pulls?author=sipa"},
		{"list-by-verdict", repo + "/pulls?verdict=approved"},
		{"list-by-words", repo + "/pulls?q=valgrind"},
		{"list-by-a-common-word", repo + "/pulls?q=the"},
		{"pull", repo + "/pull/1368"},
		{"pull-files", repo + "/pull/1368/files"},
		{"pull-checks", repo + "/pull/1368/checks"},
		{"longest-pull", repo + "/pull/" + longest},
		{"home", "/"},
		{"overview", repo},
		{"activity", repo + "/activity"},
		{"digest", repo + "/digest"},
		{"find", repo + "/find?q=src/ecmult_impl.h"},
		{"reports", repo + "/reports"},
		{"report", repo + "/reports/cycle-time"},
	} {
		b.Run(page.name, func(b *testing.B) {
			var took [2]time.Duration
			for b.Loop() {
				for i, server := range servers {
					started := time.Now()
					getPage(b, server, page.path)
					took[i] += time.Since(started)
				}
			}
			b.ReportMetric(float64(took[1])/float64(took[0]), "time-ratio-10x")
			b.ReportMetric(took[1].Seconds()*1000/float64(b.N), "ms-at-10x")
		})
	}
	b.Run("site", func(b *testing.B) {
		for b.Loop() {
			seconds, peak := runOnce(b, program, "site", "--db", archives[0], "--out", b.TempDir())
			tenfoldSeconds, tenfoldPeak := runOnce(b, program, "site", "--db", archives[1], "--out", b.TempDir())
			b.ReportMetric(tenfoldSeconds/seconds, "cpu-ratio-10x")
			b.ReportMetric(tenfoldPeak/peak, "memory-ratio-10x")
			b.ReportMetric(tenfoldSeconds, "cpu-s-at-10x")
			b.ReportMetric(tenfoldPeak, "MB-at-10x")
		}
	})
}

func getPage(b *testing.B, server http.Handler, path string) {
	page := httptest.NewRecorder()
	server.ServeHTTP(page, httptest.NewRequest(http.MethodGet, "http://localhost"+path, nil))
	if page.Code != http.StatusOK {
		b.Fatalf("%d: %s", page.Code, page.Body)
	}
}
