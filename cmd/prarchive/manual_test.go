package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/prarchive/prarchive/store/storetest"
)

// TestTheAuditPageRuns runs each command of the page in order, with own/repo for its repository,
// and then looks at the files.
func TestTheAuditPageRuns(t *testing.T) {
	page, err := os.ReadFile("../../docs/audit.md")
	storetest.Must(t, err)
	var script strings.Builder
	script.WriteString("[!exec:git] skip 'git is not on the PATH'\nenv PRARCHIVE_GIT_CACHE=$WORK/mirrors\n")
	for _, block := range regexp.MustCompile("(?s)```sh\r?\n(.*?)```").FindAllStringSubmatch(string(page), -1) {
		for line := range strings.Lines(strings.ReplaceAll(block[1], "owner/repo", "own/repo")) {
			line, _, _ = strings.Cut(line, "  # ")
			command, file, redirected := strings.Cut(strings.TrimSpace(line), " > ")
			// In a script, # starts a comment.
			command = regexp.MustCompile(`\S+#\d+`).ReplaceAllString(command, "'$0'")
			fmt.Fprintln(&script, strings.Replace(command, "prarchive ", "exec prarchive ", 1))
			if redirected {
				fmt.Fprintln(&script, "cp stdout", file)
			}
		}
	}
	script.WriteString(`
		grep '^own/repo,1,.*,merged,.*,approved,Bob,' audit/population.csv
		grep '^own/repo,1,' audit/sample.csv
		grep '\| Verdict \| approved' audit/stories/own/repo/1.md
		! exists audit/stories/own/repo/2.md
		grep '^own/repo,1,Bob,review,' audit/tables/approvals.csv
		exists audit/rules.toml
		! exists audit/prarchive.db
	`)
	file := filepath.Join(t.TempDir(), "audit.txtar")
	storetest.Must(t, os.WriteFile(file, []byte(script.String()), 0o600))
	testscript.Run(t, testscript.Params{Files: []string{file}, Setup: setUp})
}
