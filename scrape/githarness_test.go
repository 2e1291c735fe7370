package scrape_test

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/cgi"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/prarchive/prarchive/scrape/demo"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/storetest"
)

// forge is a world whose repository has real code, which git's own backend serves.
type forge struct {
	*world
	dir      string
	requests []string // the bodies of git's requests
}

func newForge(t *testing.T) *forge {
	program, err := exec.LookPath("git")
	if err != nil {
		t.Skip("git is not on the PATH, so the tests of --git are skipped")
	}
	f := &forge{world: newWorld(t), dir: t.TempDir()}
	f.targets[0].Git, f.options.GitCache = true, t.TempDir()
	f.git("init", "-q", "-b", "main")
	f.git("config", "uploadpack.allowAnySHA1InWant", "true")
	f.commit("First", "a.txt", numbered("a"), "b.txt", numbered("b"))
	f.Intercept = func(out http.ResponseWriter, r *http.Request, _ string) bool {
		rest, ok := strings.CutPrefix(r.URL.Path, "/o/r.git/")
		if user, password, _ := r.BasicAuth(); ok && user+":"+password != "x-access-token:secret" {
			out.WriteHeader(http.StatusNotFound)
		} else if ok {
			body, _ := io.ReadAll(r.Body)
			f.requests, r.Body, r.ContentLength, r.TransferEncoding = append(f.requests, string(body)), io.NopCloser(bytes.NewReader(body)), int64(len(body)), nil
			env := []string{"GIT_HTTP_EXPORT_ALL=1", "GIT_PROJECT_ROOT=" + f.dir, "PATH_INFO=/.git/" + rest}
			(&cgi.Handler{Path: program, Args: []string{"http-backend"}, Env: env, Stderr: io.Discard}).ServeHTTP(out, r)
		}
		return ok
	}
	return f
}

func numbered(name string) (text string) {
	for i := 1; i <= 30; i++ {
		text += fmt.Sprintf("%s has its line number %d\n", name, i)
	}
	return text
}

// git runs at the world's time, which it moves on.
func (f *forge) git(arguments ...string) string {
	f.t.Helper()
	f.wait(time.Minute)
	command := exec.Command("git", append([]string{"-c", "user.name=Tester", "-c", "user.email=tester@example.invalid"}, arguments...)...)
	command.Dir, command.Env = f.dir, []string{
		"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1", "GIT_AUTHOR_DATE=" + string(f.Clock.Now), "GIT_COMMITTER_DATE=" + string(f.Clock.Now),
	}
	out, err := command.CombinedOutput()
	if err != nil {
		f.t.Fatalf("git %s: %s", arguments, out)
	}
	return strings.TrimSpace(string(out))
}

// commit writes files, given as paths and texts. A text "N>line" replaces the line N, and "N+line" adds one after it.
// With no message it amends the last commit.
func (f *forge) commit(message string, files ...string) string {
	for pair := range slices.Chunk(files, 2) {
		path, text := filepath.Join(f.dir, pair[0]), pair[1]
		if match := regexp.MustCompile(`^(\d+)([>+])(.*)$`).FindStringSubmatch(text); match != nil {
			old, _ := os.ReadFile(path)
			lines := strings.Split(string(old), "\n")
			at, _ := strconv.Atoi(match[1])
			text = strings.Join(slices.Replace(lines, at-strings.Count(match[2], ">"), at, match[3]), "\n")
		}
		storetest.Must(f.t, os.WriteFile(path, []byte(text), 0o600))
	}
	if f.git("add", "-A"); message == "" {
		f.git("commit", "-q", "--amend", "--no-edit")
	} else {
		f.git("commit", "-q", "-m", message)
	}
	return f.git("rev-parse", "HEAD")
}

// onMain commits straight to the main branch, and goes back.
func (f *forge) onMain(message string, files ...string) {
	defer f.git("checkout", "-q", f.git("branch", "--show-current"))
	f.git("checkout", "-q", "main")
	f.commit(message, files...)
}

// open makes a pull request with one commit, and leaves its branch checked out.
func (f *forge) open(title string, files ...string) *demo.Story {
	s := f.repo.Open(title)
	f.git("checkout", "-q", "-b", s.Pull.HeadRef, "main")
	f.commit(title, files...)
	s.Pull.BaseSHA = f.git("rev-parse", "main")
	return f.pushed(s)
}

func (f *forge) pushed(s *demo.Story) *demo.Story {
	s.Items = slices.DeleteFunc(s.Items, func(it model.Item) bool { return it.Kind == model.Committed })
	for sha := range strings.FieldsSeq(f.git("rev-list", "--reverse", "main..HEAD")) {
		it := model.NewCommit(sha)
		it.OccurredAt, it.Actor, s.Pull.HeadSHA, s.Pull.UpdatedAt = s.Now, ann, sha, s.Now
		s.Items = append(s.Items, it)
	}
	return s
}

func (f *forge) forcePushed(s *demo.Story) *demo.Story {
	before := s.Pull.HeadSHA
	f.pushed(s).Event(model.ForcePushed, ann, s.Pull.HeadSHA).Last().Prior = before
	return s
}

// land brings a pull request onto the main branch with the given git command, and has GitHub call it merged.
func (f *forge) land(s *demo.Story, command ...string) *demo.Story {
	f.git("checkout", "-q", "main")
	if command == nil {
		command = []string{"merge", "-q", "--no-ff", "--no-edit", s.Pull.HeadRef}
	}
	f.git(command...)
	s.Merge(bob).Pull.MergeSHA = f.git("rev-parse", "HEAD")
	s.Items[len(s.Items)-2].Subject = s.Pull.MergeSHA
	return s
}

// syncCode syncs with the main branch checked out, since that makes it the default one.
func (f *forge) syncCode() {
	f.t.Helper()
	f.git("checkout", "-q", "main")
	f.requests = nil
	f.sync()
}
