package web_test

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/prarchive/prarchive/scrape/demo"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/storetest"
)

const (
	assets     = "https://github.com/user-attachments/assets/"
	hostileSVG = `<svg xmlns="http://www.w3.org/2000/svg" width="7" height="7"><script>top.document.title ` +
		`= "ran"</script></svg>`
	namedFile   = "https://github.com/user-attachments/files/7/crash%20report.log"
	hostileHTML = `<!DOCTYPE html><script>document.title = "ran"</script>`
)

func serveUploads(t *testing.T) string {
	t.Helper()
	url, path := serve(t)
	addUploads(t, path)
	return url
}

// addUploads adds #98, which has both hostile files and one with a name.
func addUploads(t *testing.T, path string) {
	t.Helper()
	storetest.Save(t, path, demo.Open(98, model.Account{}, "2026-07-01T00:00:00Z", "Files",
		"![]("+assets+"svg) ![]("+assets+"html) [log]("+namedFile+")").Snapshot())
	storetest.Attach(t, path, namedFile, "text/plain", "it broke")
	storetest.Attach(t, path, assets+"svg", "image/svg+xml", hostileSVG)
	storetest.Attach(t, path, assets+"html", "text/html", hostileHTML)
}

func uploadPath(content string) string {
	return fmt.Sprintf("/demo/lantern/attachments/%x", sha256.Sum256([]byte(content)))
}

func TestAnUploadIsNeverServedAsAPage(t *testing.T) {
	url := serveUploads(t)
	for content, want := range map[string]string{
		hostileSVG: "image/svg+xml attachment;", hostileHTML: "text/plain; charset=utf-8 inline;",
		"it broke": "text/plain; charset=utf-8 inline; filename=crash_report.log",
	} {
		_, header, body := request(t, http.MethodGet, url+uploadPath(content), "")
		got := header.Get("Content-Type") + " " + header.Get("Content-Disposition")
		if body != content || !strings.HasPrefix(got, want) ||
			!strings.HasSuffix(header.Get("Content-Security-Policy"), "; sandbox") {
			t.Errorf("%q came with %v", body, header)
		}
	}
}

func TestPicturesShowInPlaceAndUploadsDoNotRun(t *testing.T) {
	b, url := newBrowser(t), serveUploads(t)
	const widths = `[...document.querySelectorAll(".prose img")].map(i => i.naturalWidth)`
	b.follow(chromedp.Navigate(url + "/demo/lantern/pull/26"))
	b.await(widths, "330")
	b.click(`.tabs [href$="/checks"]`)
	b.want(`[...document.querySelectorAll(".checks")].map(c => [c.querySelector("strong").innerText, c.open])`,
		"success,true,failure,true")
	b.follow(chromedp.Navigate(url + "/demo/lantern/pull/98"))
	b.await(widths, "7")
	b.want(`document.title.endsWith("prarchive")`, "true")
	b.follow(chromedp.Click(chromedp.CSS(".prose a")))
	b.want(`[document.title, origin, document.body.innerText]`, ",null,"+hostileHTML)
}
