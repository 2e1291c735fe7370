package scrape_test

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/prarchive/prarchive/scrape"
)

const assets = "https://github.com/user-attachments/assets/"

// storage is the host that uploads redirect to. It serves a file's name as its bytes.
type storage struct {
	fetched []string
	// answer may answer for a file instead, and then returns true.
	answer func(w http.ResponseWriter, name string) bool
}

// withUploads has the web host redirect to a storage host if it is given the token, and to a sign-in page if not.
func withUploads(t *testing.T) (*world, *storage) {
	w, s := newWorld(t), &storage{}
	host := httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "" {
			t.Errorf("the token followed the redirect to %s", r.URL)
		}
		name := path.Base(r.URL.Path)
		if s.fetched = append(s.fetched, name); s.answer == nil || !s.answer(out, name) {
			_, _ = io.WriteString(out, strings.TrimSuffix(name, "-copy"))
		}
	}))
	t.Cleanup(host.Close)
	w.targets[0].Attachments = true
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

func (s *storage) want(t *testing.T, names ...string) {
	t.Helper()
	if slices.Sort(s.fetched); !slices.Equal(s.fetched, names) {
		t.Errorf("fetched %q, want %q", s.fetched, names)
	}
	s.fetched = nil
}

const storedUploads = `SELECT number, kind, CAST(content AS TEXT) FROM attachments LEFT JOIN attachment_contents USING (sha256) ORDER BY number, url`

func TestUploadsAreFetchedOnceForAllThatIsArchived(t *testing.T) {
	w, s := withUploads(t)
	w.repo.Open("one").Comment(bob, assets+"a").Edit(assets+"a", assets+"b").Comment(bob, assets+"c")
	w.repo.Open("two").Comment(bob, assets+"b "+assets+"b-copy `"+assets+"code` https://elsewhere.invalid/user-attachments/assets/d")
	w.targets[0].Attachments = false
	w.sync()
	w.want(storedUploads)
	w.repo.Pulls[0].Delete(assets + "c")
	w.targets[0].Attachments = true
	w.sync()
	w.options.Full = true
	w.sync()
	s.want(t, "a", "b", "b-copy", "c")
	w.want(storedUploads, "1|commented|a", "1|commented|b", "1|commented|c", "2|commented|b", "2|commented|b")
	w.want(`SELECT count(*), (SELECT count(*) FROM gaps) FROM attachment_contents`, "3|0")
}

func TestAnUploadThatCannotBeHadIsAGapAndIsLeftAlone(t *testing.T) {
	w, s := withUploads(t)
	w.repo.Open("x").Comment(bob, assets+"lost "+assets+"empty https://user-images.githubusercontent.com/1/old.png")
	s.answer = func(out http.ResponseWriter, name string) bool {
		if name == "lost" {
			out.WriteHeader(http.StatusNotFound)
		}
		return true
	}
	w.sync()
	w.sync()
	s.want(t, "empty", "lost")
	w.want(`SELECT reason, detail LIKE '%lost%404%', detail LIKE '%old.png%--web-url%' FROM gaps ORDER BY detail`, "attachment|1|0", "attachment|0|1")
	w.want(`SELECT size, content = x'' FROM attachments JOIN attachment_contents USING (sha256)`, "0|1")
	s.answer, w.options.Full = nil, true
	w.sync()
	s.want(t, "lost")
}

func TestALargeUploadWaitsForAHigherLimit(t *testing.T) {
	w, s := withUploads(t)
	w.repo.Open("x").Comment(bob, assets+"exact "+assets+"announced "+assets+"unannounced")
	s.answer = func(out http.ResponseWriter, name string) bool {
		if name == "unannounced" {
			out.(http.Flusher).Flush()
		}
		return false
	}
	w.targets[0].MaxAttachment = int64(len("exact"))
	w.sync()
	w.sync()
	s.want(t, "announced", "exact", "unannounced")
	w.want(`SELECT count(*) FROM gaps WHERE detail LIKE '%--max-attachment%'`, "2")
	w.targets[0].MaxAttachment = 20
	w.sync()
	w.want(storedUploads, "1|commented|announced", "1|commented|exact", "1|commented|unannounced")
}

func TestABrokenDownloadIsNotKeptAndTheNextRunCarriesOn(t *testing.T) {
	w, s := withUploads(t)
	w.repo.Open("x").Comment(bob, assets+"a "+assets+"b")
	s.answer = func(out http.ResponseWriter, name string) bool {
		if name == "a" {
			out.Header().Set("Content-Length", "100")
		}
		return false
	}
	if _, err := w.try(t.Context()); !errors.Is(err, scrape.ErrUnfinished) {
		t.Fatalf("got %v", err)
	}
	w.want(storedUploads, "1|commented|NULL", "1|commented|b")
	s.answer, s.fetched = nil, nil
	w.sync()
	s.want(t, "a")
	w.want(storedUploads, "1|commented|a", "1|commented|b")
}

func TestASignInPageIsNoUpload(t *testing.T) {
	w, _ := withUploads(t)
	w.repo.Open("x").Comment(bob, assets+"a")
	w.token = "another"
	w.sync()
	w.want(`SELECT sha256, detail LIKE '%sign in%' FROM attachments JOIN gaps USING (repo, number)`, "NULL|1")
}

func TestAFineGrainedTokenGetsAPictureThroughASignedAddress(t *testing.T) {
	w := newWorld(t)
	w.repo.Open("x").Comment(bob, assets+"a")
	w.token, w.targets[0].Attachments = "github_pat_secret", true
	w.Intercept = func(out http.ResponseWriter, r *http.Request, _ string) bool {
		switch {
		case r.URL.Path == "/markdown":
			_, _ = fmt.Fprintf(out, `<p><img src="%s/signed?jwt=1&amp;b=2"></p>`, w.URL)
		case r.URL.RequestURI() == "/signed?jwt=1&b=2":
			_, _ = io.WriteString(out, "GIF89a"+r.Header.Get("Authorization"))
		default:
			return false
		}
		return true
	}
	w.sync()
	w.want(`SELECT content_type, CAST(content AS TEXT) FROM attachments JOIN attachment_contents USING (sha256)`, "image/gif|GIF89a")
}

func TestAPictureOnAServersMediaHostIsAGapUntilItIsFetched(t *testing.T) {
	w, s := withUploads(t)
	w.repo.Open("one").Comment(bob, "https://media.github.com/user/3/files/abc-1 https://media.elsewhere.invalid/user/3/files/abc-2")
	w.sync()
	s.want(t)
	w.want(`SELECT count(*) FROM gaps WHERE reason = 'attachment' AND detail LIKE '%abc-1%'`, "1")
	w.want(`SELECT count(*) FROM gaps`, "1")
}
