// Package githubtest is a small GitHub on loopback, for tests. It serves stories through GraphQL and REST,
// with the habits that matter: paging, scopes, and events that silently drop out of batches.
package githubtest

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"

	"github.com/prarchive/prarchive/scrape/demo"
	"github.com/prarchive/prarchive/store/model"
)

// Accounts for tests.
var (
	Ann = model.Account{Login: "ann", ID: 11, Type: model.User}
	Bob = model.Account{Login: "Bob", ID: 12, Type: model.User}
	App = model.Account{Login: "helper[bot]", ID: 13, Type: model.Bot}
)

// Server is the GitHub. Change it only while no request is being served, or from Intercept.
type Server struct {
	URL   string
	Clock *demo.Clock
	Repos []*Repo
	// Intercept may answer a request itself, and then returns true. Query is the GraphQL, if any.
	Intercept func(w http.ResponseWriter, r *http.Request, query string) bool
	// Rewrite may change a reply's body and its header. Request is the address, followed by any GraphQL.
	Rewrite func(request string, header http.Header, body []byte) []byte
	// Stall picks requests that are never answered.
	Stall func(r *http.Request, query string) bool
	// Cap is how many issue events the timelines of one query share; 0 is no cap.
	Cap int
	// Drop, if set, picks events that go missing whenever a query reads several timelines' nodes.
	Drop       func(model.Item) bool
	WideScopes bool

	mu       sync.Mutex
	requests []string
}

// Repo is one repository.
type Repo struct {
	model.Repo
	Former          string // a name that redirects to it
	Fork, Archived  bool
	PushedAt        model.Time
	WithholdsRuns   bool // the token may not read its check runs
	WithholdsPushes bool
	Pushes          []model.Push       // the oldest first
	Rules           []model.BranchRule // those that stand, dated by StartedAt and NotBefore
	Labels          []model.Label
	Pulls           []*demo.Story
	Issues          []model.Issue
	clock           *demo.Clock
}

// New starts a server that ends with the test.
func New(t interface{ Cleanup(func()) }) *Server {
	s := &Server{Clock: &demo.Clock{Now: "2026-03-01T12:00:00Z", LastID: 1 << 33}}
	server := httptest.NewServer(s)
	t.Cleanup(server.Close)
	s.URL = server.URL
	return s
}

// AddRepo adds an empty repository.
func (s *Server) AddRepo(name string) *Repo {
	r := &Repo{Repo: model.Repo{ID: int64(100 + len(s.Repos)), Name: name}, clock: s.Clock}
	s.Repos = append(s.Repos, r)
	return r
}

// Open adds a pull request, an hour after the last thing that happened.
func (r *Repo) Open(title string) *demo.Story {
	number := 1
	if n := len(r.Pulls); n > 0 {
		number = r.Pulls[n-1].Pull.Number + 1
	}
	(&demo.Story{Clock: r.clock}).After(1)
	story := r.clock.Open(number, Ann, title, "About "+title)
	story.Pull.ID += r.ID * 1_000_000
	r.Pulls = append(r.Pulls, story)
	return story
}

// Label puts a label on a pull request or takes it off, and creates it if need be.
func (r *Repo) Label(story *demo.Story, kind model.Kind, name string) {
	if r.label(name).ID == 0 {
		r.clock.LastID++
		r.Labels = append(r.Labels, model.Label{ID: r.clock.LastID, Name: name})
	}
	story.Event(kind, Bob, name).Last().TargetID = r.label(name).ID
}

// RenameLabel renames a label, which leaves no event and moves no updated_at.
func (r *Repo) RenameLabel(from, to string) {
	id := r.label(from).ID
	rename := func(labels []model.Label) {
		if i := slices.IndexFunc(labels, func(l model.Label) bool { return l.Name == from }); i >= 0 {
			labels[i].Name = to
		}
	}
	rename(r.Labels)
	for _, story := range r.Pulls {
		rename(story.Pull.Labels)
		for i := range story.Items {
			if story.Items[i].TargetID == id && story.Items[i].Subject == from {
				story.Items[i].Subject = to
			}
		}
	}
}

func (r *Repo) label(name string) model.Label {
	return find(r.Labels, func(l model.Label) bool { return l.Name == name })
}

func (r *Repo) pull(number int) *demo.Story {
	return find(r.Pulls, func(s *demo.Story) bool { return s.Pull.Number == number })
}

func (s *Server) repo(name string) *Repo {
	if r := find(s.Repos, func(r *Repo) bool { return strings.EqualFold(r.Name, name) }); r != nil {
		return r
	}
	return find(s.Repos, func(r *Repo) bool { return strings.EqualFold(r.Former, name) })
}

func find[T any](list []T, matches func(T) bool) (found T) {
	if i := slices.IndexFunc(list, matches); i >= 0 {
		return list[i]
	}
	return found
}

// Requests gives the requests since it was last called: a path, or a GraphQL query.
func (s *Server) Requests() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	requests := s.requests
	s.requests = nil
	return requests
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var posted struct {
		Query string `json:"query"`
	}
	body, _ := io.ReadAll(r.Body)
	r.Body = io.NopCloser(bytes.NewReader(body)) // Intercept may read it too.
	_ = json.Unmarshal(body, &posted)            // only GraphQL has a body
	if s.Stall != nil && s.Stall(r, posted.Query) {
		<-r.Context().Done()
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.requests = append(s.requests, r.URL.RequestURI()+posted.Query)
	w.Header().Set("Date", s.Clock.Now.Std().Format(http.TimeFormat))
	if s.Rewrite != nil {
		w = rewriter{
			w, func(body []byte) []byte { return s.Rewrite(r.URL.RequestURI()+posted.Query, w.Header(), body) },
		}
	}
	switch {
	case s.Intercept != nil && s.Intercept(w, r, posted.Query):
	case r.Header.Get("Authorization") == "Bearer revoked":
		http.Error(w, `{"message":"Bad credentials"}`, http.StatusUnauthorized)
	case strings.HasSuffix(r.URL.Path, "/graphql"):
		reply(w, r, s.graphql(posted.Query))
	default:
		s.rest(w, r)
	}
}

// rewriter relies on every reply being written in one piece.
type rewriter struct {
	http.ResponseWriter
	change func([]byte) []byte
}

func (w rewriter) Write(body []byte) (int, error) {
	_, err := w.ResponseWriter.Write(w.change(body))
	return len(body), err
}

// object is a JSON object, or a GraphQL one whose values may be resolvers.
type object map[string]any

func reply(w http.ResponseWriter, r *http.Request, value any) {
	var encoded bytes.Buffer
	if err := json.MarshalWrite(&encoded, value, json.Deterministic(true)); err != nil {
		panic(err)
	}
	etag := fmt.Sprintf(`"%.8x"`, sha256.Sum256(encoded.Bytes()))
	w.Header().Set("ETag", etag)
	if r.Header.Get("If-None-Match") == etag {
		w.WriteHeader(http.StatusNotModified)
		return
	}
	_, _ = encoded.WriteTo(w)
}

func orNull[T comparable](value T) any {
	var zero T
	if value == zero {
		return nil
	}
	return value
}

func each[T any](list []T, render func(T) object) []object {
	rendered := make([]object, len(list))
	for i, value := range list {
		rendered[i] = render(value)
	}
	return rendered
}

func only(items []model.Item, keep func(model.Item) bool) []model.Item {
	return slices.DeleteFunc(slices.Clone(items), func(it model.Item) bool { return !keep(it) })
}

func ofKind(items []model.Item, kind model.Kind) []model.Item {
	return only(items, func(it model.Item) bool { return it.Kind == kind })
}
