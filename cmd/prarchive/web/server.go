// Package web shows an archive as pages: New serves them, and Site writes them as files.
// They only read, and load nothing from elsewhere.
//
// The routes are listed in newServer. Each page has a handler that gathers its data, and a template of the same name.
package web

import (
	"embed"
	"net"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/prarchive/prarchive/store/read"
)

//go:embed templates static
var files embed.FS

const policy = "default-src 'none'; style-src 'self'; img-src 'self'; media-src 'self'; form-action 'self'; base-uri " +
	"'none'; frame-ancestors 'none'"

// everywhere stands in a path for all repositories. No owner's name starts with a hyphen,
// so it cannot collide with GitHub's paths.
const everywhere = "/-"

type server struct {
	archive  *read.Archive
	hosts    []string
	routes   *http.ServeMux
	gitCache string
	mode
	remembered *remembered // nil for pages that are served
}

// New serves an archive to localhost, to IP addresses, and to the given host names.
// It also shows code from the mirrors in gitCache, which is "" for the usual folder.
func New(archive *read.Archive, hosts []string, gitCache string) http.Handler {
	s := newServer(archive, hosts, mode{})
	s.gitCache = gitCache
	return s
}

func newServer(archive *read.Archive, hosts []string, m mode) *server {
	s := &server{archive, append(hosts, "localhost"), http.NewServeMux(), "", m, nil}
	for _, name := range []string{"style.css", "icon.svg"} {
		s.routes.HandleFunc("GET /-/"+name, func(w http.ResponseWriter, r *http.Request) {
			http.ServeFileFS(w, r, files, "static/"+name)
		})
	}
	const repo = "/{owner}/{repo}"
	for pattern, page := range map[string]handler{
		"/{$}":                                s.home,
		repo:                                  s.overview,
		repo + "/pull/{number}":               s.pull,
		repo + "/pull/{number}/{tab...}":      s.pull,
		repo + "/attachments/{sha256}":        s.upload,
		repo + "/attachments/{sha256}/{name}": s.upload,
		repo + "/commit/{hash}":               s.commit,
		repo + "/why":                         s.why,
		repo + "/activity":                    s.activity,
		repo + "/pulls":                       s.list,
		repo + "/reports":                     s.reports,
		repo + "/reports/{name}":              s.report,
		repo + "/digest":                      s.digest,
		repo + "/find":                        s.find,
		repo + "/{section}/{rest...}":         s.elsewhere,
		repo + "/{section}":                   s.elsewhere,
		"/":                                   s.elsewhere,
	} {
		s.routes.Handle("GET "+pattern, s.handle(page))
	}
	return s
}

func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Security-Policy", policy)
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Referrer-Policy", "same-origin")
	w.Header().Set("X-DNS-Prefetch-Control", "off")
	if !s.allowsHost(r.Host) {
		http.Error(w, "prarchive does not answer to this host name. Use localhost, or start it with --allow-host.",
			http.StatusForbidden)
		return
	}
	if clean := cleanPath(r.URL.Path); clean != r.URL.Path {
		http.Redirect(w, r, (&url.URL{Path: clean, RawQuery: r.URL.RawQuery}).String(), http.StatusFound)
		return
	}
	s.route(w, r)
}

// route treats /-/pulls and the like as pages of a repository named -/-, so one set of patterns serves one
// repository and all of them.
func (s *server) route(w http.ResponseWriter, r *http.Request) {
	if rest, ok := strings.CutPrefix(r.URL.Path, everywhere+"/"); ok && path.Ext(rest) == "" {
		r = r.Clone(r.Context())
		r.URL.Path, r.URL.RawPath = "/-/-/"+rest, ""
	}
	s.routes.ServeHTTP(w, r)
}

// allowsHost keeps out a web site that points its own name at this machine in order to read the archive.
func (s *server) allowsHost(address string) bool {
	host, _, err := net.SplitHostPort(address)
	if err != nil {
		host = strings.Trim(address, "[]")
	}
	return net.ParseIP(host) != nil ||
		host != "" && slices.ContainsFunc(s.hosts, func(name string) bool { return strings.EqualFold(name, host) })
}
