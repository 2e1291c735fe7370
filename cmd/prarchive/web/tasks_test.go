package web_test

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/prarchive/prarchive/scrape/demo"
	"github.com/prarchive/prarchive/store/storetest"
)

// The tests here do in a browser what a reviewer or an auditor does.

const lantern = "/demo/lantern"

func (b browser) open(address string) {
	b.t.Helper()
	b.follow(chromedp.Navigate("about:blank"), chromedp.Navigate(address))
}

func (b browser) click(selector string) {
	b.t.Helper()
	b.follow(chromedp.Click(chromedp.CSS(selector)))
}

// sees holds the visible texts of the elements that a selector finds, joined by |, to a wanted text.
func (b browser) sees(selector, want string) {
	b.t.Helper()
	b.await(fmt.Sprintf(`[...document.querySelectorAll(%q)].map(e => e.innerText.trim().replace(/\s+/g, " `+
		`")).join("|")`, selector), want)
}

func TestTasksInABrowser(t *testing.T) {
	b := newBrowser(t)
	url, _ := serve(t)
	for name, task := range map[string]func(browser, string){
		"lists": useLists, "search": useSearch, "reports": useReports, "addresses": pasteAddresses, "history": lookBack,
		"texts": readTexts, "phone": useAPhone, "branches": readBranches,
	} {
		t.Run(name, func(t *testing.T) {
			_, err := chromedp.Run(b.ctx, chromedp.EmulateViewport(1200, 800))
			storetest.Must(t, err)
			task(browser{t, b.ctx}, url)
		})
	}
}

func useLists(b browser, url string) {
	b.open(url + lantern)
	b.sees(`.figures [href$="state=open"]`, "3 open")
	b.click(`.figures [href$="state=open"]`)
	b.sees(".count", "3 pull requests")
	b.open(url + lantern + "/pulls?landed_since=2026&author=demo-regular")
	b.click(`.label[href*="performance"]`)
	b.want(`location.search`, "?author=demo-regular&label=performance&landed_since=2026")
	b.want(`document.querySelector(".row").innerText.includes("merged 2026-01-08")`, "true")
	b.click(".title")
	b.click(".back a")
	b.click(`nav [href*="/reports"]`)
	b.sees(".carried", "These filters go along: author: demo-regular · label: performance · landed since: 2026. "+
		"Dates go only to the reports that count by them. Clear")
	b.want(`document.querySelector('[href*="/waiting-on"]').search`, "?author=demo-regular&label=performance")
	b.click(`[href*="/reports/audit"]`)
	b.sees(".count", "1 row")
	b.want(`[location.search, document.querySelector('nav [href*="/pulls"]').search].map(s => s.split("&").pop())`,
		"since=2026,landed_since=2026")
	b.open(url + lantern + "/digest?since=2026-07-01")
	b.want(`document.querySelector('nav [href*="/reports"]').search`, "")
	b.open(url + lantern + "/pulls?state=gone")
	b.sees(`.row [href*="author=ghost"]`, "a deleted account")
}

func useSearch(b browser, url string) {
	b.open(url + "/-/pulls?q=quince")
	b.want(`document.querySelectorAll(".snippet").length`, "3")
	b.open(url + lantern + "/pulls?q=“later+quince”")
	b.click(".title")
	b.sees(":target .prose", "a later quince wording")
	b.open(url + lantern + "/pulls?q=“quince+later”")
	b.sees(".count", "0 pull requests")
	b.open(url + "/")
	b.follow(chromedp.SendKeys(chromedp.CSS(".jump input"), "#97"+kb.Enter))
	b.sees(".named .title", "Eventful")
	b.open(url + "/-/find?q=a.go")
	b.sees(".title", "Eventful")
	b.open(url + "/-/digest?since=2026-07-01")
	b.want(`document.body.innerText.includes("was: `+editedText+`")`, "true")
}

func useReports(b browser, url string) {
	b.open(url + "/-/reports/audit")
	b.sees("th:first-child, .incomplete summary", "The archive is incomplete for this report|repo")
	// The dates are typed, but not submitted.
	b.want(`(form => (form.since.value = "2026-01-12",
			new URLSearchParams(new FormData(form, form.querySelector("[name=format]"))).toString())
		)(document.querySelector(".search"))
		.split("&").filter(field => !field.endsWith("="))`, "since=2026-01-12,format=csv")
	b.open(url + lantern + "/reports/milestone-burndown?since=2026-09-01&until=2026-09-30")
	b.sees(".stack tbody tr", "1.1 2026-08-31 0 1")
	b.want(`document.querySelector(".values").open = true`, "true")
	b.sees(".values tbody tr", "2026-09-30 1|2026-08-31 1")
}

func pasteAddresses(b browser, url string) {
	const target = `document.querySelector(":target").closest("article").innerText.includes("the reply")`
	b.open(url + lantern + "/pull/97")
	reply, err := chromedp.Run(b.ctx,
		chromedp.Evaluate[string](`[...document.querySelectorAll(".reply")].pop().id.replace("discussion_", "")`))
	storetest.Must(b.t, err)
	for _, path := range []string{
		"/pull/97/files#" + reply, "/pull/97/commits/abc1234#" + reply, "/pull/97/#pullrequestreview-77",
		"/issues/97#discussion_" + reply,
	} {
		b.open(url + lantern + path)
		b.want(target, "true")
	}
	b.open(url + "/")
	b.follow(chromedp.SendKeys(chromedp.CSS(".jump input"),
		"https://github.com/demo/lantern/pull/97/changes#"+reply+kb.Enter))
	b.want(target, "true")
	b.open(url + "/https://github.com/demo/lantern/commit/" + demo.MergeHash(3))
	b.want(`location.pathname`, lantern+"/pull/3/commits/"+demo.MergeHash(3))
	b.open(url + lantern + "/pull/97")
	b.want(`[...document.querySelectorAll("#description p:first-child > a:not([href^='#'])")].map(a `+
		`=> a.getAttribute("href").replace(/\d{10}/, "ID"))`,
		lantern+"/pull/1#discussion_rID,"+lantern+"/pull/4,https://github.com"+lantern+"/pull/4040,"+lantern+
			"/pull/2#event-ID")
}

func lookBack(b browser, url string) {
	b.open(url + lantern + "/pull/97")
	b.sees(".edits > summary, .deletion",
		"Edited on 2026-07-01 08:00 by ann|Found deleted on 2026-07-01 10:01. "+
			"GitHub records that ann deleted a comment on 2026-07-01 09:00.")
	b.want(`[".edits ins", ".edits del", ".earlier pre"].map(s => document.querySelector(s).textContent)`,
		"a later quince,an early,"+editedText)
	b.click(".moment [rel=prev]")
	b.want(`[document.querySelector("#at").value, document.querySelector("#at").checkValidity()]`,
		"2026-07-01T10:00:44,true")
	b.sees(".summary .state, .standing", "open|None")
	b.open(url + lantern + "/pull/97?at=2026-07-01T06:00")
	b.sees(".standing, .gone, [id^=issuecomment] .later", "deleted later|bob")
	b.sees(".kind-committed .later", "may have been pushed later|may have been pushed later")
	b.want(`document.querySelector(".notice").innerText.includes("06:00:00")`, "true")
	b.open(url + lantern + "/pull/95?at=2026-06-29T01:30")
	b.sees(".standing, .later", "wording may be from later|may be from later|Not known")
	b.open(url + lantern + "/pull/94")
	b.want(`[document.querySelector(".evidence").textContent.includes("2026-06-28 by bob"),
		document.querySelectorAll("[rel=prev], .strip").length]`, "true,0")
	b.open(url + lantern + "/pull/94?at=2026-06-28T12:00")
	b.sees(".kind-labeled .later, .labels", "may be from later|docs as far as is known")
}

func readTexts(b browser, url string) {
	b.open(url + lantern + "/pull/97")
	b.sees("#description .prose strong, .reactions, .minimized > summary, .reply figcaption, .top-lines summary",
		"here|Minimised on GitHub as off topic|🚀 2|5 earlier lines|Suggested change")
	b.want(`document.querySelector("#description .prose").innerText.slice(0, 19)`, "Pass <file> here 🎉")
	b.want(`document.querySelector(document.querySelector(".prose sup a").hash).innerText.includes("A note")`, "true")
	b.want(`[".top-lines span", ".message pre"].map(s => document.querySelector(s).textContent)`,
		"@@ first line,The quince in the body.")
	b.open(url + lantern + "/pull/95")
	b.sees(".hidden-items, .unseen", `Some items are missing here: the page keeps 9 hidden items behind "Load more".|`+
		`The page that was archived did not show this text.`)
}

func readBranches(b browser, url string) {
	b.open(url + lantern + "/rules")
	b.want(`[location.hash, document.querySelector(".rules").innerText.includes("1 approving review")]`, "#rules,true")
	b.want(`/^Seal of run \d+: [0-9a-f]{64}$/.test(document.querySelector("footer").innerText)`, "true")
	b.click(`.pushes [href$="` + demo.Hash("hotfix") + `"]`)
	b.sees(".commit pre, .push strong", "demo-lead|Raise the limit on open files")
	b.open(url + lantern + "/find?q=src/limits.go")
	b.click("[formaction]")
	b.sees(".attempts .title", "Give up sooner on slow drives")
}

func useAPhone(b browser, url string) {
	for _, path := range []string{
		"/", lantern, lantern + "/pulls", "/-/reports/audit", lantern + "/reports/review-load", lantern + "/pull/27",
		lantern + "/pull/32/files", lantern + "/activity", lantern + "/why?q=src/limits.go",
	} {
		b.follow(chromedp.EmulateViewport(360, 800), chromedp.Navigate(url+path))
		b.want(`[document.documentElement, ...document.querySelectorAll(".scroll")].filter(e => e.scrollWidth `+
			`> e.clientWidth).length`, "0")
	}
}

func TestARedirectStaysOnThisHost(t *testing.T) {
	url, _ := serve(t)
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	for _, path := range []string{
		"//other/", "/%5Cother/", "/github.com//other/x/", lantern + "/pulls?q=https://github.com//other",
	} {
		resp, err := client.Get(url + path)
		storetest.Must(t, errors.Join(err, resp.Body.Close()))
		if to := resp.Header.Get("Location"); !strings.HasPrefix(to, "/other") {
			t.Errorf("%s leads to %q", path, to)
		}
	}
}
