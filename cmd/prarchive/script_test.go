package main

import (
	"bytes"
	"errors"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/prarchive/prarchive/scrape/githubtest"
	"github.com/prarchive/prarchive/store/model"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"prarchive": main}) }

// TestScripts runs the real program as a user would, against a GitHub on loopback.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:   "../../testdata/script",
		Setup: setUp,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exits, "bytes": holdsBytes, "await": await,
		},
	})
}

func setUp(env *testscript.Env) error {
	server := githubtest.New(cleaner{env})
	ann, bob := githubtest.Ann, githubtest.Bob
	repo := server.AddRepo("own/repo")
	repo.Open("Add a parser").Comment(bob, "the key is hunter2secret").After(1).
		Edit("the key is hunter2secret", "the key is gone").
		Review(bob, model.Approved, "bobs verdict").Thread("@@ hunk of note", "bobs note", false).
		Comment(ann, "anns answer").Merge(bob)
	repo.Open("=1+1 \x1b[2J<b>").Comment(bob, "two\r\nlines, \"quoted\"").
		Ask(ann, model.Account{Login: "own/core", ID: 5, Type: model.Team})
	server.AddRepo("own/other").Open("Elsewhere")
	// Requests about own/silent are never answered. The file tells a script that one has arrived.
	server.Stall = func(r *http.Request, query string) bool {
		stalled := strings.Contains(r.URL.Path+query, "silent")
		if stalled {
			_ = os.WriteFile(env.WorkDir+"/stalled", nil, 0o600)
		}
		return stalled
	}
	env.Setenv("GITHUB_API_URL", server.URL)
	env.Setenv("GITHUB_SERVER_URL", server.URL)
	// A PATH without gh, whose token must not be found.
	env.Setenv("PRARCHIVE_ONLY", filepath.SplitList(env.Getenv("PATH"))[0])
	env.Setenv("GH_TOKEN", "topsecrettoken")
	testdata, err := filepath.Abs("../../testdata")
	env.Setenv("TESTDATA", testdata)
	return err
}

type cleaner struct{ *testscript.Env }

func (c cleaner) Cleanup(f func()) { c.Defer(f) }

// exits runs a command that must end with the given exit code.
func exits(ts *testscript.TestScript, _ bool, arguments []string) {
	got := 0
	err := ts.Exec(arguments[1], arguments[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		got = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(got) != arguments[0] {
		ts.Fatalf("exit code %d, want %s", got, arguments[0])
	}
}

// holdsBytes looks for a text in a binary file.
func holdsBytes(ts *testscript.TestScript, negated bool, arguments []string) {
	if bytes.Contains([]byte(ts.ReadFile(arguments[1])), []byte(arguments[0])) == negated {
		ts.Fatalf("%s holds %q: %t", arguments[1], arguments[0], negated)
	}
}

// await waits for a file to appear.
func await(ts *testscript.TestScript, _ bool, arguments []string) {
	for range 3000 {
		if _, err := os.Stat(ts.MkAbs(arguments[0])); err == nil {
			return
		}
		time.Sleep(10 * time.Millisecond)
	}
	ts.Fatalf("%s did not appear", arguments[0])
}
