package verify_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/prarchive/prarchive/scrape/githubtest"
	"github.com/prarchive/prarchive/scrape/scrapetest"
	"github.com/prarchive/prarchive/scrape/verify"
	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/forget"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/storetest"
)

var ann, bob = githubtest.Ann, githubtest.Bob

// verify gives the report, and each difference as its class and its number.
func verified(w *scrapetest.World, options verify.Options) (*verify.Report, string) {
	w.T.Helper()
	archive := storetest.Open(w.T, w.DB)
	defer archive.Close()
	options.Repos, options.GitCache = []string{"o/r"}, w.Options.GitCache
	report, err := verify.Run(context.Background(), archive, w.Client(), options)
	storetest.Must(w.T, err)
	var found []string
	for _, d := range report.Differences {
		found = append(found, fmt.Sprint(d.Class, " ", d.Number))
	}
	slices.Sort(found)
	return report, strings.Join(slices.Compact(found), " ")
}

func TestVerifyTellsALossFromAChange(t *testing.T) {
	scrapetest.EachAPI(t, func(w *scrapetest.World) {
		for range 6 {
			scrapetest.BusyPull(w)
		}
		w.Repo.Open("the latest")
		pulls := w.Repo.Pulls
		whole := [][]model.Item{
			slices.Clone(pulls[0].Items), slices.Clone(pulls[1].Items), slices.Clone(pulls[2].Items),
		}
		// The sync is not shown an event, a reply, a text and a pull request.
		pulls[0].Items = slices.DeleteFunc(pulls[0].Items, func(it model.Item) bool {
			return it.Kind == model.ForcePushed
		})
		pulls[1].Delete("because")
		pulls[2].Items[slices.IndexFunc(pulls[2].Items, func(it model.Item) bool {
			return it.Body == "thanks"
		})].Body = "garbled"
		w.Repo.Pulls = slices.Delete(slices.Clone(pulls), 3, 4)
		w.Sync()
		if _, got := verified(w, verify.Options{Sample: 9}); got != "" {
			w.T.Fatalf("a fresh archive has %s", got)
		}
		pulls[0].Items, pulls[1].Items, pulls[2].Items, w.Repo.Pulls = whole[0], whole[1], whole[2], pulls
		pulls[4].Comment(bob, "new").Edit("thanks", "reworded").ForcePush(ann, "once more")
		pulls[5].Delete("thanks")
		w.Repo.Open("new")
		// An archive read through REST has no earlier texts, which is a gap.
		_, got := verified(w, verify.Options{Sample: 9})
		if strings.Replace(got, "gap 5 ", "", 1) != "change 0 change 5 change 6 loss 1 loss 2 loss 3 loss 4" {
			w.T.Fatalf("got %s", got)
		}
	})
}

func TestWhatWasForgottenOrNotAskedForIsNoLoss(t *testing.T) {
	w := scrapetest.NewWorld(t)
	for range 4 {
		scrapetest.BusyPull(w)
	}
	w.Targets[0].Since = w.Repo.Pulls[1].Pull.CreatedAt
	w.Sync()
	storetest.Write(t, w.DB, func(archive *store.Writer) error {
		_, first := archive.Forget(t.Context(), forget.Request{Repo: "o/r", Number: 2})
		_, second := archive.Forget(t.Context(), forget.Request{Account: "Bob"})
		return errors.Join(first, second)
	})
	if _, got := verified(w, verify.Options{Sample: 9}); got != "change 0" {
		t.Errorf("got %s", got)
	}
}

func TestTheSampleIsSeededHasTheLongestAndKeepsToItsUnits(t *testing.T) {
	w := scrapetest.NewWorld(t)
	scrapetest.ManyPulls(w, 60)
	for range 30 {
		w.Repo.Pulls[16].Comment(bob, "long")
	}
	w.Sync()
	first, _ := verified(w, verify.Options{Sample: 5, Seed: 1})
	again, _ := verified(w, verify.Options{Sample: 5, Seed: 1})
	other, _ := verified(w, verify.Options{Sample: 50, Seed: 2, MaxUnits: 40})
	if !slices.Equal(first.Compared, again.Compared) || first.Compared[0].Number != 17 ||
		other.Compared[0].Number != 17 || other.Units > 40 || other.SkippedPulls == 0 {
		t.Errorf("got %v, %v and %+v", first.Compared, again.Compared, other)
	}
}

func TestVerifyCountsWhatItCannotAffordToList(t *testing.T) {
	w := scrapetest.NewWorld(t)
	scrapetest.ManyPulls(w, 205)
	all := w.Repo.Pulls
	w.Repo.Pulls = all[1:]
	w.Sync()
	w.Repo.Pulls = all
	w.Spoil("graphql", `"cost":1`, `"cost":2`)
	report, got := verified(w, verify.Options{MaxUnits: 6})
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
			w := scrapetest.NewWorld(t)
			w.Repo.Open("one").Touch("a.go", 1, 2).ForcePush(ann, "again").Check("test", "failure").
				Review(bob, model.Approved, "").Thread("@@ hunk", "why", false)
			w.Spoil("graphql", spoil[0], spoil[1])
			w.Repo.Open("the latest").After(1).Comment(bob, "later")
			w.Sync()
			w.Rewrite = nil
			wantLoss(w, what)
		})
	}
}

func wantLoss(w *scrapetest.World, what string) {
	w.T.Helper()
	report, _ := verified(w, verify.Options{Sample: 9})
	if !slices.ContainsFunc(report.Differences,
		func(d verify.Difference) bool { return !d.Harmless() && strings.Contains(d.What, what) }) {
		w.T.Fatalf("want a loss of %q, got %+v", what, report.Differences)
	}
}

func TestVerifyTellsChecksThatWereLostFromThoseNotAskedFor(t *testing.T) {
	w := scrapetest.NewWorld(t)
	w.Repo.Open("one").Check("test", "success")
	w.SetFlag("no-checks", true)
	w.Sync()
	if _, got := verified(w, verify.Options{Sample: 9}); got != "gap 1" {
		t.Errorf("got %s", got)
	}
	w.SetFlag("no-checks", false)
	w.Sync()
	storetest.Tamper(t, w.DB, `DELETE FROM _checks`)
	wantLoss(w, "checks of")
	w.Options.Full = true
	w.Sync()
	if _, got := verified(w, verify.Options{Sample: 9}); got != "" {
		t.Errorf("after the mend: got %s", got)
	}
}

func TestVerifyComparesAttachments(t *testing.T) {
	w, s := scrapetest.WithUploads(t)
	w.Repo.Open("one").Comment(bob, scrapetest.Assets+"a")
	s.Answer = func(out http.ResponseWriter, _ string) bool { _, _ = io.WriteString(out, "x"); return true }
	w.Sync()
	if _, got := verified(w, verify.Options{Sample: 9}); got != "" {
		t.Errorf("got %s", got)
	}
	s.Answer = nil
	wantLoss(w, "bytes of the attachment")
}

func TestVerifyComparesCode(t *testing.T) {
	f := scrapetest.NewForge(t)
	f.Land(f.Open("Change", "a.txt", "3>one"))
	f.SyncCode()
	if _, got := verified(f.World, verify.Options{Sample: 9}); got != "" {
		t.Errorf("got %s", got)
	}
	storetest.Tamper(t, f.DB, `UPDATE _patches SET hunks = 'other'; DELETE FROM _branch_commits WHERE position = 1`)
	wantLoss(f.World, "patches")
	wantLoss(f.World, "default branch")
}
