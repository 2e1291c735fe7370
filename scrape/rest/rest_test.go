package rest_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/prarchive/prarchive/scrape/rest"
	"github.com/prarchive/prarchive/scrape/source"
	"github.com/prarchive/prarchive/scrape/transport"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/storetest"
)

const pullJSON = `{"id": 9, "number": 3, "state": "closed", "created_at": "2026-01-01T00:00:00Z",
		"merge_commit_sha": "abc", "commits": 1,
	"user": {"login": "ghost", "id": 10137}, "requested_teams": [{"id": 5, "slug": "core"}],
	"base": {"repo": {"id": 1, "full_name": "o/r", "html_url": "https://ghe.example.com/o/r"}}}`

var repo = model.Repo{ID: 1, Name: "o/r"}

func snapshotOf(t *testing.T, pull, events, comments string) *model.Snapshot {
	t.Helper()
	var bundle rest.Bundle
	storetest.Must(t, source.Decode(fmt.Appendf(nil, `{"pull": %s, "events": [%s], "comments": [%s]}`, pull, events,
		comments), &bundle))
	storetest.Must(t, bundle.Check())
	return bundle.Snapshot(model.REST)
}

func TestAPullRequestsOwnValues(t *testing.T) {
	closed := snapshotOf(t, pullJSON, "", "")
	p := closed.Pull
	if p.State != model.Closed || p.MergeSHA != "" || p.Author != (model.Account{}) ||
		p.Reviewers[0].Login != "o/core" || closed.Repo.Host != "ghe.example.com" {
		t.Errorf("got %+v in %+v", p, closed.Repo)
	}
	if unsaid := model.FieldChecks | model.FieldFiles; closed.Pull.Silent&unsaid != unsaid {
		t.Errorf("it is silent only on %b", closed.Pull.Silent)
	}
	p = snapshotOf(t, `{"merged_at": "2026-01-02T00:00:00Z", `+pullJSON[1:], "", "").Pull
	if p.State != model.Merged || p.MergeSHA != "abc" {
		t.Errorf("got %+v", p)
	}
}

func TestEachEventBecomesItsRows(t *testing.T) {
	for event, want := range map[string]string{
		`{"event": "labeled", "id": 1, "label": {"name": ` +
			`"bug", "color": "f00"}}`: `event-1 labeled bug {"color":"f00"}`,
		`{"event": "reviewed", "id": 2, "state": ` +
			`"CHANGES_REQUESTED"}`: `pullrequestreview-2 reviewed changes_requested`,
		`{"event": "reviewed", "id": 2, "state": ` +
			`"pending"}`: ``,
		`{"event": "line-commented", "comments": ` +
			`[{"id": 3}]}`: ``,
		`{"event": "commit-commented", "comments": [{"id": 3, "commit_id": "a"}, {"id": 4, ` +
			`"commit_id": "a"}]}`: `commitcomment-3 commit_commented a; commitcomment-4 commit_commented a`,
		`{"event": "cross-referenced", "source": {"issue": {"number": 8, "repository_url": ` +
			`"https://x/repos/Far/Away"}}}`: `ref-far/away#8 cross_referenced Far/Away#8`,
		`{"event": "referenced", "id": 5, "commit_id": "a", "commit_url": ` +
			`"https://x/repos/fork/r/commits/a", "url": "u"}`: `event-5 referenced a {"commit_repo":"fork/r"}`,
		`{"event": "review_requested", "id": 6, "requested_team": {"slug": ` +
			`"core"}}`: `event-6 review_requested o/core`,
		`{"event": "time-warped", "id": 7, "factor": 9, "note": "a\u0000b \ud83d", "nothing": null, "node_id": ` +
			`"repeated"}`: `event-7 time_warped  {"factor":9,"note":"a\ufffdb ` + "\ufffd" + `"}`,
	} {
		var rows []string
		for _, it := range snapshotOf(t, pullJSON, event, "").Items {
			rows = append(rows, strings.TrimSpace(fmt.Sprint(it.Anchor, " ", it.Kind, " ", it.Subject, " ", it.Detail)))
		}
		if got := strings.Join(rows, "; "); got != want {
			t.Errorf("%s\n got %s\nwant %s", event, got, want)
		}
	}
}

func TestItIsSilentOnWhatItDoesNotShow(t *testing.T) {
	for event, want := range map[string]model.Field{
		`{"event": "labeled", "id": 1, "label": {"name": "bug"}}`:       model.FieldTarget,
		`{"event": "head_ref_force_pushed", "id": 1, "commit_id": "a"}`: model.FieldPrior,
		`{"event": "head_ref_force_pushed", "id": 1}`:                   model.FieldSubject,
		`{"event": "committed", "sha": "a"}`:                            model.FieldActor,
		`{"event": "reviewed", "id": 1}`:                                model.FieldReactions,
		`{"event": "closed", "id": 1}`:                                  model.FieldDetail,
	} {
		if got := snapshotOf(t, pullJSON, event, "").Items[0].Silent; got&want == 0 {
			t.Errorf("%s is silent only on %b", event, got)
		}
	}
}

func TestAThreadIsNamedAfterItsFirstRemainingComment(t *testing.T) {
	var threads []int64
	for _, it := range snapshotOf(t, pullJSON, "", `{"id": 12, "in_reply_to_id": 10}, {"id": 11, "in_reply_to_id": `+
		`10}, {"id": 20}, {"id": 21, "in_reply_to_id": 20}`).Items {
		threads = append(threads, it.ThreadID)
	}
	if !slices.Equal(threads, []int64{11, 11, 20, 20}) {
		t.Errorf("got %v", threads)
	}
}

func TestACappedListOfCommitsProvesNothingGone(t *testing.T) {
	var commits []string
	for i := range 250 {
		commits = append(commits, fmt.Sprintf(`{"event": "committed", "sha": "%d"}`, i))
	}
	s := snapshotOf(t, strings.Replace(pullJSON, `"commits": 1`, `"commits": 300`, 1), strings.Join(commits, ","), "")
	if !s.Flawed || s.Gaps[1].Detail != "GitHub lists 250 of its 300 commits" {
		t.Errorf("flawed: %t, with %v", s.Flawed, s.Gaps)
	}
}

// collectorOf answers each path, or each path with the query "after=N", with a text.
// A text that ends in "..." links to a next page.
func collectorOf(t *testing.T, replies map[string]string) *rest.Collector {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		text, ok := replies[r.URL.Path+r.FormValue("after")]
		if !ok {
			http.NotFound(w, r)
			return
		}
		text, more := strings.CutSuffix(text, "...")
		if more {
			w.Header().Set("Link", `<http://elsewhere.invalid/x?after=`+r.FormValue("after")+`2>; rel="next"`)
		}
		_, _ = io.WriteString(w, text)
	}))
	t.Cleanup(server.Close)
	address, _ := url.Parse(server.URL)
	client, err := transport.New(transport.Config{API: address, Web: address})
	storetest.Must(t, err)
	return rest.New(client)
}

// outcome is a Sink that says in a word what it was told.
type outcome string

func (o *outcome) Got(_ model.Want, s *model.Snapshot, _ string) error {
	*o = outcome(fmt.Sprint(len(s.Items), " items"))
	return nil
}
func (o *outcome) Missing(model.Want, model.Instant, bool) error { *o = "missing"; return nil }
func (o *outcome) Failed(model.Want, error) error                { *o = "failed"; return nil }
func (o *outcome) Doubt([]int) error                             { *o = "doubt"; return nil }

func TestReadingOnePullRequest(t *testing.T) {
	const (
		pull     = "/repos/o/r/pulls/3"
		timeline = "/repos/o/r/issues/3/timeline"
		commits  = "/repos/o/r/pulls/3/commits"
		itself   = "/repos/o/r"
	)
	const event = `[{"event": "closed", "id": 1}]`
	for name, c := range map[string]struct {
		replies map[string]string
		want    outcome // "" for an error that ends the read
	}{
		"two pages": {
			map[string]string{
				pull: pullJSON, timeline: event + "...", timeline + "2": `[{"event": "reopened", "id": 2}]`,
				commits: "[]",
			}, "2 items",
		},
		"a page that comes again": {
			map[string]string{pull: pullJSON, timeline: event + "...", timeline + "2": event + "...", commits: "[]"},
			"failed",
		},
		"only its issue is found": {
			map[string]string{
				itself: `{"id": 1, "full_name": "o/r"}`, "/repos/o/r/issues/3": `{"number": 3, "pull_request": {}}`,
			}, "failed",
		},
		"they are turned off": {
			map[string]string{itself: `{"id": 1, "full_name": "o/r", "has_pull_requests": false}`}, "",
		},
		"a later page is lost": {
			map[string]string{pull: pullJSON, timeline: event + "...", commits: "[]"}, "1 items",
		},
		"deleted":                    {map[string]string{itself: `{"id": 1, "full_name": "o/r"}`}, "missing"},
		"its repository is hidden":   {nil, ""},
		"another has taken the name": {map[string]string{itself: `{"id": 2, "full_name": "o/r"}`}, ""},
		"another's pull request comes": {
			map[string]string{
				pull: strings.Replace(pullJSON, `"id": 1,`, `"id": 2,`, 1), timeline: event, commits: "[]",
			}, "failed",
		},
	} {
		var got outcome
		err := collectorOf(t, c.replies).ReadOne(t.Context(), repo, model.Want{Entry: model.Entry{Number: 3}}, &got)
		if got != c.want || (err != nil) != (c.want == "") {
			t.Errorf("%s: got %q and %v", name, got, err)
		}
	}
}

func TestTheEventFeedIsReadBackAnHourBeforeItsMark(t *testing.T) {
	event := func(id int, clock string) string {
		return fmt.Sprintf(`{"id": %d, "event": "closed", "created_at": "2026-01-01T%s:00Z", "issue": {"number": `+
			`%[1]d, "pull_request": {}}}`, id, clock)
	}
	const feed = "/repos/o/r/issues/events"
	// There is no third page, so asking for it would be an error.
	c := collectorOf(t, map[string]string{
		feed:       "[" + event(9, "13:00") + `, {"id": 8, "event": "closed", "issue": {"number": 8}}]...`,
		feed + "2": "[" + event(4, "11:30") + "," + event(3, "10:30") + "]...",
	})
	seen, mark, err := c.Events(t.Context(), repo, model.Feed{ID: 5, Time: "2026-01-01T12:00:00Z"})
	want := []model.Sighting{{Number: 9, Anchor: "event-9"}, {Number: 4, Anchor: "event-4"}}
	if err != nil || !slices.Equal(seen, want) || mark.ID != 9 {
		t.Errorf("got %v, the mark %v and %v", seen, mark, err)
	}
}
