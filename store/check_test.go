package store_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/prarchive/prarchive/scrape/demo"
	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/storetest"
)

var ann, bob, cy = storetest.Ann, storetest.Bob, storetest.Cy

func revertedPair() []*model.Snapshot {
	revert := demo.Open(2, ann, "2026-01-02T00:00:00Z", "Undo", "Reverts "+demo.Repo.Name+"#1").Merge(bob)
	return []*model.Snapshot{
		storetest.Story(1, "Cache").Review(bob, model.Approved, "fine").Thread("@@", "note", true).Merge(bob).
			Snapshot(), revert.Snapshot(),
	}
}

func TestCheckDerivesEverythingAgain(t *testing.T) {
	for _, statement := range []string{
		`UPDATE _reverts SET standing = 0`,
		`DELETE FROM _reverts`, `UPDATE _pulls SET approvals = 7`, `UPDATE _spans SET ended_at = NULL`,
		`UPDATE _pulls SET landed_verdict = 'approved'`, `UPDATE _approvals SET insider = 0`,
		`INSERT INTO _search (_search) VALUES ('delete-all')`,
	} {
		path := filepath.Join(t.TempDir(), "a.db")
		storetest.Save(t, path, revertedPair()...)
		storetest.Tamper(t, path, statement)
		if len(storetest.Check(t, path).Wrong) == 0 {
			t.Errorf("check passes after %s", statement)
		}
		storetest.Write(t, path, func(w *store.Writer) error { return w.Rederive(t.Context()) })
		if f := storetest.Check(t, path); !f.Sound() {
			t.Errorf("after %s, deriving again leaves %+v", statement, f)
		}
	}
}

func TestCheckFindsRowsThatWereDeletedAndAReadRestoresThem(t *testing.T) {
	for _, statement := range []string{
		`DELETE FROM _items WHERE kind = 'review_comment'`,
		`UPDATE _items SET seq = seq + 1`, `DELETE FROM _pulls WHERE number = 1`,
	} {
		path := filepath.Join(t.TempDir(), "a.db")
		storetest.Save(t, path, revertedPair()...)
		storetest.Tamper(t, path, statement)
		if storetest.Check(t, path).Sound() {
			t.Errorf("check passes after %s", statement)
		}
		storetest.Save(t, path, revertedPair()...)
		storetest.Same(t, path, storetest.Archive(t, revertedPair()...), everyView...)
		if f := storetest.Check(t, path); !f.Sound() {
			t.Errorf("after %s, a read leaves %+v", statement, f)
		}
	}
}

func TestARevertStaysWithItsRepositoryWhenAnotherTakesTheName(t *testing.T) {
	path := storetest.Archive(t, revertedPair()...)
	storetest.Save(t, path, storetest.In(model.Repo{ID: 7, Name: demo.Repo.Name}, storetest.Story(1, "A fresh start").
		Merge(bob).Snapshot()))
	storetest.Want(t, path, `SELECT repo, title FROM prs WHERE reverted`,
		fmt.Sprintf("%s~%d|Cache", demo.Repo.Name, demo.Repo.ID))
	if f := storetest.Check(t, path); !f.Sound() {
		t.Errorf("got %+v", f)
	}
}
