package web

import (
	"bytes"
	"context"
	"fmt"
	"html"
	"io/fs"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"strings"

	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/read"
	"github.com/prarchive/prarchive/store/story"
)

// Site writes the pages as static files, which work from any folder of any host, and from a disk.
type Site struct {
	Dir string
	// Filter names the owners and the repositories that the site shows. With none, it shows all that is not private.
	Filter read.Filter
	// History adds what was edited away, deleted or pushed away.
	History  bool
	Progress func(done, total int) // may be nil
}

// SiteReport says what a run has done.
type SiteReport struct {
	Pulls, Files, Written, Removed int
	LeftOut                        []string // the private repositories that were not named
}

// builder is one run. It writes every pull request, and then whatever their pages and the home page link to.
type builder struct {
	*server
	ctx     context.Context
	out     *siteFolder
	index   searchIndex
	queued  map[string]bool // by file
	waiting []*url.URL
}

// Write brings the folder up to date with an archive.
func (site Site) Write(ctx context.Context, archive *read.Archive) (report SiteReport, err error) {
	chosen, err := site.choose(ctx, archive)
	if err != nil {
		return report, err
	}
	// A public site must be readable by a web server. A site with history or private data keeps the
	// archive's permissions.
	fileMode := fs.FileMode(0o666)
	if site.History || chosen.hasPrivate {
		if fileMode, err = archive.Mode(); err != nil {
			return report, err
		}
	}
	out, err := openFolder(site.Dir, fileMode)
	if err != nil {
		return report, err
	}
	defer out.Close()
	b := &builder{
		server: newServer(archive, nil, chosen.mode), ctx: ctx, out: out, index: searchIndex{out: out},
		queued: map[string]bool{},
	}
	report.LeftOut = chosen.leftOut
	if len(chosen.repos) == 0 {
		err = out.Put("index.html", []byte(emptySite))
	} else {
		report.Pulls, err = b.writeAll(site.Progress)
	}
	if err == nil {
		report.Files, report.Written, report.Removed, err = out.Finish()
	}
	return report, err
}

const emptySite = `<!doctype html><html lang="en"><meta charset="utf-8"><title>prarchive</title><p>This site has no ` +
	`repository.</p></html>`

func (b *builder) writeAll(progress func(done, total int)) (pulls int, err error) {
	var chosen read.Filter
	if err := chosen.Add("repo", b.repos...); err != nil {
		return 0, err
	}
	err = b.archive.Extract(b.ctx, chosen, nil, func(x *read.Extract) error {
		err := x.Stories(x.Refs(), !b.NoHistory, progress, func(s *story.Story) error {
			if s.GoneAt != "" && b.NoHistory {
				return nil
			}
			pulls++
			return b.writePull(s)
		})
		if err != nil {
			return err
		}
		return b.writeRest()
	})
	return pulls, err
}

func (b *builder) writePull(s *story.Story) error {
	s.DropForeign(b.quotes)
	tabs := []string{""}
	if len(s.Patches) > 0 {
		tabs = append(tabs, "files")
	}
	for _, tab := range tabs {
		err := b.write(&url.URL{Path: path.Join(pullPath(s.Ref), tab)},
			func(w http.ResponseWriter, r *http.Request) error {
				v := b.newRequest(w, r)
				v.repo = model.Repo{Name: s.Repo}
				return showPull(v, s, tab)
			})
		if err != nil {
			return err
		}
	}
	return b.index.add(s)
}

func (b *builder) writeRest() error {
	err := b.write(&url.URL{Path: everywhere + "/search"}, func(w http.ResponseWriter, r *http.Request) error {
		return render(b.newRequest(w, r), http.StatusOK, "search", "Search", struct{}{})
	})
	if err != nil {
		return err
	}
	if err := b.index.finish(); err != nil {
		return err
	}
	// Without .nojekyll, GitHub Pages leaves out folders such as those of the repository .github.
	if err := b.out.Put(".nojekyll", nil); err != nil {
		return err
	}
	for b.queue(&url.URL{Path: "/"}); len(b.waiting) > 0; {
		next := b.waiting[0]
		b.waiting = b.waiting[1:]
		err := b.write(next, func(w http.ResponseWriter, r *http.Request) error {
			b.route(w, r)
			return context.Cause(b.ctx)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

var writtenApart = regexp.MustCompile(`^/(?:[^/]+/[^/]+/pull/|-/search)`)

func (b *builder) queue(page *url.URL) {
	if file := fileOf(page); !writtenApart.MatchString(page.Path) && !b.queued[file] {
		b.queued[file], b.waiting = true, append(b.waiting, page)
	}
}

// write saves what a handler answers for an address.
func (b *builder) write(page *url.URL, serve func(http.ResponseWriter, *http.Request) error) error {
	reply := &recorder{header: http.Header{}, status: http.StatusOK}
	r := &http.Request{Method: http.MethodGet, URL: page, Header: http.Header{}}
	if err := serve(reply, r.WithContext(b.ctx)); err != nil {
		return err
	}
	if reply.status != http.StatusOK {
		return fmt.Errorf("the page %s could not be made: %s", page, bytes.TrimSpace(reply.Bytes()))
	}
	file, content := fileOf(page), reply.Bytes()
	if path.Ext(file) == ".html" {
		content = b.relink(file, content)
	}
	return b.out.Put(file, content)
}

// ownLink matches the attributes that name our own paths. No text can match, since its quotes are escaped.
var ownLink = regexp.MustCompile(` (href|src|action)="(/(?:[^/"][^"]*)?)"`)

// relink makes a page's links relative, and queues what they lead to.
func (b *builder) relink(file string, page []byte) []byte {
	up := strings.Repeat("../", strings.Count(file, "/"))
	return ownLink.ReplaceAllFunc(page, func(attribute []byte) []byte {
		match := ownLink.FindSubmatch(attribute)
		to, err := url.Parse(html.UnescapeString(string(match[2])))
		if err != nil {
			return nil
		}
		b.queue(&url.URL{Path: to.Path, RawQuery: to.RawQuery})
		relative := url.URL{Path: up + fileOf(to), Fragment: to.Fragment}
		if to.Path == everywhere+"/search" {
			relative.RawQuery = to.RawQuery
		}
		return fmt.Appendf(nil, ` %s="%s"`, match[1], html.EscapeString(relative.String()))
	})
}

var plainFile = regexp.MustCompile(`^/(?:-/.*\.\w+|[^/]+/[^/]+/attachments/.*)$`)

// fileOf names the file for an address. A page is the index of a folder, so that GitHub's own paths work on a host.
func fileOf(page *url.URL) string {
	name, query := strings.TrimPrefix(page.Path, "/"), page.Query()
	switch {
	case plainFile.MatchString(page.Path):
		return name
	case query.Get("format") == "csv":
		return name + ".csv"
	case page.RawQuery == "" || page.Path == everywhere+"/search":
		return path.Join(name, "index.html")
	}
	return name + "/" + strings.NewReplacer("=", "-", "&", "-").Replace(query.Encode()) + ".html"
}

// recorder keeps a handler's answer.
type recorder struct {
	bytes.Buffer
	header http.Header
	status int
}

func (r *recorder) Header() http.Header    { return r.header }
func (r *recorder) WriteHeader(status int) { r.status = status }
