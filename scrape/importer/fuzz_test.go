package importer

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"strconv"
	"testing"

	"github.com/prarchive/prarchive/scrape/importer/capture"
	"github.com/prarchive/prarchive/scrape/importer/format"
	"github.com/prarchive/prarchive/scrape/importer/pythonbackup"
	"github.com/prarchive/prarchive/store/model"
)

func sample(f testing.TB, name string) []byte {
	text, err := os.ReadFile("../../testdata/saved/" + name)
	if err != nil {
		f.Fatal(err)
	}
	return text
}

// fuzz holds a reader to this: whatever it is given, it never claims a whole read, and it admits what it lacks.
func fuzz(f *testing.F, read func(File, format.Destination) error, seeds ...[]byte) {
	run := func(t testing.TB, text []byte) (saved int) {
		// Most inputs are rightly refused.
		_ = read(File{Content: bytes.NewReader(text), start: format.OutlineOf(text)}, format.Destination{
			Wanted:     func(string) bool { return true },
			PassOver:   func(string, error) error { return nil },
			SaveUpload: func(string, string, int64, io.Reader) error { return nil },
			MissUpload: func(string, string) error { return nil },
			Save: func(snapshots ...*model.Snapshot) error {
				for _, s := range snapshots {
					saved++
					if s.Pull.Number <= 0 || s.Source != model.Capture && (s.Whole || len(s.Gaps) == 0) {
						t.Errorf("got %+v", s)
					}
				}
				return nil
			},
		})
		return saved
	}
	for _, seed := range seeds {
		f.Add(seed)
		if run(f, seed) == 0 {
			f.Fatalf("nothing is read from the seed %.60q", seed)
		}
	}
	f.Fuzz(func(t *testing.T, text []byte) { run(t, text) })
}

func FuzzGitHubBackup(f *testing.F) {
	fuzz(f, whole(pythonbackup.Parse), sample(f, "github-backup-pull.json"), sample(f, "github-backup-issue.json"))
}

func FuzzEvents(f *testing.F) {
	lines := bytes.TrimSpace(sample(f, "events.jsonl"))
	fuzz(f, readEvents, lines, fmt.Appendf(nil, "[%s]", bytes.ReplaceAll(lines, []byte("\n"), []byte(","))))
}

func FuzzMigration(f *testing.F) {
	fuzz(f, readMember, sample(f, "migration.json"))
}

func FuzzWARC(f *testing.F) {
	page := sample(f, "rails.html")
	fuzz(f, streamed(capture.ReadWARC), fmt.Appendf(nil,
		"WARC/1.0\r\nWARC-Type: resource\r\nWARC-Target-URI: https://github.com/own/repo/pull/7\r\nContent-Length: "+
			"%d\r\n\r\n%s\r\n\r\n", len(page), page))
}

func FuzzHAR(f *testing.F) {
	fuzz(f, streamed(capture.ReadHAR), fmt.Appendf(nil,
		`{"log": {"entries": [{"request": {"url": "https://github.com/own/repo/pull/7"}, "response": {"status": `+
			`200, "content": {"text": %s}}}]}}`,
		strconv.Quote(string(sample(f, "rails.html")))))
}
