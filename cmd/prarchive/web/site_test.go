package web_test

import (
	"fmt"
	"io/fs"
	"maps"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"golang.org/x/net/html"

	"github.com/prarchive/prarchive/cmd/prarchive/web"
	"github.com/prarchive/prarchive/scrape/demo"
	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/forget"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/storetest"
)

func writeSite(t *testing.T, archivePath string, site web.Site) web.SiteReport {
	t.Helper()
	archive := storetest.Open(t, archivePath)
	defer archive.Close()
	report, err := site.Write(t.Context(), archive)
	storetest.Must(t, err)
	return report
}

// siteFiles gives the contents of a site's files, by their paths.
func siteFiles(t *testing.T, dir string) map[string]string {
	t.Helper()
	all := map[string]string{}
	storetest.Must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(filepath.Join(dir, name))
		all[name] = string(content)
		return err
	}))
	return all
}

func attributes(t *testing.T, page string, names ...string) (values []string) {
	root, err := html.Parse(strings.NewReader(page))
	storetest.Must(t, err)
	for n := range root.Descendants() {
		for _, a := range n.Attr {
			if slices.Contains(names, a.Key) {
				values = append(values, a.Val)
			}
		}
	}
	return values
}

// checkLinks holds every link within a site to a file, and to an anchor of that file.
func checkLinks(t *testing.T, dir string) {
	t.Helper()
	all, ids, checked := siteFiles(t, dir), map[string][]string{}, 0
	for name, page := range all {
		if path.Ext(name) != ".html" {
			continue
		}
		for _, link := range attributes(t, page, "href", "src", "action") {
			to, err := url.Parse(link)
			storetest.Must(t, err)
			if to.IsAbs() {
				continue
			}
			file := name
			if to.Path != "" {
				file = path.Join(path.Dir(name), to.Path)
			}
			if ids[file] == nil && to.Fragment != "" {
				ids[file] = attributes(t, all[file], "id")
			}
			_, ok := all[file]
			if !ok || path.IsAbs(to.Path) || to.Fragment != "" && !slices.Contains(ids[file], to.Fragment) {
				t.Errorf("%s: the link %s is broken", name, link)
			}
			checked++
		}
	}
	if checked < 500 {
		t.Errorf("the site has only %d links", checked)
	}
}

func TestASiteHasHistoryOnlyIfAsked(t *testing.T) {
	_, archive := serve(t)
	storetest.Attach(t, archive, secretFile, "image/png", "a secret picture")
	dir := t.TempDir()
	for _, history := range []bool{true, false} {
		writeSite(t, archive, web.Site{Dir: dir, History: history})
		checkLinks(t, dir)
		all := strings.Join(slices.Collect(maps.Values(siteFiles(t, dir))), "")
		for _, text := range []string{deletedText, editedText, "Spam that is gone", "a secret picture", secretFile} {
			if strings.Contains(all, text) != history {
				t.Errorf("with history %t, %q is there: %t", history, text, !history)
			}
		}
	}
}

func TestASecondRunChangesOnlyWhatHasChanged(t *testing.T) {
	_, archive := serve(t)
	site := web.Site{Dir: t.TempDir()}
	storetest.Must(t, os.WriteFile(filepath.Join(site.Dir, "CNAME"), []byte("mine"), 0o600))
	first := writeSite(t, archive, site)
	storetest.Write(t, archive, func(w *store.Writer) error {
		_, err := w.Forget(t.Context(), forget.Request{Repo: demo.Repo.Name, Number: 97})
		return err
	})
	second := writeSite(t, archive, site)
	all := siteFiles(t, site.Dir)
	if second.Removed != 2 || second.Written == 0 || second.Written > first.Written/2 || all["CNAME"] != "mine" {
		t.Errorf("first %+v, second %+v", first, second)
	}
	for name, content := range all {
		if strings.Contains(content, "Eventful") || strings.Contains(name, "/97/") {
			t.Errorf("%s still has what was forgotten", name)
		}
	}
	if third := writeSite(t, archive, site); third.Written+third.Removed != 0 {
		t.Errorf("with no change: %+v", third)
	}
}

func TestTheSiteWorksFromADisk(t *testing.T) {
	b := newBrowser(t)
	_, archive := serve(t)
	addUploads(t, archive)
	dir := filepath.Join(t.TempDir(), "a folder")
	writeSite(t, archive, web.Site{Dir: dir})
	home := (&url.URL{Scheme: "file", Path: dir}).String()
	b.open(home + "/index.html")
	b.click("td a")
	b.click(`.figures [href*="state-open"]`)
	b.sees(".title", "Files|From a page|[release-1] Index larger files|Search inside zip files")
	b.follow(chromedp.SendKeys(chromedp.CSS(".jump [name=q]"), "“later QUINCE”"+kb.Enter))
	b.sees(".count, mark", "1 pull request|later quince")
	b.click(".title")
	b.sees(":target .prose", "a later quince wording")
	b.open(home + lantern + "/pull/1/index.html")
	b.click("aside .label")
	b.sees(".title", "Cache the search index between runs")
	b.open(home + lantern + "/pull/26/index.html")
	b.await(`[...document.querySelectorAll(".prose img")].map(i => i.naturalWidth)`, "330")
	for i, content := range []string{hostileSVG, hostileHTML} {
		b.open(home + lantern + "/pull/98/index.html")
		b.click(fmt.Sprintf(".prose a:nth-of-type(%d)", i+1))
		b.want(`[document.title, document.body.innerText]`, ","+content)
	}
	checkInert(b, home+lantern+"/pull/99/index.html")
	for typed, want := range map[string]string{
		demo.MergeHash(3)[:9]: "1 pull request", "demo/lantern#27": "1 pull request", "o/r#27": "0 pull requests",
		"is:open -author:ann base:main": "2 pull requests", `cache label:"performance" is:merged`: "1 pull request",
		"verdict:approved": "This site cannot search by verdict:approved. It knows is:, author:, label:, milestone:, " +
			"release:, base: and repo:. For a word with a colon, use quotes.",
	} {
		b.open(home + "/-/search/index.html?q=" + url.QueryEscape(typed))
		b.sees(".count", want)
	}
	b.open(home + lantern + "/pull/98/index.html")
	b.want(`document.querySelector(".prose a:nth-of-type(3)").pathname.split("/").pop()`, "crash_report.log")
	b.open(home + "/-/search/index.html?q=onerror")
	b.sees(".count", "1 pull request")
	b.want(`[document.title, document.querySelectorAll("#found :is(script, img, svg, b)").length]`,
		"Search · prarchive,0")
}

// .ci/hostile names the site of the stand-in's hostile repository.
func TestHostileSite(t *testing.T) {
	dir := os.Getenv("PRARCHIVE_TEST_SITE")
	if dir == "" {
		t.Skip("PRARCHIVE_TEST_SITE names no site")
	}
	checkLinks(t, dir)
	checkInert(newBrowser(t), "file://"+dir+"/acme/edge/pull/4/index.html")
}

func TestASiteHasAPrivateRepositoryOnlyIfItIsNamed(t *testing.T) {
	who := model.Account{Login: "ann", ID: 1, Type: model.User}
	open := demo.Open(1, who, "2026-01-01T00:00:00Z", "Open work", "").Merge(who)
	for source, detail := range map[string]string{
		"demo/payroll#5": `{"title":"Revert the raise","visibility":"public"}`,
		"else/hidden#1":  `{"title":"Unknown plans"}`, "else/open#1": `{"title":"Known plans","visibility":"public"}`,
	} {
		ref, _ := model.ParseRef(source)
		it := model.NewCrossReference(ref)
		it.OccurredAt, it.Detail = open.Now, detail
		open.Items = append(open.Items, it)
	}
	private := demo.Open(5, who, "2026-01-02T00:00:00Z", "Revert the raise", "Reverts demo/lantern#1").Merge(who).
		Snapshot()
	private.Repo = model.Repo{ID: 9, Name: "demo/payroll", Visibility: model.Private}
	untold := demo.Open(1, who, "2026-01-02T00:00:00Z", "Read with a token", "").Snapshot()
	untold.Repo = model.Repo{ID: 10, Name: "demo/untold"}
	archive, dir := filepath.Join(t.TempDir(), "a.db"), t.TempDir()
	storetest.Save(t, archive, open.Snapshot(), private, untold)
	for _, site := range []web.Site{
		{Filter: storetest.Filter(t, "repo:demo/lantern,demo/payroll")}, {}, {Filter: storetest.Filter(t, "org:demo")},
		{History: true},
	} {
		site.Dir = dir
		writeSite(t, archive, site)
		files := siteFiles(t, dir)
		all, named := fmt.Sprint(files), slices.Contains(site.Filter.Named(), "demo/payroll")
		for text, want := range map[string]bool{
			"Open work": true, "Known plans": true, "payroll": named, "the raise": named, "Unknown plans": false,
			"else/hidden": false, "untold": false,
		} {
			if strings.Contains(all, text) != want {
				t.Errorf("%+v: %q is there: %t", site, text, !want)
			}
		}
	}
}

func TestASecondRunEqualsAFreshSiteAndDrawsLittle(t *testing.T) {
	_, archive := serve(t)
	site := web.Site{Dir: t.TempDir()}
	linking := demo.Open(50, ann, "2026-07-01T00:00:00Z", "Links ahead", "See #51 and "+demo.MergeHash(52)[:9])
	quoted := demo.Open(53, ann, "2026-07-01T00:00:00Z", "An early title", "")
	storetest.Save(t, archive, linking.MentionedIn(bob, 53, "An early title").Snapshot(), quoted.Snapshot())
	writeSite(t, archive, site)
	save := func(s *demo.Story) func() { return func() { storetest.Save(t, archive, s.Snapshot()) } }
	for i, step := range []struct {
		change func()
		drawn  int
	}{
		{save(linking.After(9)), 0},
		{save(demo.Open(51, ann, "2026-07-02T00:00:00Z", "Linked by number", "")), 2},
		{save(demo.Open(52, ann, "2026-07-02T00:00:00Z", "Linked by hash", "").Merge(ann)), 2},
		{save(quoted.After(1).Event(model.Renamed, ann, "Another title")), 2},
		{func() { storetest.Forget(t, archive, forget.Request{Repo: demo.Repo.Name, Number: 51}) }, 1},
		{func() { storetest.Must(t, os.Remove(filepath.Join(site.Dir, lantern, "pull/50/index.html"))) }, 1},
		{func() { site.History = true }, -1},
	} {
		step.change()
		report, fresh := writeSite(t, archive, site), web.Site{Dir: t.TempDir(), History: site.History}
		if all := writeSite(t, archive, fresh); report.Drawn != step.drawn &&
			(step.drawn >= 0 || report.Drawn != all.Drawn) {
			t.Errorf("step %d draws %d", i, report.Drawn)
		}
		got, want := siteFiles(t, site.Dir), siteFiles(t, fresh.Dir)
		for _, name := range slices.Concat(slices.Collect(maps.Keys(got)), slices.Collect(maps.Keys(want))) {
			if got[name] != want[name] {
				t.Fatalf("after step %d, %s is not that of a fresh site", i, name)
			}
		}
	}
}
