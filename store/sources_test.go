package store_test

import (
	"os"
	"slices"
	"strings"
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

// everyView is what must be the same in whatever order things arrive.
var everyView = storetest.Data()

// mixedCaptures are five reads of one pull request. The pages spell texts their own way and never date an edit,
// and the last backup is silent on the milestone.
func mixedCaptures() []*model.Snapshot {
	story := open(1, "title").Comment(bob, "one").Comment(cy, "doomed").Event(model.Milestoned, bob, "1.0")
	page := func() *model.Snapshot {
		s := via(model.Page, story.Snapshot())
		for i := range s.Items {
			s.Items[i].EditedAt, s.Items[i].Body = "", "_"+s.Items[i].Body+"_"
		}
		return s
	}
	reads := []*model.Snapshot{page(), via(model.Backup, story.After(1).Snapshot())}
	story.After(1).Edit("one", "two").Delete("doomed").Event(model.Milestoned, bob, "2.0")
	reads = append(reads, via(model.Backup, story.Snapshot()))
	story.After(1).Edit("two", "three").Comment(ann, "later")
	reads = append(reads, page(), via(model.Backup, story.After(1).Snapshot()))
	reads[4].Pull.Milestone, reads[4].Pull.Silent = "", model.FieldMilestone
	return reads
}

func TestCapturesBuildOneHistoryInAnyOrder(t *testing.T) {
	t.Parallel()
	for _, source := range []model.Source{model.Page, model.Backup} {
		want := archiveOf(t, captures(source)...)
		storetest.Want(t, want, `SELECT coalesce(body, subject) FROM revisions`, "first title", "one", "two")
		storetest.Want(t, want, `SELECT body, gone_at FROM vanished ORDER BY 1`, "doomed|2026-01-01T01:01:00Z", "first title|2026-01-01T02:01:00Z")
		for _, order := range permutations(captures(source)) {
			storetest.Same(t, want, archiveOf(t, order...), everyView...)
		}
	}
	want := archiveOf(t, mixedCaptures()...)
	storetest.Want(t, want, `SELECT milestone FROM prs`, "2.0")
	storetest.Want(t, want, `SELECT body, occurred_at FROM revisions`, "one|2026-01-01T00:00:00Z", "two|2026-01-01T02:00:00Z")
	storetest.Want(t, want, `SELECT body, gone_at FROM vanished`, "doomed|2026-01-01T02:01:00Z")
	rows := storetest.Rows(t, want, everyView...)
	for _, order := range permutations([]int{0, 1, 2, 3, 4}) {
		reads := mixedCaptures()
		path := archiveOf(t, reads[order[0]], reads[order[1]], reads[order[2]], reads[order[3]], reads[order[4]])
		if !slices.Equal(rows, storetest.Rows(t, path, everyView...)) {
			storetest.Same(t, want, path, everyView...)
			t.Fatalf("the order %v gives the rows in another order", order)
		}
	}
}

func TestForgettingAlsoRemovesAWordingThatNoViewShows(t *testing.T) {
	story := open(1, "x").Comment(bob, "")
	page := via(model.Page, story.Snapshot())
	page.Items[1].Body = "leakedword"
	path := archiveOf(t, page, story.After(1).Snapshot())
	holdsIt := func() bool {
		content, err := os.ReadFile(path)
		storetest.Must(t, err)
		return strings.Contains(string(content), "leakedword")
	}
	before := holdsIt()
	storetest.Write(t, path, func(w *store.Writer) error {
		_, err := w.Forget(t.Context(), store.Removal{Account: "bob"})
		return err
	})
	if !before || holdsIt() {
		t.Errorf("the file held the text before: %t, and after: %t", before, holdsIt())
	}
}

func mergeArchives(t *testing.T, into string, others ...string) string {
	t.Helper()
	storetest.Write(t, into, func(w *store.Writer) error {
		for _, other := range others {
			_, err := w.MergeArchive(t.Context(), other, func(store.Saved, int, int) {})
			storetest.Must(t, err)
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
		storetest.Same(t, want, mergeArchives(t, t.TempDir()+"/all.db", append(order, order[0])...), everyView...)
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
