package export_test

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/prarchive/prarchive/scrape/demo"
	"github.com/prarchive/prarchive/store/export"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/storetest"
)

// A reader with a filter, such as Spark, passes over each page and row group whose bounds rule it out.
func TestParquetBoundsHoldEveryValue(t *testing.T) {
	who := model.Account{Login: "x", ID: 1 << 40, Type: model.User}
	long := demo.Open(900, who, "2025-01-01T00:00:00Z", strings.Repeat("\U0010ffff", 9), "")
	for i := range 1500 {
		long.Comment(who, strings.Repeat([]string{"", "a", "é", "\U0010ffff", "\x7f"}[i/7%5], 900+i))
	}
	path := archive(t)
	storetest.Save(t, path, long.Snapshot())
	manifest, read := run(t, path, export.Job{Format: export.Parquet})
	mostPages := 0
	for _, listed := range manifest.Files {
		data := read(listed.Path)
		file, err := parquet.OpenFile(strings.NewReader(data), int64(len(data)))
		storetest.Must(t, err)
		for _, group := range file.RowGroups() {
			for i, chunk := range group.ColumnChunks() {
				pages, err := checkBounds(chunk.(*parquet.FileColumnChunk))
				mostPages = max(mostPages, pages)
				if err != nil {
					t.Errorf("%s, %s: %v", listed.Path, file.Schema().Fields()[i].Name(), err)
				}
			}
		}
	}
	if mostPages < 2 {
		t.Error("no column has a second page")
	}
}

func checkBounds(chunk *parquet.FileColumnChunk) (count int, err error) {
	index, err := chunk.ColumnIndex()
	if err != nil {
		return 0, err
	}
	least, greatest, bounded := chunk.Bounds()
	within := func(v, from, to parquet.Value) bool {
		return chunk.Type().Compare(from, v) <= 0 && chunk.Type().Compare(v, to) <= 0
	}
	pages := chunk.Pages()
	defer func() { err = errors.Join(err, pages.Close()) }()
	for ; count < index.NumPages(); count++ {
		page, err := pages.ReadPage()
		if err != nil {
			return count, err
		}
		values := make([]parquet.Value, page.NumValues())
		if n, err := page.Values().ReadValues(values); n != len(values) || err != nil && !errors.Is(err, io.EOF) {
			return count, errors.Join(errors.New("a page is short"), err)
		}
		for _, v := range values {
			if !v.IsNull() && (index.NullPage(count) || !within(v, index.MinValue(count), index.MaxValue(count)) ||
				bounded && !within(v, least, greatest)) {
				return count, fmt.Errorf("%.30q is outside the bounds of page %d, or of its row group", v.String(),
					count)
			}
		}
	}
	return count, nil
}
