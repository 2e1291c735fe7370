package story

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/prarchive/prarchive/store/backport"
	"github.com/prarchive/prarchive/store/issue"
	"github.com/prarchive/prarchive/store/model"
)

// Issue is one that a pull request closes. All but its Closing is empty if it could not be read.
type Issue struct {
	model.Closing
	URL    string     `json:"url"`
	Title  string     `json:"title"`
	Author string     `json:"author,omitzero"`
	State  string     `json:"state,omitzero"`
	GoneAt model.Time `json:"gone_at,omitzero"`
	Text

	visibility model.Visibility
}

// IssuesOf joins what a pull request closes with its copies of those issues.
func IssuesOf(host string, closes []model.Closing, copies []issue.Version) (all []Issue) {
	for _, c := range closes {
		one := Issue{Closing: c, URL: model.Address(host, fmt.Sprintf("/%s/issues/%d", c.Repo, c.Number))}
		for _, v := range copies {
			switch {
			case !issue.Same(v.Ref, c.Ref):
			case v.Earlier:
				one.Earlier = append(one.Earlier, Wording{Body: v.Body, WrittenAt: v.UpdatedAt})
			default:
				one.Title, one.Body, one.State, one.GoneAt = v.Title, v.Body, string(v.State), v.GoneAt
				one.Author, one.visibility = v.Author.Name(), v.Visibility
				if v.AuthorGone {
					one.Author = model.Account{}.Name()
				}
			}
		}
		all = append(all, one)
	}
	return all
}

// WithoutHistory leaves out what was edited away or deleted.
func (i Issue) WithoutHistory() Issue {
	i.Earlier = nil
	if i.GoneAt != "" {
		i.Title, i.Body, i.Author = "", "", ""
	}
	return i
}

// AddLinks adds the closed issues and the backports. A story of the past has no issues, whose history is not archived.
func (s *Story) AddLinks(issues []Issue, backports []backport.Outcome) {
	if s.At == "" {
		s.Closes = issues
	}
	s.Backports = slices.DeleteFunc(backports, func(b backport.Outcome) bool { return s.At != "" && b.At > s.At })
	for i := 0; s.At != "" && i < len(s.Backports); i++ {
		s.Backports[i].ReleasedIn, s.Backports[i].Reverted, s.Backports[i].Closed = "", false, false
	}
}

// Related is one line about another change. Its Ref has no number if that is a bare commit.
type Related struct {
	model.Ref
	Label, Name, Text string
}

// Related says in words what the pull request is a backport of, and where it has been backported.
func (s *Story) Related() (all []Related) {
	for _, b := range s.Backports {
		all = append(all, RelatedBy(s.Ref, b))
	}
	return all
}

// RelatedBy words a backport as seen from one of its ends.
func RelatedBy(own model.Ref, b backport.Outcome) Related {
	if b.By == own {
		return Related{b.Of, "Backport of", NameIn(own.Repo, b.Of, ""), "(evidence: " + b.Evidence + ")"}
	}
	text := "to " + cmp.Or(b.Branch, "another branch")
	switch {
	case b.Closed:
		text += ", closed without landing"
	case !b.Landed:
		text += ", not landed yet"
	case b.ReleasedIn != "":
		text += ", released in " + b.ReleasedIn
	}
	if b.Reverted {
		text += ", and reverted there"
	}
	return Related{b.By, "Backported by", NameIn(own.Repo, b.By, b.SHA), text}
}
