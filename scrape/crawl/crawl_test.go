package crawl_test

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/prarchive/prarchive/scrape/githubtest"
	"github.com/prarchive/prarchive/scrape/scrapetest"
	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/storetest"
)

var bob = githubtest.Bob

// site draws o/r's pull requests as pages. Their second comment is behind "Load more".
type site struct {
	*scrapetest.World
	template, robots string
	issues           []int
	noAPI            bool
	refusals         int // how many pages are still to be answered with 429
}

func newSite(t *testing.T) *site {
	s := &site{
		World: scrapetest.NewWorld(t), template: storetest.ProjectFile(t, "testdata/saved/rails.html"),
		robots: "User-agent: *\nDisallow: /*tab=*\n",
	}
	s.Options.Via = model.Page
	s.Intercept = func(w http.ResponseWriter, r *http.Request, _ string) bool {
		if strings.HasPrefix(r.URL.Path, "/repos/") {
			if s.noAPI {
				w.WriteHeader(http.StatusNotFound)
			}
			return s.noAPI
		}
		if r.Header.Get("Authorization") != "" || r.UserAgent() != "test" || strings.Contains(r.URL.RawQuery, "tab=") {
			t.Errorf("a request for %s with %v", r.URL, r.Header)
		}
		s.serve(w, r)
		return true
	}
	return s
}

func (s *site) serve(w http.ResponseWriter, r *http.Request) {
	number, _ := strconv.Atoi(strings.TrimPrefix(r.URL.Path, "/o/r/pull/"))
	text := ""
	switch {
	case r.URL.Path == "/robots.txt":
		text = s.robots
	case s.refusals > 0:
		s.refusals--
		w.WriteHeader(http.StatusTooManyRequests)
	case r.URL.Path == "/o/r/pulls":
		text = `<title>Pull requests · o/r</title><div class="js-issue-row" id="issue_1"></div>`
	case r.URL.Path == "/more":
		text = `<div id="issuecomment-12"><div class="comment-body">loaded</div></div><form ` +
			`class="ajax-pagination-form" action="/threads?tab=x"></form>`
	case slices.Contains(s.issues, number):
		http.Redirect(w, r, fmt.Sprint("/o/r/issues/", number), http.StatusFound)
	case number >= 1 && number <= len(s.Repo.Pulls):
		text = strings.NewReplacer("#7 · own/repo", fmt.Sprintf("#%d · o/r", number), "<!-- rows -->",
			`<form class="ajax-pagination-form" action="/more"></form>`).Replace(s.template)
	default:
		w.WriteHeader(http.StatusNotFound)
	}
	_, _ = w.Write([]byte(text))
}

func (s *site) pagesRead() (paths []string) {
	return slices.DeleteFunc(s.Requests(), func(path string) bool { return !strings.HasPrefix(path, "/o/r/pull/") })
}

func TestACrawlReadsTheNewestFirstAndThenOnlyWhatChanged(t *testing.T) {
	s := newSite(t)
	scrapetest.ManyPulls(s.World, 3)
	s.refusals = 2
	s.Sync()
	if got := slices.Compact(s.pagesRead()); !slices.Equal(got, []string{"/o/r/pull/3", "/o/r/pull/2", "/o/r/pull/1"}) {
		t.Errorf("read %q", got)
	}
	s.Want(`SELECT body FROM timeline WHERE number = 2 AND kind = 'commented'`, "beep", "loaded")
	s.Want(`SELECT count(*) FROM gaps WHERE detail LIKE '%Load more%'`, "3") // the one that robots.txt forbids
	s.Repo.Pulls[1].Comment(bob, "news")
	s.Sync()
	if got := s.pagesRead(); !slices.Equal(got, []string{"/o/r/pull/2"}) {
		t.Errorf("read %q", got)
	}
}

func TestWithNoListACrawlCountsUp(t *testing.T) {
	s := newSite(t)
	scrapetest.ManyPulls(s.World, 6)
	s.noAPI, s.issues = true, []int{2, 5}
	s.Sync()
	s.Want(`SELECT group_concat(number) FROM prs`, "1,3,4,6")
	s.Repo.Open("later")
	s.pagesRead()
	s.Sync()
	s.Want(`SELECT group_concat(number) FROM prs`, "1,3,4,6,7")
	if got := s.pagesRead(); slices.Contains(got, "/o/r/pull/2") || slices.Contains(got, "/o/r/pull/3") {
		t.Errorf("read %q", got)
	}
}

func TestACrawlStoresNothingOfARedesignOrAgainstRobots(t *testing.T) {
	for want, spoil := range map[string]func(*site){
		"no conversation":      func(s *site) { s.template = strings.ReplaceAll(s.template, "js-discussion", "new") },
		"robots.txt disallows": func(s *site) { s.robots = "User-agent: test\nDisallow: /*/pull/\n" },
	} {
		t.Run(want, func(t *testing.T) {
			s := newSite(t)
			scrapetest.ManyPulls(s.World, 9)
			spoil(s)
			_, err := s.Try(t.Context())
			if !errors.Is(err, store.ErrUnfinished) || !strings.Contains(err.Error(), want) || len(s.pagesRead()) > 5 {
				t.Errorf("got %v", err)
			}
			s.Want(`SELECT count(*), (SELECT count(*) FROM gaps WHERE number IS NOT NULL) FROM prs`, "0|9")
		})
	}
}

func TestAChangeThatGitHubListsLateIsStillFound(t *testing.T) {
	s := newSite(t)
	for range 102 {
		s.Repo.Open("x")
	}
	for i, story := range s.Repo.Pulls {
		story.Pull.UpdatedAt = s.Clock.Now.Add(time.Duration(i-200) * 10 * time.Second)
	}
	s.Sync()
	s.Requests()
	// It is on the listing's second page, and older than the newest change that the last sync saw.
	s.Repo.Pulls[0].Pull.UpdatedAt = s.Repo.Pulls[0].Pull.UpdatedAt.Add(time.Second)
	s.Sync()
	if got := s.pagesRead(); !slices.Equal(got, []string{"/o/r/pull/1"}) {
		t.Errorf("read %q", got)
	}
}
