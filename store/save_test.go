package store_test

import (
	"path/filepath"
	"testing"

	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/storetest"
)

func TestAnItemKeepsWhenEachFieldWasSpokenOf(t *testing.T) {
	story := storetest.Story(1, "x").Review(bob, model.Approved, "").Thread("@@", "note", false)
	unresolved := story.Snapshot()
	story.After(1).Last().Resolved = true
	resolved, silent := story.Snapshot(), story.After(1).Snapshot()
	silent.Items[len(silent.Items)-1].Silent = model.FieldResolved
	storetest.Want(t, storetest.Archive(t, unresolved, silent, resolved), `SELECT resolved FROM review_comments`, "1")
}

func TestAnItemKeepsWhenItsWordingWasFirstSeen(t *testing.T) {
	story := storetest.Story(1, "x").Comment(bob, "one")
	first := storetest.Via(model.Page, story.Snapshot())
	story.Last().Body = "two"
	second := storetest.Via(model.Page, story.After(1).Snapshot())
	again := storetest.Via(model.Page, story.After(1).Snapshot())
	story.Last().Body = "three"
	path := storetest.Archive(t, second, again, first, storetest.Via(model.Page, story.After(1).Snapshot()))
	storetest.Want(t, path, `SELECT body, occurred_at FROM revisions`,
		"one|2026-01-01T00:00:00Z", "two|2026-01-01T01:01:00Z")
}

func TestALiveReadWinsWhateverGitHubsClockSays(t *testing.T) {
	story := storetest.Story(1, "earlier")
	earlier := story.After(5).Snapshot()
	later := story.After(-2).Snapshot()
	later.Pull.Title, later.Live = "later", true
	storetest.Want(t, storetest.Archive(t, earlier, later), `SELECT title FROM prs`, "later")
}

func TestAPullRequestIsOnlyGoneIfItWasAskedForAlone(t *testing.T) {
	snapshot := storetest.Story(1, "x").Snapshot()
	path := storetest.Archive(t, snapshot)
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

func TestTheLaterSyncOfTwoArchivesSaysWhatIsMissing(t *testing.T) {
	synced := func(at, gap string) string {
		path := filepath.Join(t.TempDir(), "a.db")
		storetest.Save(t, path, storetest.Story(1, "x").Snapshot())
		storetest.Write(t, path, func(w *store.Writer) error {
			return store.Miswrite(w, `
				UPDATE _repos SET synced_at = '`+at+`';
				INSERT INTO _repo_gaps SELECT repo, 'partial', '`+gap+`' FROM _repos`)
		})
		return path
	}
	for _, order := range storetest.Permutations([]string{
		synced("2026-01-02T00:00:00Z", "earlier"), synced("2026-01-03T00:00:00Z", "later"),
	}) {
		storetest.Want(t, storetest.Merge(t, storetest.Archive(t), order...), `
			SELECT synced_at, detail FROM repos, gaps`, "2026-01-03T00:00:00Z|later")
	}
}
