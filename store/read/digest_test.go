package read_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/storetest"
)

var ann, bob, cy = storetest.Ann, storetest.Bob, storetest.Cy

func inRun(t *testing.T, path string, snapshots ...*model.Snapshot) {
	t.Helper()
	storetest.Write(t, path, func(w *store.Writer) error {
		run := store.Run{Command: "sync"}
		err := w.StartRun(t.Context(), &run)
		for _, s := range snapshots {
			_, saveErr := w.Save(t.Context(), s, nil)
			err = errors.Join(err, saveErr)
		}
		run.Outcome = store.Done
		return errors.Join(err, w.FinishRun(t.Context(), &run))
	})
}

func wantDigest(t *testing.T, path string, since model.Time, want ...string) {
	t.Helper()
	archive := storetest.Open(t, path)
	defer archive.Close()
	digest, err := archive.Digest(t.Context(), nil, since, true)
	var got []string
	for _, section := range digest.Sections() {
		for _, n := range section.News {
			got = append(got, fmt.Sprintf("#%d %s %s", n.Number, n.What, n.Remark()))
		}
	}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, with %v\nwant %q", got, err, want)
	}
}

func TestADigestHasWhatARunWasTheFirstToSee(t *testing.T) {
	path := storetest.Archive(t)
	s := storetest.Story(1, "x").Comment(bob, "first").Comment(cy, "regretted").Review(bob, model.Approved, "").
		As("MEMBER")
	inRun(t, path, s.Snapshot())
	wantDigest(t, path, "", "#1 opened by ann")
	wantDigest(t, path, "2026-01-02")

	s.After(1).Edit("first", "second").Delete("regretted").ForcePush(ann, "x").After(1).Merge(cy)
	inRun(t, path, s.Snapshot(), storetest.Change(2, "Undo", "Reverts demo/lantern#1", "x").
		Review(cy, model.Approved, "").After(1).Merge(bob).Snapshot())
	second := []string{
		"#1 landed written by ann; landed by cy; changed after approval", "#1 reverted by #2",
		"#1 force_pushed by ann; approved by bob",
		"#2 landed written by ann; landed by bob; approved (cy)",
		"#2 opened by ann", "#1 edited was: first", "#1 deleted written by cy; was: regretted",
	}
	wantDigest(t, path, "", second...)
	wantDigest(t, path, "2026-01-03", second...) // It happened before that day, but was first seen after it.

	inRun(t, path, s.After(1).Snapshot())
	wantDigest(t, path, "")
}

func TestWhatAnUpgradedArchiveHadIsNoNews(t *testing.T) {
	path := storetest.Released(t, 1)
	inRun(t, path, storetest.Story(99, "x").Snapshot())
	wantDigest(t, path, "", "#99 opened by ann")
}

func TestADigestLinksToTheTextAndGoesByItsRepositorysLastRun(t *testing.T) {
	s := storetest.Story(1, "x").Comment(storetest.Bob, "first")
	path, anchor := storetest.Archive(t), s.Last().Anchor
	other := storetest.In(model.Repo{ID: 5, Name: "other/one"}, storetest.Story(1, "y").Snapshot())
	for _, snapshot := range []*model.Snapshot{s.Snapshot(), s.After(1).Edit("first", "second").Snapshot(), other} {
		storetest.Write(t, path, func(w *store.Writer) error {
			w.SetCommand("import")
			_, err := w.Save(t.Context(), snapshot, nil)
			return err
		})
	}
	archive := storetest.Open(t, path)
	defer archive.Close()
	d, err := archive.Digest(t.Context(), storetest.Filter(t, "repo:demo/lantern"), "", false)
	if err != nil || d.Run.ID != 2 || len(d.Edited) != 1 || d.Edited[0].Path() != "/demo/lantern/pull/1#"+anchor {
		t.Errorf("got %+v, %v", d, err)
	}
}
