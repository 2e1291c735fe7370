package web

import (
	"cmp"
	"errors"
	"maps"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/report"
	"github.com/prarchive/prarchive/store/story"
)

// request is an HTTP request with what every handler needs.
type request struct {
	*http.Request
	out   http.ResponseWriter
	repo  model.Repo // zero unless the path names one
	links *links
	// query is the request's own, without its empty fields.
	// On a pull request's page it is that of the list that led there.
	query url.Values
	dates report.Date // what its fields since and until are about, if that is a date of pull requests
}

type handler func(*request) error

var errNoPage = errors.New("there is no such page")

// badInput is a mistake in the address.
type badInput struct{ error }

func (s *server) newRequest(w http.ResponseWriter, r *http.Request) *request {
	v := &request{Request: r, out: w, links: s.newLinks(r.Context()), query: r.URL.Query()}
	maps.DeleteFunc(v.query, func(_ string, values []string) bool { return strings.TrimSpace(values[0]) == "" })
	return v
}

func (s *server) handle(page handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		v := s.newRequest(w, r)
		if err := s.serve(v, page); err != nil && r.Context().Err() == nil {
			v.fail(err)
		}
	}
}

// serve looks up the repository that the path names, if any, and has a handler write the page.
func (s *server) serve(v *request, page handler) (err error) {
	if owner := v.PathValue("owner"); owner != "" && owner != "-" {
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
	} else if errors.Is(cause, db.ErrNotFound) || errors.Is(cause, errNoPage) {
		status = http.StatusNotFound
	}
	page := errorPage{Message: cause.Error()}
	if status == http.StatusNotFound && v.repo.Name != "" {
		page.OnGitHub = model.Address(v.repo.Host, v.URL.EscapedPath())
	}
	if v.links.Static || render(v, status, "error", http.StatusText(status), page) != nil {
		http.Error(v.out, cause.Error(), status)
	}
}

type errorPage struct{ Message, OnGitHub string }

func (v *request) redirect(to string) error {
	http.Redirect(v.out, v.Request, to, http.StatusFound)
	return nil
}

// base is what the paths of the request's repository start with, or those of all repositories.
func (v *request) base() string {
	if v.repo.Name == "" {
		return everywhere
	}
	return "/" + v.repo.Name
}

func (v *request) field(name string) string { return strings.TrimSpace(v.query.Get(name)) }

// count reads a field that has to be empty or a number.
func (v *request) count(name string) (int, error) {
	n, err := strconv.ParseUint(cmp.Or(v.field(name), "0"), 10, 31)
	if err != nil {
		return 0, badInput{errors.New(name + " needs a number")}
	}
	return int(n), nil
}

// moment reads a date or a time. Pick says for which of its seconds a date stands.
func (v *request) moment(name string, pick func(model.Period) model.Time) (model.Time, error) {
	if v.field(name) == "" {
		return "", nil
	}
	p, err := model.ParseMoment(v.field(name), time.Now())
	if err != nil {
		return "", badInput{errors.New(name + " needs a date such as 2026-02-27")}
	}
	return pick(p), nil
}
