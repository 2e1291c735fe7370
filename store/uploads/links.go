// Package uploads finds the files that people have attached to texts, and keeps the bytes of those that were fetched.
//
// A text names an upload by its address. Each address is fetched once, and equal bytes are stored once.
package uploads

import (
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/prarchive/prarchive/store/derive"
	"github.com/prarchive/prarchive/store/model"
)

const (
	uuid = `[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}`
	repo = `[\w-]+/[\w.-]+`
)

var (
	// anyURL allows parentheses only in pairs, since a Markdown link ends with one.
	anyURL = regexp.MustCompile(`(?i)https?://(?:[^\s<>"'\x60()\[\]|\\]|\([^\s<>"()]*\))+`)
	// onWebHost matches the paths of uploads on a GitHub's web host. The last is that of Enterprise Server.
	// The token is sent with these, so a text must not be able to name any other page.
	onWebHost = regexp.MustCompile(`^/(?:user-attachments/assets/[\w-]+|` + repo +
		`/assets/\d+/[\w-]+|(?:user-attachments|` + repo + `)/files/\d+/[^/\\]+|storage/user/\d+/files/[\w-]+)$`)
	onMediaHost = regexp.MustCompile(`^/user/\d+/files/[\w-]+$`)
	// signed matches what a page has in place of a private picture's address. It is only valid for minutes.
	signed = regexp.MustCompile(`^private-user-images\.githubusercontent\.com/\d+/\d+-(` + uuid + `)\b`)
)

// Address gives the host and the path of the upload that a URL names, or "" if it is not shaped like GitHub's uploads.
func Address(link string) string {
	u, err := url.Parse(link)
	if err != nil || u.User != nil || u.Path != path.Clean(u.Path) {
		return ""
	}
	host := strings.TrimPrefix(strings.ToLower(u.Host), "www.")
	address := host + (&url.URL{Path: u.Path}).EscapedPath()
	if match := signed.FindStringSubmatch(address); match != nil {
		return "github.com/user-attachments/assets/" + match[1]
	}
	if onWebHost.MatchString(u.Path) || strings.HasPrefix(host, model.MediaPrefix) && onMediaHost.MatchString(u.Path) ||
		slices.Contains(model.ContentHosts, host) && u.Path != "/" {
		return address
	}
	return ""
}

// In lists the uploads that a record's texts and their earlier wordings name outside code.
func In(r *model.Record) (found []model.Attachment) {
	seen := map[model.Attachment]bool{}
	add := func(anchor string, kind model.Kind, id int64, text string) {
		for _, link := range links(text) {
			a := (model.Attachment{Anchor: anchor, Kind: kind, ID: id, URL: link, Address: Address(link)})
			if !seen[a] {
				found, seen[a] = append(found, a), true
			}
		}
	}
	add(model.PullAnchor, model.PullRequest, r.Pull.ID, r.Pull.Body)
	for i := range r.Items {
		// Other events only hold a copy of the message of a commit that was made elsewhere.
		if it := &r.Items[i]; it.Kind.Info().Text || it.Kind == model.ReviewDismissed || it.Kind == model.Committed {
			add(it.Anchor, it.Kind, it.ID, it.Body)
		}
	}
	for _, earlier := range r.Revisions {
		add(earlier.Anchor, earlier.Kind, earlier.ID, earlier.Body)
	}
	return found
}

func links(text string) []string {
	if !slices.ContainsFunc([]string{"/assets/", "/files/", "user-images."},
		func(part string) bool { return strings.Contains(text, part) }) || len(linksIn(text)) == 0 {
		return nil // Most texts need not be parsed.
	}
	return linksIn(derive.WithoutCode(text))
}

func linksIn(text string) (found []string) {
	for _, link := range anyURL.FindAllString(text, -1) {
		link = strings.TrimRight(link, ".,:;!?*_~")
		if Address(link) != "" {
			found = append(found, link)
		}
	}
	return found
}
