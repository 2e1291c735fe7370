package rows_test

import (
	"strings"
	"testing"

	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/storetest"
)

func TestAnOldFileDoesNotTakeANameFromTheRepositoryThatHasItNow(t *testing.T) {
	old, current := storetest.Story(1, "old").Snapshot(), storetest.Story(1, "current").After(100).Snapshot()
	old.Repo.ID, old.Live, current.Live = 77, false, false
	for _, order := range storetest.Permutations([]*model.Snapshot{old, current}) {
		storetest.Want(t, storetest.Archive(t, order...), `SELECT repo, title FROM prs ORDER BY 1`,
			"demo/lantern|current", "demo/lantern~77|old")
	}
}

func TestANameThatCouldBeAPathIsRefused(t *testing.T) {
	storetest.Write(t, storetest.Archive(t), func(w *store.Writer) error {
		for _, name := range []string{"../x", "a/..", "a/b/c", "a/b c", "a"} {
			snapshot := storetest.Story(1, "x").Snapshot()
			snapshot.Repo.Name = name
			_, err := w.Save(t.Context(), snapshot, nil)
			if err == nil || !strings.Contains(err.Error(), "is no name") {
				t.Errorf("%s: got %v", name, err)
			}
		}
		return nil
	})
}
