package store_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/forget"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/read"
	"github.com/prarchive/prarchive/store/schema"
	"github.com/prarchive/prarchive/store/storetest"
)

func TestFilesThatAreNotOursAreLeftAlone(t *testing.T) {
	foreign, newer := filepath.Join(t.TempDir(), "foreign.db"), storetest.Archive(t, storetest.Story(1, "x").Snapshot())
	storetest.Tamper(t, foreign, `CREATE TABLE theirs (x)`)
	storetest.Tamper(t, newer, fmt.Sprint(`PRAGMA user_version = `, schema.Current()+1))
	for path, want := range map[string]string{foreign: "another program's", newer: "Upgrade prarchive"} {
		before, _ := os.ReadFile(path)
		_, writeErr := store.OpenWriter(t.Context(), path)
		_, readErr := read.Open(t.Context(), path)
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
	path := storetest.Archive(t, storetest.Story(1, "kept").Snapshot())
	big := storetest.Story(2, "too much").Comment(bob, strings.Repeat("x", 1<<20)).Snapshot()
	storetest.Write(t, path, func(w *store.Writer) error {
		storetest.Must(t, store.StopGrowing(w))
		if _, err := w.Save(t.Context(), big, nil); !errors.Is(err, db.ErrFile) || !strings.Contains(err.Error(), "the disk is full") {
			t.Errorf("got %v", err)
		}
		return nil
	})
	storetest.Want(t, path, `SELECT title, (SELECT count(*) FROM timeline) FROM prs`, "kept|1")
	storetest.Save(t, path, big)
	storetest.Want(t, path, `SELECT count(*) FROM prs`, "2")
}

func TestCheckTellsOurLossFromGitHubsOddity(t *testing.T) {
	odd := storetest.Story(2, "closed without an event")
	odd.Pull.State = model.Closed
	path := storetest.Archive(t, storetest.Story(1, "x").Merge(bob).Snapshot(), odd.Snapshot())
	if f := storetest.Check(t, path); !f.Sound() || len(f.Oddities) != 1 || f.Replayed != 2 {
		t.Errorf("got %+v", f)
	}
	storetest.Tamper(t, path, `DELETE FROM _items WHERE kind = 'merged'`)
	if f := storetest.Check(t, path); f.Sound() || f.Mismatches[0].Problem != "it is merged, but its events leave it closed" {
		t.Errorf("got %+v", f)
	}
}

func TestAnAccountCanBeForgottenAfterGitHubHasDeletedIt(t *testing.T) {
	story := storetest.Story(1, "x").Comment(bob, "personal")
	before := story.Snapshot()
	story.After(1).Last().Actor = model.Account{}
	path := storetest.Archive(t, before, story.Snapshot())
	storetest.Write(t, path, func(w *store.Writer) error {
		_, err := w.Forget(t.Context(), forget.Request{Account: "bob"})
		return err
	})
	storetest.Save(t, path, story.After(1).Snapshot())
	storetest.Want(t, path, `SELECT actor, body FROM timeline WHERE kind = 'commented'`, "NULL|")
}

func TestHunksThatStartAlikeComeBackWhole(t *testing.T) {
	s := storetest.Story(1, "x").Review(bob, model.Approved, "").Thread("@@ é", "a", false).Thread("@@ é\n+ü", "b", false).Thread("@@ f", "c", false)
	path := storetest.Archive(t, s.Snapshot(), s.After(1).Thread("@@ é\n+ü\n+more", "d", false).Snapshot(), s.After(1).Snapshot())
	storetest.Want(t, path, `SELECT diff_hunk FROM review_comments ORDER BY body`, "@@ é", "@@ é\n+ü", "@@ f", "@@ é\n+ü\n+more")
	storetest.Want(t, path, `SELECT count(*) FROM _hunks`, "2")
}

func TestAnyNumberOfItemsComesBackInOrder(t *testing.T) {
	var snapshots []*model.Snapshot
	const longest = 50
	for number := 1; number <= longest; number++ {
		pull := storetest.Story(number, "Title")
		for i := range number {
			pull.Comment(bob, fmt.Sprint(i+1))
		}
		snapshots = append(snapshots, pull.Snapshot())
	}
	storetest.Want(t, storetest.Archive(t, snapshots...), `SELECT count(*), sum(body = (seq - 1) || ''), sum(seq - 1 = number) FROM timeline WHERE kind = 'commented'`, "1275|1275|50")
}

func TestAValueOfAnotherTypeIsNamed(t *testing.T) {
	snapshot := storetest.Story(1, "Title").Comment(bob, "text").Snapshot()
	path := storetest.Archive(t, snapshot)
	storetest.Tamper(t, path, `UPDATE _items SET github_id = 'x'`)
	archive := storetest.Open(t, path)
	defer archive.Close()
	_, err := archive.Story(t.Context(), model.Ref{Repo: snapshot.Repo.Name, Number: 1}, "")
	if err == nil || !strings.Contains(err.Error(), snapshot.Repo.Name+"#1 in _items cannot be read") || !strings.Contains(err.Error(), "github_id") {
		t.Errorf("got %v", err)
	}
}

func TestAStoryHasEachThreadsOwnHunk(t *testing.T) {
	hunks := []string{"@@ a", "@@ a\n+b", "@@ é", "@@ é\r\n+ü\r\n+3"}
	pull := storetest.Story(1, "Title").Review(bob, "commented", "see below")
	for _, hunk := range hunks {
		pull.Thread(hunk, "note", false)
	}
	snapshot := pull.Snapshot()
	archive := storetest.Open(t, storetest.Archive(t, snapshot))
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
