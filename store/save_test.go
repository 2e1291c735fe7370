package store_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/storetest"
)

func TestAnItemKeepsWhenEachFieldWasSpokenOf(t *testing.T) {
	story := open(1, "x").Review(bob, model.Approved, "").Thread("@@", "note", false)
	unresolved := story.Snapshot()
	story.After(1).Last().Resolved = true
	resolved, silent := story.Snapshot(), story.After(1).Snapshot()
	silent.Items[len(silent.Items)-1].Silent = model.FieldResolved
	storetest.Want(t, archiveOf(t, unresolved, silent, resolved), `SELECT resolved FROM review_comments`, "1")
}

func TestAnItemKeepsWhenItsWordingWasFirstSeen(t *testing.T) {
	story := open(1, "x").Comment(bob, "one")
	first := via(model.Page, story.Snapshot())
	story.Last().Body = "two"
	second, again := via(model.Page, story.After(1).Snapshot()), via(model.Page, story.After(1).Snapshot())
	story.Last().Body = "three"
	path := archiveOf(t, second, again, first, via(model.Page, story.After(1).Snapshot()))
	storetest.Want(t, path, `SELECT body, occurred_at FROM revisions`, "one|2026-01-01T00:00:00Z", "two|2026-01-01T01:01:00Z")
}

func TestALiveReadWinsWhateverGitHubsClockSays(t *testing.T) {
	story := open(1, "earlier")
	earlier := story.After(5).Snapshot()
	later := story.After(-2).Snapshot()
	later.Pull.Title, later.Live = "later", true
	storetest.Want(t, archiveOf(t, earlier, later), `SELECT title FROM prs`, "later")
}

func TestAPullRequestIsOnlyGoneIfItWasAskedForAlone(t *testing.T) {
	snapshot := open(1, "x").Snapshot()
	path := archiveOf(t, snapshot)
	for _, step := range []struct {
		alone bool
		want  string
	}{{false, "0|unread"}, {true, "1|NULL"}} {
		storetest.Write(t, path, func(w *store.Writer) error {
			return w.SaveMissing(t.Context(), snapshot.Repo, 1, snapshot.ReadAt+1000, step.alone)
		})
		storetest.Want(t, path, `SELECT gone_at IS NOT NULL, (SELECT reason FROM gaps) FROM prs`, step.want)
	}
}

func TestAnOldFileDoesNotTakeANameFromTheRepositoryThatHasItNow(t *testing.T) {
	old, current := open(1, "old").Snapshot(), open(1, "current").After(100).Snapshot()
	old.Repo.ID, old.Live, current.Live = 77, false, false
	for _, order := range permutations([]*model.Snapshot{old, current}) {
		storetest.Want(t, archiveOf(t, order...), `SELECT repo, title FROM prs ORDER BY 1`, "demo/lantern|current", "demo/lantern~77|old")
	}
}

func TestANameThatCouldBeAPathIsRefused(t *testing.T) {
	storetest.Write(t, archiveOf(t), func(w *store.Writer) error {
		for _, name := range []string{"../x", "a/..", "a/b/c", "a/b c", "a"} {
			snapshot := open(1, "x").Snapshot()
			snapshot.Repo.Name = name
			if _, err := w.Save(t.Context(), snapshot, nil); err == nil || !strings.Contains(err.Error(), "is no name") {
				t.Errorf("%s: got %v", name, err)
			}
		}
		return nil
	})
}

func TestTheLaterSyncOfTwoArchivesSaysWhatIsMissing(t *testing.T) {
	synced := func(at, gap string) string {
		path := filepath.Join(t.TempDir(), "a.db")
		storetest.Save(t, path, open(1, "x").Snapshot())
		tamper(t, path, `UPDATE _repos SET synced_at = '`+at+`'; INSERT INTO _repo_gaps SELECT repo, 'partial', '`+gap+`' FROM _repos`)
		return path
	}
	for _, order := range permutations([]string{synced("2026-01-02T00:00:00Z", "earlier"), synced("2026-01-03T00:00:00Z", "later")}) {
		storetest.Want(t, mergeArchives(t, archiveOf(t), order...), `SELECT synced_at, detail FROM repos, gaps`, "2026-01-03T00:00:00Z|later")
	}
}
