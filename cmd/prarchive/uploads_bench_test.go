//go:build unix

package main

import (
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/prarchive/prarchive/scrape/githubtest"
)

// builtProgram is the program that `make bench` has built.
func builtProgram(b *testing.B) string {
	program := os.Getenv("PRARCHIVE_BENCH_PROGRAM")
	if program == "" {
		b.Skip("run it with `make bench`; see docs/performance.md")
	}
	return program
}

// BenchmarkAttachments shows how a sync's memory depends on the number of uploads, and on the largest.
func BenchmarkAttachments(b *testing.B) {
	for b.Loop() {
		hundred := peakWithUploads(b, 100, small)
		b.ReportMetric(peakWithUploads(b, 1000, small)/hundred, "memory-ratio-1000/100")
		b.ReportMetric(peakWithUploads(b, 4000, small)/hundred, "memory-ratio-4000/100")
		for _, megabytes := range []int{50, 100} {
			b.ReportMetric((peakWithUploads(b, 1000, megabytes*1e6)-hundred)*(1<<20)/float64(megabytes*1e6),
				fmt.Sprintf("copies-of-%dMB", megabytes))
		}
	}
}

const small = 50_000

func peakWithUploads(b *testing.B, count, largest int) float64 {
	github := githubtest.New(b)
	repo := github.AddRepo("own/repo")
	for pull := range 20 {
		var links strings.Builder
		for i := pull; i < count; i += 20 {
			fmt.Fprintf(&links, "https://github.com/user-attachments/assets/%d\n", i)
		}
		repo.Open("x").Comment(githubtest.Bob, links.String())
	}
	github.Intercept = func(out http.ResponseWriter, r *http.Request, _ string) bool {
		i, err := strconv.Atoi(path.Base(r.URL.Path))
		if err != nil || !strings.HasPrefix(r.URL.Path, "/user-attachments/") {
			return false
		}
		length := small
		if i == 0 {
			length = largest
		}
		_, _ = io.CopyN(out, rand.NewChaCha8([32]byte{byte(i), byte(i >> 8)}), int64(length))
		return true
	}
	_, peak := runOnce(b, builtProgram(b), "sync", "own/repo", "--attachments", "--strict",
		"--api-url", github.URL, "--web-url", github.URL, "--db", filepath.Join(b.TempDir(), "a.db"))
	return peak
}
