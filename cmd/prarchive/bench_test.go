//go:build unix

package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/prarchive/prarchive/store/dataset"
	"github.com/prarchive/prarchive/store/export"
	"github.com/prarchive/prarchive/store/report"
	"github.com/prarchive/prarchive/store/schema"
	"github.com/prarchive/prarchive/store/storetest"
)

const (
	benchRepo = "bitcoin-core/secp256k1"
	longest   = "558" // of its pull requests
)

// scale is the real program with one archive.
type scale struct{ program, db, copies string }

// BenchmarkScale runs the built program on copies of a recorded repository. `make bench` sets its variables.
// An archive that is already in PRARCHIVE_BENCH_DIR is used as it is, since the largest takes most of an hour to sync.
func BenchmarkScale(b *testing.B) {
	dir, program := os.Getenv("PRARCHIVE_BENCH_DIR"), os.Getenv("PRARCHIVE_BENCH_PROGRAM")
	if _, err := os.Stat(os.Getenv("PRARCHIVE_STANDIN")); err != nil || dir == "" {
		b.Skip("needs the stand-in; see docs/performance.md")
	}
	storetest.Must(b, os.MkdirAll(dir, 0o777))
	for _, copies := range []string{"1", "10", "80"} {
		s := scale{program, filepath.Join(dir, copies+"x.db"), copies}
		b.Run(copies+"x", func(b *testing.B) {
			b.Run("sync", s.sync)
			b.Run("read", s.read)
			b.Run("export", s.export)
			b.Run("reports", s.reports)
		})
	}
}

// measure runs a command as often as the benchmark asks, and reports its last run's CPU time and memory.
func measure(b *testing.B, program string, arguments ...string) {
	var seconds, megabytes float64
	for b.Loop() {
		seconds, megabytes = runOnce(b, program, arguments...)
	}
	b.ReportMetric(seconds, "cpu-s")
	b.ReportMetric(megabytes, "peak-MB")
}

func runOnce(b *testing.B, program string, arguments ...string) (cpuSeconds, peakMegabytes float64) {
	command := exec.Command(program, arguments...)
	command.Env = append(os.Environ(), "GH_TOKEN=bench")
	var messages strings.Builder
	command.Stdout, command.Stderr = io.Discard, &messages
	if err := command.Run(); err != nil {
		b.Fatalf("%v: %s", err, messages.String())
	}
	state := command.ProcessState
	peak := float64(state.SysUsage().(*syscall.Rusage).Maxrss) / 1024
	if runtime.GOOS == "darwin" {
		peak /= 1024
	}
	return (state.UserTime() + state.SystemTime()).Seconds(), peak
}

func (s scale) run(b *testing.B, name string, arguments ...string) {
	b.Run(name, func(b *testing.B) { measure(b, s.program, append(arguments, "--db", s.db)...) })
}

// startStandIn gives the arguments of a sync from it.
func startStandIn(b *testing.B, copies string, more ...string) []string {
	server := exec.Command(os.Getenv("PRARCHIVE_STANDIN"),
		append([]string{"--world", "secp256k1", "--copies", copies}, more...)...)
	out, err := server.StdoutPipe()
	storetest.Must(b, err)
	storetest.Must(b, server.Start())
	b.Cleanup(func() { _, _ = server.Process.Kill(), server.Wait() })
	url, err := bufio.NewReader(out).ReadString('\n')
	storetest.Must(b, err)
	return []string{"sync", benchRepo, "--api-url", strings.TrimSpace(url), "--web-url", strings.TrimSpace(url)}
}

// BenchmarkFirstSync alternates between the built program and another build,
// so that both meet the same load on the machine.
func BenchmarkFirstSync(b *testing.B) {
	programs := []string{os.Getenv("PRARCHIVE_BENCH_PROGRAM"), os.Getenv("PRARCHIVE_BENCH_BASELINE")}
	if slices.Contains(programs, "") {
		b.Skip("needs another build to compare with; see docs/performance.md")
	}
	arguments := startStandIn(b, "1")
	var cpu, peak [2]float64
	for b.Loop() {
		for round := range 10 {
			seconds, megabytes := runOnce(b, programs[round%2],
				append(arguments, "--db", filepath.Join(b.TempDir(), "a.db"))...)
			cpu[round%2], peak[round%2] = cpu[round%2]+seconds, peak[round%2]+megabytes
		}
	}
	b.ReportMetric(cpu[0]/cpu[1], "cpu-ratio")
	b.ReportMetric(peak[0]/peak[1], "memory-ratio")
}

func (s scale) sync(b *testing.B) {
	arguments := startStandIn(b, s.copies)
	if _, err := os.Stat(s.db); err != nil {
		s.run(b, "first", arguments...)
	}
	s.run(b, "nothing-new", arguments...)
}

func (s scale) read(b *testing.B) {
	s.run(b, "show", "show", benchRepo+"#"+longest)
	for _, view := range schema.Views() {
		if declared, _ := dataset.FindView(view); !declared.Has("number") {
			continue
		}
		query := fmt.Sprintf("SELECT * FROM %s WHERE repo = '%s' AND number = %s", view, benchRepo, longest)
		s.run(b, "view/"+view, "query", query)
		if shell, err := exec.LookPath("sqlite3"); err == nil {
			b.Run("shell/"+view, func(b *testing.B) { measure(b, shell, "-readonly", s.db, query) })
		}
	}
	for _, words := range []string{"valgrind", "constant time", "the"} {
		s.run(b, "search/"+words, "search", words)
	}
	for _, r := range report.All {
		s.run(b, "report/"+r.Name, "report", r.Name)
	}
}

// reports holds each report to the slowest one of another build.
func (s scale) reports(b *testing.B) {
	baseline := os.Getenv("PRARCHIVE_BENCH_BASELINE")
	if baseline == "" {
		b.Skip("needs another build to compare with; see docs/performance.md")
	}
	theirs := filepath.Join(b.TempDir(), "theirs.db")
	runOnce(b, baseline, append(startStandIn(b, s.copies), "--db", theirs)...)
	slowest := func(program, db string) (most float64) {
		names, err := exec.Command(program, "report", "--format", "tsv").Output()
		storetest.Must(b, err)
		for _, line := range slices.Collect(strings.Lines(string(names)))[1:] {
			seconds, _ := runOnce(b, program, "report", strings.Fields(line)[0], "--db", db)
			most = max(most, seconds)
		}
		return most
	}
	for b.Loop() {
		b.ReportMetric(slowest(s.program, s.db)/slowest(baseline, theirs), "ratio-of-the-slowest")
	}
}

func (s scale) export(b *testing.B) {
	for name, views := range map[string][]string{"timeline": {"timeline"}, "all": schema.Views()} {
		b.Run(name, func(b *testing.B) {
			out := b.TempDir()
			measure(b, s.program, "export", "--db", s.db, "--format", "parquet", "--view", strings.Join(views, ","),
				"--out", out)
			var manifest export.Manifest
			text, err := os.ReadFile(filepath.Join(out, export.ManifestName))
			storetest.Must(b, errors.Join(err, json.Unmarshal(text, &manifest)))
			rows := 0
			for _, file := range manifest.Files {
				rows += file.Rows
			}
			b.ReportMetric(float64(rows*b.N)/b.Elapsed().Seconds(), "rows/s")
		})
	}
}
