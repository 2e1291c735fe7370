package scrapetest

import (
	"io"
	"net/http"
	"net/http/httptest"
	"path"
	"slices"
	"strings"
	"testing"
)

// Storage is the host that uploads redirect to. It serves a file's name as its bytes.
type Storage struct {
	Fetched []string
	// Answer may answer for a file instead, and then returns true.
	Answer func(w http.ResponseWriter, name string) bool
}

// Want holds the host to having served exactly these files since the last call.
func (s *Storage) Want(t *testing.T, names ...string) {
	t.Helper()
	slices.Sort(s.Fetched)
	if !slices.Equal(s.Fetched, names) {
		t.Errorf("fetched %q, want %q", s.Fetched, names)
	}
	s.Fetched = nil
}

// Assets is how the address of an upload starts.
const Assets = "https://github.com/user-attachments/assets/"

// WithUploads has the web host redirect to a storage host if it is given the token, and to a sign-in page if not.
func WithUploads(t *testing.T) (*World, *Storage) {
	w, s := NewWorld(t), &Storage{}
	host := httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "" {
			t.Errorf("the token followed the redirect to %s", r.URL)
		}
		name := path.Base(r.URL.Path)
		s.Fetched = append(s.Fetched, name)
		if s.Answer == nil || !s.Answer(out, name) {
			_, _ = io.WriteString(out, strings.TrimSuffix(name, "-copy"))
		}
	}))
	t.Cleanup(host.Close)
	w.SetFlag("attachments", true)
	w.Intercept = func(out http.ResponseWriter, r *http.Request, _ string) bool {
		switch {
		case r.URL.Path == "/login":
			_, _ = io.WriteString(out, "<!DOCTYPE html><title>Sign in</title>")
		case !strings.HasPrefix(r.URL.Path, "/user-attachments/"):
			return false
		case r.Header.Get("Authorization") != "token secret":
			http.Redirect(out, r, "/login", http.StatusFound)
		default:
			http.Redirect(out, r, host.URL+r.URL.Path, http.StatusFound)
		}
		return true
	}
	return w, s
}

// StoredUploads lists each upload with its bytes.
const StoredUploads = `
	SELECT number, kind, CAST(content AS TEXT) FROM attachments LEFT JOIN attachment_contents USING (sha256)
	ORDER BY number, url`
