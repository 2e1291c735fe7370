package store_test

import (
	"slices"
	"testing"

	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/direct"
	"github.com/prarchive/prarchive/store/storetest"
)

func TestTheDeprecatedWaysOfReadingInBulkStillWork(t *testing.T) {
	archive := storetest.Open(t, archiveOf(t, open(7, "title").Snapshot()))
	defer archive.Close()
	var got []any
	storetest.Must(t, archive.Extract(t.Context(), store.Selection{}, func(x *store.Extract) error {
		lane := x.Lanes(t.Context())[0]
		prs, err := lane.View("prs")
		storetest.Must(t, err)
		return lane.Rows(prs, x.Repos[0], func(row []direct.Cell) error {
			got = append(got, row[1].Integer, string(row[2].Bytes), row[12].Copy())
			return nil
		}, func(int) {})
	}))
	if !slices.Equal(got, []any{int64(7), "title", nil}) {
		t.Errorf("got %v", got)
	}
}
