package web

import (
	"bytes"
	"html"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
)

// ownLink matches the rest of an attribute that names one of our own paths. No text can match, since its quotes are
// escaped.
var ownLink = regexp.MustCompile(`="(/(?:[^/"][^"]*)?)"`)

// relink makes a page's links relative, and gives what they lead to.
func relink(file string, page []byte) (relinked []byte, linked []*url.URL) {
	up, done := strings.Repeat("../", strings.Count(file, "/")), 0
	for _, at := range ownLink.FindAllSubmatchIndex(page, -1) {
		name := page[bytes.LastIndexByte(page[:at[0]], ' ')+1 : at[0]]
		if !slices.Contains([]string{"href", "src", "action"}, string(name)) {
			continue
		}
		relinked, done = append(relinked, page[done:at[2]]...), at[3]
		to, err := url.Parse(html.UnescapeString(string(page[at[2]:at[3]])))
		if err != nil {
			continue
		}
		linked = append(linked, &url.URL{Path: to.Path, RawQuery: to.RawQuery})
		relative := url.URL{Path: up + fileOf(to), Fragment: to.Fragment}
		if to.Path == everywhere+"/search" {
			relative.RawQuery = to.RawQuery
		}
		relinked = append(relinked, html.EscapeString(relative.String())...)
	}
	return append(relinked, page[done:]...), linked
}

var (
	attachment = regexp.MustCompile(`^/[^/]+/[^/]+/attachments/`)
	plainFile  = regexp.MustCompile(`^/-/.*\.\w+$`)
)

// fileOf names the file for an address. A page is the index of a folder, so that GitHub's own paths work on a host.
func fileOf(page *url.URL) string {
	name, query := strings.TrimPrefix(page.Path, "/"), page.Query()
	switch {
	case plainFile.MatchString(page.Path) || attachment.MatchString(page.Path):
		return name
	case query.Get("format") == "csv":
		return name + ".csv"
	case page.RawQuery == "" || page.Path == everywhere+"/search":
		return path.Join(name, "index.html")
	}
	return name + "/" + strings.NewReplacer("=", "-", "&", "-").Replace(query.Encode()) + ".html"
}
