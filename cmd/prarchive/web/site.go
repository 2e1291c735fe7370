package web

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"slices"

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
	Pulls, Drawn            int // of the pull requests, those that were drawn anew
	Files, Written, Removed int
	LeftOut                 []string // the private repositories that were not named
}

// builder is one run. It writes the pull requests, and then whatever the home page leads to.
type builder struct {
	*server
	ctx     context.Context
	out     *siteFolder
	index   searchIndex
	queued  map[string]bool // by file
	waiting []*url.URL
	drawn   map[string]drawnPull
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
		server: newServer(archive, nil, chosen.mode), ctx: ctx, out: out, index: newSearchIndex(out),
		queued: map[string]bool{}, drawn: map[string]drawnPull{},
	}
	gone, err := archive.Gone(ctx)
	if err != nil {
		return report, err
	}
	b.remembered = &remembered{archive, map[string]*result{}, map[string]read.List{}, gone, map[string]read.Place{}}
	report.LeftOut = chosen.leftOut
	if len(chosen.repos) == 0 {
		err = errors.Join(out.Remove(stateName), out.Put("index.html", []byte(emptySite)))
	} else {
		report.Drawn, err = b.writeAll(site.Progress)
		report.Pulls = len(b.drawn)
	}
	if err == nil {
		report.Files, report.Written, report.Removed, err = out.Finish()
	}
	return report, err
}

const emptySite = `<!doctype html><html lang="en"><meta charset="utf-8"><title>prarchive</title><p>This site has no ` +
	`repository.</p></html>`

func (b *builder) writeAll(progress func(done, total int)) (drawn int, err error) {
	var chosen read.Filter
	if err := chosen.Add("repo", b.repos...); err != nil {
		return 0, err
	}
	err = b.archive.Extract(b.ctx, chosen, nil, func(x *read.Extract) error {
		b.archive = x.Archive
		refs, err := b.toDraw(x)
		if err != nil {
			return err
		}
		err = x.Stories(refs, !b.NoHistory, progress, func(s *story.Story) error {
			if s.GoneAt != "" && b.NoHistory {
				return nil
			}
			drawn++
			return b.writePull(s)
		})
		if err != nil {
			return err
		}
		if err := b.writeRest(); err != nil {
			return err
		}
		return b.putState(x)
	})
	return drawn, err
}

func (b *builder) writePull(s *story.Story) error {
	s.DropForeign(b.quotes)
	// A page must not change only because its pull request was read again.
	s.ReadAt = s.LastActive()
	// Links in other pages can lead to the files, so every pull request has them.
	tabs := []string{"", "files"}
	if len(s.Checks) > 0 {
		tabs = append(tabs, "checks")
	}
	links, files := b.newLinks(b.ctx), []string{partOf(s.Ref).path()}
	for _, tab := range tabs {
		page := &url.URL{Path: path.Join(s.PullPath(), tab)}
		linked, err := b.write(page, func(w http.ResponseWriter, r *http.Request) error {
			v := b.newRequest(w, r)
			v.repo, v.links = model.Repo{Name: s.Repo}, links
			return b.showPull(v, s, tab)
		})
		if err != nil {
			return err
		}
		files = append(files, fileOf(page))
		for _, to := range linked {
			if attachment.MatchString(to.Path) {
				files = append(files, fileOf(to))
				b.queue(to)
			}
		}
	}
	slices.Sort(files)
	b.drawn[s.String()] = drawnPull{slices.Compact(files), slices.Sorted(maps.Keys(links.mentions))}
	return b.index.add(s)
}

func (b *builder) writeRest() error {
	_, err := b.write(&url.URL{Path: everywhere + "/search"}, func(w http.ResponseWriter, r *http.Request) error {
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
		// An attachment is named by its content.
		if attachment.MatchString(next.Path) && b.out.Keep(fileOf(next)) {
			continue
		}
		linked, err := b.write(next, func(w http.ResponseWriter, r *http.Request) error {
			b.route(w, r)
			return context.Cause(b.ctx)
		})
		if err != nil {
			return err
		}
		for _, to := range linked {
			b.queue(to)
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

// write saves what a handler answers for an address, and gives what that links to.
func (b *builder) write(
	page *url.URL, serve func(http.ResponseWriter, *http.Request) error,
) (linked []*url.URL, err error) {
	reply := &recorder{header: http.Header{}, status: http.StatusOK}
	r := &http.Request{Method: http.MethodGet, URL: page, Header: http.Header{}}
	if err := serve(reply, r.WithContext(b.ctx)); err != nil {
		return nil, err
	}
	if reply.status != http.StatusOK {
		return nil, fmt.Errorf("the page %s could not be made: %s", page, bytes.TrimSpace(reply.Bytes()))
	}
	file, content := fileOf(page), reply.Bytes()
	if path.Ext(file) == ".html" {
		content, linked = relink(file, content)
	}
	return linked, b.out.Put(file, content)
}

// recorder keeps a handler's answer.
type recorder struct {
	bytes.Buffer
	header http.Header
	status int
}

func (r *recorder) Header() http.Header    { return r.header }
func (r *recorder) WriteHeader(status int) { r.status = status }
