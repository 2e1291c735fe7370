package web

import (
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/prarchive/prarchive/store/report"
)

// This file says which filters go along from one page to the next. One goes along only where it means the same.

// sharedFilters choose pull requests alike on lists and on reports.
var sharedFilters = []string{"repo", "author", "label", "base", "release"}

// carried gives the page's filters, with its dates under names that say what they are dates of.
func (c chrome) carried() url.Values {
	carried := url.Values{}
	for name, values := range c.Form {
		switch {
		case name == "since" || name == "until":
			if c.dates != "" {
				carried[string(c.dates)+"_"+name] = values
			}
		case slices.Contains(sharedFilters, name) || datedFilter.MatchString(name):
			carried[name] = values
		}
	}
	return carried
}

var datedFilter = regexp.MustCompile(`^(?:opened|landed)_(?:since|until)$`)

// carryTo gives the address of a page whose fields since and until are about some date, and which may also have fields
// of their own for others.
func (c chrome) carryTo(page string, dates report.Date, others bool) string {
	carried := c.carried()
	c.Form = url.Values{}
	for name, values := range carried {
		if end, ok := strings.CutPrefix(name, string(dates)+"_"); ok {
			c.Form[end] = values
		} else if others || !datedFilter.MatchString(name) {
			c.Form[name] = values
		}
	}
	return c.With(page)
}

// Tab gives the address of a page in the navigation.
func (c chrome) Tab(page string) string {
	switch {
	case c.Static:
		return c.Base + "/" + page
	case page == "pulls" && (c.Page == "list" || c.Page == "pull"):
		return c.With(page, "page", c.Form.Get("page"))
	case page == "pulls":
		return c.carryTo(page, report.Opened, true)
	case page == "reports":
		return c.carryTo(page, "", true)
	}
	repo := c.Form.Get("repo")
	c.Form = url.Values{}
	return c.With(page, "repo", repo)
}

// Report gives the address of a report.
func (c chrome) Report(r report.Report) string {
	if c.Static {
		return c.Base + "/reports/" + r.Name
	}
	return c.carryTo("reports/"+r.Name, r.Period, false)
}

// Carried words the filters that go along to the reports.
func (c chrome) Carried() (all []string) {
	carried := c.carried()
	for _, name := range slices.Sorted(maps.Keys(carried)) {
		all = append(all, spaced(name)+": "+strings.Join(carried[name], ", "))
	}
	return all
}

// DropsDates reports whether a report cannot take some of the dates that are carried.
func (c chrome) DropsDates(r report.Report) bool {
	for name := range c.carried() {
		if datedFilter.MatchString(name) && !strings.HasPrefix(name, string(r.Period)+"_") {
			return true
		}
	}
	return false
}
