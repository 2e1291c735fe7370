package export

import (
	"cmp"
	"io"
	"net/url"
	"path"

	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/direct"
	"github.com/prarchive/prarchive/store/tabular"
)

func (e *exporter) writeView(lane *store.Extract, view string, progress func(pulls int)) error {
	source, err := lane.View(view)
	if err != nil {
		return err
	}
	t := table{exporter: e, lane: lane, view: source, progress: progress}
	name := view + "." + string(e.Format)
	switch {
	case len(source.Columns) > 0 && source.Columns[0] != "repo":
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
	lane     *store.Extract
	view     store.View
	skip     int // leading columns
	progress func(pulls int)
}

func (t table) write(name string, repos []string) error {
	return t.folder.write(File{Path: name, View: t.view.Name()}, func(to io.Writer) (rows int, err error) {
		var out cellWriter = &parquetWriter{to: to}
		if t.Format != Parquet {
			out = &textWriter{Writer: tabular.New(to, tabular.Format(t.Format), tabular.Options{Raw: t.Raw})}
		}
		err = out.Header(t.view.Columns[t.skip:])
		for i := 0; i < len(repos) && err == nil; i++ {
			err = t.lane.Rows(t.view, repos[i], func(cells []direct.Cell) error {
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
