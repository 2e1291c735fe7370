package store_test

import (
	"errors"
	"os"
	"runtime"
	"testing"

	"github.com/prarchive/prarchive/scrape/demo"
	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/direct"
	"github.com/prarchive/prarchive/store/storetest"
)

func TestAnArchiveThatIsCutShortDuringAnExportIsAnError(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a mapped file cannot be cut short")
	}
	path := archiveOf(t, demo.Snapshots()...)
	archive := storetest.Open(t, path)
	defer archive.Close()
	err := archive.Extract(t.Context(), store.Selection{}, func(x *store.Extract) error {
		timeline, err := x.View("timeline")
		storetest.Must(t, err)
		return x.Rows(timeline, x.Repos[0], func([]direct.Cell) error { return os.Truncate(path, 0) }, func(int) {})
	})
	if !errors.Is(err, store.ErrFile) {
		t.Errorf("got %v", err)
	}
}
