package scrape_test

import (
	"fmt"
	"testing"

	"github.com/prarchive/prarchive/scrape"
	"github.com/prarchive/prarchive/scrape/scrapetest"
	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/storetest"
)

func TestATargetOfAnEarlierReleaseKeepsItsSteps(t *testing.T) {
	path := storetest.Archive(t, storetest.Story(1, "x").Snapshot())
	storetest.Tamper(t, path, `INSERT INTO _targets VALUES
		('a', '{"no_checks":true,"attachments":true,"max_attachment":5,"exclude":["old"]}', NULL),
		('a/code', '{"no_checks":true,"git":true}', NULL), ('a/code#2', '{}', NULL)`)
	storetest.Write(t, path, func(w *store.Writer) error {
		targets, err := w.State.Targets()
		for ref, want := range map[model.Ref]string{
			{Repo: "a/any", Number: 1}:  "[rules pushes issues attachments]",
			{Repo: "A/code", Number: 1}: "[rules pushes issues code attachments]",
			{Repo: "a/code", Number: 2}: "[checks rules pushes issues code attachments]",
			{Repo: "a/old", Number: 1}:  "[]",
		} {
			if got := fmt.Sprint(scrape.StepsFor(targets, ref)); got != want {
				t.Errorf("%s: got %s, want %s", ref, got, want)
			}
		}
		return err
	})
}

func TestAFlagOnOneTargetLeavesItsCopiesAlone(t *testing.T) {
	first := scrapetest.Flags("git")
	second := first
	for _, step := range scrape.Steps {
		step.SetFlag(&second, step.Flag != "git")
	}
	const want = "map[git:true] map[attachments:true no_branch_rules:true no_checks:true no_issues:true " +
		"no_pushes:true]"
	if got := fmt.Sprint(first.Switches, second.Switches); got != want {
		t.Errorf("got %s", got)
	}
}
