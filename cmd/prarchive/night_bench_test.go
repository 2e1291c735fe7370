//go:build unix

package main

import (
	"os/exec"
	"path/filepath"
	"testing"
)

// BenchmarkNight compares what follows two nights with doing everything again, at one and at ten times the size.
func BenchmarkNight(b *testing.B) {
	program := builtProgram(b)
	for b.Loop() {
		small, large := afterTwoNights(b, program, "1"), afterTwoNights(b, program, "10")
		b.ReportMetric(small.site/small.firstSite, "site-share")
		b.ReportMetric(small.changes/small.export, "export-share")
		b.ReportMetric(large.site/large.firstSite, "site-share-10x")
		b.ReportMetric(large.site/small.site, "site-ratio-10x")
		b.ReportMetric(large.changes/small.changes, "export-ratio-10x")
	}
}

// nightCosts are CPU seconds.
type nightCosts struct{ firstSite, site, export, changes float64 }

func afterTwoNights(b *testing.B, program, copies string) (c nightCosts) {
	dir, sync := b.TempDir(), startStandIn(b, copies, "--night", "93")
	in := func(name string) string { return filepath.Join(dir, name) }
	run := func(arguments ...string) float64 {
		seconds, _ := runOnce(b, program, append(arguments, "--db", in("a.db"))...)
		return seconds
	}
	run(sync...)
	c.firstSite = run("site", "--out", in("site"))
	for _, night := range []string{"94", "95"} {
		run(append(startStandIn(b, copies, "--night", night), "--must-exist")...)
	}
	c.site = run("site", "--out", in("site"))
	c.export = run("export", "--format", "parquet", "--out", in("whole"))
	c.changes = run("export", "--format", "parquet", "--after", "1", "--out", in("night"))
	run("site", "--out", in("fresh"))
	if out, err := exec.Command("diff", "-rq", in("site"), in("fresh")).CombinedOutput(); err != nil {
		b.Fatalf("the site is not a fresh one: %s", out)
	}
	return c
}
