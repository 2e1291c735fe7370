package story_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/prarchive/prarchive/scrape/demo"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/storetest"
	"github.com/prarchive/prarchive/store/story"
)

var bob = storetest.Bob

func tell(t *testing.T, path string, number int, at model.Time) *story.Story {
	t.Helper()
	archive := storetest.Open(t, path)
	defer archive.Close()
	s, err := archive.Story(t.Context(), model.Ref{Repo: demo.Repo.Name, Number: number}, at)
	storetest.Must(t, err)
	return s
}

func TestAStoryKnowsNothingOfWhatCameLater(t *testing.T) {
	path := storetest.Project(t)
	for at, want := range map[model.Time]string{
		"2026-01-06T12:00:00Z": "open",
		"2026-01-06T13:30:00Z": "open Approval Afterwards",
		"2026-01-06T14:30:00Z": "open Approval Afterwards!",
		"":                     "merged Verdict! Approval Afterwards! Checks Landed",
	} {
		s := tell(t, path, 2, at)
		got := s.State
		for _, fact := range s.Evidence() {
			got += " " + fact.Label + map[bool]string{true: "!"}[fact.Notable]
		}
		if got != want {
			t.Errorf("at %q: got %s, want %s", at, got, want)
		}
	}
	if tell(t, path, 1, "2026-01-07T09:30:00Z").Reverted || !tell(t, path, 1, "2026-01-07T10:00:00Z").Reverted {
		t.Error("a pull request is not reverted from the moment that its revert lands")
	}
}

func TestEachApprovalHasItsOwnApproversStanding(t *testing.T) {
	s := storetest.Story(1, "x").After(1).Review(storetest.Bob, model.Approved, "").As("MEMBER").
		After(1).Review(storetest.Cy, model.Approved, "").As("NONE")
	path := storetest.Archive(t, s.Snapshot())
	// SQL promises no order, so the rows are turned round.
	storetest.Tamper(t, path, `UPDATE _approvals SET rowid = 100 - rowid`)
	var got []string
	for _, a := range tell(t, path, 1, "").Approvals {
		got = append(got, fmt.Sprint(a.Approver, " ", *a.Insider))
	}
	if !slices.Equal(got, []string{"bob true", "cy false"}) {
		t.Errorf("got %q", got)
	}
}

func TestAStoryHasEachThreadsOwnHunk(t *testing.T) {
	hunks := []string{"@@ a", "@@ a\n+b", "@@ é", "@@ é\r\n+ü\r\n+3"}
	pull := storetest.Story(1, "Title").Review(bob, "commented", "see below")
	for _, hunk := range hunks {
		pull.Thread(hunk, "note", false)
	}
	snapshot := pull.Snapshot()
	archive := storetest.Open(t, storetest.Archive(t, snapshot))
	defer archive.Close()
	told, err := archive.Story(t.Context(), model.Ref{Repo: snapshot.Repo.Name, Number: 1}, "")
	storetest.Must(t, err)
	var tails [][]string
	for _, thread := range told.Timeline[1].Threads {
		tails = append(tails, thread.Tail(2))
	}
	if got, want := fmt.Sprintf("%q", tails), `[["@@ a"] ["@@ a" "+b"] ["@@ é"] ["+ü" "+3"]]`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
