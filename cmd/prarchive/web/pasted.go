package web

import (
	"cmp"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/prarchive/prarchive/store/read"
)

// This file leads the addresses that people paste from GitHub to the pages here.

// hostInFront matches the start of a whole address that was pasted after ours.
// Only a host has a dot where an owner would be.
var hostInFront = regexp.MustCompile(`^/+(?:https?:/+[^/]+|[\w-]+(?:\.[\w-]+)+)/`)

// cleanPath takes off a pasted host, a final slash, and the .git of a clone's address.
func cleanPath(pasted string) string {
	clean := path.Clean("/" + strings.ReplaceAll(hostInFront.ReplaceAllString(pasted, "/"), `\`, "/"))
	if strings.Count(clean, "/") == 2 {
		return strings.TrimSuffix(clean, ".git")
	}
	return clean
}

// elsewhere answers the paths of GitHub's that have no page of the same name here.
func (s *server) elsewhere(v *request) error {
	rest := v.PathValue("rest")
	_, file, _ := strings.Cut(rest, "/") // what follows the name of a branch
	to := func(page, name, value string) error {
		return v.redirect(v.base() + "/" + page + "?" + url.Values{name: {value}}.Encode())
	}
	section := v.PathValue("section")
	switch {
	case section == "" && v.URL.Path != "/":
		owner := v.URL.Path[1:]
		var owned read.Filter
		if owned.Add("repo", owner) != nil {
			return errNoPage
		}
		if _, err := s.archive.Resolve(v.Context(), owned); err != nil {
			return err
		}
		return to("pulls", "repo", owner)
	case v.repo.Name == "":
	case section == "issues" && rest != "":
		return v.redirect(v.base() + "/pull/" + url.PathEscape(rest))
	case section == "issues":
		return to("pulls", "q", v.field("q"))
	case section == "compare":
		return s.compare(v, rest)
	case section == "rules":
		return v.redirect(v.base() + "/activity#rules")
	case section == "blame" && file != "":
		return to("why", "q", file)
	case slices.Contains([]string{"blob", "tree", "commits"}, section) && file != "":
		return to("find", "q", file)
	case section == "tree" || section == "commits":
		return v.redirect(v.base())
	case section == "labels" && rest != "":
		return to("pulls", "label", rest)
	case section == "pulls":
		return to("pulls", "author", rest)
	case section == "releases" && strings.HasPrefix(rest, "tag/"):
		return to("pulls", "release", file)
	}
	return errNoPage
}

// compare shows two commits in the pull request that has had the later one.
func (s *server) compare(v *request, commits string) error {
	from, to := splitRange(commits)
	if from == "" || !read.IsHash(to) {
		return errNoPage
	}
	found, err := s.archive.Find(v.Context(), v.repo.Name, to)
	if err != nil || len(found) == 0 || found[0].Number == 0 {
		return cmp.Or(err, errNoPage)
	}
	return v.redirect(found[0].PullPath() + "/files/" + url.PathEscape(commits))
}

// pastedPath gives the path for an address of GitHub's that was typed into the search, or "".
func pastedPath(typed, host string) string {
	u, err := url.Parse(typed)
	if err != nil || u.Scheme != "https" && u.Scheme != "http" ||
		!strings.EqualFold(strings.TrimPrefix(u.Host, "www."), host) {
		return ""
	}
	return (&url.URL{Path: cleanPath(u.Path), RawQuery: u.RawQuery,
		Fragment: cmp.Or(lineAnchor.FindString(u.Fragment), u.Fragment)}).String()
}
