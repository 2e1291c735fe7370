//go:build unix

package main

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/prarchive/prarchive/cmd/prarchive/web"
	"github.com/prarchive/prarchive/store/storetest"
)

// BenchmarkGit compares the first run with --git to `git log -p --all` on the same mirror.
// PRARCHIVE_BENCH_CLONE names a bare clone of the recorded repository, with its refs/pull.
func BenchmarkGit(b *testing.B) {
	program, clone := builtProgram(b), os.Getenv("PRARCHIVE_BENCH_CLONE")
	if clone == "" {
		b.Skip("needs a clone; see docs/performance.md")
	}
	size := func(path string) float64 {
		info, err := os.Stat(path)
		storetest.Must(b, err)
		return float64(info.Size())
	}
	for b.Loop() {
		db, cache := filepath.Join(b.TempDir(), "a.db"), b.TempDir()
		sync := append(startStandIn(b, "1", "--git", clone), "--db", db, "--git-cache", cache)
		_, plainPeak := runOnce(b, program, sync...)
		plainSize := size(db)
		first, peak := runOnce(b, program, append(sync, "--git")...)
		again, _ := runOnce(b, program, append(sync, "--git")...)

		// The heads were fetched by their hashes, and --all needs refs.
		mirrors, _ := filepath.Glob(filepath.Join(cache, "*.git"))
		runOnce(b, "git", "--git-dir", mirrors[0], "fetch", "-q", clone, "refs/pull/*/head:refs/pull/*/head")
		log, _ := runOnce(b, "git", "--git-dir", mirrors[0], "log", "-p", "--all")
		b.ReportMetric(first/log, "cpu-ratio-to-git-log")
		b.ReportMetric(again/first, "cpu-ratio-of-second-run")
		b.ReportMetric(peak/plainPeak, "memory-ratio")
		b.ReportMetric(size(db)/plainSize, "size-ratio")
	}
}

// BenchmarkWhy compares why on some ranges with `git log -L` on them, by the clock.
func BenchmarkWhy(b *testing.B) {
	program, clone := builtProgram(b), os.Getenv("PRARCHIVE_BENCH_CLONE")
	if clone == "" {
		b.Skip("needs a clone; see docs/performance.md")
	}
	where := []string{"--db", filepath.Join(b.TempDir(), "a.db"), "--git-cache", b.TempDir()}
	runOnce(b, program, slices.Concat(startStandIn(b, "1", "--git", clone), where, []string{"--git"})...)
	var why, log time.Duration
	for b.Loop() {
		for _, path := range []string{"src/secp256k1.c", "src/ecmult_impl.h", "src/tests.c", "configure.ac",
			"src/util.h"} {
			started := time.Now()
			runOnce(b, program, append([]string{"why", path + ":100-140"}, where...)...)
			between := time.Now()
			runOnce(b, "git", "--git-dir", clone, "log", "-L100,140:"+path)
			why, log = why+between.Sub(started), log+time.Since(between)
		}
	}
	b.ReportMetric(float64(why)/float64(log), "time-ratio-to-git-log")
}

// BenchmarkFilesTab compares the files tab of a long review with its conversation.
func BenchmarkFilesTab(b *testing.B) {
	program, clone := builtProgram(b), os.Getenv("PRARCHIVE_BENCH_CLONE")
	if clone == "" {
		b.Skip("PRARCHIVE_BENCH_CLONE names no clone of " + benchRepo)
	}
	db, cache := filepath.Join(b.TempDir(), "a.db"), b.TempDir()
	runOnce(b, program, append(startStandIn(b, "1", "--git", clone), "--db", db, "--git-cache", cache, "--git")...)
	archive := storetest.Open(b, db)
	defer archive.Close()
	server := web.New(archive, nil, cache)
	var took [2]time.Duration
	for range 10 {
		for i, tab := range []string{"", "/files"} {
			started := time.Now()
			getPage(b, server, "/"+benchRepo+"/pull/1479"+tab)
			took[i] += time.Since(started)
		}
	}
	b.ReportMetric(float64(took[1])/float64(took[0]), "time-ratio")
}
