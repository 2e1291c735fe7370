package read_test

import (
	"strings"
	"testing"

	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/storetest"
)

func TestSearch(t *testing.T) {
	s := storetest.Story(1, "Zebra").Comment(bob, "a first draft").Comment(bob, "a doomed zebra remark").
		Comment(cy, "don't use foo-bar, CAFÉ AND (x) =>").
		Review(bob, model.Approved, "").Thread("@@", "日本語のレビュー", false)
	path := storetest.Archive(t, s.Snapshot())
	storetest.Save(t, path, s.After(1).Edit("a first draft", "a second draft").Delete("a doomed zebra remark").
		Snapshot())
	for typed, want := range map[string]string{
		"zebra":            "pull_request :[Zebra]; committed :[Zebra]",
		"first":            "",
		"sec* DRAFT":       "commented :a [second] [draft]",
		`"draft second"`:   "",
		`don't "foo-bar`:   "commented :[don't] use [foo-bar], CAFÉ AND (x) =>",
		"cafe AND (x) ^ :": "commented :don't use foo-bar, [CAFÉ] [AND] ([x]) =>",
		"=>":               "commented :don't use foo-bar, CAFÉ AND (x) [=>]",
		"レビュー":             "review_comment :日本語の[レビュー]",
	} {
		if got := storetest.Found(t, path, typed, false); got != want {
			t.Errorf("%s: got %q, want %q", typed, got, want)
		}
	}
	got := storetest.Found(t, path, "first", true) + "; " + storetest.Found(t, path, "doomed", true)
	want := "commented edited:a [first] draft; commented deleted:a [doomed] zebra remark"
	if got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAPhraseComesFirstAndDismissalsAreSearched(t *testing.T) {
	s := storetest.Story(1, "time, time, constant").Review(storetest.Bob, model.Approved, "").
		Comment(storetest.Bob, "A long remark, which among many other words says that it runs in constant time.").
		Dismiss(storetest.Ann, storetest.Bob)
	s.Last().Body = "outdated"
	path := storetest.Archive(t, s.Snapshot())
	if got := storetest.Found(t, path, "constant time", false); !strings.HasPrefix(got, "commented") {
		t.Errorf("got %s", got)
	}
	if got := storetest.Found(t, path, "outdated", false); got != "review_dismissed :[outdated]" {
		t.Errorf("got %s", got)
	}
}
