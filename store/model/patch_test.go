package model_test

import (
	"slices"
	"testing"

	"github.com/prarchive/prarchive/store/model"
)

func TestPatchesComeBackFromTheirText(t *testing.T) {
	const hunks = "@@ -1 +1,2 @@\n-diff --git a/x b/x\n+rename to y\n+z\n@@ -9 +10 @@\n-a\n+b\n"
	patches := []model.Patch{
		{Path: "a b/c.go", Status: "modified", Hunks: hunks}, {Path: "tab\t\".txt", Status: "added", Hunks: hunks},
		{Path: "new", OldPath: "a longer name", Status: "renamed"},
		{Path: "p.png", Status: "removed", Omitted: "binary"},
		{Path: "last", Status: "modified", Hunks: hunks},
	}
	var text string
	for _, p := range patches {
		text += p.Text()
	}
	if got := model.ParsePatches(text); !slices.Equal(got, patches) {
		t.Errorf("got %q", got)
	}
}
