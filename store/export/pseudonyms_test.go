package export_test

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/prarchive/prarchive/scrape/demo"
	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/export"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/storetest"
)

// withPeople is the demo, and a user's own repository that has logins and addresses in every place that can hold one.
func withPeople(t *testing.T) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "a.db")
	storetest.Write(t, path, func(w *store.Writer) error { _, err := demo.Fill(t.Context(), w); return err })
	owner := model.Account{Login: "Repo-Owner", ID: 7001, Type: model.User}
	gone := model.Account{Login: "since-deleted", ID: 7002, Type: model.User}
	s := demo.Open(1, owner, "2025-01-01T00:00:00Z", "For since-deleted", "cc @never-acted, secretword").
		Touch("people/demo-lead.txt", 1, 0).
		Commit(owner, "X\n\nSigned-off-by: Real Name <real@mail.example>").
		Event(model.Labeled, owner, "ask:demo-reviewer").Event(model.Renamed, owner, "demo-lead's idea").
		Ask(owner, model.Account{Login: "only-asked", ID: 7003}).Comment(gone, "write to real@mail.example").
		Event(model.Milestoned, owner, "demo-lead 1.0")
	s.Items[1].Detail = `{"author":{"name":"Real Name","email":"real@mail.example"}}`
	s.Items = append(s.Items, model.NewCrossReference(model.Ref{Repo: "fork-owner/fork-owner.github.io", Number: 2}))
	s.Pull.HeadRepo, s.Pull.HeadRef, s.Pull.BaseRef = "fork-owner/tool", "fork-owner-patch-1", "demo-lead/next"
	first := s.Snapshot()
	s.Items[5].Actor = model.Account{}
	second := s.After(1).Snapshot()
	first.Repo = model.Repo{ID: 5, Name: "repo-owner/tool"}
	second.Gaps = []model.Gap{{Reason: model.GapForbidden, Detail: "something of only-asked"}}
	second.Repo = first.Repo
	storetest.Save(t, path, first, second)
	return path
}

func TestAPseudonymisedExportHasNoLoginAndNoAddress(t *testing.T) {
	path := withPeople(t)
	people := append(storetest.Rows(t, path, `
		SELECT actor FROM timeline WHERE actor IS NOT NULL UNION SELECT actor_id FROM timeline WHERE actor_id > 9999`),
		"since-deleted", "never-acted", "only-asked", "fork-owner", "real name", "mail.example")
	everything := func(job export.Job) string {
		manifest, read := run(t, path, job)
		all := read(export.ManifestName)
		for _, file := range manifest.Files {
			all += read(file.Path)
		}
		return strings.ToLower(all)
	}
	plain := everything(export.Job{Format: export.CSV})
	for _, job := range []export.Job{{Format: export.CSV, Partition: true}, {Format: export.JSONL, KeepTexts: true}} {
		job.Pseudonymise = true
		all := everything(job)
		for _, person := range people {
			if person = strings.ToLower(person); strings.Contains(all, person) || !strings.Contains(plain, person) {
				t.Errorf("%s: %s is in the pseudonymised export: %t", job.Format, person, strings.Contains(all, person))
			}
		}
		if strings.Contains(all, "secretword") != job.KeepTexts {
			t.Errorf("%s: the texts should be there: %t", job.Format, job.KeepTexts)
		}
	}
}

func TestPseudonymsFollowFromTheKeyAndAreTheSameInEveryColumn(t *testing.T) {
	one, other := withPeople(t), withPeople(t)
	merger := func(path, key string) string {
		_, read := run(t, path, export.Job{Format: export.JSONL, Pseudonymise: true, Key: key})
		name := regexp.MustCompile(`"author":("user_\w+"),[^\n]*"landed_by":("user_\w+")`).
			FindStringSubmatch(strings.Split(read("merges.jsonl"), "\n")[1])
		if name == nil || name[1] != name[2] || !strings.Contains(read("teams.jsonl"), name[1]) {
			t.Fatalf("the author of #2 merged it and is in a team, but got %q", name)
		}
		return name[1]
	}
	first := merger(one, "")
	if first != merger(one, "") || first == merger(other, "") || merger(one, "key") != merger(other, "key") {
		t.Error("a name should depend on the key alone, and each archive have its own")
	}
}

func TestAPseudonymisedExportHasNothingToLookUpUnlessAsked(t *testing.T) {
	path := withPeople(t)
	known := storetest.Rows(t, path, `
		SELECT github_id FROM timeline WHERE github_id UNION SELECT sha FROM commits UNION SELECT path FROM pr_files
		WHERE path LIKE 'src%'
		UNION SELECT repo FROM repos WHERE id > 9999 UNION SELECT id FROM repos WHERE id > 9999`)
	for _, keep := range []bool{true, false} {
		manifest, read := run(t, path, export.Job{Format: export.JSONL, Pseudonymise: true, KeepIDs: keep})
		all := read(export.ManifestName)
		for _, file := range manifest.Files {
			all += read(file.Path)
		}
		for _, value := range append(known, `"number":1,`) {
			if strings.Contains(all, value) != keep {
				t.Errorf("with KeepIDs %t, %s is there: %t", keep, value, !keep)
			}
		}
	}
}

func TestAnArchiveWithNoKeyOfItsOwnIsNotPseudonymised(t *testing.T) {
	old := storetest.Open(t, "../../testdata/released/demo-v1.db")
	defer old.Close()
	_, err := (export.Job{Format: export.CSV, Dir: t.TempDir(), Pseudonymise: true}).Run(t.Context(), old)
	if err == nil || !strings.Contains(err.Error(), "upgrade") {
		t.Errorf("got %v", err)
	}
}
