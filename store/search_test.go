package store_test

import (
	"strings"
	"testing"

	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/storetest"
	"github.com/prarchive/prarchive/store/words"
)

// found describes each hit by its kind, its status and its snippet, with the matches in brackets.
func found(t *testing.T, path, typed string, history bool) string {
	t.Helper()
	query, err := words.Parse(typed)
	storetest.Must(t, err)
	archive := storetest.Open(t, path)
	defer archive.Close()
	hits, err := archive.Search(t.Context(), store.Search{Words: query, History: history, Limit: 10})
	storetest.Must(t, err)
	var lines []string
	for _, hit := range hits.List {
		line := string(hit.Kind) + " " + hit.Status + ":"
		for _, f := range hit.Snippet {
			if f.Match {
				f.Text = "[" + f.Text + "]"
			}
			line += f.Text
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "; ")
}

func TestSearch(t *testing.T) {
	s := open(1, "Zebra").Comment(bob, "a first draft").Comment(bob, "a doomed zebra remark").Comment(cy, "don't use foo-bar, CAFÉ AND (x) =>").
		Review(bob, model.Approved, "").Thread("@@", "日本語のレビュー", false)
	path := archiveOf(t, s.Snapshot())
	storetest.Save(t, path, s.After(1).Edit("a first draft", "a second draft").Delete("a doomed zebra remark").Snapshot())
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
		if got := found(t, path, typed, false); got != want {
			t.Errorf("%s: got %q, want %q", typed, got, want)
		}
	}
	if got, want := found(t, path, "first", true)+"; "+found(t, path, "doomed", true), "commented edited:a [first] draft; commented deleted:a [doomed] zebra remark"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
