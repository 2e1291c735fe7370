package store_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/forget"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/storetest"
)

func captures(source model.Source) []*model.Snapshot {
	story := storetest.Story(1, "first title").Comment(bob, "one").Comment(cy, "doomed")
	first := storetest.Via(source, story.Snapshot())
	second := storetest.Via(source, story.After(1).Edit("one", "two").Delete("doomed").Comment(ann, "later").Snapshot())
	story.Pull.Title = "last title"
	return []*model.Snapshot{
		first, second, storetest.Via(source, story.After(1).Edit("two", "three").ForcePush(ann, "redone").Snapshot()),
	}
}

// everyView is what must be the same in whatever order things arrive.
var everyView = storetest.Data()

// mixedCaptures are five reads of one pull request. The pages spell texts their own way and never date an edit,
// and the last backup is silent on the milestone.
func mixedCaptures() []*model.Snapshot {
	story := storetest.Story(1, "title").Comment(bob, "one").Comment(cy, "doomed").Event(model.Milestoned, bob, "1.0")
	page := func() *model.Snapshot {
		s := storetest.Via(model.Page, story.Snapshot())
		for i := range s.Items {
			s.Items[i].EditedAt, s.Items[i].Body = "", "_"+s.Items[i].Body+"_"
		}
		return s
	}
	reads := []*model.Snapshot{page(), storetest.Via(model.Backup, story.After(1).Snapshot())}
	story.After(1).Edit("one", "two").Delete("doomed").Event(model.Milestoned, bob, "2.0")
	reads = append(reads, storetest.Via(model.Backup, story.Snapshot()))
	story.After(1).Edit("two", "three").Comment(ann, "later")
	reads = append(reads, page(), storetest.Via(model.Backup, story.After(1).Snapshot()))
	reads[4].Pull.Milestone, reads[4].Pull.Silent = "", model.FieldMilestone
	return reads
}

func TestCapturesBuildOneHistoryInAnyOrder(t *testing.T) {
	t.Parallel()
	for _, source := range []model.Source{model.Page, model.Backup} {
		want := storetest.Archive(t, captures(source)...)
		storetest.Want(t, want, `SELECT coalesce(body, subject) FROM revisions`, "first title", "one", "two")
		storetest.Want(t, want, `SELECT body, gone_at FROM vanished ORDER BY 1`,
			"doomed|2026-01-01T01:01:00Z", "first title|2026-01-01T02:01:00Z")
		for _, order := range storetest.Permutations(captures(source)) {
			storetest.Same(t, want, storetest.Archive(t, order...), everyView...)
		}
	}
	want := storetest.Archive(t, mixedCaptures()...)
	storetest.Want(t, want, `SELECT milestone FROM prs`, "2.0")
	storetest.Want(t, want, `SELECT body, occurred_at FROM revisions`,
		"one|2026-01-01T00:00:00Z", "two|2026-01-01T02:00:00Z")
	storetest.Want(t, want, `SELECT body, gone_at FROM vanished`, "doomed|2026-01-01T02:01:00Z")
	rows := storetest.Rows(t, want, everyView...)
	for _, order := range storetest.Permutations([]int{0, 1, 2, 3, 4}) {
		reads := mixedCaptures()
		path := storetest.Archive(t, reads[order[0]], reads[order[1]], reads[order[2]], reads[order[3]],
			reads[order[4]])
		if !slices.Equal(rows, storetest.Rows(t, path, everyView...)) {
			storetest.Same(t, want, path, everyView...)
			t.Fatalf("the order %v gives the rows in another order", order)
		}
	}
}

func TestForgettingAlsoRemovesAWordingThatNoViewShows(t *testing.T) {
	story := storetest.Story(1, "x").Comment(bob, "")
	page := storetest.Via(model.Page, story.Snapshot())
	page.Items[1].Body = "leakedword"
	path := storetest.Archive(t, page, story.After(1).Snapshot())
	holdsIt := func() bool {
		content, err := os.ReadFile(path)
		storetest.Must(t, err)
		return strings.Contains(string(content), "leakedword")
	}
	before := holdsIt()
	storetest.Write(t, path, func(w *store.Writer) error {
		_, err := w.Forget(t.Context(), forget.Request{Account: "bob"})
		return err
	})
	if !before || holdsIt() {
		t.Errorf("the file held the text before: %t, and after: %t", before, holdsIt())
	}
}

func TestArchivesMergeInAnyOrderWithTheirHistoryAndTheirRemovals(t *testing.T) {
	reads := captures(model.GraphQL)
	other := storetest.Story(2, "elsewhere").Comment(bob, "secret")
	parts := []string{
		storetest.Archive(t, reads[0], reads[1]), storetest.Archive(t, reads[2], other.Snapshot()),
		storetest.Archive(t, other.Snapshot()),
	}
	storetest.Write(t, parts[2], func(w *store.Writer) error {
		_, err := w.Forget(t.Context(), forget.Request{Repo: "demo/lantern", Number: 2, Item: other.Last().Anchor})
		return err
	})
	want := storetest.Archive(t, append(reads, other.Delete("secret").Snapshot())...)
	for _, order := range storetest.Permutations(parts) {
		storetest.Same(t, want, storetest.Merge(t, t.TempDir()+"/all.db", append(order, order[0])...), everyView...)
	}
}

func TestRowsWithoutAnIDGiveWayToTheAPIUnlessTheyAreLater(t *testing.T) {
	story := storetest.Story(1, "x").After(1).Event(model.Labeled, bob, "a")
	api := story.Snapshot()
	page := storetest.Via(model.Page, story.After(5).Snapshot())
	for i, at := range []model.Time{story.Pull.UpdatedAt, story.Now} {
		row := model.NewProvisional(model.Referenced, string(at))
		row.OccurredAt, row.Subject = at, []string{"before", "after"}[i]
		page.Items = append(page.Items, row)
	}
	for _, order := range storetest.Permutations([]*model.Snapshot{api, page}) {
		path := storetest.Archive(t, order...)
		storetest.Want(t, path, `SELECT subject FROM timeline WHERE seq > 1`, "a", "after")
		storetest.Want(t, path, `SELECT reason FROM gaps`, "stale")
		storetest.Save(t, path, story.Snapshot())
		storetest.Want(t, path, `
			SELECT subject FROM timeline WHERE seq > 1 UNION ALL SELECT kind FROM vanished UNION ALL SELECT reason
			FROM gaps`, "a")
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
			story := storetest.Story(1, "x").Comment(bob, "kept")
			before, after := story.Snapshot(), story.After(1).Delete("kept").Snapshot()
			weaken(after)
			storetest.Want(t, storetest.Archive(t, before, after), `SELECT body FROM timeline WHERE kind = 'commented'`,
				"kept")
		})
	}
}
