package store_test

import (
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/prarchive/prarchive/scrape/demo"
	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/storetest"
)

var (
	ann = model.Account{Login: "ann", ID: 1, Type: model.User}
	bob = model.Account{Login: "bob", ID: 2, Type: model.User}
	cy  = model.Account{Login: "cy", ID: 3, Type: model.User}
	app = model.Account{Login: "app[bot]", ID: 4, Type: model.Bot}
)

func open(number int, title string) *demo.Story {
	return demo.Open(number, ann, "2026-01-01T00:00:00Z", title, "")
}

// archiveOf gives the path of a new archive of these snapshots. Its name has the characters that a URI would misread.
func archiveOf(t testing.TB, snapshots ...*model.Snapshot) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "a #1%.db")
	storetest.Save(t, path, snapshots...)
	return path
}

// tamper changes a file behind the store's back.
func tamper(t *testing.T, path, statement string) {
	t.Helper()
	db, err := sql.Open("sqlite", path)
	storetest.Must(t, err)
	_, err = db.Exec(statement)
	storetest.Must(t, errors.Join(err, db.Close()))
}

func TestFilesThatAreNotOursAreLeftAlone(t *testing.T) {
	foreign, newer := filepath.Join(t.TempDir(), "foreign.db"), archiveOf(t, open(1, "x").Snapshot())
	tamper(t, foreign, `CREATE TABLE theirs (x)`)
	tamper(t, newer, fmt.Sprint(`PRAGMA user_version = `, store.FormatVersion()+1))
	for path, want := range map[string]string{foreign: "another program's", newer: "Upgrade prarchive"} {
		before, _ := os.ReadFile(path)
		_, writeErr := store.OpenWriter(t.Context(), path)
		_, readErr := store.Open(t.Context(), path)
		for _, err := range []error{writeErr, readErr} {
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want %q", err, want)
			}
		}
		if after, _ := os.ReadFile(path); string(before) != string(after) {
			t.Errorf("%s was changed", path)
		}
	}
}

func TestAFullDiskLosesNothing(t *testing.T) {
	path := archiveOf(t, open(1, "kept").Snapshot())
	big := open(2, "too much").Comment(bob, strings.Repeat("x", 1<<20)).Snapshot()
	storetest.Write(t, path, func(w *store.Writer) error {
		storetest.Must(t, store.StopGrowing(w))
		if _, err := w.Save(t.Context(), big, nil); !errors.Is(err, store.ErrFile) || !strings.Contains(err.Error(), "the disk is full") {
			t.Errorf("got %v", err)
		}
		return nil
	})
	storetest.Want(t, path, `SELECT title, (SELECT count(*) FROM timeline) FROM prs`, "kept|1")
	storetest.Save(t, path, big)
	storetest.Want(t, path, `SELECT count(*) FROM prs`, "2")
}

func TestCheckTellsOurLossFromGitHubsOddity(t *testing.T) {
	odd := open(2, "closed without an event")
	odd.Pull.State = model.Closed
	path := archiveOf(t, open(1, "x").Merge(bob).Snapshot(), odd.Snapshot())
	if f := check(t, path); !f.Sound() || len(f.Oddities) != 1 || f.Replayed != 2 {
		t.Errorf("got %+v", f)
	}
	tamper(t, path, `DELETE FROM _items WHERE kind = 'merged'`)
	if f := check(t, path); f.Sound() || f.Mismatches[0].Problem != "it is merged, but its events leave it closed" {
		t.Errorf("got %+v", f)
	}
}

func TestAnAccountCanBeForgottenAfterGitHubHasDeletedIt(t *testing.T) {
	story := open(1, "x").Comment(bob, "personal")
	before := story.Snapshot()
	story.After(1).Last().Actor = model.Account{}
	path := archiveOf(t, before, story.Snapshot())
	storetest.Write(t, path, func(w *store.Writer) error {
		_, err := w.Forget(t.Context(), store.Removal{Account: "bob"})
		return err
	})
	storetest.Save(t, path, story.After(1).Snapshot())
	storetest.Want(t, path, `SELECT actor, body FROM timeline WHERE kind = 'commented'`, "NULL|")
}

func TestHunksThatStartAlikeComeBackWhole(t *testing.T) {
	s := open(1, "x").Review(bob, model.Approved, "").Thread("@@ é", "a", false).Thread("@@ é\n+ü", "b", false).Thread("@@ f", "c", false)
	path := archiveOf(t, s.Snapshot(), s.After(1).Thread("@@ é\n+ü\n+more", "d", false).Snapshot(), s.After(1).Snapshot())
	storetest.Want(t, path, `SELECT diff_hunk FROM review_comments ORDER BY body`, "@@ é", "@@ é\n+ü", "@@ f", "@@ é\n+ü\n+more")
	storetest.Want(t, path, `SELECT count(*) FROM _hunks`, "2")
}

func TestAnyNumberOfItemsComesBackInOrder(t *testing.T) {
	var snapshots []*model.Snapshot
	const longest = 50
	for number := 1; number <= longest; number++ {
		pull := open(number, "Title")
		for i := range number {
			pull.Comment(bob, fmt.Sprint(i+1))
		}
		snapshots = append(snapshots, pull.Snapshot())
	}
	storetest.Want(t, archiveOf(t, snapshots...), `SELECT count(*), sum(body = (seq - 1) || ''), sum(seq - 1 = number) FROM timeline WHERE kind = 'commented'`, "1275|1275|50")
}

func TestAValueOfAnotherTypeIsNamed(t *testing.T) {
	snapshot := open(1, "Title").Comment(bob, "text").Snapshot()
	path := archiveOf(t, snapshot)
	tamper(t, path, `UPDATE _items SET github_id = 'x'`)
	archive := storetest.Open(t, path)
	defer archive.Close()
	_, err := archive.Story(t.Context(), model.Ref{Repo: snapshot.Repo.Name, Number: 1}, "")
	if err == nil || !strings.Contains(err.Error(), snapshot.Repo.Name+"#1 in _items cannot be read") || !strings.Contains(err.Error(), "github_id") {
		t.Errorf("got %v", err)
	}
}

func TestAStoryHasEachThreadsOwnHunk(t *testing.T) {
	hunks := []string{"@@ a", "@@ a\n+b", "@@ é", "@@ é\r\n+ü\r\n+3"}
	pull := open(1, "Title").Review(bob, "commented", "see below")
	for _, hunk := range hunks {
		pull.Thread(hunk, "note", false)
	}
	snapshot := pull.Snapshot()
	archive := storetest.Open(t, archiveOf(t, snapshot))
	defer archive.Close()
	told, err := archive.Story(t.Context(), model.Ref{Repo: snapshot.Repo.Name, Number: 1}, "")
	storetest.Must(t, err)
	var tails [][]string
	for _, thread := range told.Timeline[1].Threads {
		tails = append(tails, thread.Tail(2))
	}
	if got, want := fmt.Sprintf("%q", tails), `[["@@ a"] ["@@ a" "+b"] ["@@ é"] ["+ü" "+3"]]`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
