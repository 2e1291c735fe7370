package scrape_test

import (
	"context"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"pgregory.net/rapid"

	"github.com/prarchive/prarchive/scrape/githubtest"
	"github.com/prarchive/prarchive/scrape/scrapetest"
	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/export"
	"github.com/prarchive/prarchive/store/forget"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/storetest"
)

func (h *history) night() {
	for range rapid.IntRange(0, 6).Draw(h.t, "changes") {
		h.change()
	}
}

// kill leaves the files as they were in the middle of a sync.
func (h *history) kill() {
	left, files := rapid.IntRange(1, 10).Draw(h.t, "requests until the kill"), map[string][]byte{}
	h.Intercept = func(http.ResponseWriter, *http.Request, string) bool {
		left--
		for _, suffix := range []string{"", "-wal"} {
			if left == 0 {
				files[suffix], _ = os.ReadFile(h.DB + suffix)
			}
		}
		return false
	}
	h.Sync()
	h.Intercept = nil
	for suffix, content := range files {
		storetest.Must(h.t, os.WriteFile(h.DB+suffix, content, 0o600))
	}
}

func (h *history) write(work func(*store.Writer) error) { storetest.Write(h.t, h.DB, work) }

func (h *history) forget(r forget.Request) {
	h.write(func(w *store.Writer) error {
		_, _ = w.Forget(context.Background(), r) // It may be forgotten already.
		return nil
	})
}

var runs = []func(*history){
	func(h *history) { h.night(); h.Sync() },
	func(h *history) { h.night(); h.crash() },
	func(h *history) { h.night(); h.kill() },
	func(h *history) {
		h.Repo.Former, h.Repo.Name = "o/r", "o/renamed"
		h.Sync()
	},
	func(h *history) {
		h.night()
		other := h.Other(h.text() + ".db")
		other.Sync()
		h.write(func(w *store.Writer) error {
			_, err := w.MergeArchive(context.Background(), other.DB, nil, func(store.Saved, int, int) {})
			return err
		})
	},
	func(h *history) {
		h.forget(forget.Request{Repo: "o/r", Number: rapid.IntRange(1, 4).Draw(h.t, "number")})
	},
	func(h *history) { h.forget(forget.Request{Account: bob.Login}) },
	func(h *history) {
		rules := rapid.SampledFrom([]string{"", "approvers = ['Bob']", "bots = ['Bob']"}).Draw(h.t, "rules")
		h.write(func(w *store.Writer) error { return w.SetRules(context.Background(), rules) })
	},
}

// warehouse holds the lines of an export, by view.
type warehouse map[string][]string

func (h *history) export(after *int64) (warehouse, int64) {
	archive := storetest.Open(h.t, h.DB)
	defer archive.Close()
	job := export.Job{Format: export.JSONL, Dir: filepath.Join(filepath.Dir(h.DB), "out"), After: after}
	manifest, err := job.Run(context.Background(), archive)
	storetest.Must(h.t, err)
	w := warehouse{}
	for _, file := range manifest.Files {
		w[file.View] = slices.Sorted(strings.Lines(storetest.Content(h.t, filepath.Join(job.Dir, file.Path))))
	}
	return w, manifest.Run
}

// load does what the manual says.
func (w warehouse) load(t *rapid.T, night warehouse) {
	refOf := func(line string) (ref model.Ref) {
		storetest.Must(t, json.Unmarshal([]byte(strings.Replace(line, `"number":null`, `"number":0`, 1)), &ref))
		return ref
	}
	changed := map[model.Ref]bool{}
	for _, line := range night["changed"] {
		changed[refOf(line)] = true
	}
	for view := range w {
		w[view] = append(slices.DeleteFunc(w[view], func(line string) bool {
			return refOf(line).Number == 0 || changed[refOf(line)]
		}), night[view]...)
		slices.Sort(w[view])
	}
}

func TestAFilePassesEverySealAndItsChangesAddUp(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(rt *rapid.T) {
		dir, err := os.MkdirTemp(t.TempDir(), "")
		storetest.Must(rt, err)
		h := &history{World: scrapetest.WorldIn(rt, githubtest.New(rt), dir), t: rt}
		for range 3 {
			h.Repo.Open(h.text())
		}
		h.Repo.Open(h.text()).Review(bob, model.Approved, "").After(1).Merge(ann)
		h.Sync()
		loaded, run := h.export(nil)
		seals := map[string]bool{}
		for range rapid.IntRange(2, 5).Draw(rt, "runs") {
			seals[storetest.Rows(rt, h.DB, `SELECT seal FROM syncs WHERE seal IS NOT NULL ORDER BY id DESC`)[0]] = true
			runs[rapid.IntRange(0, len(runs)-1).Draw(rt, "run")](h)
			var night warehouse
			night, run = h.export(new(run))
			loaded.load(rt, night)
			fresh, _ := h.export(nil)
			for view := range fresh {
				if !slices.Equal(loaded[view], fresh[view]) {
					rt.Fatalf("%s:\n got %s\nwant %s", view, loaded[view], fresh[view])
				}
			}
		}
		archive := storetest.Open(rt, h.DB)
		defer archive.Close()
		for _, seal := range slices.Sorted(maps.Keys(seals)) {
			if findings, err := archive.Check(context.Background(), seal, nil); err != nil || !findings.Sound() {
				rt.Fatalf("%+v, %v", findings, err)
			}
		}
	})
}
