// Package scrapetest helps tests to sync an archive from a small GitHub on loopback.
package scrapetest

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/prarchive/prarchive/scrape"
	"github.com/prarchive/prarchive/scrape/demo"
	"github.com/prarchive/prarchive/scrape/githubtest"
	"github.com/prarchive/prarchive/scrape/transport"
	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/storetest"
	"github.com/prarchive/prarchive/store/syncstate"
)

// World is a GitHub with the repository o/r, and an archive of it.
type World struct {
	*githubtest.Server
	T       storetest.T
	Repo    *githubtest.Repo
	DB      string
	Options scrape.Options
	Targets []syncstate.Target
	Token   string
	Reserve int
}

// NewWorld lets the test run in parallel with others.
func NewWorld(t *testing.T) *World {
	t.Parallel()
	return WorldIn(t, githubtest.New(t), t.TempDir())
}

// WorldIn makes a World on a server that the caller has started.
func WorldIn(t storetest.T, server *githubtest.Server, dir string) *World {
	return &World{
		Server: server, T: t, Repo: server.AddRepo("o/r"), DB: filepath.Join(dir, "a.db"),
		Options: scrape.Options{Via: model.GraphQL}, Targets: []syncstate.Target{{Name: "o/r"}},
	}
}

// Client calls the World's GitHub, and never sleeps.
func (w *World) Client() *transport.Client {
	w.T.Helper()
	address, _ := url.Parse(w.URL)
	client, err := transport.New(transport.Config{
		API: address, Web: address, Token: cmp.Or(w.Token, "secret"), UserAgent: "test", Reserve: w.Reserve,
		Sleep: func(context.Context, time.Duration) error { return nil },
	})
	storetest.Must(w.T, err)
	return client
}

// Try runs a sync.
func (w *World) Try(ctx context.Context) (report *scrape.Report, err error) {
	w.T.Helper()
	storetest.Write(w.T, w.DB, func(archive *store.Writer) error {
		report, err = scrape.Sync(ctx, archive, w.Client(), w.Targets, w.Options)
		return nil
	})
	return report, err
}

// Sync lets some hours pass, and runs a sync that must succeed.
func (w *World) Sync() *scrape.Report {
	w.T.Helper()
	w.Wait(3 * time.Hour)
	report, err := w.Try(context.Background())
	storetest.Must(w.T, err)
	w.Wait(3 * time.Hour)
	return report
}

// SyncUntilQuiet syncs until no recheck is owed, so that only a probe can find the next change.
func (w *World) SyncUntilQuiet() {
	w.T.Helper()
	for range 4 {
		if w.Sync().Pulls == 0 {
			return
		}
	}
	w.T.Fatalf("syncs keep reading pull requests that have not changed")
}

// Wait moves GitHub's clock on.
func (w *World) Wait(d time.Duration) { w.Clock.Now = w.Clock.Now.Add(d) }

// Want holds a query to exactly these rows.
func (w *World) Want(query string, rows ...string) {
	w.T.Helper()
	storetest.Want(w.T, w.DB, query, rows...)
}

// Other is the same GitHub with another archive.
func (w *World) Other(name string) *World {
	other := *w
	other.DB = filepath.Join(filepath.Dir(w.DB), name)
	return &other
}

// FailWhen answers with a status every request whose path or query holds a text.
func (w *World) FailWhen(text string, status int, body string) {
	w.Intercept = func(out http.ResponseWriter, r *http.Request, query string) bool {
		if !strings.Contains(r.URL.Path+query, text) {
			return false
		}
		out.WriteHeader(status)
		_, _ = out.Write([]byte(body))
		return true
	}
}

// Spoil rewrites every reply whose request holds a text in its address or its query.
// In the replacement, $1 is the pattern's first group.
func (w *World) Spoil(text, pattern, replacement string) {
	w.Rewrite = func(request string, _ http.Header, body []byte) []byte {
		if !strings.Contains(request, text) {
			return body
		}
		return regexp.MustCompile(pattern).ReplaceAll(body, []byte(replacement))
	}
}

// EachAPI runs a test through GraphQL and through REST.
func EachAPI(t *testing.T, test func(*World)) {
	for _, via := range []model.Source{model.GraphQL, model.REST} {
		t.Run(via.String(), func(t *testing.T) {
			w := NewWorld(t)
			w.Options.Via = via
			test(w)
		})
	}
}

// PostStatus gives the head a commit status.
func PostStatus(s *demo.Story, name, state string) *demo.Story {
	s.Check(name, state)
	c := &s.Checks[len(s.Checks)-1]
	c.Kind, c.StartedAt = model.CommitStatus, s.Now
	s.Pull.Checks = state
	return s
}

// BusyPull adds a pull request with most kinds of item.
func BusyPull(w *World) {
	story := w.Repo.Open("first title").Ask(githubtest.Ann, githubtest.Bob).
		Event(model.Milestoned, githubtest.Bob, "1.0").After(1).
		Review(githubtest.Bob, model.Approved, "fine").Thread("@@ -1 +1 @@", "why?", true).
		Reply(githubtest.Ann, "because").Dismiss(githubtest.Ann, githubtest.Bob).
		Event(model.Renamed, githubtest.Ann, "second title").ForcePush(githubtest.Ann, "again").
		Comment(githubtest.Bob, "thanks").MentionedIn(githubtest.Bob, 7, "")
	story.Items[len(story.Items)-2].Reactions.Heart = 2
	story.Pull.Assignees = []model.Account{githubtest.Ann}
	w.Repo.Label(story, model.Labeled, "bug")
	story.After(1).Merge(githubtest.Bob).Event(model.Referenced, githubtest.Bob, demo.Hash("elsewhere"))
}

// ManyPulls adds merged pull requests with timelines of several lengths.
func ManyPulls(w *World, count int) {
	for i := range count {
		story := w.Repo.Open(fmt.Sprint("change ", i))
		for range i % 7 {
			story.Event("subscribed", githubtest.Bob, "")
		}
		story.Merge(githubtest.Bob)
	}
}

// Flags gives the options of a target that has the flags of some steps.
func Flags(flags ...string) (options syncstate.TargetOptions) {
	for _, step := range scrape.Steps {
		step.SetFlag(&options, slices.Contains(flags, step.Flag))
	}
	return options
}

// SetFlag gives the first target the flag of a step, or takes it away.
func (w *World) SetFlag(flag string, given bool) {
	i := slices.IndexFunc(scrape.Steps, func(step scrape.Step) bool { return step.Flag == flag })
	scrape.Steps[i].SetFlag(&w.Targets[0].TargetOptions, given)
}
