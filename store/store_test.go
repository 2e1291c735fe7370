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
		_, err := w.Save(t.Context(), big, nil)
		if !errors.Is(err, db.ErrFile) || !strings.Contains(err.Error(), "the disk is full") {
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
	storetest.Write(t, path, func(w *store.Writer) error {
		return store.Miswrite(w, `DELETE FROM _items WHERE kind = 'merged'`)
	})
	f := storetest.Check(t, path)
	if f.Sound() || f.Mismatches[0].Problem != "it is merged, but its events leave it closed" {
		t.Errorf("got %+v", f)
	}
}
