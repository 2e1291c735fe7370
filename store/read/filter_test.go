package read_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/prarchive/prarchive/store/read"
	"github.com/prarchive/prarchive/store/storetest"
)

// listed gives the numbers that a search of the list finds, in rising order.
func listed(t *testing.T, archive *read.Archive, typed string) (string, error) {
	t.Helper()
	search := read.Search{Limit: 10}
	if err := search.AddText(typed); err != nil {
		return "", err
	}
	list, err := archive.List(t.Context(), search, read.Page{})
	if err != nil {
		return "", err
	}
	hits, err := archive.Search(t.Context(), search)
	storetest.Must(t, err)
	inList, inHits := map[int]bool{}, map[int]bool{}
	for _, row := range list.Rows {
		inList[row.Number] = true
	}
	for _, hit := range hits.List {
		inHits[hit.Number] = true
	}
	if list.Total != len(inList) || !maps.Equal(inList, inHits) {
		t.Errorf("%s: the list counts %d and has %v, and the search has %v", typed, list.Total, inList, inHits)
	}
	return strings.Trim(fmt.Sprint(slices.Sorted(maps.Keys(inList))), "[]"), nil
}

func TestQualifiers(t *testing.T) {
	archive := storetest.Open(t, storetest.Project(t))
	defer archive.Close()
	for typed, want := range map[string]string{
		`label:bug`:                              "1 5",
		`label:BUG label:"good first issue"`:     "1",
		`label:“good first issue”`:               "1",
		`label:"good first issue",bug`:           "1 5",
		`-label:bug`:                             "2 3 4 6",
		`no:label`:                               "2 3 4 6",
		`-milestone:v1`:                          "2 3 4",
		`is:pr is:closed sort:updated-desc`:      "1 2 3 4 5",
		`is:unmerged`:                            "5 6",
		`is:closed is:unmerged`:                  "5",
		`state:open draft:false`:                 "6",
		`is:reverted`:                            "1",
		`is:force-pushed`:                        "2",
		`author:@cy author:app/app`:              "3 4 6",
		`-author:cy -author:ANN`:                 "4",
		`reviewed-by:bob`:                        "1 5",
		`approved-by:bob`:                        "1 2",
		`review-requested:bob`:                   "6",
		`merged:2026-01-06..2026-01-07`:          "2 3",
		`merged:2026-02`:                         "4",
		`merged:>2026-01-06`:                     "3 4",
		`merged:>=2026-01-06`:                    "2 3 4",
		`merged:<2026-01-06`:                     "1",
		`merged:*..2026-01-06`:                   "1 2",
		`-merged:2026-01`:                        "4 5 6",
		`closed:2026-02-05T10:00:00+01:00`:       "5",
		`active:2026-02-04`:                      "5",
		`created:>2026-01-05 created:<2026-02`:   "2 3",
		`verdict:unapproved verdict:approved`:    "1 3",
		`status:failure`:                         "3",
		`path:docs head:topic-2 base:main`:       "2",
		`org:DEMO number:4,#5`:                   "4 5",
		`repo:demo/lantern -repo:demo/lantern#1`: "2 3 4 5 6",
		`-repo:demo/lantern`:                     "",
		`cache`:                                  "1 3",
		`cache -author:cy`:                       "1",
		`"label:bug"`:                            "",
		`std::vector https://example.invalid`:    "",
		`label:x'y`:                              "",
	} {
		if got, err := listed(t, archive, typed); got != want || err != nil {
			t.Errorf("%s: got %q, want %q: %v", typed, got, want, err)
		}
	}
}

func TestAFilterThatCannotBeMeantIsAnError(t *testing.T) {
	archive := storetest.Open(t, storetest.Project(t))
	defer archive.Close()
	for typed, want := range map[string]string{
		`lable:bug`:                     "no qualifier lable",
		`is:issue`:                      "choose one of",
		`label:""`:                      "give it a value",
		`author:@me`:                    "write your login",
		`repo:demo/other`:               "demo/other is not in the archive",
		`-org:other`:                    "other's repositories are not in the archive",
		`repo:demo/lantern#9`:           "#9 is not in the archive",
		`merged:2026-02..2026-01`:       "after its end",
		`merged:>2026 merged:<2025`:     "after its end",
		`merged:2026-02-30`:             "write a date",
		`merged:30d`:                    "write >30d",
		strings.Repeat("label:a ", 101): "100 parts",
	} {
		if got, err := listed(t, archive, typed); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40s: got %q and %v, want %q", typed, got, err, want)
		}
	}
}

func TestAFilterCanNameThousandsOfRepositories(t *testing.T) {
	var f read.Filter
	storetest.Must(t, f.Add("repo", slices.Repeat([]string{"demo/lantern"}, 3000)...))
	storetest.Want(t, storetest.Project(t), `SELECT count(*) FROM merges WHERE `+f.Chosen(), "4")
}
