package web

import (
	"context"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/read"
)

// mode says how the pages of a static site differ. Its zero value is for those that are served.
type mode struct {
	Static    bool
	NoHistory bool     // what was edited away, deleted or pushed away stays out
	repos     []string // in order, the only repositories that a static site shows
	// quotable says of each archived repository, by every name in lower case,
	// whether other repositories' pages may name it.
	quotable map[string]bool
}

func (m mode) shows(repo string) bool {
	_, found := slices.BinarySearch(m.repos, repo)
	return found || !m.Static
}

// quotes reports whether pages may name a repository. One that is not archived counts as private, unless the timeline
// that names it says that it is public.
func (m mode) quotes(repo model.Repo) bool {
	allowed, archived := m.quotable[strings.ToLower(repo.Name)]
	return !m.Static || allowed || !archived && repo.Visibility == model.Public
}

var pullElsewhere = regexp.MustCompile(`([\w.-]+/[\w.~-]+)(?:#\d+)?`)

// withoutHidden removes the names of private repositories from a phrase such as "reverted by owner/repo#12".
func (m mode) withoutHidden(phrase string) string {
	return pullElsewhere.ReplaceAllStringFunc(phrase, func(found string) string {
		if name, _, _ := strings.Cut(found, "#"); m.quotes(model.Repo{Name: name}) {
			return found
		}
		return "a change elsewhere"
	})
}

// choice is what a site shows of an archive.
type choice struct {
	mode
	leftOut    []string // the private repositories that were not named
	hasPrivate bool
}

// choose leaves a private repository out unless it is named itself. Naming its owner is not enough.
func (site Site) choose(ctx context.Context, archive *read.Archive) (choice, error) {
	c := choice{mode: mode{Static: true, NoHistory: !site.History, quotable: map[string]bool{}}}
	filter, err := archive.Resolve(ctx, site.Filter)
	if err != nil {
		return c, err
	}
	named := filter.Named()
	all, err := archive.Audiences(ctx)
	for _, a := range all {
		itself := slices.Contains(named, a.Repo)
		ownsIt := func(name string) bool { return strings.EqualFold(name, path.Dir(a.Repo)) }
		inScope := len(named) == 0 || slices.ContainsFunc(named, ownsIt)
		switch {
		case itself || inScope && !a.Private:
			c.repos, c.hasPrivate = append(c.repos, a.Repo), c.hasPrivate || a.Private
		case inScope:
			c.leftOut = append(c.leftOut, a.Repo)
		}
		for _, name := range append(a.Former, a.Repo) {
			// Two repositories can have had one name.
			allowed, seen := c.quotable[strings.ToLower(name)]
			c.quotable[strings.ToLower(name)] = (a.Public || itself) && (allowed || !seen)
		}
	}
	slices.Sort(c.repos)
	return c, err
}
