package storetest

import (
	"testing"

	"github.com/prarchive/prarchive/scrape/demo"
	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/model"
)

// Project gives the path of an archive of six pull requests, few enough to work out every answer by hand.
func Project(t testing.TB) string {
	t.Helper()
	open := func(number int, by model.Account, day, title, body string) *demo.Story {
		return demo.Open(number, by, model.Time("2026-"+day+"T09:00:00Z"), title, body)
	}
	// An insider approves it after two hours. Its check fails and then passes, and it lands after three hours.
	approved := open(1, Ann, "01-05", "Cache", "").
		Event(model.Labeled, Bob, "bug").Event(model.Labeled, Bob, "good first issue").
		Event(model.Milestoned, Bob, "v1").
		After(2).Review(Bob, model.Approved, "").As("MEMBER").
		Check("test", model.CheckFailure).Check("test", model.CheckSuccess).After(0.8).Merge(Bob)
	// It gets an ACK after four hours, a force-push after five, and lands after six.
	changed := open(2, Ann, "01-06", "Theme", "").Touch("docs/theme.md", 240, 18)
	changed.After(4).Comment(Bob, "ACK "+changed.Pull.HeadSHA).As("MEMBER").
		After(1).ForcePush(Ann, "Another theme").After(1).Merge(Bob)
	// Its author lands it after an hour, with no review and a failed check.
	revert := open(3, Cy, "01-07", `Revert "Cache"`, "Reverts demo/lantern#1").
		Check("test", model.CheckFailure).After(0.9).Merge(Cy)
	// An outsider approves it after ten hours, and it lands after twelve.
	bump := open(4, App, "02-02", "Bump", "").After(10).Review(Ann, model.Approved, "").As("NONE").After(2).Merge(Bob)
	// Changes are requested after a day, and it is closed after two.
	closed := open(5, Ann, "02-03", "Rewrite", "").Event(model.Labeled, Bob, "bug").Event(model.Milestoned, Bob, "v1").
		After(24).Review(Bob, model.ChangesRequested, "Too much").Comment(Cy, "A cache would do")
	unedited := closed.Snapshot()
	closed.After(24).Edit("A cache would do", "Split it").Event(model.ClosedEvent, Ann, "")
	waiting := open(6, Cy, "02-09", "Zip", "").Event(model.Milestoned, Bob, "v1").Ask(Cy, Bob)

	path := Archive(t, unedited)
	for _, s := range []*demo.Story{approved, changed, revert, bump, closed, waiting} {
		Write(t, path, func(w *store.Writer) error { return demo.Save(t.Context(), w, s) })
	}
	return path
}
