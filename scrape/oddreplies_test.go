package scrape_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/prarchive/prarchive/scrape/githubtest"
	"github.com/prarchive/prarchive/scrape/scrapetest"
	"github.com/prarchive/prarchive/scrape/transport"
	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/storetest"
	"github.com/prarchive/prarchive/store/syncstate"
)

// nothingLost is a query with no rows as long as nothing is marked as gone.
const nothingLost = `SELECT kind FROM vanished UNION ALL SELECT title FROM prs WHERE gone_at IS NOT NULL`

func TestAListThatComesShortIsAGapAndErasesNothing(t *testing.T) {
	const nodes = `":\{"nodes":\[.*?\],"pageInfo":\{"endCursor":"\d+","hasNextPage":false\},"totalCount":(\d+)\}`
	for name, c := range map[string]struct {
		via                           model.Source
		request, pattern, replacement string
	}{
		"an empty timeline": {
			model.GraphQL, "Header", `"timelineItems` + nodes, `"timelineItems":{"nodes":[],"totalCount":$1}`,
		},
		"a null timeline": {model.GraphQL, "Header", `"timelineItems` + nodes, `"timelineItems":null`},
		"no replies": {
			model.GraphQL, "Thread", `"comments` + nodes, `"comments":{"nodes":[],"totalCount":$1}`,
		},
		"null labels":  {model.GraphQL, "Header", `"labels` + nodes, `"labels":null`},
		"a null label": {model.GraphQL, "Header", `"labels` + nodes, `"labels":{"nodes":[null],"totalCount":1}`},
		"null files":   {model.GraphQL, "Header", `"files` + nodes, `"files":null`},
		"a cursor that stays": {
			model.GraphQL, "...Item", `"endCursor":"\d+","hasNextPage":false`, `"endCursor":"0","hasNextPage":true`,
		},
		"REST's timeline": {model.REST, "/timeline", `.+`, `[]`},
		"REST's comments": {model.REST, "/1/comments", `.+`, `[]`},
		"REST's files":    {model.REST, "/files", `.+`, `[]`},
	} {
		t.Run(name, func(t *testing.T) {
			w := scrapetest.NewWorld(t)
			scrapetest.BusyPull(w)
			w.Options.Via = c.via
			before := w.Other("before.db")
			before.Sync()
			w.Sync()
			w.Spoil(c.request, c.pattern, c.replacement)
			w.Options.Full = true
			w.Sync()
			w.Want(`SELECT DISTINCT number FROM gaps WHERE reason = 'short'`, "1")
			storetest.Same(t, w.DB, before.DB,
				storetest.All("timeline", "review_comments", "pr_labels", "pr_files", "vanished")...)
			w.Rewrite, w.Options.Full = nil, false
			w.Sync()
			w.Want(`SELECT number FROM gaps WHERE reason = 'short'`)
		})
	}
}

func TestAListingThatIsRefusedShortOrStuckIsNotBelieved(t *testing.T) {
	const listed = `"listed":\{"nodes":\[.*\],"pageInfo"`
	for name, c := range map[string]struct {
		via                           model.Source
		request, pattern, replacement string
	}{
		"null":  {model.GraphQL, "listed", listed + `:\{.*?\},"totalCount":\d+\}`, `"listed":null`},
		"empty": {model.GraphQL, "listed", listed, `"listed":{"nodes":[],"pageInfo"`},
		"stuck": {
			model.GraphQL, "listed", `("pageInfo":\{"endCursor":)"\d+","hasNextPage":false(\},"totalCount":5)`,
			`$1"0","hasNextPage":true$2`,
		},
		"REST, empty": {model.REST, "/issues?", `.+`, `[]`},
		"REST, null":  {model.REST, "/issues?", `.+`, `null`},
	} {
		t.Run(name, func(t *testing.T) {
			w := scrapetest.NewWorld(t)
			scrapetest.ManyPulls(w, 4)
			w.Options.Via = c.via
			w.Sync()
			w.Repo.Open("new")
			w.Spoil(c.request, c.pattern, c.replacement)
			if _, err := w.Try(t.Context()); !errors.Is(err, store.ErrUnfinished) {
				t.Errorf("got %v", err)
			}
			w.Want(`SELECT count(*) > 0 FROM gaps WHERE number IS NULL`, "1")
			w.Want(nothingLost)
			w.Rewrite = nil
			w.Sync()
			w.Want(`SELECT count(*), (SELECT count(*) FROM gaps WHERE number IS NULL) FROM prs`, "5|0")
		})
	}
}

func TestAWithheldEntryOfAListingIsAGap(t *testing.T) {
	w := scrapetest.NewWorld(t)
	scrapetest.ManyPulls(w, 3)
	w.Spoil("listed", `("listed":\{"nodes":\[)\{.*?"updatedAt":"[^"]*"\}`, `${1}null`)
	w.Sync()
	w.Want(`SELECT number FROM prs UNION ALL SELECT detail FROM gaps`,
		"2", "3", "GitHub lists 2 of its 3 pull requests")
}

func TestAPullRequestIsOnlyGoneIfNothingSaysOtherwise(t *testing.T) {
	scrapetest.EachAPI(t, func(w *scrapetest.World) {
		scrapetest.ManyPulls(w, 3)
		w.Sync()
		all := w.Repo.Pulls
		w.Options.Full = true
		w.Spoil("pullRequest(number: 2)", `^.*$`, `{"data":{"repository":{"databaseId":100,"p2":null}},`+
			`"errors":[{"type":"NOT_FOUND","path":["repository","p2"]}]}`)
		// First only the listing shows it, and then only its issue does.
		for _, step := range [][2]string{{"o/r", "s/2"}, {"o/r#2", "/pulls/2"}} {
			name := step[0]
			w.FailWhen(step[1], http.StatusNotFound, "{}")
			w.Targets = []syncstate.Target{{Name: name}}
			if _, err := w.Try(context.Background()); !errors.Is(err, store.ErrUnfinished) {
				w.T.Fatalf("%s: got %v", name, err)
			}
		}
		w.Intercept, w.Repo.Pulls, w.Targets = nil, nil, []syncstate.Target{{Name: "o/r"}}
		w.Spoil("/repos/o/r", `"fork":`, `"has_pull_requests":false,"fork":`)
		if _, err := w.Try(context.Background()); err == nil || !strings.Contains(err.Error(), "turned off") {
			w.T.Fatalf("got %v", err)
		}
		w.Want(nothingLost)

		w.Rewrite, w.Repo.Pulls = nil, all[:1]
		w.Sync()
		w.Want(`SELECT number FROM prs WHERE gone_at IS NOT NULL ORDER BY 1`, "2", "3")
		w.Repo.Pulls, w.Options.Full = all, false
		w.Sync()
		w.Want(nothingLost)
	})
}

func TestTheRestIsArchivedWhenOneListAlwaysFails(t *testing.T) {
	for status, unfinished := range map[int]bool{
		http.StatusServiceUnavailable: true, http.StatusUnprocessableEntity: false,
	} {
		w := scrapetest.WorldIn(t, githubtest.New(t), t.TempDir())
		w.Repo.Open("x").Comment(bob, "remark")
		w.Options.Via = model.REST
		w.FailWhen("/1/files", status, "{}")
		if _, err := w.Try(t.Context()); errors.Is(err, store.ErrUnfinished) != unfinished {
			t.Errorf("%d: got %v", status, err)
		}
		w.Want(`
			SELECT body FROM timeline WHERE seq = 2 UNION ALL SELECT substr(detail, 1, 12) FROM gaps
			WHERE reason = 'short'`, "remark", "of its files")
	}
}

func TestOnlyTheFieldThatAServerRefusesIsLeftOut(t *testing.T) {
	for name, refusal := range map[string]string{
		"by a scope, with its bare name": `{"errors":[{"type":"INSUFFICIENT_SCOPES","message":"The 'label' field ` +
			`requires one of the following scopes: ['read:warp']"}]}`,
		"with no name at all": `{"data":null,"errors":[{"message":"This feature has been retired."}]}`,
	} {
		t.Run(name, func(t *testing.T) {
			w := scrapetest.NewWorld(t)
			w.Repo.Label(w.Repo.Open("x").Event("warped", bob, ""), model.Labeled, "bug")
			w.FailWhen("label__1: label", http.StatusOK, refusal)
			w.Sync()
			w.Want(`SELECT kind, actor, coalesce(subject, detail) FROM timeline WHERE seq > 1`,
				`warped|Bob|{"factor":9}`, "labeled|Bob|bug")
			w.Want(`SELECT detail FROM gaps`,
				"GitHub withholds part of a warped event: the server refuses WarpedEvent.label")
		})
	}
}

func TestAnOwnersListThatSingleSignOnCutsShortIsAGap(t *testing.T) {
	w := scrapetest.NewWorld(t)
	w.Repo.Open("x")
	w.Targets = []syncstate.Target{{Name: "o"}}
	w.Rewrite = func(_ string, header http.Header, body []byte) []byte {
		header.Set("X-GitHub-SSO", "partial-results; organizations=1")
		return body
	}
	if report := w.Sync(); report.Gaps != 1 || report.Pulls != 1 {
		t.Errorf("got %+v", report)
	}
	w.Want(`SELECT repo, reason FROM gaps`, "o/*|forbidden")
	w.Rewrite = nil
	w.Sync()
	w.Want(`SELECT * FROM gaps`)
}

func TestAnAppFindsThePrivateRepositoriesOfAUser(t *testing.T) {
	w := scrapetest.NewWorld(t)
	w.Repo.Open("private")
	w.Token, w.Targets = "ghs_token", []syncstate.Target{{Name: "o"}}
	w.Intercept = func(out http.ResponseWriter, r *http.Request, _ string) bool {
		switch r.URL.Path {
		case "/orgs/o/repos":
			out.WriteHeader(http.StatusNotFound)
		case "/users/o/repos":
			_, _ = fmt.Fprint(out, `[]`)
		case "/installation/repositories":
			_, _ = fmt.Fprint(out, `{"repositories":[{"id":100,"full_name":"o/r"},{"id":5,"full_name":"another/r"}]}`)
		default:
			return false
		}
		return true
	}
	w.Sync()
	w.Want(`SELECT repo, (SELECT title FROM prs) FROM repos`, "o/r|private")
}

func TestASyncKeepsItsReserveWhenCountsCostPoints(t *testing.T) {
	w := scrapetest.NewWorld(t)
	scrapetest.ManyPulls(w, 100)
	w.Reserve = 50
	left := 57
	w.Rewrite = func(request string, header http.Header, body []byte) []byte {
		// A batch is charged for the reactions of every place in its timelines, and a listing for three counts.
		cost := 1 + strings.Count(request, "...Entry")*3 + strings.Count(request, "...Header")/10
		if strings.Contains(request, "graphql") {
			left -= cost
			header.Set("X-RateLimit-Remaining", fmt.Sprint(left))
			header.Set("X-RateLimit-Reset", fmt.Sprint(w.Clock.Now.Std().Unix()+600))
		}
		return bytes.ReplaceAll(body, []byte(`"cost":1`), fmt.Append(nil, `"cost":`, cost))
	}
	if _, err := w.Try(t.Context()); !errors.Is(err, transport.ErrLimit) || left < w.Reserve {
		t.Errorf("got %v, with %d units left", err, left)
	}
}

func TestARepositoryThatIsReplacedInMidSyncGivesNoRows(t *testing.T) {
	w := scrapetest.NewWorld(t)
	w.Repo.Open("x")
	w.Spoil("Header", `"databaseId":100`, `"databaseId":101`)
	if _, err := w.Try(t.Context()); err == nil || !strings.Contains(err.Error(), "passed to another repository") {
		t.Errorf("got %v", err)
	}
	w.Want(`SELECT * FROM prs`)
}

func TestAPullRequestThatWasReadRightAfterAChangeIsReadAgain(t *testing.T) {
	w := scrapetest.NewWorld(t)
	hot := w.Repo.Open("hot")
	w.Repo.Open("later").Pull.UpdatedAt = w.Clock.Now.Add(time.Second)
	hot.Comment(bob, "first")
	_, err := w.Try(t.Context())
	storetest.Must(t, err)
	hot.Review(bob, model.Approved, "within the same second")
	w.Spoil("listed", `"references":\{[^}]*\}`, `"references":{}`)
	w.Sync()
	w.Want(`SELECT body FROM reviews`, "within the same second")
}

func TestAPullRequestThatIsDeletedRightAfterItsListingIsNoFailure(t *testing.T) {
	scrapetest.EachAPI(t, func(w *scrapetest.World) {
		scrapetest.ManyPulls(w, 3)
		w.Intercept = func(_ http.ResponseWriter, r *http.Request, query string) bool {
			if strings.Contains(query, "...Header") || strings.Contains(r.URL.Path, "/pulls/") {
				w.Repo.Pulls = w.Repo.Pulls[:2]
			}
			return false
		}
		w.Sync()
		w.Want(`SELECT count(*), (SELECT count(*) FROM gaps WHERE reason <> 'source') FROM prs`, "2|0")
	})
}
