package importer_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/prarchive/prarchive/scrape/importer"
	"github.com/prarchive/prarchive/scrape/scrapetest"
	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/storetest"
)

// importFolder imports a folder of files, given as names and contents, and lists what was named for giving nothing.
func importFolder(
	t *testing.T, only []string, files ...string,
) (db string, empty []string, report importer.ImportReport) {
	t.Helper()
	dir := t.TempDir()
	for file := range slices.Chunk(files, 2) {
		path := filepath.Join(dir, file[0])
		storetest.Must(t, errors.Join(os.MkdirAll(filepath.Dir(path), 0o700),
			os.WriteFile(path, []byte(file[1]), 0o600)))
	}
	db = filepath.Join(t.TempDir(), "a.db")
	storetest.Write(t, db, func(w *store.Writer) (err error) {
		job := importer.Import{
			Archive: w, Only: only, Empty: func(path, _ string) { empty = append(empty, filepath.Base(path)) },
		}
		report, err = job.Run(t.Context(), []string{dir})
		return err
	})
	return db, empty, report
}

func TestABackupIsReadWhateverItHoldsAndWhereverItLies(t *testing.T) {
	t.Parallel()
	signed := `{"first": {"actor": null, "verification": {"payload": "tree"}, "long": "` + strings.Repeat("x", 3<<20) +
		`"},`
	for _, name := range []string{"backup.json", "github-backup-pull.json"} {
		db, _, _ := importFolder(t, nil, "repositories/.github/pulls/7.json",
			strings.Replace(storetest.ProjectFile(t, "testdata/saved/"+name), "{", signed, 1))
		storetest.Same(t, imported(t, storetest.ProjectFile(t, "testdata/saved/"+name)), db, storetest.Data()...)
	}
}

func TestAKnownKindOfFileThatGivesNothingIsNamed(t *testing.T) {
	t.Parallel()
	events := strings.SplitAfter(storetest.ProjectFile(t, "testdata/saved/events.jsonl"), "\n")
	_, empty, report := importFolder(t, []string{"own"},
		"a.json", events[0], "b.warc", warcRecord("https://github.com/own/repo", "2026-02-01T00:00:00Z", "<html>"),
		"c.tar", packed("schema.json", "{}"),
		"ours.json", events[1], "theirs.json", events[5], "state.json", "{}")
	if !slices.Equal(empty, []string{"a.json", "b.warc", "c.tar"}) || report.Unwanted != 1 || report.Skipped != 1 {
		t.Errorf("named %q, with %+v", empty, report)
	}
}

func TestEventsAroundNULBytesAreRead(t *testing.T) {
	t.Parallel()
	events := storetest.ProjectFile(t, "testdata/saved/events.jsonl")
	db, refusals, _ := importing(t, strings.Replace(events, "\n", "\x00\x00", 2))
	storetest.Same(t, imported(t, events), db, storetest.Data()...)
	if len(refusals) != 1 {
		t.Errorf("the damage is named as %q", refusals)
	}
}

func TestACapturedReplyIsReadOrNamed(t *testing.T) {
	t.Parallel()
	record := warcRecord("https://github.com/own/repo/pull/7", "2026-02-01T00:00:00Z",
		storetest.ProjectFile(t, "testdata/saved/rails.html"))
	storetest.Same(t, imported(t, record),
		imported(t, strings.Replace(record, "HTTP/1.1 200 OK", "HTTP/2 200     ", 1)), storetest.Data()...)
	if _, refusals, _ := importing(t, record+strings.Replace(record, "200 OK", "??? OK", 1)); len(refusals) != 1 {
		t.Errorf("the unreadable reply is named as %q", refusals)
	}
}

func TestAMigrationArchivesFilesAreKeptOrAreGaps(t *testing.T) {
	t.Parallel()
	const files = "https://github.com/own/repo/files/"
	record := func(link, member string) string {
		return `{"type": "repository_file", "url": "` + files + link +
			`", "file_url": "tarball://root/repository_files/` + member + `", "file_content_type": "text/x-log"}`
	}
	db := imported(t, packed(
		"./repository_files/1/run 1.log", "lines",
		"pull_requests_000001.json",
		strings.Replace(storetest.ProjectFile(t, "testdata/saved/migration.json"),
			"https://github.com/user-attachments/assets/pic", files+"1/run.log "+files+"2/lost.zip "+files+"3/run.log",
			1),
		"repository_files_000001.json", "["+record("1/run.log", "1/run%201.log")+","+record("2/lost.zip", "2/lost.zip")+
			","+record("3/run.log", "1/run 1.log")+"]",
	))
	storetest.Want(t, db, scrapetest.StoredUploads, "7|pull_request|lines", "7|pull_request|NULL",
		"7|pull_request|lines")
	storetest.Want(t, db, `SELECT count(*) FROM gaps WHERE reason = 'attachment'`, "1")
}

func TestAStatedTimeOfMergingOutranksAnEvents(t *testing.T) {
	t.Parallel()
	pull := storetest.ProjectFile(t, "testdata/saved/github-backup-pull.json")
	issue := storetest.ProjectFile(t, "testdata/saved/github-backup-issue.json")
	late := strings.Replace(issue, `bbb", "created_at": "2026-01-02T09:00:00Z"`,
		`bbb", "created_at": "2026-01-02T09:00:03Z"`, 1)
	for _, files := range [][]string{
		{pull, late}, {late, pull}, {pull, storetest.ProjectFile(t, "testdata/saved/events.jsonl")},
	} {
		storetest.Want(t, imported(t, files...), `SELECT merged_at, closed_at FROM prs WHERE number = 7`,
			"2026-01-02T09:00:00Z|2026-01-02T09:00:00Z")
	}
	storetest.Want(t, imported(t, late), `SELECT merged_at FROM prs`, "2026-01-02T09:00:03Z")
}
