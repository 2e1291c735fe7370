package download_test

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"testing"

	"github.com/prarchive/prarchive/scrape/githubtest"
	"github.com/prarchive/prarchive/scrape/scrapetest"
	"github.com/prarchive/prarchive/store"
)

var bob = githubtest.Bob

func TestUploadsAreFetchedOnceForAllThatIsArchived(t *testing.T) {
	w, s := scrapetest.WithUploads(t)
	w.Repo.Open("one").Comment(bob, scrapetest.Assets+"a").Edit(scrapetest.Assets+"a", scrapetest.Assets+"b").
		Comment(bob, scrapetest.Assets+"c")
	w.Repo.Open("two").Comment(bob, scrapetest.Assets+"b "+scrapetest.Assets+"b-copy `"+scrapetest.Assets+
		"code` https://elsewhere.invalid/user-attachments/assets/d")
	w.SetFlag("attachments", false)
	w.Sync()
	w.Want(scrapetest.StoredUploads)
	w.Repo.Pulls[0].Delete(scrapetest.Assets + "c")
	w.SetFlag("attachments", true)
	w.Sync()
	w.Options.Full = true
	w.Sync()
	s.Want(t, "a", "b", "b-copy", "c")
	w.Want(scrapetest.StoredUploads, "1|commented|a", "1|commented|b", "1|commented|c", "2|commented|b",
		"2|commented|b")
	w.Want(`SELECT count(*), (SELECT count(*) FROM gaps) FROM attachment_contents`, "3|0")
}

func TestAnUploadThatCannotBeHadIsAGapAndIsLeftAlone(t *testing.T) {
	w, s := scrapetest.WithUploads(t)
	w.Repo.Open("x").Comment(bob,
		scrapetest.Assets+"lost "+scrapetest.Assets+"empty https://user-images.githubusercontent.com/1/old.png")
	s.Answer = func(out http.ResponseWriter, name string) bool {
		if name == "lost" {
			out.WriteHeader(http.StatusNotFound)
		}
		return true
	}
	w.Sync()
	w.Sync()
	s.Want(t, "empty", "lost")
	w.Want(`SELECT reason, detail LIKE '%lost%404%', detail LIKE '%old.png%--web-url%' FROM gaps ORDER BY detail`,
		"attachment|1|0", "attachment|0|1")
	w.Want(`SELECT size, content = x'' FROM attachments JOIN attachment_contents USING (sha256)`, "0|1")
	s.Answer, w.Options.Full = nil, true
	w.Sync()
	s.Want(t, "lost")
}

func TestALargeUploadWaitsForAHigherLimit(t *testing.T) {
	w, s := scrapetest.WithUploads(t)
	w.Repo.Open("x").Comment(bob,
		scrapetest.Assets+"exact "+scrapetest.Assets+"announced "+scrapetest.Assets+"unannounced")
	s.Answer = func(out http.ResponseWriter, name string) bool {
		if name == "unannounced" {
			out.(http.Flusher).Flush()
		}
		return false
	}
	w.Targets[0].MaxAttachment = int64(len("exact"))
	w.Sync()
	w.Sync()
	s.Want(t, "announced", "exact", "unannounced")
	w.Want(`SELECT count(*) FROM gaps WHERE detail LIKE '%--max-attachment%'`, "2")
	w.Targets[0].MaxAttachment = 20
	w.Sync()
	w.Want(scrapetest.StoredUploads, "1|commented|announced", "1|commented|exact", "1|commented|unannounced")
}

func TestABrokenDownloadIsNotKeptAndTheNextRunCarriesOn(t *testing.T) {
	w, s := scrapetest.WithUploads(t)
	w.Repo.Open("x").Comment(bob, scrapetest.Assets+"a "+scrapetest.Assets+"b")
	s.Answer = func(out http.ResponseWriter, name string) bool {
		if name == "a" {
			out.Header().Set("Content-Length", "100")
		}
		return false
	}
	if _, err := w.Try(t.Context()); !errors.Is(err, store.ErrUnfinished) {
		t.Fatalf("got %v", err)
	}
	w.Want(scrapetest.StoredUploads, "1|commented|NULL", "1|commented|b")
	s.Answer, s.Fetched = nil, nil
	w.Sync()
	s.Want(t, "a")
	w.Want(scrapetest.StoredUploads, "1|commented|a", "1|commented|b")
}

func TestASignInPageIsNoUpload(t *testing.T) {
	w, _ := scrapetest.WithUploads(t)
	w.Repo.Open("x").Comment(bob, scrapetest.Assets+"a")
	w.Token = "another"
	w.Sync()
	w.Want(`SELECT sha256, detail LIKE '%sign in%' FROM attachments JOIN gaps USING (repo, number)`, "NULL|1")
}

func TestAFineGrainedTokenGetsAPictureThroughASignedAddress(t *testing.T) {
	w := scrapetest.NewWorld(t)
	w.Repo.Open("x").Comment(bob, scrapetest.Assets+"a")
	w.Token = "github_pat_secret"
	w.SetFlag("attachments", true)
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
	w.Sync()
	w.Want(`SELECT content_type, CAST(content AS TEXT) FROM attachments JOIN attachment_contents USING (sha256)`,
		"image/gif|GIF89a")
}

func TestAPictureOnAServersMediaHostIsAGapUntilItIsFetched(t *testing.T) {
	w, s := scrapetest.WithUploads(t)
	w.Repo.Open("one").Comment(bob,
		"https://media.github.com/user/3/files/abc-1 https://media.elsewhere.invalid/user/3/files/abc-2")
	w.Sync()
	s.Want(t)
	w.Want(`SELECT count(*) FROM gaps WHERE reason = 'attachment' AND detail LIKE '%abc-1%'`, "1")
	w.Want(`SELECT count(*) FROM gaps`, "1")
}
