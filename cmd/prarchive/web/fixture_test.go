package web_test

import (
	"strings"

	"github.com/prarchive/prarchive/scrape/demo"
	"github.com/prarchive/prarchive/store/model"
)

var (
	ann = model.Account{Login: "ann", ID: 2, Type: model.User}
	bob = model.Account{Login: "bob", ID: 3, Type: model.User}
)

const (
	deletedText = "a regretted remark"
	editedText  = "an early wording"
	secretFile  = assets + "secret"
)

// eventful gives #97, which is read twice and has all that a text or a history can, and #96, which GitHub then deletes.
func eventful() []*model.Snapshot {
	s := demo.Open(97, ann, "2026-07-01T00:00:00Z", "Eventful",
		"Pass <file> **here** :tada:[^n] See https://github.com/demo/lantern/pull/1/files#r5000001009, #4, #4040 and "+
			"https://github.com/demo/lantern/commit/"+demo.MergeHash(2)+"\n\n[^n]: A note").
		Touch("a.go", 1, 1).After(1).Commit(ann, "Subject\n\nThe quince in the body.").
		After(1).Comment(bob, editedText).After(1).Comment(bob, deletedText+" ![]("+secretFile+")").After(1).
		Comment(bob, "off the quince topic")
	s.Last().Detail, s.Last().Reactions.Rocket = `{"minimized":"off-topic"}`, 2
	s.After(1).Review(bob, model.Approved, "").As("MEMBER").Thread("@@ first line"+strings.Repeat("\n+x", 12),
		"```suggestion\ny\n```", false).After(1).Reply(ann, "the reply")
	s.Last().ReviewID = 77
	early := s.Snapshot()
	s.After(1).Dismiss(ann, bob).After(1).Edit(editedText, "a later quince wording").After(1).
		Delete(deletedText+" ![]("+secretFile+")").Event("comment_deleted", ann, "")
	for i := range s.Items {
		if s.Items[i].EditedAt != "" {
			s.Items[i].Detail = `{"edited_by":"ann"}`
		}
	}
	s.After(1).Event(model.ForcePushed, ann, demo.Hash("new")).After(0.0125).Merge(ann)
	return []*model.Snapshot{
		early, s.Snapshot(), demo.Open(96, model.Account{}, "2026-06-30T00:00:00Z", "Spam that is gone", "").Snapshot(),
	}
}

// hiding gives #95, as a page shows it that hides a comment's text and further items.
func hiding() *model.Snapshot {
	s := demo.Open(95, ann, "2026-06-29T00:00:00Z", "From a page", "x").After(1).Comment(bob, "").
		Commit(ann, "undated").
		After(1).Comment(bob, "and").Commit(ann, "undated too").Snapshot()
	s.Source, s.Pull.Detail = model.Page, `{"edited":true}`
	for i := range s.Items {
		if it := &s.Items[i]; it.Kind == model.Committed {
			it.OccurredAt = ""
		} else if it.Body == "" {
			it.Silent = model.FieldBody
		}
	}
	s.Gaps = []model.Gap{{Reason: model.GapHidden, Detail: `the page keeps 9 hidden items behind "Load more"`}}
	return s
}

// onlyDays gives #94, as a listing of links shows it.
func onlyDays() *model.Snapshot {
	s := demo.Open(94, ann, "2026-06-28T08:00:00Z", "From a listing", "").Event(model.Labeled, bob, "docs").Merge(bob).
		Snapshot()
	s.Source, s.Pull.CreatedAt, s.Pull.MergedAt, s.Pull.ClosedAt = model.Listing, "", "", ""
	for i := range s.Items {
		s.Items[i].OccurredAt, s.Items[i].Detail = "", `{"date":"2026-06-28"}`
	}
	return s
}

// hostile gives #99.
func hostile() *model.Snapshot {
	who := model.Account{Login: "x", ID: 1, Type: model.User}
	s := demo.Open(99, who, "2026-07-01T00:00:00Z", "=1+1 <b>bold</b> \u202ebackwards",
		"</div></main><table><tr><td>left open").Event(model.Labeled, who, `<i>"`)
	for _, text := range []string{
		`<script>document.title = "ran"</script><img src=x onerror="document.title = 'ran'">`,
		`[click](javascript:void(document.title='ran'))`,
		`![remote](http://127.0.0.1:1/pixel.png) <svg onload="document.title = 'ran'"></svg>`,
		`<div style="position: fixed; inset: 0" id="main" class="top">cover</div>`,
		`<form action="/x"><input name="at"></form><meta http-equiv="refresh" content="0; url=/gone">`,
		strings.Repeat("w", 65536), "```\n" + strings.Repeat("wide ", 999) + "\n```",
		strings.Repeat("> ", 2000) + "deep",
	} {
		s.After(1).Comment(who, text)
	}
	return s.Merge(who).Snapshot()
}
