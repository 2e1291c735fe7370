package scrape_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/prarchive/prarchive/scrape"
	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/storetest"
)

// verify gives the report, and each difference as its class and its number.
func (w *world) verify(options scrape.VerifyOptions) (*scrape.VerifyReport, string) {
	w.t.Helper()
	archive := storetest.Open(w.t, w.db)
	defer archive.Close()
	options.Repos, options.GitCache = []string{"o/r"}, w.options.GitCache
	report, err := scrape.Verify(context.Background(), archive, w.client(), options)
	storetest.Must(w.t, err)
	var found []string
	for _, d := range report.Differences {
		found = append(found, fmt.Sprint(d.Class, " ", d.Number))
	}
	slices.Sort(found)
	return report, strings.Join(slices.Compact(found), " ")
}

func TestVerifyTellsALossFromAChange(t *testing.T) {
	eachAPI(t, func(w *world) {
		for range 6 {
			busyPull(w)
		}
		w.repo.Open("the latest")
		pulls := w.repo.Pulls
		whole := [][]model.Item{slices.Clone(pulls[0].Items), slices.Clone(pulls[1].Items), slices.Clone(pulls[2].Items)}
		// The sync is not shown an event, a reply, a text and a pull request.
		pulls[0].Items = slices.DeleteFunc(pulls[0].Items, func(it model.Item) bool { return it.Kind == model.ForcePushed })
		pulls[1].Delete("because")
		pulls[2].Items[slices.IndexFunc(pulls[2].Items, func(it model.Item) bool { return it.Body == "thanks" })].Body = "garbled"
		w.repo.Pulls = slices.Delete(slices.Clone(pulls), 3, 4)
		w.sync()
		if _, got := w.verify(scrape.VerifyOptions{Sample: 9}); got != "" {
			w.t.Fatalf("a fresh archive has %s", got)
		}
		pulls[0].Items, pulls[1].Items, pulls[2].Items, w.repo.Pulls = whole[0], whole[1], whole[2], pulls
		pulls[4].Comment(bob, "new").Edit("thanks", "reworded").ForcePush(ann, "once more")
		pulls[5].Delete("thanks")
		w.repo.Open("new")
		// An archive read through REST has no earlier texts, which is a gap.
		if _, got := w.verify(scrape.VerifyOptions{Sample: 9}); strings.Replace(got, "gap 5 ", "", 1) != "change 0 change 5 change 6 loss 1 loss 2 loss 3 loss 4" {
			w.t.Fatalf("got %s", got)
		}
	})
}

func TestWhatWasForgottenOrNotAskedForIsNoLoss(t *testing.T) {
	w := newWorld(t)
	for range 4 {
		busyPull(w)
	}
	w.targets[0].Since = w.repo.Pulls[1].Pull.CreatedAt
	w.sync()
	storetest.Write(t, w.db, func(archive *store.Writer) error {
		_, first := archive.Forget(t.Context(), store.Removal{Repo: "o/r", Number: 2})
		_, second := archive.Forget(t.Context(), store.Removal{Account: "Bob"})
		return errors.Join(first, second)
	})
	if _, got := w.verify(scrape.VerifyOptions{Sample: 9}); got != "change 0" {
		t.Errorf("got %s", got)
	}
}

func TestTheSampleIsSeededHasTheLongestAndKeepsToItsUnits(t *testing.T) {
	w := newWorld(t)
	manyPulls(w, 60)
	for range 30 {
		w.repo.Pulls[16].Comment(bob, "long")
	}
	w.sync()
	first, _ := w.verify(scrape.VerifyOptions{Sample: 5, Seed: 1})
	again, _ := w.verify(scrape.VerifyOptions{Sample: 5, Seed: 1})
	other, _ := w.verify(scrape.VerifyOptions{Sample: 50, Seed: 2, MaxUnits: 40})
	if !slices.Equal(first.Compared, again.Compared) || first.Compared[0].Number != 17 || other.Compared[0].Number != 17 || other.Units > 40 || other.SkippedPulls == 0 {
		t.Errorf("got %v, %v and %+v", first.Compared, again.Compared, other)
	}
}

func TestVerifyCountsWhatItCannotAffordToList(t *testing.T) {
	w := newWorld(t)
	manyPulls(w, 205)
	all := w.repo.Pulls
	w.repo.Pulls = all[1:]
	w.sync()
	w.repo.Pulls = all
	w.spoil("graphql", `"cost":1`, `"cost":2`)
	report, got := w.verify(scrape.VerifyOptions{MaxUnits: 6})
	if got != "loss 0" || report.Repos[0].Listed != 100 || report.Points.Charged != 2*report.Points.Predicted {
		t.Errorf("got %s, in %+v", got, report)
	}
}

func TestVerifyFindsAWrongValueOfEachKind(t *testing.T) {
	for what, spoil := range map[string][2]string{
		"state of pullrequestreview": {`"APPROVED"`, `"CHANGES_REQUESTED"`},
		"draft flag":                 {`"isDraft":false`, `"isDraft":true`},
		"list of files":              {`"path":"a.go"`, `"path":"b.go"`},
		"message of commit":          {`"message":"again"`, `"message":"other"`},
		"hunk of":                    {`@@ hunk`, `@@ other`},
		"checks of":                  {`(?i)"conclusion":"failure"`, `"conclusion":"SUCCESS"`},
	} {
		t.Run(what, func(t *testing.T) {
			w := newWorld(t)
			w.repo.Open("one").Touch("a.go", 1, 2).ForcePush(ann, "again").Check("test", "failure").Review(bob, model.Approved, "").Thread("@@ hunk", "why", false)
			w.spoil("graphql", spoil[0], spoil[1])
			w.repo.Open("the latest").After(1).Comment(bob, "later")
			w.sync()
			w.Rewrite = nil
			w.wantLoss(what)
		})
	}
}

func (w *world) wantLoss(what string) {
	w.t.Helper()
	report, _ := w.verify(scrape.VerifyOptions{Sample: 9})
	if !slices.ContainsFunc(report.Differences, func(d scrape.Difference) bool { return !d.Harmless() && strings.Contains(d.What, what) }) {
		w.t.Fatalf("want a loss of %q, got %+v", what, report.Differences)
	}
}

func TestVerifyTellsChecksThatWereLostFromThoseNotAskedFor(t *testing.T) {
	w := newWorld(t)
	w.repo.Open("one").Check("test", "success")
	w.targets[0].NoChecks = true
	w.sync()
	if _, got := w.verify(scrape.VerifyOptions{Sample: 9}); got != "gap 1" {
		t.Errorf("got %s", got)
	}
	w.targets[0].NoChecks = false
	w.sync()
	storetest.Tamper(t, w.db, `DELETE FROM _checks`)
	w.wantLoss("checks of")
	w.options.Full = true
	w.sync()
	if _, got := w.verify(scrape.VerifyOptions{Sample: 9}); got != "" {
		t.Errorf("after the mend: got %s", got)
	}
}

func TestVerifyComparesAttachments(t *testing.T) {
	w, s := withUploads(t)
	w.repo.Open("one").Comment(bob, assets+"a")
	s.answer = func(out http.ResponseWriter, _ string) bool { _, _ = io.WriteString(out, "x"); return true }
	w.sync()
	if _, got := w.verify(scrape.VerifyOptions{Sample: 9}); got != "" {
		t.Errorf("got %s", got)
	}
	s.answer = nil
	w.wantLoss("bytes of the attachment")
}

func TestVerifyComparesCode(t *testing.T) {
	f := newForge(t)
	f.land(f.open("Change", "a.txt", "3>one"))
	f.syncCode()
	if _, got := f.verify(scrape.VerifyOptions{Sample: 9}); got != "" {
		t.Errorf("got %s", got)
	}
	storetest.Tamper(t, f.db, `UPDATE _patches SET hunks = 'other'; DELETE FROM _branch_commits WHERE position = 1`)
	f.wantLoss("patches")
	f.wantLoss("default branch")
}
