package web_test

import (
	"context"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/prarchive/prarchive/store/storetest"
)

type browser struct {
	t   *testing.T
	ctx context.Context
}

func newBrowser(t *testing.T) browser {
	t.Helper()
	path, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("chromium is not on the PATH, so the browser tests are skipped")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox) // it does not start as root otherwise
	}
	ctx, stop := context.WithTimeout(context.Background(), 3*time.Minute)
	ctx, stopAllocator := chromedp.NewExecAllocator(ctx, options...)
	ctx, stopBrowser := chromedp.NewContext(ctx)
	t.Cleanup(func() {
		stopBrowser()
		stopAllocator()
		stop()
	})
	return browser{t, ctx}
}

// follow runs steps that lead to another page.
func (b browser) follow(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	_, err := chromedp.RunResponse(b.ctx, steps...)
	storetest.Must(b.t, err)
}

func (b browser) want(expression, want string) {
	b.t.Helper()
	got, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("String("+expression+")"))
	if err != nil || strings.TrimSpace(got) != want {
		b.t.Fatalf("%s: got %.200q, want %q; error %v", expression, got, want, err)
	}
}

// await is want for what a page only does after it has loaded.
func (b browser) await(expression, want string) {
	b.t.Helper()
	for range 200 {
		if got, _ := chromedp.Run(b.ctx, chromedp.Evaluate[string]("String("+expression+")")); got == want {
			break
		}
		time.Sleep(50 * time.Millisecond)
	}
	b.want(expression, want)
}

func TestSearchFilterOpenAndChangeTheDate(t *testing.T) {
	b := newBrowser(t)
	url, _ := serve(t)
	const listed = `[...document.querySelectorAll(".title")].map(a => a.pathname.split("/").pop())`
	b.follow(chromedp.Navigate(url + "/demo/lantern/pulls"))
	b.follow(chromedp.SendKeys(chromedp.CSS("[name=q]"), "cache"+kb.Enter))
	b.want(listed, "3,2,1")
	b.follow(chromedp.SendKeys(chromedp.CSS("[name=label]"), "performance"+kb.Enter))
	b.want(listed, "1")
	b.want(`["q", "label"].map(name => new URLSearchParams(location.search).get(name))`, "cache,performance")
	b.follow(chromedp.Click(chromedp.CSS(".title")))
	const standing = `[document.querySelector("h1").innerText, document.querySelector(".state").innerText]`
	b.want(standing, "Cache the search index between runs #1,merged")
	b.want(`document.querySelector("#at").value = "2026-01-05T18:00"`, "2026-01-05T18:00")
	b.follow(chromedp.Click(chromedp.CSS(".moment button")))
	b.want(standing, "WIP: cache the index #1,draft")
}

func TestHostileTextNeitherRunsNorBreaksTheLayout(t *testing.T) {
	b := newBrowser(t)
	url, _ := serve(t)
	checkInert(b, url+"/demo/lantern/pull/99")
	// .ci/hostile names the stand-in's hostile pull request here.
	if other := os.Getenv("PRARCHIVE_TEST_PAGE"); other != "" {
		checkInert(b, other)
	}
}

func checkInert(b browser, page string) {
	b.t.Helper()
	for _, width := range []int64{1200, 360} {
		b.follow(chromedp.EmulateViewport(width, 800), chromedp.Navigate(page))
		b.want(`[location.href, document.title.endsWith("prarchive"), document.querySelectorAll(".prose").length > 5]`,
			page+",true,true")
		b.want(`document.querySelectorAll("script, img, h1 b, .label i, [style], [onerror], [onload], `+
			`[href^=javascript], .prose :is([id], [class], form, svg, meta)").length`, "0")
		b.want(`performance.getEntriesByType("resource").filter(r => !(r.name.startsWith(location.origin) `+
			`&& r.name.includes("/-/"))).length`, "0")
		b.want(`[document.documentElement.scrollWidth <= innerWidth, document.querySelectorAll("main > .columns `+
			`> aside").length]`, "true,1")
	}
}
