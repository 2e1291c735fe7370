package read_test

import (
	"path/filepath"
	"testing"

	"github.com/prarchive/prarchive/scrape/demo"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/read"
	"github.com/prarchive/prarchive/store/storetest"
)

func TestAListsSearchLooksAtEveryMatch(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.db")
	who := model.Account{Login: "x", ID: 1, Type: model.User}
	crowded := demo.Open(1, who, "2026-01-01T00:00:00Z", "x", "")
	for range read.MaxRanked + 1 {
		crowded.Comment(who, "quince")
	}
	storetest.Save(t, path, crowded.Snapshot(), demo.Open(20, who, "2026-01-02T00:00:00Z", "y", "").
		Comment(who, "quince").Merge(who).Snapshot())
	archive := storetest.Open(t, path)
	defer archive.Close()
	query, _ := read.ParseWords("quince")
	list, err := archive.List(t.Context(),
		read.Search{Filter: storetest.Filter(t, "is:merged"), Words: query, Limit: 5}, read.Page{})
	if err != nil || list.Total != 1 || list.Rows[0].Number != 20 || list.Rows[0].Matches != 1 {
		t.Errorf("got %+v, %v", list, err)
	}
}

func TestAListBySomeWordsIsPagedAndShowsTheBestMatchFirst(t *testing.T) {
	var snapshots []*model.Snapshot
	for number := 1; number <= 4; number++ {
		snapshots = append(snapshots, storetest.Story(number, "x").
			Comment(bob, "a long remark that only in passing names a quince").Comment(cy, "quince").Snapshot())
	}
	archive := storetest.Open(t, storetest.Archive(t, snapshots...))
	defer archive.Close()
	words, _ := read.ParseWords("quince")
	list, err := archive.List(t.Context(), read.Search{Words: words, Limit: 2}, read.Page{Before: 4})
	storetest.Must(t, err)
	if row := list.Rows[0]; list.Total != 3 || !list.More || row.Number != 3 || row.Hit.Author != "cy" {
		t.Errorf("got %+v, and first %+v", list, row.Hit)
	}
}
