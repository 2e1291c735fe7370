package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/prarchive/prarchive/store/storetest"
)

// TestTheWorkflowRunsOnlyInAPrivateRepository runs the recipe's first step,
// with a gh that knows only an Enterprise Server.
func TestTheWorkflowRunsOnlyInAPrivateRepository(t *testing.T) {
	if _, err := exec.LookPath("bash"); err != nil {
		t.Skip("bash is not on the PATH, so the workflow is not run")
	}
	manual, err := os.ReadFile("../../docs/scheduling.md")
	storetest.Must(t, err)
	_, step, _ := strings.Cut(string(manual), "run: |\n")
	step, _, _ = strings.Cut(step, "      - ")
	for visibility, runs := range map[string]bool{"PRIVATE": true, "INTERNAL": false, "PUBLIC": false} {
		later := filepath.Join(t.TempDir(), "env")
		command := exec.Command("bash", "-ec",
			`gh() { bash -c 'test "$GH_HOST" = ghe.invalid' && echo `+visibility+"; }\n"+step)
		command.Env = []string{
			"PATH=" + os.Getenv("PATH"), "GITHUB_SERVER_URL=https://ghe.invalid", "GITHUB_ENV=" + later,
		}
		err := command.Run()
		if passed, _ := os.ReadFile(later); (err == nil) != runs || string(passed) != "GH_HOST=ghe.invalid\n" {
			t.Errorf("%s: got %v, and later steps get %q", visibility, err, passed)
		}
	}
}
