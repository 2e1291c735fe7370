package web_test

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/prarchive/prarchive/cmd/prarchive/web"
	"github.com/prarchive/prarchive/scrape/demo"
	"github.com/prarchive/prarchive/scrape/githubtest"
	"github.com/prarchive/prarchive/scrape/scrapetest"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/storetest"
)

// reviewed has #1, whose first head was approved and commented on, and then pushed away. It gives that head.
func reviewed(t *testing.T) (url, first, last string) {
	f, bob := scrapetest.NewForge(t), githubtest.Bob
	const kept, dropped = `var kept = "<b>" // stays`, "var dropped = 1"
	s := f.Open("Add code", "c.go", "package c\n"+kept+"\n"+dropped+"\n").Touch("c.go", 3, 0)
	first = s.Pull.HeadSHA
	hunk := "@@ -0,0 +1,3 @@\n+package c\n+" + kept
	s.Review(bob, model.Approved, "").Thread(hunk, "Why this?", false).Thread(hunk+"\n+"+dropped, "Drop it", false)
	f.Commit("", "c.go", "package c\n\n// "+strings.Repeat("long ", 80)+"\n"+kept+"\n")
	f.Commit("Add data", "data.txt", strings.Repeat("row\n", 500))
	last = f.ForcePushed(s).Pull.HeadSHA
	s.Comment(bob, fmt.Sprintf("[here](https://github.com/o/r/pull/1/files#%sR450-R452) and "+
		"[there](https://github.com/o/r/pull/1#issue-99)", anchorOf("data.txt")))
	return serveCode(t, f), first, last
}

// serveCode syncs a forge with its code, and gives the address of its repository's pages.
func serveCode(t *testing.T, f *scrapetest.Forge) string {
	f.SyncCode()
	archive := storetest.Open(t, f.DB)
	server := httptest.NewServer(web.New(archive, nil, f.Options.GitCache))
	t.Cleanup(func() {
		server.Close()
		storetest.Must(t, archive.Close())
	})
	return server.URL + "/o/r"
}

func anchorOf(path string) string { return fmt.Sprintf("diff-%x", sha256.Sum256([]byte(path))) }

// tabTo presses Tab until an element has the focus.
func (b browser) tabTo(selector string) {
	b.t.Helper()
	focused := chromedp.Evaluate[bool](fmt.Sprintf("document.activeElement.matches(%q)", selector))
	for range 30 {
		_, err := chromedp.Run(b.ctx, chromedp.KeyEvent(kb.Tab))
		storetest.Must(b.t, err)
		if there, _ := chromedp.Run(b.ctx, focused); there {
			return
		}
	}
	b.t.Fatalf("the keyboard does not reach %s", selector)
}

const targetInView = `(e => e.checkVisibility() && e.getBoundingClientRect().top >= 0 &&
	e.getBoundingClientRect().top < innerHeight)(document.querySelector(":target"))`

func TestAReviewIsReadBesideItsCode(t *testing.T) {
	repo, first, last := reviewed(t)
	b := newBrowser(t)
	b.follow(chromedp.EmulateViewport(1000, 700), chromedp.Navigate(repo+"/pull/1"))
	b.want(`document.querySelector(".prose a:last-child").hash`, "#description")
	b.tabTo(`.tabs [href$="/files"]`)
	b.follow(chromedp.KeyEvent(kb.Enter))
	b.sees(".index li", "c.go 2 comments +4 −0|data.txt +500 −0")
	b.want(`[document.querySelector(".lines").getBoundingClientRect().top < innerHeight,
		document.documentElement.scrollWidth <= innerWidth,
		...[...document.querySelectorAll(".patch")].map(p => p.open)]`,
		"true,true,true,false")
	b.sees(".lines:has(+ .thread) > :last-child, .lines + .thread .prose", `4 var kept = "<b>" // stays|Why this?`)
	b.sees(".lines:has(+ .thread) > :last-child :is(.keyword, .literal)", `var|"<b>"`)
	b.tabTo(".apart > summary")
	_, err := chromedp.Run(b.ctx, chromedp.KeyEvent(kb.Enter))
	storetest.Must(t, err)
	b.sees(".apart .thread > header, .apart .prose", "c.go:42 outdated written on "+first[:7]+"|Drop it")

	// The thread stands under its line in the head that it was written on.
	b.tabTo(".apart .thread > header a")
	b.follow(chromedp.KeyEvent(kb.Enter))
	b.sees(".lines:has(+ .thread :target) > :last-child", "3 var dropped = 1")
	b.open(repo + "/pull/1/files")
	b.click(".since a")
	b.sees(".removed, .index a", "c.go|data.txt|3 var dropped = 1")
	b.open(repo + "/compare/" + first + ".." + last)
	b.sees(".removed", "3 var dropped = 1")
	b.open(repo + "/commit/" + last[:8])
	b.sees(".words, .index a", "What the commit "+last[:7]+" changed. Show the whole pull request|data.txt")
	b.open(repo + "/pull/1/commits/abcdef1")
	b.sees(".words, .index", "The archive has no such commit in this pull request. Show the whole pull request")

	b.open(repo + "/pull/1")
	b.click(".prose a")
	b.await(`[document.querySelector(":target").innerText, `+targetInView+`]`, "450,true")
	b.open(repo + "/pull/1/files")
	b.click("#" + anchorOf("c.go") + "R4")
	b.sees(".threads .snippet", "Bob: Why this?")
}

func TestADiffThatIsNotArchivedSaysSo(t *testing.T) {
	url, _ := serve(t)
	_, _, body := request(t, http.MethodGet, url+lantern+"/pull/97/files/"+demo.Hash("new"), "")
	if !strings.Contains(body, "is not archived, and no mirror here has it") ||
		strings.Contains(body, `class="lines"`) {
		t.Errorf("got %s", body)
	}
}

func TestTheFirstCommitOfARepositoryShowsItsFiles(t *testing.T) {
	f := scrapetest.NewForge(t)
	f.Open("Add code", "c.go", "package c\n")
	root := f.Git("rev-list", "--max-parents=0", "HEAD")
	_, _, body := request(t, http.MethodGet, serveCode(t, f)+"/commit/"+root, "")
	if strings.Contains(body, "is not archived") || !strings.Contains(body, `class="lines"`) {
		t.Errorf("got %s", body)
	}
}
