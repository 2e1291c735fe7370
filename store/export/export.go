// Package export writes views, or pull requests as Markdown, to a folder, with a manifest.
package export

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/url"
	"path"
	"slices"

	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/direct"
	"github.com/prarchive/prarchive/store/story"
	"github.com/prarchive/prarchive/store/tabular"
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
	// Progress counts pull requests, for each view in turn. It may be nil.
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
		if err := e.writeAll(); err != nil {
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

func (e *exporter) writeAll() error {
	if e.Format == Markdown {
		return e.extract.Stories(func(done, total int) { e.Progress("markdown", done, total) }, func(s *story.Story) error {
			return e.folder.write(File{Path: fmt.Sprintf("%s/%d.md", s.Repo, s.Number)}, func(to io.Writer) (int, error) {
				return len(s.Timeline), writeMarkdown(to, s)
			})
		})
	}
	for _, view := range slices.Compact(slices.Sorted(slices.Values(e.Views))) {
		if err := e.writeView(view); err != nil {
			return err
		}
	}
	return nil
}

func (e *exporter) writeView(view string) error {
	columns, err := e.extract.Columns(view)
	if err != nil {
		return err
	}
	done := 0
	t := table{exporter: e, view: view, columns: columns, progress: func(pulls int) {
		done += pulls
		e.Progress(view, done, e.extract.Pulls)
	}}
	name := view + "." + string(e.Format)
	switch {
	case len(columns) > 0 && columns[0] != "repo":
		return t.write(name, []string{""})
	case !e.Partition:
		return t.write(name, e.extract.Repos)
	}
	// Readers take the column from the folder's name, and some refuse to find it in the file as well.
	t.skip = 1
	for _, repo := range e.extract.Repos {
		if err := t.write(path.Join(view, "repo="+url.QueryEscape(repo), name), []string{repo}); err != nil {
			return err
		}
	}
	return nil
}

type table struct {
	*exporter
	view     string
	columns  []string
	skip     int // leading columns
	progress func(pulls int)
}

func (t table) write(name string, repos []string) error {
	return t.folder.write(File{Path: name, View: t.view}, func(to io.Writer) (rows int, err error) {
		var out cellWriter = &parquetWriter{to: to}
		if t.Format != Parquet {
			out = &textWriter{Writer: tabular.New(to, tabular.Format(t.Format), tabular.Options{Raw: t.Raw})}
		}
		err = out.Header(t.columns[t.skip:])
		for i := 0; i < len(repos) && err == nil; i++ {
			err = t.extract.Rows(t.view, repos[i], func(cells []direct.Cell) error {
				rows++
				return out.Cells(cells[t.skip:])
			}, t.progress)
		}
		return rows, cmp.Or(err, out.Close())
	})
}

// cellWriter writes one file of rows.
type cellWriter interface {
	Header(columns []string) error
	Cells([]direct.Cell) error
	Close() error
}

type textWriter struct {
	tabular.Writer
	values []store.Value
}

func (w *textWriter) Cells(cells []direct.Cell) error {
	w.values = w.values[:0]
	for i := range cells {
		w.values = append(w.values, cells[i].Copy())
	}
	return w.Row(w.values)
}
