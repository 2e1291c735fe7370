package scrapetest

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
	"github.com/prarchive/prarchive/scrape/githubtest"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/storetest"
)

// Forge is a world whose repository has real code, which git's own backend serves.
type Forge struct {
	*World
	Dir         string
	GitRequests []string // the bodies of git's requests
}

// NewForge skips the test if there is no git.
func NewForge(t *testing.T) *Forge {
	program, err := exec.LookPath("git")
	if err != nil {
		t.Skip("git is not on the PATH, so the tests of --git are skipped")
	}
	f := &Forge{World: NewWorld(t), Dir: t.TempDir()}
	f.Options.GitCache = t.TempDir()
	f.SetFlag("git", true)
	f.Git("init", "-q", "-b", "main")
	f.Git("config", "uploadpack.allowAnySHA1InWant", "true")
	f.Commit("First", "a.txt", Numbered("a"), "b.txt", Numbered("b"))
	f.Intercept = func(out http.ResponseWriter, r *http.Request, _ string) bool {
		rest, ok := strings.CutPrefix(r.URL.Path, "/o/r.git/")
		if user, password, _ := r.BasicAuth(); ok && user+":"+password != "x-access-token:secret" {
			out.WriteHeader(http.StatusNotFound)
		} else if ok {
			body, _ := io.ReadAll(r.Body)
			f.GitRequests = append(f.GitRequests, string(body))
			r.Body = io.NopCloser(bytes.NewReader(body))
			r.ContentLength = int64(len(body))
			r.TransferEncoding = nil
			env := []string{"GIT_HTTP_EXPORT_ALL=1", "GIT_PROJECT_ROOT=" + f.Dir, "PATH_INFO=/.git/" + rest}
			(&cgi.Handler{Path: program, Args: []string{"http-backend"}, Env: env, Stderr: io.Discard}).ServeHTTP(out,
				r)
		}
		return ok
	}
	return f
}

// Numbered gives a file of 30 different lines.
func Numbered(name string) (text string) {
	for i := 1; i <= 30; i++ {
		text += fmt.Sprintf("%s has its line number %d\n", name, i)
	}
	return text
}

// Git runs at the world's time, which it moves on.
func (f *Forge) Git(arguments ...string) string {
	f.T.Helper()
	f.Wait(time.Minute)
	command := exec.Command("git",
		append([]string{"-c", "user.name=Tester", "-c", "user.email=tester@example.invalid"}, arguments...)...)
	command.Dir, command.Env = f.Dir, []string{
		"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1", "GIT_AUTHOR_DATE=" + string(f.Clock.Now),
		"GIT_COMMITTER_DATE=" + string(f.Clock.Now),
	}
	out, err := command.CombinedOutput()
	if err != nil {
		f.T.Fatalf("git %s: %s", arguments, out)
	}
	return strings.TrimSpace(string(out))
}

// Commit writes files, given as paths and texts. A text "N>line" replaces the line N, and "N+line" adds one after it.
// With no message it amends the last commit.
func (f *Forge) Commit(message string, files ...string) string {
	for pair := range slices.Chunk(files, 2) {
		path, text := filepath.Join(f.Dir, pair[0]), pair[1]
		if match := regexp.MustCompile(`^(\d+)([>+])(.*)$`).FindStringSubmatch(text); match != nil {
			old, _ := os.ReadFile(path)
			lines := strings.Split(string(old), "\n")
			at, _ := strconv.Atoi(match[1])
			text = strings.Join(slices.Replace(lines, at-strings.Count(match[2], ">"), at, match[3]), "\n")
		}
		storetest.Must(f.T, os.WriteFile(path, []byte(text), 0o600))
	}
	f.Git("add", "-A")
	if message == "" {
		f.Git("commit", "-q", "--amend", "--no-edit")
	} else {
		f.Git("commit", "-q", "-m", message)
	}
	return f.Git("rev-parse", "HEAD")
}

// OnMain commits straight to the main branch, and goes back.
func (f *Forge) OnMain(message string, files ...string) {
	defer f.Git("checkout", "-q", f.Git("branch", "--show-current"))
	f.Git("checkout", "-q", "main")
	f.Commit(message, files...)
}

// Open makes a pull request with one commit, and leaves its branch checked out.
func (f *Forge) Open(title string, files ...string) *demo.Story {
	s := f.Repo.Open(title)
	f.Git("checkout", "-q", "-b", s.Pull.HeadRef, "main")
	f.Commit(title, files...)
	s.Pull.BaseSHA = f.Git("rev-parse", "main")
	return f.Pushed(s)
}

// Pushed gives a pull request the commits of the branch that is checked out.
func (f *Forge) Pushed(s *demo.Story) *demo.Story {
	s.Items = slices.DeleteFunc(s.Items, func(it model.Item) bool { return it.Kind == model.Committed })
	for sha := range strings.FieldsSeq(f.Git("rev-list", "--reverse", "main..HEAD")) {
		it := model.NewCommit(sha)
		it.OccurredAt, it.Actor, s.Pull.HeadSHA, s.Pull.UpdatedAt = s.Now, githubtest.Ann, sha, s.Now
		s.Items = append(s.Items, it)
	}
	return s
}

// ForcePushed is Pushed with the event of a force-push.
func (f *Forge) ForcePushed(s *demo.Story) *demo.Story {
	before := s.Pull.HeadSHA
	f.Pushed(s).Event(model.ForcePushed, githubtest.Ann, s.Pull.HeadSHA).Last().Prior = before
	return s
}

// Land brings a pull request onto the main branch with the given git command, and has GitHub call it merged.
func (f *Forge) Land(s *demo.Story, command ...string) *demo.Story {
	f.Git("checkout", "-q", "main")
	if command == nil {
		command = []string{"merge", "-q", "--no-ff", "--no-edit", s.Pull.HeadRef}
	}
	f.Git(command...)
	s.Merge(githubtest.Bob).Pull.MergeSHA = f.Git("rev-parse", "HEAD")
	s.Items[len(s.Items)-2].Subject = s.Pull.MergeSHA
	return s
}

// SyncCode syncs with the main branch checked out, since that makes it the default one.
func (f *Forge) SyncCode() {
	f.T.Helper()
	f.Git("checkout", "-q", "main")
	f.GitRequests = nil
	f.Sync()
}
