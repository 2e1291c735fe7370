package git

import (
	"bufio"
	"strings"
	"testing"
)

func patchOf(t *testing.T, text string) Patch {
	t.Helper()
	patch, err := ReadPatch(bufio.NewReader(strings.NewReader(text+PatchEnd)), func(string) bool { return true })
	if err != nil {
		t.Fatal(err)
	}
	return patch
}

const oneFile = ":100644 100644 1 2 M\ta.go\ndiff --git a b\n"

func TestTwoChangesAreTheSameByTheirLinesAlone(t *testing.T) {
	original := patchOf(t, oneFile+"@@ -7,2 +7,2 @@\n before\n-old\n+new\n")
	for text, same := range map[string]bool{
		oneFile + "@@ -90,2 +90,2 @@ func other() {\n-old\n+new\n after\n":                     true,
		oneFile + "@@ -7,2 +7,2 @@\n before\n-old\n+new \n":                                    false,
		oneFile + "@@ -7,2 +7,3 @@\n before\n-old\n+new\n+more\n":                              false,
		strings.Replace(oneFile, "a.go", "b.go", 1) + "@@ -7,2 +7,2 @@\n before\n-old\n+new\n": false,
	} {
		if patchOf(t, text).Same(original) != same {
			t.Errorf("%q: same should be %t", text, same)
		}
	}
	inverse := patchOf(t, oneFile+"@@ -7,2 +7,2 @@\n before\n-new\n+old\n")
	if original.Print.Sum == 0 || original.Print.Sum+inverse.Print.Sum != 0 {
		t.Errorf("the prints %d and %d of a change and its inverse do not cancel", original.Print.Sum,
			inverse.Print.Sum)
	}
}

func TestAFilePastTheLimitKeepsItsNameAndStillCounts(t *testing.T) {
	large := ":100644 100644 1 2 R90\told.go\t\"caf\\303\\251.go\"\ndiff --git a b\n@@ -0,0 +1 @@\n+" +
		strings.Repeat("x", MaxFile)
	patch := patchOf(t, large+"\n")
	file := patch.Patches[0]
	if file.Path != "café.go" || file.OldPath != "old.go" || file.Status != "renamed" || file.Omitted != "too large" {
		t.Errorf("got %.200v", file)
	}
	if patch.Same(patchOf(t, large+"y\n")) {
		t.Error("two large files that differ at their end pass for the same")
	}
}
