// Package export writes views, or pull requests as Markdown, to a folder, with a manifest.
package export

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/prarchive/prarchive/store/dataset"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/read"
	"github.com/prarchive/prarchive/store/report"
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
	Filter read.Filter
	// Period keeps the pull requests that were open at some moment in it, or with Landed those that landed in it.
	model.Period
	Landed bool
	// Sample, with Landed, keeps only the rows that the report audit draws with that size and that Seed.
	Sample int
	Seed   uint64
	// After, unless it is nil, keeps only what has changed after that run.
	After     *int64
	Format    Format
	Dir       string
	Views     []string // all of them if empty
	Partition bool     // one Hive-style folder for each repository
	Raw       bool     // turns off the guard against spreadsheet formulas in CSV
	History   bool     // Markdown also has what was edited away, deleted or pushed away
	// Pseudonymise gives accounts made-up names, and leaves out names, addresses and texts.
	// It does not go with Markdown.
	Pseudonymise bool
	KeepTexts    bool   // keeps the texts of a pseudonymised export, with the logins and addresses in them replaced
	KeepIDs      bool   // keeps the names of repositories, numbers, ids and hashes in a pseudonymised export
	Key          string // the secret that the made-up names follow from; "" for the archive's own
	// Progress counts pull requests, averaged over the views. It may be nil.
	Progress func(task string, done, total int)
}

const firstFormatWithKey = 2

// Run exports one consistent moment of an archive. Each file appears whole or not at all, and the manifest comes last.
// The files of an earlier export to the same folder are replaced or removed.
func (j Job) Run(ctx context.Context, archive *read.Archive) (manifest *Manifest, err error) {
	if j.Progress == nil {
		j.Progress = func(string, int, int) {}
	}
	if len(j.Views) == 0 {
		j.Views = dataset.ViewNames()
	}
	upgrade := archive.Upgraded()
	if j.Pseudonymise && j.Key == "" && upgrade != nil && upgrade.From < firstFormatWithKey {
		return nil, errors.New("this archive has no key for pseudonyms yet, so its names would change with each run. " +
			"Run `prarchive upgrade`, or give --key-file")
	}
	filter, err := j.fullFilter()
	if err != nil {
		return nil, err
	}
	mode, err := archive.Mode()
	if err != nil {
		return nil, err
	}
	out, err := newFolder(j.Dir, mode)
	if err != nil {
		return nil, err
	}
	defer out.close()
	var sample func(read.Filter) string
	if j.Sample != 0 {
		sample = func(f read.Filter) string {
			return report.Sample(report.Options{Filter: f, Sample: j.Sample, Seed: j.Seed})
		}
	}
	err = archive.Extract(ctx, filter, sample, func(x *read.Extract) error {
		e := exporter{Job: j, extract: x, folder: out}
		if err := e.keepChanged(); err != nil {
			return err
		}
		if err := e.prepareMask(); err != nil {
			return err
		}
		if manifest, err = e.manifest(); err != nil {
			return err
		}
		if err := e.writeAll(); err != nil {
			return err
		}
		manifest.Guarded = e.guarded
		return e.folder.finish(manifest)
	})
	return manifest, err
}

func (j Job) fullFilter() (f read.Filter, err error) {
	f = j.Filter
	switch {
	case j.Landed:
		err = f.AddPeriod("landed", j.Period)
	case j.Period != model.Period{}:
		err = f.AddPeriod("active", j.Period)
	}
	return f, err
}

type exporter struct {
	Job
	extract *read.Extract
	folder  *folder
	mask    *mask // nil unless the export is pseudonymised
	guarded int
}

func (e *exporter) prepareMask() error {
	if !e.Pseudonymise {
		return nil
	}
	if e.Format == Markdown {
		return errors.New("a Markdown export cannot be pseudonymised")
	}
	key, accounts, err := e.extract.Identities()
	e.mask = newMask(cmp.Or(e.Key, key), accounts, e.extract.Repos, keep{Texts: e.KeepTexts, IDs: e.KeepIDs})
	return err
}

// eachRow visits a view's rows as they are to be published.
func (e *exporter) eachRow(
	view dataset.View, repo string, visit func([]tabular.Value) error, progress func(pulls int),
) error {
	switch {
	case e.mask == nil:
		return e.extract.EachRow(view, repo, visit, progress)
	case view.Name == "attachment_contents":
		return nil
	}
	return e.extract.EachRow(view, repo, func(row []tabular.Value) error {
		e.mask.Row(view.Columns, row)
		return visit(row)
	}, progress)
}

// published gives a repository's name as the export has it.
func (e *exporter) published(repo string) string {
	if e.mask == nil {
		return repo
	}
	return e.mask.Repo(repo)
}

func (e *exporter) writeAll() error {
	if e.After != nil {
		if err := e.writeChanged(); err != nil {
			return err
		}
	}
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
