package derive_test

import (
	"fmt"
	"testing"

	"github.com/prarchive/prarchive/scrape/demo"
	"github.com/prarchive/prarchive/store/derive"
	"github.com/prarchive/prarchive/store/merge"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/storetest"
)

func TestWhichMessagesSayThatTheyAreAPullRequest(t *testing.T) {
	for message, want := range map[string]string{
		"Fix the cache (#12)":                                         "[#12]",
		"Fix the cache (o/r#12)\n\nIt follows (#11)":                  "[o/r#12]",
		"Merge pull request #12 from ann/cache\n\nFix the cache (#3)": "[#12]",
		"Auto merge of #12 - ann:cache, r=bob":                        "[#12]",
		"Fix\n\nPR-URL: https://github.com/o/r/pull/12":               "[o/r#12]",
		"Rollup merge of #12 - ann:cache, r=bob":                      "[#12]",
		"Merge #12\n\nPR-URL: https://github.com/o/r/pull/3":          "[#12]",
		"Merge #12 #13":                                       "[#12 #13]",
		"Auto merge of #12 - ann:cache, r=<try>":              "[]",
		"Fix\n\n(Merged from https://github.com/o/r/pull/12)": "[o/r#12]",
		"Fix\n\nCloses #12":                                   "[]",
		"Fix (#12) again":                                     "[]",
		"Fix\n\nSee PR-URL: https://github.com/o/r/pull/12":   "[]",
	} {
		if got := fmt.Sprint(derive.ClaimedBy(message)); got != want {
			t.Errorf("%q: got %s, want %s", message, got, want)
		}
	}
}

func TestALandingKeepsItsHeadWhenThePullRequestIsReopened(t *testing.T) {
	s := storetest.Story(1, "x")
	landedHead := s.Pull.HeadSHA
	s.After(1).Land(app, "x (#1)").After(1).Event(model.Reopened, ann, "").After(1).ForcePush(ann, "again")
	l := derive.LandingOf(merge.Records(nil, s.Snapshot().Record()).Record)
	if l.How != derive.LandedByCommit || l.At != "2026-01-01T01:00:00Z" || l.Head != landedHead || l.By != app {
		t.Errorf("got %+v", l)
	}
}

func TestACommitThatAQueueThrewOutIsNoLanding(t *testing.T) {
	staged := func() *demo.Story {
		s := storetest.Referenced(storetest.Story(1, "x"), demo.Repo.Name, "staged", "X (#1)")
		s.Last().Actor = app
		return s.After(1)
	}
	own := storetest.Referenced(storetest.Story(1, "x"), demo.Repo.Name, "own", "X (#1)")
	own.Last().Subject = own.Pull.HeadSHA
	for want, stories := range map[string][]*demo.Story{
		"0": {staged().Event(model.RemovedFromMergeQueue, app, ""), staged().Comment(app, "Build failed:"), own},
		"1": {staged().Comment(app, "Build succeeded")},
	} {
		for _, s := range stories {
			path := storetest.Archive(t, s.Event(model.ClosedEvent, ann, "").Snapshot())
			storetest.Want(t, path, `SELECT count(*) FROM merges`, want)
		}
	}
}
