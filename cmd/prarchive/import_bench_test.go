//go:build unix

package main

import (
	"compress/gzip"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"github.com/prarchive/prarchive/store/storetest"
)

// BenchmarkGHArchive compares the import of one repository out of a gigabyte of events with unpacking the file,
// and with a tenth of the events.
func BenchmarkGHArchive(b *testing.B) {
	program, tenth, whole := builtProgram(b), writeEvents(b, 1e8), writeEvents(b, 1e9)
	importOne := func(path string) (cpuSeconds, peakMegabytes float64) {
		return runOnce(b, program, "import", path, "--only", "owner7/repo", "--db", filepath.Join(b.TempDir(), "a.db"))
	}
	for b.Loop() {
		unpacking, _ := runOnce(b, "gzip", "-dc", whole)
		_, smaller := importOne(tenth)
		seconds, peak := importOne(whole)
		b.ReportMetric(seconds/unpacking, "cpu-ratio-to-gzip")
		b.ReportMetric(peak/smaller, "memory-ratio-10x")
	}
}

// writeEvents makes comments of 3 kB in 5,000 repositories.
// Like real events they are mostly addresses, and pack to about a seventh.
func writeEvents(b *testing.B, size int) string {
	path := filepath.Join(b.TempDir(), "hour.json.gz")
	file, err := os.Create(path)
	storetest.Must(b, err)
	packed, random := gzip.NewWriter(file), rand.New(rand.NewPCG(1, 1))
	for id, written := 1, 0; written < size; id++ {
		repo := random.IntN(5000)
		var addresses []byte
		for i := range 30 {
			addresses = fmt.Appendf(addresses,
				`"link_%d_url":"https://api.github.com/repos/owner%d/repo/issues/comments/%x",`, i, repo,
				random.Uint64())
		}
		n, err := fmt.Fprintf(packed, `{"id":"%[1]d","type":"IssueCommentEvent","actor":{"id":1,"login":"ann"},`+
			`"repo":{"id":%[2]d,"name":"owner%[3]d/repo"},`+
			`"payload":{"issue":{%[4]s"number":%[5]d,"pull_request":{}},"comment":{"id":%[1]d,"body":"A `+
			`comment"}},"created_at":"2026-01-01T10:00:00Z"}`+"\n",
			id, repo+1, repo, addresses, 1+id%97)
		storetest.Must(b, err)
		written += n
	}
	storetest.Must(b, errors.Join(packed.Close(), file.Close()))
	return path
}
