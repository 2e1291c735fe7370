package export

import (
	"fmt"
	"io"
	"net/url"
	"path"
	"slices"

	"github.com/prarchive/prarchive/store/dataset"
	"github.com/prarchive/prarchive/store/tabular"
)

func (e *exporter) writeView(name string, progress func(pulls int)) error {
	view, ok := dataset.FindView(name)
	if !ok {
		return fmt.Errorf("there is no view %q", name)
	}
	t := table{exporter: e, view: view, progress: progress}
	file, repos := name+"."+string(e.Format), e.extract.Repos
	if name == "gaps" {
		repos = slices.Concat(repos, e.extract.Owners)
	}
	switch {
	case !view.Has("repo"):
		return t.write(file, []string{""})
	case !e.Partition:
		return t.write(file, repos)
	}
	// Readers take the repo column from the folder's name, and some refuse to find it in the file as well.
	t.skip = 1
	for _, repo := range repos {
		err := t.write(path.Join(name, "repo="+url.QueryEscape(e.published(repo)), file), []string{repo})
		if err != nil {
			return err
		}
	}
	return nil
}

func (e *exporter) rowWriter(to io.Writer, columns []dataset.Column) tabular.Writer {
	if e.Format == Parquet {
		return &parquetWriter{to: to, columns: columns}
	}
	return tabular.New(to, tabular.Format(e.Format), tabular.Options{Raw: e.Raw, Guarded: &e.guarded})
}

// table writes the rows of one view.
type table struct {
	*exporter
	view     dataset.View
	skip     int // how many of the first columns to leave out
	progress func(pulls int)
}

func (t table) write(name string, repos []string) error {
	return t.folder.write(File{Path: name, View: t.view.Name}, func(to io.Writer) (rows int, err error) {
		out := t.rowWriter(to, t.view.Columns[t.skip:])
		if err := out.Header(t.view.ColumnNames()[t.skip:]); err != nil {
			return 0, err
		}
		for _, repo := range repos {
			err := t.eachRow(t.view, repo, func(values []tabular.Value) error {
				rows++
				return out.Row(values[t.skip:])
			}, t.progress)
			if err != nil {
				return 0, err
			}
		}
		return rows, out.Close()
	})
}
