package store_test

import (
	"context"
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/storetest"
)

// hold runs a statement as another program would, and leaves its transaction open until the test ends
// or release is called.
func hold(t *testing.T, path, statement string) (release func()) {
	t.Helper()
	pool, err := sql.Open("sqlite", path)
	storetest.Must(t, err)
	release = func() { _ = pool.Close() }
	t.Cleanup(release)
	_, err = pool.Exec(statement)
	storetest.Must(t, err)
	return release
}

func TestClosingWaitsForAReaderOrSaysThatTheFileIsBehind(t *testing.T) {
	for _, readerEnds := range []bool{true, false} {
		path := filepath.Join(t.TempDir(), "a.db")
		ctx, stopWaiting := context.WithCancel(t.Context())
		w, err := store.OpenWriter(ctx, path)
		storetest.Must(t, err)
		release := hold(t, path, `BEGIN; SELECT count(*) FROM prs`)
		_, err = w.Save(ctx, storetest.Story(1, "x").Snapshot(), nil)
		storetest.Must(t, err)
		if !readerEnds {
			stopWaiting()
			if !errors.Is(w.Close(), db.ErrBeingRead) {
				t.Error("closing succeeded, although the file alone is behind")
			}
			continue
		}
		time.AfterFunc(300*time.Millisecond, release)
		storetest.Must(t, w.Close())
		stopWaiting()
		storetest.Must(t, os.WriteFile(path+".copy", []byte(storetest.Content(t, path)), 0o600))
		storetest.Want(t, path+".copy", `SELECT title FROM prs`, "x")
	}
}

func TestAWaitForALockEndsWithItsContextOrItsLock(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.db")
	storetest.Save(t, path, storetest.Story(1, "x").Snapshot())
	release := hold(t, path, `BEGIN IMMEDIATE`)
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	// The lock outlasts the context, but not the usual wait.
	held := time.AfterFunc(20*time.Second, release)
	if _, err := store.OpenWriter(ctx, path); err == nil || !held.Stop() {
		t.Fatal("the wait went on after its context had ended")
	}
	time.AfterFunc(500*time.Millisecond, release)
	storetest.Save(t, path, storetest.Story(2, "y").Snapshot())
	storetest.Want(t, path, `SELECT title FROM prs ORDER BY 1`, "x", "y")
}

func TestALinkToAFileThatDoesNotExistYetStays(t *testing.T) {
	dir := t.TempDir()
	link, target := filepath.Join(dir, "link.db"), filepath.Join(dir, "real.db")
	if err := os.Symlink("real.db", link); err != nil {
		t.Skip("needs symbolic links")
	}
	storetest.Write(t, link, func(*store.Writer) error {
		if _, err := store.OpenWriter(t.Context(), target); !errors.Is(err, db.ErrLocked) {
			t.Errorf("a second writer got %v", err)
		}
		return nil
	})
	if left, _ := os.ReadDir(dir); len(left) != 1 || left[0].Name() != "link.db" {
		t.Errorf("a run that archived nothing left %v", left)
	}
}
