package export

import (
	"io"

	"github.com/prarchive/prarchive/store/dataset"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/tabular"
)

func (e *exporter) keepChanged() (err error) {
	if e.After == nil {
		return nil
	}
	// Unlike its rows, a pull request's story tells of others.
	var dependents []model.Ref
	if e.Format == Markdown {
		if dependents, err = e.extract.Dependents(*e.After); err != nil {
			return err
		}
	}
	return e.extract.KeepChanged(*e.After, dependents...)
}

func (e *exporter) writeChanged() error {
	view, name := dataset.Changed, dataset.Changed.Name+"."+string(e.Format)
	if e.Format == Markdown {
		name = view.Name + ".md"
	}
	return e.folder.write(File{Path: name, View: view.Name}, func(to io.Writer) (int, error) {
		out := e.rowWriter(to, view.Columns)
		if err := out.Header(view.ColumnNames()); err != nil {
			return 0, err
		}
		for _, ref := range e.extract.Changed {
			row := []tabular.Value{ref.Repo, int64(ref.Number)}
			if e.mask != nil {
				e.mask.Row(view.Columns, row)
			}
			if err := out.Row(row); err != nil {
				return 0, err
			}
		}
		return len(e.extract.Changed), out.Close()
	})
}
