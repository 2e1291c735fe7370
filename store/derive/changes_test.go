package derive_test

import (
	"testing"

	"github.com/prarchive/prarchive/scrape/demo"
	"github.com/prarchive/prarchive/store/derive"
	"github.com/prarchive/prarchive/store/merge"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/storetest"
)

func TestWhichForcePushesComeAfterAnApproval(t *testing.T) {
	approved := func() *demo.Story { return storetest.Story(1, "x").After(1).Review(bob, model.Approved, "").After(1) }
	pushedBack := approved()
	first := pushedBack.Pull.HeadSHA
	pushedBack.ForcePush(ann, "x").After(1).ForcePush(ann, "x").Last().Subject = first
	pushedBack.Pull.HeadSHA = first
	for name, c := range map[string]struct {
		story  *demo.Story
		rebase bool
		// the hours of the late pushes with their approvers, and the hour at which the first approval was overtaken
		late, changed string
	}{
		"before it": {story: storetest.Story(1, "x").ForcePush(ann, "x").Review(bob, model.Approved, "")},
		"after it":  {story: approved().ForcePush(ann, "x"), late: "02 bob;", changed: "02"},
		"twice": {
			story: approved().ForcePush(ann, "x").After(1).ForcePush(ann, "x"), late: "02 bob;03 bob;", changed: "02",
		},
		"a pure rebase":     {story: approved().ForcePush(ann, "x"), rebase: true},
		"away and back":     {story: pushedBack, late: "02 bob;"},
		"a plain push":      {story: approved().Commit(ann, "x"), changed: "02"},
		"after a dismissal": {story: approved().Dismiss(cy, bob).After(1).ForcePush(ann, "x"), changed: "03"},
		"which dismisses it": {
			story: approved().ForcePush(ann, "x").Dismiss(ann, bob), late: "02 bob;", changed: "02",
		},
		"after two approvals": {
			story: approved().Comment(cy, "/lgtm").After(1).ForcePush(ann, "x"), late: "03 bob,cy;", changed: "03",
		},
	} {
		r := merge.Records(nil, c.story.Snapshot().Record()).Record
		if c.rebase {
			r.Comparisons = []model.Comparison{{Before: c.story.Last().Prior, After: c.story.Pull.HeadSHA, Same: true}}
		}
		hour := func(at model.Time) string { return string(at[min(len(at), 11):min(len(at), 13)]) }
		facts, late := derive.From(r), ""
		for _, push := range facts.LatePushes {
			late += hour(push.At) + " " + push.Approvers + ";"
		}
		if changed := hour(facts.Approvals[0].ChangedAt); late != c.late || changed != c.changed {
			t.Errorf("%s: got %q and %q, want %q and %q", name, late, changed, c.late, c.changed)
		}
		if facts.Metrics.ForcePushedAfterApproval != (c.late != "") {
			t.Errorf("%s: the metric disagrees with the pushes", name)
		}
	}
}
