package scrape_test

import (
	"context"
	"flag"
	"fmt"
	"net/http"
	"os"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/prarchive/prarchive/scrape/demo"
	"github.com/prarchive/prarchive/scrape/githubtest"
	"github.com/prarchive/prarchive/scrape/scrapetest"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/storetest"
)

// TestMain seeds the property tests. Flags such as -rapid.seed=0 -rapid.checks=2000 explore further.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{
		"rapid.seed": "20261225", "rapid.checks": "25", "rapid.nofailfile": "true",
	} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

// history changes a repository at random.
type history struct {
	*scrapetest.World
	t     *rapid.T
	words int
}

func (h *history) text() string {
	h.words++
	return fmt.Sprint("text ", h.words)
}

// written draws the body of an item of one of the kinds, if there is one.
func (h *history) written(s *demo.Story, kinds ...model.Kind) (string, bool) {
	var bodies []string
	for _, it := range s.Items {
		if slices.Contains(kinds, it.Kind) {
			bodies = append(bodies, it.Body)
		}
	}
	if len(bodies) == 0 {
		return "", false
	}
	return rapid.SampledFrom(bodies).Draw(h.t, "text"), true
}

var changes = []func(*history, *demo.Story){
	func(h *history, _ *demo.Story) { h.Repo.Open(h.text()) },
	func(h *history, s *demo.Story) { s.Comment(bob, h.text()) },
	func(h *history, s *demo.Story) { s.Review(bob, model.Approved, h.text()).Thread("@@", h.text(), false) },
	func(h *history, s *demo.Story) { s.Commit(ann, h.text()) },
	func(h *history, s *demo.Story) { s.ForcePush(ann, h.text()) },
	func(h *history, s *demo.Story) { s.Event(model.Renamed, ann, h.text()) },
	func(h *history, s *demo.Story) { s.Edit(s.Pull.Body, h.text()) },
	func(h *history, s *demo.Story) { s.Event(model.Referenced, bob, demo.Hash(h.text())) },
	func(h *history, s *demo.Story) { s.MentionedIn(bob, len(h.text())+h.words, "") },
	func(h *history, s *demo.Story) { h.Repo.Label(s, model.Labeled, h.text()) },
	func(h *history, s *demo.Story) { s.Pull.Milestone = h.text() },
	func(h *history, s *demo.Story) {
		if body, ok := h.written(s, model.Commented, model.ReviewComment); ok {
			s.After(0.01).Edit(body, h.text())
		}
	},
	func(h *history, s *demo.Story) {
		if body, ok := h.written(s, model.Commented, model.ReviewComment); ok {
			s.Delete(body)
		}
	},
	func(h *history, _ *demo.Story) {
		if len(h.Repo.Labels) > 0 {
			h.Repo.RenameLabel(rapid.SampledFrom(h.Repo.Labels).Draw(h.t, "label").Name, h.text())
		}
	},
	func(_ *history, s *demo.Story) {
		for i := range s.Items {
			s.Items[i].Resolved = s.Items[i].Kind == model.ReviewComment
		}
	},
	func(_ *history, s *demo.Story) {
		switch s.Pull.State {
		case model.Open:
			s.Event(model.ClosedEvent, ann, "")
		case model.Closed:
			s.Event(model.Reopened, ann, "").Merge(bob)
		case model.Merged:
		}
	},
	func(h *history, s *demo.Story) {
		if s != h.Repo.Pulls[len(h.Repo.Pulls)-1] { // numbers are never given out twice
			h.Repo.Pulls = slices.DeleteFunc(h.Repo.Pulls, func(other *demo.Story) bool { return other == s })
		}
	},
}

func (h *history) change() {
	story := rapid.SampledFrom(h.Repo.Pulls).Draw(h.t, "pull request")
	story.After(rapid.SampledFrom([]float64{0, 0, 0.001, 2}).Draw(h.t, "hours"))
	changes[rapid.IntRange(0, len(changes)-1).Draw(h.t, "change")](h, story)
}

// crash runs a sync that dies at some request. After a cancellation a sync writes nothing but its own row in syncs.
func (h *history) crash() {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	left := rapid.IntRange(1, 8).Draw(h.t, "requests until the crash")
	h.Intercept = func(http.ResponseWriter, *http.Request, string) bool {
		left--
		if left == 0 {
			cancel()
		}
		return left <= 0
	}
	_, _ = h.Try(ctx)
	h.Requests() // waits for the last request to end
	h.Intercept = nil
}

const everyText = `
	SELECT body FROM prs UNION SELECT title FROM prs UNION SELECT body FROM timeline UNION SELECT body
	FROM review_comments
	UNION SELECT body FROM revisions UNION SELECT subject FROM revisions UNION SELECT body FROM vanished
	UNION SELECT detail ->> 'previousTitle' FROM timeline`

func TestNightByNightEqualsFreshAndLosesNoText(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(rt *rapid.T) {
		dir, err := os.MkdirTemp(t.TempDir(), "")
		storetest.Must(rt, err)
		h := &history{World: scrapetest.WorldIn(rt, githubtest.New(rt), dir), t: rt}
		h.Cap = rapid.SampledFrom([]int{0, 3}).Draw(rt, "cap")
		for range 5 {
			h.Repo.Open(h.text())
		}
		h.Sync()
		var seen []string
		for range rapid.IntRange(2, 6).Draw(rt, "nights") {
			for range rapid.IntRange(0, 10).Draw(rt, "changes") {
				h.change()
			}
			if rapid.Bool().Draw(rt, "crash") {
				h.crash()
			} else {
				// It syncs at once, so that the next change can share a second with the last.
				_, err := h.Try(context.Background())
				storetest.Must(rt, err)
			}
			seen = append(seen, storetest.Rows(rt, h.DB, everyText)...)
		}
		h.Sync()
		fresh := h.Other("fresh.db")
		fresh.Sync()

		standing := func(view, condition string) string {
			return fmt.Sprintf("SELECT * FROM %s WHERE number NOT IN (SELECT number FROM prs WHERE gone_at IS "+
				"NOT NULL) %s", view, condition)
		}
		queries := []string{standing("commits", "AND gone_at IS NULL")}
		for _, view := range []string{
			"prs", "pr_labels", "pr_files", "timeline", "reviews", "review_comments", "force_pushes", "label_changes",
			"gaps",
		} {
			queries = append(queries, standing(view, ""))
		}
		storetest.Same(rt, h.DB, fresh.DB, queries...)
		kept := storetest.Rows(rt, h.DB, everyText)
		lost := slices.DeleteFunc(seen, func(text string) bool { return slices.Contains(kept, text) })
		if len(lost) > 0 {
			rt.Fatalf("lost %q", lost)
		}
	})
}
