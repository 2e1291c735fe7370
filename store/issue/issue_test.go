package issue_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/prarchive/prarchive/scrape/demo"
	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/forget"
	"github.com/prarchive/prarchive/store/issue"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/storetest"
)

func TestClosingWords(t *testing.T) {
	for body, want := range map[string]string{
		"Fixes #9, closes: #10 and RESOLVED other/repo#3":                      "#9 #10 other/repo#3",
		"**Fixes** [the bug](https://github.com/demo/lantern/issues/9)":        "#9",
		"Fixes #9, #10. Fix GH-11. Fixes #9":                                   "#9 #11",
		"See #9. This does not fix #10, and it prefixes #11":                   "",
		"`fixes #9`\n\n> fixes #10\n\n<!-- fixes #11 -->\n```\nfixes #12\n```": "",
		"<details><li>Fix #9</li></details>":                                   "",
		"Fixes https://elsewhere.invalid/demo/lantern/issues/9, fixes #1":      "",
	} {
		var got []string
		for _, c := range issue.ClosedBy(&model.Record{Repo: demo.Repo, Pull: model.Pull{Number: 1, Body: body}}) {
			got = append(got, strings.TrimPrefix(c.String(), demo.Repo.Name))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q gives %q, want %q", body, got, want)
		}
	}
}

func version(day int, body string) model.Issue {
	return model.Issue{
		Ref: model.Ref{Repo: demo.Repo.Name, Number: 9}, Title: "Stalls", Body: body, Author: storetest.Cy,
		State: model.Open, CreatedAt: "2025-12-01T00:00:00Z",
		UpdatedAt: model.Time(fmt.Sprintf("2025-12-%02dT00:00:00Z", day)),
	}
}

func archiveWith(t *testing.T, versions ...model.Issue) string {
	closer := demo.Open(1, storetest.Ann, "2026-01-01T00:00:00Z", "Mend it", "Fixes #9, and fixes #2")
	path := storetest.Archive(t, closer.Snapshot(), storetest.Story(2, "A pull request").Snapshot())
	save(t, path, versions...)
	return path
}

func save(t *testing.T, path string, versions ...model.Issue) {
	storetest.Write(t, path, func(w *store.Writer) error {
		_, err := w.SaveIssues(t.Context(), versions, nil)
		return err
	})
}

const texts = `SELECT body, (SELECT group_concat(body) FROM issue_revisions) FROM issues`

func TestTheLaterTextStandsInAnyOrderAndTheEarlierIsKept(t *testing.T) {
	for _, order := range storetest.Permutations([]model.Issue{version(1, "quince"), version(2, "medlar")}) {
		for _, path := range []string{
			archiveWith(t, order...), storetest.Merge(t, archiveWith(t, order[0]), archiveWith(t, order[1])),
		} {
			storetest.Want(t, path, texts, "medlar|quince")
			storetest.Want(t, path, `SELECT issue_number, how FROM pr_closing_issues`, "9|words")
			got := storetest.Found(t, path, "quince", false) + "/" + storetest.Found(t, path, "quince", true)
			if f := storetest.Check(t, path); got != "/issue edited:Stalls [quince]" || !f.Sound() {
				t.Errorf("got %q, %+v", got, f)
			}
		}
	}
}

func TestAForgottenIssueIsInNoByteAndDoesNotComeBack(t *testing.T) {
	for _, request := range []forget.Request{
		{Repo: demo.Repo.Name, Number: 9}, {Account: "cy"}, {Repo: demo.Repo.Name, Number: 1},
		{Repo: demo.Repo.Name, Number: 1, Item: model.PullAnchor},
	} {
		path := storetest.Forget(t, archiveWith(t, version(1, "quince"), version(2, "medlar")), request)
		save(t, path, version(3, "loquat"))
		storetest.Merge(t, path, archiveWith(t, version(4, "sloe-berry")))
		for _, word := range []string{"quince", "medlar", "loquat", "sloe-berry"} {
			if strings.Contains(storetest.Content(t, path), word) {
				t.Errorf("%+v leaves %s", request, word)
			}
		}
		if f := storetest.Check(t, path); !f.Sound() {
			t.Errorf("%+v: %+v", request, f)
		}
	}
}
