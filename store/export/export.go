// Package export writes views, or pull requests as Markdown, to a folder, with a manifest.
package export

import (
	"context"
	"slices"

	"github.com/prarchive/prarchive/store"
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
	Raw       bool     // turns off the guard against spreadsheet formulas in CSV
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
		return e.writeMarkdown()
	}
	views, done := slices.Compact(slices.Sorted(slices.Values(e.Views))), 0
	for _, view := range views {
		err := e.writeView(view, func(pulls int) {
			done += pulls
			e.Progress(string(e.Format), done/len(views), e.extract.Pulls)
		})
		if err != nil {
			return err
		}
	}
	return nil
}
