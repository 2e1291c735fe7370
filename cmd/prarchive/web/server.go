// Package web serves an archive as pages. It only reads, runs no script, and loads nothing from elsewhere.
//
// The routes are listed in New. Each page has a handler that gathers its data, and a template of the same name.
package web

import (
	"bytes"
	"embed"
	"errors"
	"net"
	"net/http"
	"slices"
	"strings"

	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/story"
)

//go:embed templates static
var files embed.FS

const policy = "default-src 'none'; style-src 'self'; img-src 'self'; media-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

type server struct {
	archive *store.Archive
	hosts   []string
	routes  *http.ServeMux
}

// New serves an archive to localhost, to IP addresses, and to the given host names.
func New(archive *store.Archive, hosts []string) http.Handler {
	s := &server{archive, append(hosts, "localhost"), http.NewServeMux()}
	// No owner's name starts with a hyphen, so ours cannot collide with GitHub's paths.
	for _, name := range []string{"style.css", "icon.svg"} {
		s.routes.HandleFunc("GET /-/"+name, func(w http.ResponseWriter, r *http.Request) { http.ServeFileFS(w, r, files, "static/"+name) })
	}
	for pattern, page := range map[string]handler{
		"/{$}":                                 s.home,
		"/{owner}/{repo}":                      s.overview,
		"/{owner}/{repo}/pulls":                s.list,
		"/{owner}/{repo}/pull/{number}":        s.pull,
		"/{owner}/{repo}/attachments/{sha256}": s.upload,
		"/{owner}/{repo}/reports":              s.reports,
		"/{owner}/{repo}/reports/{name}":       s.report,
		"/":                                    func(*request) error { return errNoPage },
	} {
		s.routes.Handle("GET "+pattern, s.handle(page))
	}
	return s
}

func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Security-Policy", policy)
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Referrer-Policy", "no-referrer")
	w.Header().Set("X-DNS-Prefetch-Control", "off")
	if !s.allowsHost(r.Host) {
		http.Error(w, "prarchive does not answer to this host name. Use localhost, or start it with --allow-host.", http.StatusForbidden)
		return
	}
	s.routes.ServeHTTP(w, r)
}

// allowsHost keeps out a web site that points its own name at this machine in order to read the archive.
func (s *server) allowsHost(address string) bool {
	host, _, err := net.SplitHostPort(address)
	if err != nil {
		host = strings.Trim(address, "[]")
	}
	return net.ParseIP(host) != nil || host != "" && slices.ContainsFunc(s.hosts, func(name string) bool { return strings.EqualFold(name, host) })
}

// request is an HTTP request with what every handler needs.
type request struct {
	*http.Request
	out  http.ResponseWriter
	repo model.Repo // zero unless the path names one
}

type handler func(*request) error

var errNoPage = errors.New("there is no such page")

// badInput is a mistake in the address.
type badInput struct{ error }

func (s *server) handle(page handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		v := &request{Request: r, out: w}
		if err := s.serve(v, page); err != nil && r.Context().Err() == nil {
			v.fail(err)
		}
	}
}

// serve looks up the repository that the path names, if any, and has a handler write the page.
func (s *server) serve(v *request, page handler) (err error) {
	if owner := v.PathValue("owner"); owner != "" {
		if v.repo, err = s.archive.Repo(v.Context(), owner+"/"+v.PathValue("repo")); err != nil {
			return err
		}
	}
	return page(v)
}

func (v *request) fail(cause error) {
	status := http.StatusInternalServerError
	if _, bad := errors.AsType[badInput](cause); bad || errors.Is(cause, story.ErrTooEarly) {
		status = http.StatusBadRequest
	} else if errors.Is(cause, store.ErrNotFound) || errors.Is(cause, errNoPage) {
		status = http.StatusNotFound
	}
	if err := render(v, status, "error", http.StatusText(status), cause.Error()); err != nil {
		http.Error(v.out, cause.Error(), status)
	}
}

// frame is what every page's template gets.
type frame[T any] struct {
	Page, Title, Repo string
	Data              T
}

func render[T any](v *request, status int, page, title string, data T) error {
	var drawn bytes.Buffer
	if err := pages[page].ExecuteTemplate(&drawn, "layout.html", frame[T]{page, title, v.repo.Name, data}); err != nil {
		return err
	}
	v.out.Header().Set("Content-Type", "text/html; charset=utf-8")
	v.out.WriteHeader(status)
	_, _ = drawn.WriteTo(v.out) // A visitor who has left needs no error page.
	return nil
}

// moment reads a date or a time from the address. With end, a date stands for its last second.
func (v *request) moment(name string, end bool) (model.Time, error) {
	text := v.FormValue(name)
	first, last, ok := model.ParsePeriod(text)
	switch {
	case !ok && text != "":
		return "", badInput{errors.New(name + " needs a date such as 2026-02-27")}
	case end:
		return last, nil
	}
	return first, nil
}

func (v *request) period() (since, until model.Time, err error) {
	since, sinceErr := v.moment("since", false)
	until, err = v.moment("until", true)
	return since, until, errors.Join(sinceErr, err)
}
