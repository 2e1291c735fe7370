package web

import (
	"cmp"
	"context"
	"html/template"
	"net/url"
	"path"
	"regexp"
	"strconv"
	"strings"

	"github.com/prarchive/prarchive/cmd/prarchive/web/draw"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/read"
	"github.com/prarchive/prarchive/store/story"
)

// links gives the addresses on one page. They lead into the archive if it has the thing, and to GitHub if not.
type links struct {
	mode
	ctx      context.Context
	archive  *read.Archive
	host     string // GitHub's; "" until it is needed
	known    map[string]read.Place
	mentions map[string]bool // see drawnPull
	err      error           // the first failure of a lookup, which a template cannot return
}

func (s *server) newLinks(ctx context.Context) *links {
	known := map[string]read.Place{}
	if s.remembered != nil {
		known = s.remembered.places
	}
	return &links{mode: s.mode, ctx: ctx, archive: s.archive, known: known, mentions: map[string]bool{}}
}

func (l *links) github() string {
	if l.host == "" {
		host, err := l.archive.Host(l.ctx)
		l.host, l.err = cmp.Or(host, model.PublicHost), cmp.Or(l.err, err)
	}
	return l.host
}

func (l *links) lookUp(key string, locate func() (read.Place, error)) read.Place {
	place, ok := l.known[key]
	if !ok {
		var err error
		place, err = locate()
		l.known[key], l.err = place, cmp.Or(l.err, err)
	}
	return place
}

// pathOf gives the path of a place, or "" if the pages do not show it.
func (l *links) pathOf(place read.Place) string {
	if place.Number == 0 || !l.shows(place.Repo) || place.Gone && l.NoHistory {
		return ""
	}
	l.mentions[mention(place.Ref, "")] = true
	if place.Anchor == "" || place.AnchorGone && l.NoHistory {
		return place.PullPath()
	}
	return place.PullPath() + (&url.URL{Fragment: place.Anchor}).String()
}

var commentOnFiles = regexp.MustCompile(`^(?:r|discussion-diff-)(\d+)$`)

func (l *links) locate(ref model.Ref, anchor string) read.Place {
	l.mentions[mention(ref, "")] = true
	return l.lookUp(ref.String()+"#"+anchor, func() (read.Place, error) { return l.archive.Locate(l.ctx, ref, anchor) })
}

func (l *links) archived(ref model.Ref, anchor string) string {
	if strings.HasPrefix(anchor, "issue-") {
		place := l.locate(ref, "")
		place.Anchor = model.PullAnchor
		return l.pathOf(place)
	}
	return l.pathOf(l.locate(ref, commentOnFiles.ReplaceAllString(anchor, "discussion_r$1")))
}

func (l *links) archivedCommit(repo, hash string) string {
	l.mentions[mention(model.Ref{}, hash)] = true
	return l.pathOf(l.lookUp(repo+"@"+hash, func() (read.Place, error) {
		return l.archive.LocateCommit(l.ctx, repo, hash)
	}))
}

// Pull gives the address of a pull request or an issue.
func (l *links) Pull(ref model.Ref) string {
	if path := l.archived(ref, ""); path != "" {
		return path
	}
	return ref.PullURL(l.github(), "")
}

// Commit gives the address of a commit. Served pages can look further for it.
func (l *links) Commit(repo, hash string) string {
	if path := l.archivedCommit(repo, hash); path != "" {
		return path
	}
	if !l.Static {
		return "/" + repo + "/commit/" + hash
	}
	return model.CommitURL(l.github(), repo, hash)
}

var (
	pullAddress = regexp.MustCompile(
		`^/([^/]+/[^/]+)/(?:pull|issues)/(\d{1,9})` +
			`(?:/(?:(commits|files|changes|checks)(?:/([0-9a-f.]{7,131}))?[^#]*)?)?$`)
	commitAddress = regexp.MustCompile(`^/([^/]+/[^/]+)/commit/([0-9a-f]{7,64})/?$`)
)

// address follows a link in a text of a story. One that is relative means what it would on GitHub's page.
func (l *links) address(s *story.Story, link string) string {
	page, _ := url.Parse(s.URL) // We wrote it.
	u, err := page.Parse(strings.TrimSpace(link))
	switch {
	case err != nil:
		return ""
	case !strings.EqualFold(strings.TrimPrefix(u.Host, "www."), s.Host):
		return u.String()
	}
	return l.follow(u)
}

// Address follows an address on GitHub that the archive has given.
func (l *links) Address(link string) string {
	u, err := url.Parse(link)
	if err != nil {
		return ""
	}
	return l.follow(u)
}

func (l *links) follow(u *url.URL) string {
	var path string
	if match := pullAddress.FindStringSubmatch(u.Path); match != nil {
		number, _ := strconv.Atoi(match[2]) // The pattern allows at most nine digits.
		path = l.archivedTab(model.Ref{Repo: match[1], Number: number}, match[3], match[4], u.Fragment)
	} else if match := commitAddress.FindStringSubmatch(u.Path); match != nil {
		path = l.archivedCommit(match[1], match[2])
	}
	return cmp.Or(path, u.String())
}

// lineAnchor matches GitHub's anchor of a file or a line, and leaves out the end of a range of lines.
var lineAnchor = regexp.MustCompile(`^diff-[0-9a-f]{64}(?:[LR]\d+)?`)

// archivedTab leads to a tab of a pull request, which may be about a commit or a range. A comment is shown in the
// conversation, since that has them all.
func (l *links) archivedTab(ref model.Ref, tab, commits, anchor string) string {
	line := lineAnchor.FindString(anchor)
	if line == "" && anchor != "" || tab == "" {
		return l.archived(ref, anchor)
	}
	place := l.locate(ref, "")
	page := l.pathOf(place)
	switch {
	case page == "":
		return ""
	case !l.Static:
		return strings.TrimSuffix(path.Join(page, tab, commits)+"#"+line, "#")
	case commits != "":
		return l.archived(ref, "commit-"+commits)
	case tabs[tab] == "files":
		return strings.TrimSuffix(page+"/files#"+line, "#")
	default:
		return page
	}
}

// reference follows #12, owner/repo#12 or a hash in a text of a story. A hash that the archive lacks may be any word.
func (l *links) reference(s *story.Story, text string) string {
	repo, digits, numbered := strings.Cut(text, "#")
	if !numbered {
		return l.archivedCommit(s.Repo, text)
	}
	number, _ := strconv.Atoi(digits) // draw passes at most nine digits.
	return l.Pull(model.Ref{Repo: cmp.Or(repo, s.Repo), Number: number})
}

// Upload gives the address of an attachment. In a static site, only its extension keeps it from being taken for a page.
func (l *links) Upload(repo string, a story.Attachment) string {
	folder := "/" + repo + "/attachments/"
	switch {
	case a.OwnName() != "":
		return folder + a.SHA256 + "/" + url.PathEscape(a.OwnName())
	case l.Static:
		return folder + a.FileName()
	}
	return folder + a.SHA256
}

// Markdown renders a text of a story.
func (l *links) Markdown(s *story.Story, anchor, text string) template.HTML {
	return draw.Markdown(text, draw.Links{
		Anchor:    anchor,
		Address:   func(link string) string { return l.address(s, link) },
		Reference: func(text string) string { return l.reference(s, text) },
		Copy: func(link string) (draw.Copy, bool) {
			a, ok := s.Stored(link)
			return draw.Copy{
				Address: l.Upload(s.Repo, a), Picture: a.Picture() || a.ContentType == svg && !l.Static,
				Video: a.Video(),
			}, ok
		},
	})
}
