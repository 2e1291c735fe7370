package store_test

import (
	"slices"
	"testing"

	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/storetest"
)

func via(source model.Source, s *model.Snapshot) *model.Snapshot {
	s.Source = source
	return s
}

func permutations[T any](list []T) [][]T {
	if len(list) <= 1 {
		return [][]T{list}
	}
	var all [][]T
	for i := range list {
		for _, rest := range permutations(slices.Delete(slices.Clone(list), i, i+1)) {
			all = append(all, append([]T{list[i]}, rest...))
		}
	}
	return all
}

func captures(source model.Source) []*model.Snapshot {
	story := open(1, "first title").Comment(bob, "one").Comment(cy, "doomed")
	first := via(source, story.Snapshot())
	second := via(source, story.After(1).Edit("one", "two").Delete("doomed").Comment(ann, "later").Snapshot())
	story.Pull.Title = "last title"
	return []*model.Snapshot{first, second, via(source, story.After(1).Edit("two", "three").ForcePush(ann, "redone").Snapshot())}
}

// When an item vanished is known only as closely as the reads that were at hand, so gone_at and its place are left out.
var orderless = append(storetest.All("prs", "timeline", "revisions", "gaps"), `SELECT key, body FROM vanished`)

func TestCapturesBuildOneHistoryInAnyOrder(t *testing.T) {
	for _, source := range []model.Source{model.Page, model.Backup} {
		want := archiveOf(t, captures(source)...)
		storetest.Want(t, want, `SELECT coalesce(body, subject) FROM revisions`, "first title", "one", "two")
		storetest.Want(t, want, `SELECT body FROM vanished ORDER BY 1`, "doomed", "first title")
		for _, order := range permutations(captures(source)) {
			storetest.Same(t, want, archiveOf(t, order...), orderless...)
		}
	}
}

func mergeArchives(t *testing.T, into string, others ...string) string {
	t.Helper()
	storetest.Write(t, into, func(w *store.Writer) error {
		for _, other := range others {
			storetest.Must(t, w.MergeArchive(t.Context(), other, func(store.Saved, int, int) {}))
		}
		return nil
	})
	return into
}

func TestArchivesMergeInAnyOrderWithTheirHistoryAndTheirRemovals(t *testing.T) {
	reads := captures(model.GraphQL)
	other := open(2, "elsewhere").Comment(bob, "secret")
	parts := []string{archiveOf(t, reads[0], reads[1]), archiveOf(t, reads[2], other.Snapshot()), archiveOf(t, other.Snapshot())}
	storetest.Write(t, parts[2], func(w *store.Writer) error {
		_, err := w.Forget(t.Context(), store.Removal{Repo: "demo/lantern", Number: 2, Item: other.Last().Anchor})
		return err
	})
	want := archiveOf(t, append(reads, other.Delete("secret").Snapshot())...)
	for _, order := range permutations(parts) {
		storetest.Same(t, want, mergeArchives(t, t.TempDir()+"/all.db", append(order, order[0])...), orderless...)
	}
}

func TestRowsWithoutAnIDGiveWayToTheAPIUnlessTheyAreLater(t *testing.T) {
	story := open(1, "x").After(1).Event(model.Labeled, bob, "a")
	api := story.Snapshot()
	page := via(model.Page, story.After(5).Snapshot())
	for i, at := range []model.Time{story.Pull.UpdatedAt, story.Now} {
		row := model.NewProvisional(model.Referenced, string(at))
		row.OccurredAt, row.Subject = at, []string{"before", "after"}[i]
		page.Items = append(page.Items, row)
	}
	for _, order := range permutations([]*model.Snapshot{api, page}) {
		path := archiveOf(t, order...)
		storetest.Want(t, path, `SELECT subject FROM timeline WHERE seq > 1`, "a", "after")
		storetest.Want(t, path, `SELECT reason FROM gaps`, "stale")
		storetest.Save(t, path, story.Snapshot())
		storetest.Want(t, path, `SELECT subject FROM timeline WHERE seq > 1 UNION ALL SELECT kind FROM vanished UNION ALL SELECT reason FROM gaps`, "a")
	}
}

func TestOnlyAWholeFlawlessReadAloneDeclaresAnItemVanished(t *testing.T) {
	for name, weaken := range map[string]func(*model.Snapshot){
		"batched":    func(s *model.Snapshot) { s.Alone = false },
		"incomplete": func(s *model.Snapshot) { s.Whole = false },
		"flawed":     func(s *model.Snapshot) { s.Flawed = true },
		"a page":     func(s *model.Snapshot) { s.Source = model.Page },
	} {
		t.Run(name, func(t *testing.T) {
			story := open(1, "x").Comment(bob, "kept")
			before, after := story.Snapshot(), story.After(1).Delete("kept").Snapshot()
			weaken(after)
			storetest.Want(t, archiveOf(t, before, after), `SELECT body FROM timeline WHERE kind = 'commented'`, "kept")
		})
	}
}
