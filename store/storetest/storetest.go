// Package storetest helps tests to fill archives and to read them as a user would.
package storetest

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/read"
	"github.com/prarchive/prarchive/store/schema"
	"github.com/prarchive/prarchive/store/tabular"
)

// T is what the helpers need of a test, or of a property test.
type T interface {
	Helper()
	Fatalf(format string, values ...any)
}

// Must ends the test on an error.
func Must(t T, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("unexpected error: %v", err)
	}
}

// Write runs work on the archive at path, which is created if need be.
func Write(t T, path string, work func(*store.Writer) error) {
	t.Helper()
	w, err := store.OpenWriter(context.Background(), path)
	Must(t, err)
	defer func() { Must(t, w.Close()) }()
	Must(t, work(w))
}

// Save stores snapshots in order.
func Save(t T, path string, snapshots ...*model.Snapshot) {
	t.Helper()
	Write(t, path, func(w *store.Writer) error {
		for _, snapshot := range snapshots {
			if _, err := w.Save(context.Background(), snapshot, nil); err != nil {
				return err
			}
		}
		return nil
	})
}

// Attach stores the bytes of an upload that an archived text names. The link is its URL in its plainest spelling.
func Attach(t T, path, link, contentType, content string) {
	t.Helper()
	Write(t, path, func(w *store.Writer) error {
		return w.SaveUpload(context.Background(), model.Upload{
			Address: strings.TrimPrefix(link, "https://"), SHA256: fmt.Sprintf("%x", sha256.Sum256([]byte(content))),
			ContentType: contentType, Size: int64(len(content)),
		}, strings.NewReader(content))
	})
}

// Open opens an archive. The caller closes it.
func Open(t T, path string) *read.Archive {
	t.Helper()
	archive, err := read.Open(context.Background(), path)
	Must(t, err)
	return archive
}

type lines []string

func (*lines) Header([]string) error { return nil }

func (l *lines) Row(values []tabular.Value) error {
	cells := make([]string, len(values))
	for i, value := range values {
		cells[i] = tabular.Text(value)
		if value == nil {
			cells[i] = "NULL"
		}
	}
	*l = append(*l, strings.Join(cells, "|"))
	return nil
}

// Rows runs queries, and gives each row as its cells joined by |.
func Rows(t T, path string, queries ...string) []string {
	t.Helper()
	archive := Open(t, path)
	defer archive.Close()
	var rows lines
	for _, query := range queries {
		Must(t, archive.Query(context.Background(), query, nil, &rows))
	}
	return rows
}

// Want holds a query to exactly these rows.
func Want(t T, path, query string, want ...string) {
	t.Helper()
	if got := Rows(t, path, query); !slices.Equal(got, want) {
		t.Fatalf("%s\n got %q\nwant %q", query, got, want)
	}
}

// Same holds two archives to the same rows for each query, in any order.
func Same(t T, a, b string, queries ...string) {
	t.Helper()
	for _, query := range queries {
		first, second := Rows(t, a, query), Rows(t, b, query)
		slices.Sort(first)
		slices.Sort(second)
		if !slices.Equal(first, second) {
			t.Fatalf("%s\n only in the first: %q\nonly in the second: %q", query, without(first, second),
				without(second, first))
		}
	}
}

func without(rows, others []string) []string {
	return slices.DeleteFunc(slices.Clone(rows), func(row string) bool { return slices.Contains(others, row) })
}

// All gives a query for the whole of each view.
func All(views ...string) []string {
	queries := make([]string, len(views))
	for i, view := range views {
		queries[i] = "SELECT * FROM " + view
	}
	return queries
}

// Data gives a query for the whole of each view of pull request data.
func Data() []string {
	return All(slices.DeleteFunc(schema.Views(), func(view string) bool {
		return view == "syncs" || view == "repos" || view == "ledger"
	})...)
}

// Tamper changes an archive as another program would.
func Tamper(t T, path, statements string) {
	t.Helper()
	file, err := sql.Open("sqlite", path)
	Must(t, err)
	_, err = file.Exec(statements)
	Must(t, errors.Join(err, file.Close()))
}
