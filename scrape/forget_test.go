package scrape_test

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
	"pgregory.net/rapid"

	"github.com/prarchive/prarchive/cmd/prarchive/web" //nolint:depguard // The site must be clean too.

	"github.com/prarchive/prarchive/scrape"
	"github.com/prarchive/prarchive/scrape/demo"
	"github.com/prarchive/prarchive/scrape/scrapetest"
	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/export"
	"github.com/prarchive/prarchive/store/forget"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/storetest"
)

// planted is a pull request by ann with a marker in each kind of text,
// and a second one by bob that holds copies of them.
type planted struct {
	*scrapetest.Forge
	pull    *demo.Story
	markers map[string]string // by kind of text
	oldHead string
}

var plantedKinds = []string{"title", "earlier title", "description", "earlier description", "comment",
	"earlier comment", "deleted comment",
	"review", "review comment", "message", "earlier message", "code", "earlier code", "attachment", "another's comment"}

// sentences draws a text for each kind, with a marker in it. Some share a phrase.
var sentences = rapid.Custom(func(t *rapid.T) map[string]string {
	text := map[string]string{}
	for i, kind := range plantedKinds {
		form := rapid.SampledFrom([]string{
			"MARK", "use MARK as key N", "**MARK**, said sign N of many more signs than N",
		}).Draw(t, "form")
		marker := fmt.Sprintf("zq%02dx%s", i, rapid.StringMatching(`[a-z]{8}`).Draw(t, kind))
		text[kind] = strings.NewReplacer("MARK", marker, "N", fmt.Sprint(i)).Replace(form)
	}
	return text
})

func plant(f *scrapetest.Forge, text map[string]string) planted {
	p := planted{Forge: f, markers: map[string]string{}}
	for kind, sentence := range text {
		p.markers[kind] = regexp.MustCompile(`zq\w+`).FindString(sentence)
	}
	git := f.Intercept
	f.Intercept = func(out http.ResponseWriter, r *http.Request, query string) bool {
		if strings.HasPrefix(r.URL.Path, "/user-attachments/") {
			_, _ = io.WriteString(out, p.markers["attachment"])
			return true
		}
		return git(out, r, query)
	}
	f.SetFlag("attachments", true)

	s := f.Open(text["earlier message"], "a.txt", "3>"+text["earlier code"])
	s.Last().Body, s.Pull.Title, s.Pull.Body, p.pull, p.oldHead = text["earlier message"], text["earlier title"],
		text["earlier description"], s, s.Pull.HeadSHA
	s.Touch("a.txt", 1, 1).Comment(ann, text["earlier comment"]).Comment(ann, text["deleted comment"])
	s.Review(ann, model.ReviewCommented, text["review"]).
		Thread("@@ -3 +3 @@\n+"+text["earlier code"], text["review comment"], false)
	f.SyncCode()

	f.Git("checkout", "-q", s.Pull.HeadRef)
	f.Git("reset", "-q", "--hard", "main")
	f.Commit(text["message"], "a.txt", "3>"+text["code"])
	f.Pushed(s).Last().Body = text["message"]
	s.Event(model.ForcePushed, ann, s.Pull.HeadSHA).Last().Prior = p.oldHead
	s.Event(model.Renamed, ann, text["title"]).Delete(text["deleted comment"])
	s.Edit(text["earlier description"], text["description"]).
		Edit(text["earlier comment"], text["comment"]+"\n\n"+scrapetest.Assets+"picture")
	s.Comment(bob, "> "+text["comment"]+"\n\n"+text["another's comment"])

	// The squashed commit repeats most of them, wrapped in its own way.
	squashed := text["title"] + " (#1)\n\n" + strings.Replace(text["description"], " ", "\n", 1) + "\n\n* " +
		text["message"] + "\n\nReviews:\n  " + text["comment"]
	f.Git("checkout", "-q", "main")
	f.Git("merge", "-q", "--squash", s.Pull.HeadRef)
	f.Land(s, "commit", "-q", "-m", squashed)
	s.Items[len(s.Items)-2].Body = squashed
	other := f.Clock.Open(2, bob, "Another", "")
	f.Repo.Pulls = append(f.Repo.Pulls, other)
	other.Event(model.Referenced, bob, s.Pull.MergeSHA).Last().Body = squashed
	other.Event(model.Referenced, bob, p.oldHead).Last().Body = text["earlier message"]
	f.SyncCode()
	return p
}

// outputs writes a site and every export into a folder.
func (p planted) outputs(dir string) {
	archive := storetest.Open(p.T, p.DB)
	defer archive.Close()
	_, err := web.Site{Dir: filepath.Join(dir, "site"), History: true}.Write(context.Background(), archive)
	storetest.Must(p.T, err)
	for _, format := range export.Formats {
		_, err := export.Job{
			Format: format, Dir: filepath.Join(dir, string(format)), History: format == export.Markdown,
			Partition: format != export.Markdown,
		}.Run(context.Background(), archive)
		storetest.Must(p.T, err)
	}
}

// everything gives the bytes of the archive, of all that the mirror's objects unpack to, and of a folder,
// with Parquet unpacked too.
func (p planted) everything(dir string) (all []byte) {
	for _, root := range []string{filepath.Dir(p.DB), dir} {
		storetest.Must(p.T, filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			content, err := os.ReadFile(path)
			all = append(all, content...)
			if filepath.Ext(path) == ".parquet" {
				reader := parquet.NewReader(bytes.NewReader(content))
				for rows := make([]parquet.Row, 1); ; {
					n, _ := reader.ReadRows(rows)
					if n == 0 {
						break
					}
					all = fmt.Append(all, rows[0])
				}
			}
			return err
		}))
	}
	mirrors, _ := filepath.Glob(filepath.Join(p.Options.GitCache, "*"))
	for _, mirror := range mirrors {
		all = append(all, p.Git("--git-dir", mirror, "cat-file", "--batch-all-objects", "--batch")...)
	}
	return all
}

// removals lists what can be forgotten, with the kinds of text that must then be gone.
func (p planted) removals() map[string]removal {
	item := func(kind model.Kind) forget.Request {
		i := slices.IndexFunc(p.pull.Items, func(it model.Item) bool { return it.Kind == kind })
		return forget.Request{Repo: "o/r", Number: 1, Item: p.pull.Items[i].Anchor}
	}
	return map[string]removal{
		"account":      {forget.Request{Account: ann.Login}, plantedKinds[:len(plantedKinds)-1]},
		"pull request": {forget.Request{Repo: "o/r", Number: 1}, plantedKinds},
		"repository":   {forget.Request{Repo: "o/r"}, plantedKinds},
		"description": {
			forget.Request{Repo: "o/r", Number: 1, Item: "description"}, []string{"description", "earlier description"},
		},
		"comment":        {item(model.Commented), []string{"comment", "earlier comment", "attachment"}},
		"review":         {item(model.Reviewed), []string{"review"}},
		"review comment": {item(model.ReviewComment), []string{"review comment"}},
		"commit":         {item(model.Committed), []string{"message", "code", "earlier code"}},
		"earlier commit": {
			forget.Request{Repo: "o/r", Number: 1, Item: p.oldHead},
			[]string{"earlier message", "earlier code", "code"},
		},
	}
}

type removal struct {
	forget.Request
	gone []string
}

func TestAForgottenMarkerIsInNoByteAnywhere(t *testing.T) {
	seed, _ := strconv.Atoi(flag.Lookup("rapid.seed").Value.String())
	for i, name := range []string{
		"account", "pull request", "repository", "description", "comment", "review", "review comment", "commit",
		"earlier commit",
	} {
		t.Run(name, func(t *testing.T) {
			f, dir := scrapetest.NewForge(t), t.TempDir()
			// A story takes seconds, so each way of forgetting gets one, drawn from its own seed.
			p := plant(f, sentences.Example(seed+i))
			want := func(when string, gone []string) {
				p.outputs(dir)
				all := p.everything(dir)
				for kind, marker := range p.markers {
					if there := bytes.Contains(all, []byte(marker)); there == slices.Contains(gone, kind) {
						t.Errorf("%s, the %s is there: %t", when, kind, there)
					}
				}
			}
			want("at first", nil)
			r := p.removals()[name]
			storetest.Write(t, p.DB, func(w *store.Writer) error {
				_, err := w.Forget(t.Context(), r.Request)
				_, mirrorErr := scrape.RemoveForgottenMirrors(t.Context(), w, p.Options.GitCache)
				return errors.Join(err, mirrorErr)
			})
			want("after forget", r.gone)
			p.Options.Full = true
			p.SyncCode()
			want("after another sync", r.gone)
		})
	}
}
