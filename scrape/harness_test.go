package scrape_test

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/prarchive/prarchive/scrape"
	"github.com/prarchive/prarchive/scrape/githubtest"
	"github.com/prarchive/prarchive/scrape/transport"
	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/storetest"
)

var ann, bob, app = githubtest.Ann, githubtest.Bob, githubtest.App

// world is a GitHub with the repository o/r, and an archive of it.
type world struct {
	*githubtest.Server
	t       storetest.T
	repo    *githubtest.Repo
	db      string
	options scrape.Options
	targets []store.Target
	token   string
	reserve int
}

func newWorld(t *testing.T) *world {
	t.Parallel()
	return worldIn(t, githubtest.New(t), t.TempDir())
}

func worldIn(t storetest.T, server *githubtest.Server, dir string) *world {
	return &world{
		Server: server, t: t, repo: server.AddRepo("o/r"), db: filepath.Join(dir, "a.db"),
		options: scrape.Options{Via: model.GraphQL}, targets: []store.Target{{Name: "o/r"}},
	}
}

func (w *world) client() *transport.Client {
	w.t.Helper()
	address, _ := url.Parse(w.URL)
	client, err := transport.New(transport.Config{
		API: address, Web: address, Token: cmp.Or(w.token, "secret"), UserAgent: "test", Reserve: w.reserve,
		Sleep: func(context.Context, time.Duration) error { return nil },
	})
	storetest.Must(w.t, err)
	return client
}

// try runs a sync.
func (w *world) try(ctx context.Context) (report *scrape.Report, err error) {
	w.t.Helper()
	storetest.Write(w.t, w.db, func(archive *store.Writer) error {
		report, err = scrape.Sync(ctx, archive, w.client(), w.targets, w.options)
		return nil
	})
	return report, err
}

// sync lets some hours pass, and runs a sync that must succeed.
func (w *world) sync() *scrape.Report {
	w.t.Helper()
	w.wait(3 * time.Hour)
	report, err := w.try(context.Background())
	storetest.Must(w.t, err)
	w.wait(3 * time.Hour)
	return report
}

// syncUntilQuiet syncs until no recheck is owed, so that only a probe can find the next change.
func (w *world) syncUntilQuiet() {
	w.t.Helper()
	for range 4 {
		if w.sync().Pulls == 0 {
			return
		}
	}
	w.t.Fatalf("syncs keep reading pull requests that have not changed")
}

func (w *world) wait(d time.Duration) { w.Clock.Now = w.Clock.Now.Add(d) }

func (w *world) want(query string, rows ...string) {
	w.t.Helper()
	storetest.Want(w.t, w.db, query, rows...)
}

// other is the same GitHub with another archive.
func (w *world) other(name string) *world {
	other := *w
	other.db = filepath.Join(filepath.Dir(w.db), name)
	return &other
}

// failWhen answers with a status every request whose path or query holds a text.
func (w *world) failWhen(text string, status int, body string) {
	w.Intercept = func(out http.ResponseWriter, r *http.Request, query string) bool {
		if !strings.Contains(r.URL.Path+query, text) {
			return false
		}
		out.WriteHeader(status)
		_, _ = out.Write([]byte(body))
		return true
	}
}

// spoil rewrites every reply whose request holds a text in its address or its query. In the replacement, $1 is the pattern's first group.
func (w *world) spoil(text, pattern, replacement string) {
	w.Rewrite = func(request string, _ http.Header, body []byte) []byte {
		if !strings.Contains(request, text) {
			return body
		}
		return regexp.MustCompile(pattern).ReplaceAll(body, []byte(replacement))
	}
}

// eachAPI runs a test through GraphQL and through REST.
func eachAPI(t *testing.T, test func(*world)) {
	for _, via := range []model.Source{model.GraphQL, model.REST} {
		t.Run(via.String(), func(t *testing.T) {
			w := newWorld(t)
			w.options.Via = via
			test(w)
		})
	}
}

func newServer(t interface{ Cleanup(func()) }) *githubtest.Server { return githubtest.New(t) }
