package story_test

import (
	"fmt"
	"testing"

	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/story"
)

func TestAThreadGoesByItsCodeAndNotByItsNumber(t *testing.T) {
	const patch = "@@ -10,6 +20,7 @@\n if a {\n   one()\n }\n-gone for good\n+if b {\n+  two()\n+}\n last line of all\n"
	for _, c := range []struct{ hunk, sha, want string }{
		{"@@ -1,0 +1,3 @@\n+if b {\n+  two()\n+}", "old", "0 25"},
		{"@@ -1,3 +1,3 @@\n if a {\n   one()\n }", "old", "12 22"},
		{"@@ -1,0 +1,3 @@\n+if c {\n+  three()\n+}", "old", "outdated"},
		{"@@ -1,0 +1,1 @@\n+}", "old", "outdated"},
		{"@@ -1,0 +25,1 @@\n+}", "head", "0 25"},
		{"@@ -3,2 +3,1 @@\n other\n-gone for good", "old", "13 0"},
		{"@@ -3,1 +3,2 @@\n other\n+gone for good", "old", "outdated"},
		{"@@ -1 +1 @@\r\n+last line of all\r\n", "old", "14 26"},
		{"@@ -1,0 +1,2 @@\n+other\n+  one()", "old", "11 21"},
		{"", "old", "outdated"}, {"", "head", "11 21"},
	} {
		thread := story.Thread{Path: "was.go", Line: 21, Hunk: c.hunk, SHA: c.sha}
		s := story.Story{Timeline: []story.Entry{{Threads: []story.Thread{thread, {Path: "other.go"}}}}}
		files, rest := s.Diff([]model.Patch{{Path: "is.go", OldPath: "was.go", Hunks: patch}}, "head")
		var got string
		for at := range files[0].Under {
			got = fmt.Sprint(files[0].Lines[at].Old, files[0].Lines[at].New)
		}
		if len(files[0].Apart) == 1 && files[0].Apart[0].Outdated {
			got += "outdated"
		}
		if got != c.want || len(rest) != 1 {
			t.Errorf("%q on %s: got %q, want %q", c.hunk, c.sha, got, c.want)
		}
	}
}
