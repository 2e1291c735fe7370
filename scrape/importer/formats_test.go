package importer_test

import (
	"archive/tar"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/prarchive/prarchive/scrape/importer"
	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/storetest"
)

const (
	whoDidWhat = `SELECT kind, actor, sources FROM timeline`
	withLabels = `prs LEFT JOIN pr_labels USING (repo, number)`
)

// packed makes a tar file from names and contents, which alternate.
func packed(members ...string) string {
	var out strings.Builder
	w := tar.NewWriter(&out)
	for member := range slices.Chunk(members, 2) {
		_ = w.WriteHeader(&tar.Header{Name: member[0], Size: int64(len(member[1]))})
		_, _ = io.WriteString(w, member[1])
	}
	_ = w.Close()
	return out.String()
}

func warcRecord(address, date, page string) string {
	block := "HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n" + page
	return fmt.Sprintf("WARC/1.0\r\nWARC-Type: response\r\nWARC-Record-ID: <urn:x:%d>\r\nWARC-Target-URI: %s\r\n"+
		"WARC-Date: %s\r\n"+
		"Content-Type: application/http; msgtype=response\r\nContent-Length: %d\r\n\r\n%s\r\n\r\n", len(page), address,
		date, len(block), block)
}

func TestABackupsTwoFilesJoinInEitherOrder(t *testing.T) {
	t.Parallel()
	pull := storetest.ProjectFile(t, "testdata/saved/github-backup-pull.json")
	issue := storetest.ProjectFile(t, "testdata/saved/github-backup-issue.json")
	db := imported(t, pull, issue)
	storetest.Same(t, db, imported(t, issue, pull), storetest.Data()...)
	// The issue is the newer file, and says only "closed". The empty review around the reply is no row.
	storetest.Want(t, db, `SELECT state, merged_by, substr(merge_sha, 1, 3), label FROM `+withLabels,
		"merged|bob|bbb|speed")
	storetest.Want(t, db, `SELECT kind FROM timeline WHERE sources = 'github-backup' ORDER BY seq`,
		"committed", "commented", "reviewed", "merged", "closed")
	storetest.Want(t, db, `SELECT thread_id FROM review_comments`, "31", "31")
	storetest.Want(t, db, `SELECT reason FROM gaps UNION ALL SELECT kind FROM vanished`, "source")
}

func TestEventsTellOnlyWhatTheyShow(t *testing.T) {
	t.Parallel()
	events := storetest.ProjectFile(t, "testdata/saved/events.jsonl")
	db := imported(t, events)
	storetest.Want(t, db, `SELECT repo, number, state, author, merged_by, label FROM `+withLabels+` ORDER BY repo`,
		"else/where|1|NULL|NULL|NULL|bug", "own/repo|7|merged|ann|NULL|NULL")
	storetest.Want(t, db, whoDidWhat+` WHERE number = 7`,
		"commented|bob|events", "merged|NULL|events", "closed|NULL|events")

	lines := strings.Split(strings.TrimSpace(events), "\n")
	slices.Reverse(lines)
	var rows strings.Builder
	for _, line := range lines {
		before, rest, _ := strings.Cut(line, `"payload":`)
		payload, after, _ := strings.Cut(rest, `,"created_at":"2026-01-0`+line[len(line)-13:len(line)-2]+`"}`)
		fmt.Fprintf(&rows, "%s\"payload\":%s,\"created_at\":\"%s UTC\"}%s\n", before, strconv.Quote(payload),
			strings.Replace(line[len(line)-22:len(line)-3], "T", " ", 1), after)
	}
	for _, other := range []string{
		"[\n" + strings.Join(lines, ",\n") + "]", rows.String(), gzipped(events + events),
		"\ufeff" + strings.ReplaceAll(events, "\n", "\r\n"),
	} {
		storetest.Same(t, db, imported(t, other), storetest.Data()...)
	}
}

func TestAFullerSourceCompletesEvents(t *testing.T) {
	t.Parallel()
	events := storetest.ProjectFile(t, "testdata/saved/events.jsonl")
	backup := storetest.ProjectFile(t, "testdata/saved/backup.json")
	db := imported(t, events, backup)
	storetest.Same(t, db, imported(t, backup, events), storetest.Data()...)
	storetest.Want(t, db, `SELECT kind, actor FROM timeline WHERE kind IN ('merged', 'closed')`,
		"merged|bob", "closed|bob")
	storetest.Want(t, db, `SELECT body FROM revisions WHERE body IS NOT NULL`, "Café, a first try")
}

func TestABadLineIsNamedAndPassedOver(t *testing.T) {
	t.Parallel()
	events := storetest.ProjectFile(t, "testdata/saved/events.jsonl")
	db, refusals, err := importing(t,
		strings.Replace(events, "\n", "\n{\"type\": \n"+strings.Repeat("x", 17<<20)+"\n", 1))
	if !errors.Is(err, store.ErrUnfinished) || len(refusals) != 2 || !strings.Contains(refusals[1].Error(), "16 MiB") {
		t.Errorf("got %v, after %q", err, refusals)
	}
	storetest.Same(t, imported(t, events), db, storetest.Data()...)
}

func TestOnlyKeepsToAnOwnerOrARepository(t *testing.T) {
	t.Parallel()
	for only, want := range map[string]string{"ELSE": "else/where", "own/repo": "own/repo"} {
		db := filepath.Join(t.TempDir(), "a.db")
		storetest.Write(t, db, func(w *store.Writer) error {
			job := importer.Import{Archive: w, Only: []string{only, "own/re"}}
			_, err := job.Run(t.Context(), []string{"../../testdata/saved"})
			return err
		})
		storetest.Want(t, db, `SELECT DISTINCT repo FROM prs`, want)
	}
}

func TestAMigrationArchiveIsReadPackedOrNot(t *testing.T) {
	t.Parallel()
	records := storetest.ProjectFile(t, "testdata/saved/migration.json")
	db := imported(t, gzipped(packed(
		"./attachments/x/pic.png", "picture", "../../outside", "x",
		"repositories/own/repo.git/pull_requests_000001.json", "not JSON",
		"./pull_requests_000001.json", records,
		"attachments_000001.json", `[{"type": "attachment", "url": `+
			`"https://github.com/user-attachments/assets/pic", "asset_url": "tarball://root/attachments/x/pic.png"}]`,
	)))
	storetest.Want(t, db, `SELECT state, created_at, merged_by, label FROM `+withLabels,
		"merged|2026-01-01T09:00:00Z|bob|very fast")
	storetest.Want(t, db, whoDidWhat, "reviewed|bob|migration", "merged|bob|migration")
	storetest.Want(t, db, `SELECT size FROM attachments`, "7")

	dir := t.TempDir()
	storetest.Must(t, os.WriteFile(filepath.Join(dir, "pull_requests_000001.json"), []byte(records), 0o600))
	unpacked := filepath.Join(t.TempDir(), "a.db")
	storetest.Write(t, unpacked, func(w *store.Writer) error {
		_, err := (&importer.Import{Archive: w}).Run(t.Context(), []string{dir})
		return err
	})
	storetest.Same(t, db, unpacked, storetest.All("prs", "timeline")...)
}

func TestEachPageOfACaptureIsItsOwnPullRequest(t *testing.T) {
	t.Parallel()
	page := storetest.ProjectFile(t, "testdata/saved/rails.html")
	other := strings.NewReplacer("#7", "#9", "pull/7", "pull/9", "pullrequest-70", "pullrequest-90", "beep", "boop").
		Replace(page)
	// The page shows the same times before and after the edit, so only the capture's date tells which text came first.
	records := []string{
		warcRecord("https://github.com/own/repo/pull/7", "2026-03-01T00:00:00Z",
			strings.Replace(page, "beep", "a later text", 1)),
		warcRecord("https://github.com/own/repo/pull/7", "2026-02-01T00:00:00Z", page),
		warcRecord("https://github.com/own/repo", "2026-02-01T00:00:00Z", "<html>"),
		warcRecord("<https://github.com/own/repo/pull/9>", "2026-02-01T00:00:00Z", other),
	}
	db := imported(t, strings.Join(records, ""))
	storetest.Want(t, db, `SELECT number, body, sources FROM timeline WHERE kind = 'commented' ORDER BY number`,
		"7|a later text|capture", "9|boop|capture")
	storetest.Want(t, db, `SELECT body FROM revisions`, "beep")
	storetest.Same(t, db, imported(t, gzipped(records[3])+gzipped(records[1])+gzipped(records[0])), storetest.Data()...)

	har := `{"log": {"entries": [{"startedDateTime": "2026-02-01T00:00:00.000Z",
		"request": {"url": "https://github.com/own/repo/pull/7"},
		"response": {"status": 200, "content": {"encoding": "base64", "text": "` +
		base64.StdEncoding.EncodeToString([]byte(page)) + `"}}}]}}`
	storetest.Same(t, imported(t, records[1]), imported(t, har), storetest.Data()...)
}

func TestTheStickyHeaderStandsInWhileTheTitleIsEdited(t *testing.T) {
	t.Parallel()
	page := strings.Replace(storetest.ProjectFile(t, "testdata/saved/rails.html"), `class="gh-header-meta"`,
		`class="sticky-content"`, 1)
	storetest.Want(t, imported(t, page), `SELECT state, title, base_ref FROM prs`, "merged|Use `mmap`|main")
}

func TestAReviewOfAnUnknownStateIsKept(t *testing.T) {
	t.Parallel()
	for state, want := range map[string]string{`"40"`: "approved", "77": "NULL"} {
		db := imported(t, strings.Replace(storetest.ProjectFile(t, "testdata/saved/migration.json"), `"state": 40`,
			`"state": `+state, 1))
		storetest.Want(t, db, `SELECT subject FROM timeline WHERE kind = 'reviewed'`, want)
	}
}
