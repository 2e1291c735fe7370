// Package export writes views, or pull requests as Markdown, to a folder, with a manifest.
package export

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/story"
)

// Format is a kind of export.
type Format string

// The formats.
const (
	CSV      Format = "csv"
	JSONL    Format = "jsonl"
	Parquet  Format = "parquet"
	Markdown Format = "markdown"
)

// Formats lists them all.
var Formats = []Format{CSV, JSONL, Parquet, Markdown}

// Job is one export. The same job on the same archive writes the same bytes.
type Job struct {
	store.Selection
	Format    Format
	Dir       string
	Views     []string // all of them if empty
	Partition bool     // one Hive-style folder for each repository
	Raw       bool     // no guard against formulas in CSV
	// Progress counts pull requests, averaged over the views. It may be nil.
	Progress func(task string, done, total int)
}

// Run exports one consistent moment of an archive. Each file appears whole or not at all, and the manifest comes last.
func (j Job) Run(ctx context.Context, archive *store.Archive) (manifest *Manifest, err error) {
	if j.Progress == nil {
		j.Progress = func(string, int, int) {}
	}
	if len(j.Views) == 0 {
		j.Views = store.Views()
	}
	err = archive.Extract(ctx, j.Selection, func(x *store.Extract) error {
		e := exporter{Job: j, extract: x, folder: newFolder(j.Dir)}
		if manifest, err = e.manifest(); err != nil {
			return err
		}
		if err := e.writeAll(ctx); err != nil {
			return err
		}
		return e.folder.finish(manifest)
	})
	return manifest, err
}

type exporter struct {
	Job
	extract *store.Extract
	folder  *folder
}

func (e *exporter) writeAll(ctx context.Context) error {
	if e.Format == Markdown {
		return e.extract.Stories(func(done, total int) { e.Progress("markdown", done, total) }, func(s *story.Story) error {
			return e.folder.write(File{Path: fmt.Sprintf("%s/%d.md", s.Repo, s.Number)}, func(to io.Writer) (int, error) {
				return len(s.Timeline), writeMarkdown(to, s)
			})
		})
	}
	views := slices.Compact(slices.Sorted(slices.Values(e.Views)))
	// The largest go first, so that the lanes end at about the same time.
	slices.SortStableFunc(views, func(a, b string) int { return weight(b) - weight(a) })
	queue := make(chan string, len(views))
	for _, view := range views {
		queue <- view
	}
	close(queue)
	group, ctx := errgroup.WithContext(ctx)
	progress := e.counter(views)
	for _, lane := range e.extract.Lanes(ctx) {
		group.Go(func() error {
			for view := range queue {
				if err := e.writeView(lane, view, func(pulls int) { progress(view, pulls) }); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}

// weights is roughly how much longer these views take than the others.
var weights = map[string]int{"timeline": 30, "review_comments": 20, "reactions": 5, "commits": 4, "prs": 3, "reviews": 3}

func weight(view string) int { return cmp.Or(weights[view], 1) }

// counter adds up the progress of all lanes.
func (e *exporter) counter(views []string) func(view string, pulls int) {
	var lock sync.Mutex
	done, whole := 0, 0
	for _, view := range views {
		whole += weight(view)
	}
	return func(view string, pulls int) {
		lock.Lock()
		defer lock.Unlock()
		done += pulls * weight(view)
		e.Progress(string(e.Format), done/whole, e.extract.Pulls)
	}
}
