//go:build unix

package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/prarchive/prarchive/scrape/demo"
	"github.com/prarchive/prarchive/scrape/githubtest"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/storetest"
)

// BenchmarkGrowth gives the ratio of a command's CPU time on ten times the input.
func BenchmarkGrowth(b *testing.B) {
	program := os.Getenv("PRARCHIVE_BENCH_PROGRAM")
	if program == "" {
		b.Skip("needs the built program; see docs/performance.md")
	}
	ann, bob := githubtest.Ann, githubtest.Bob
	const start = "2026-01-01T00:00:00Z"
	for name, c := range map[string]struct {
		arguments []string
		input     func(size int) []*model.Snapshot
	}{
		"digest": {[]string{"digest", "--since", "2000"}, func(size int) []*model.Snapshot {
			s := demo.Open(1, ann, start, "Approved again and again", "")
			for range size {
				s.After(1).Review(bob, model.Approved, "").After(1).
					Event(model.ForcePushed, ann, demo.Hash(string(s.Now)))
			}
			return []*model.Snapshot{s.Merge(bob).Snapshot()}
		}},
		"forget": {[]string{"forget", "--account", ann.Login, "--yes"}, func(size int) (all []*model.Snapshot) {
			for i := range size {
				all = append(all, demo.Open(i+1, ann, start, "One of many", "").MentionedIn(bob, i+2, "One of many").
					Merge(bob).Snapshot())
			}
			return all
		}},
	} {
		b.Run(name, func(b *testing.B) {
			seconds := func(size int) float64 {
				db := filepath.Join(b.TempDir(), "a.db")
				storetest.Save(b, db, c.input(size)...)
				cpu, _ := runOnce(b, program, append(c.arguments, "--db", db)...)
				return cpu
			}
			for b.Loop() {
				b.ReportMetric(seconds(5000)/seconds(500), "times-the-cpu")
			}
		})
	}
}
