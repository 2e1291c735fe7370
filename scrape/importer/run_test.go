package importer_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"mime/quotedprintable"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/prarchive/prarchive/scrape/importer"
	"github.com/prarchive/prarchive/scrape/importer/format"
	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/storetest"
)

// importing imports texts, in order, into a new archive.
func importing(t *testing.T, texts ...string) (db string, refusals []error, err error) {
	t.Helper()
	dir := t.TempDir()
	for i, text := range texts {
		storetest.Must(t, os.WriteFile(filepath.Join(dir, string(rune('a'+i))+".txt"), []byte(text), 0o600))
	}
	db = filepath.Join(dir, "a.db")
	storetest.Write(t, db, func(w *store.Writer) error {
		job := importer.Import{Archive: w, Refused: func(_ string, cause error) { refusals = append(refusals, cause) }}
		_, err = job.Run(t.Context(), []string{dir})
		return nil
	})
	return db, refusals, err
}

func imported(t *testing.T, texts ...string) string {
	t.Helper()
	db, refusals, err := importing(t, texts...)
	storetest.Must(t, errors.Join(append(refusals, err)...))
	return db
}

func through(text string, writer func(io.Writer) io.WriteCloser) string {
	var out bytes.Buffer
	w := writer(&out)
	_, _ = io.WriteString(w, text)
	_ = w.Close()
	return out.String()
}

func gzipped(text string) string {
	return through(text, func(w io.Writer) io.WriteCloser { return gzip.NewWriter(w) })
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"rails.html", "listing.txt", "backup.json"} {
		text := storetest.ProjectFile(t, "testdata/saved/"+name)
		little, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		big, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(text)
		windows, _ := charmap.Windows1252.NewEncoder().
			String(strings.Replace(text, `charset="utf-8"`, `charset="windows-1252"`, 1))
		variants := []string{
			"\ufeff" + text, strings.ReplaceAll(text, "\n", "\r\n"), strings.ReplaceAll(text, "\n", "\n\t  "), little,
			big, windows, gzipped(text),
		}
		if name == "rails.html" {
			quoted := through(text, func(w io.Writer) io.WriteCloser { return quotedprintable.NewWriter(w) })
			variants = append(variants, "HTTP/2 200\r\n\r\n"+text, "* Connected\n"+text,
				"Content-Type: multipart/related; boundary=B\r\n\r\n--B\r\nContent-Type: text/html\r\n"+
					"Content-Transfer-Encoding: quoted-printable\r\n\r\n"+quoted+"\r\n--B--\r\n")
		}
		clean := imported(t, text)
		for _, variant := range variants {
			storetest.Same(t, clean, imported(t, variant), storetest.Data()...)
		}
	}
}

func TestTheAPIOutranksAPageInEitherOrder(t *testing.T) {
	page := storetest.ProjectFile(t, "testdata/saved/rails.html")
	backup := storetest.ProjectFile(t, "testdata/saved/backup.json")
	db := imported(t, page, backup, page)
	storetest.Same(t, db, imported(t, backup, page, backup), storetest.Data()...)
	storetest.Want(t, db, `SELECT kind, sources FROM timeline`,
		"committed|backup,page", "commented|backup,page", "reviewed|backup,page", "merged|backup,page", "closed|backup")
	// The API's empty milestone is a value. It is silent on who merged and on resolution, so there the page counts.
	storetest.Want(t, db, `SELECT body, milestone, merged_by, (SELECT sum(resolved) FROM review_comments) FROM prs`,
		"Café __faster__, see #3|NULL|bob|2")
	storetest.Want(t, db, `
		SELECT kind FROM revisions UNION ALL SELECT kind FROM vanished UNION ALL SELECT reason FROM gaps`, "source")
}

func TestOneBadFileDoesNotStopTheRest(t *testing.T) {
	t.Parallel()
	backup := storetest.ProjectFile(t, "testdata/saved/backup.json")
	db, refusals, err := importing(t, "", "a shopping list", backup[:100], strings.Repeat("[", 20000),
		gzipped(strings.Repeat(" ", format.MaxFile+1)),
		storetest.ProjectFile(t, "testdata/saved/listing.txt"), `{"type": "issue"}`)
	if !errors.Is(err, store.ErrUnfinished) || len(refusals) != 5 {
		t.Fatalf("got %v, after %q", err, refusals)
	}
	for i, want := range []string{"empty", "no saved page", "cut short", "nested deeper", "64 MiB"} {
		if !strings.Contains(refusals[i].Error(), want) {
			t.Errorf("got %q, want %q", refusals[i], want)
		}
	}
	storetest.Want(t, db, `SELECT number FROM prs`, "8")
}

func TestAPageFromTheWaybackMachineReadsAsTheOriginal(t *testing.T) {
	page := strings.Replace(storetest.ProjectFile(t, "testdata/saved/rails.html"), "beep",
		`<a href="https://github.com/own/repo/wiki">beep</a>`, 1)
	for _, host := range []string{"", "https://web.archive.org"} {
		rewritten := regexp.MustCompile(`href="(https://github.com)?/`).
			ReplaceAllString(page, `href="`+host+`/web/20260401000000/https://github.com/`)
		storetest.Same(t, imported(t, page), imported(t, rewritten), storetest.All("prs", "timeline")...)
	}
}

func TestAFileOfSeveralThingsIsNotTakenForOne(t *testing.T) {
	page := storetest.ProjectFile(t, "testdata/saved/rails.html")
	_, refusals, _ := importing(t, page+page)
	if len(refusals) != 1 || !strings.Contains(refusals[0].Error(), "several pages") {
		t.Errorf("two pages: got %v", refusals)
	}
	backup := storetest.ProjectFile(t, "testdata/saved/backup.json")
	_, refusals, _ = importing(t, backup+backup)
	if len(refusals) != 1 || !strings.Contains(refusals[0].Error(), "several JSON values") {
		t.Errorf("two backups: got %v", refusals)
	}
}
