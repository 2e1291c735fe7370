package page

import (
	"regexp"

	"github.com/prarchive/prarchive/store/model"
)

// List is one page of a repository's open pull requests.
type List struct {
	Repo    model.Repo
	Numbers []int
	More    bool // another page follows
}

var listTitle = regexp.MustCompile(`^Pull [Rr]equests · ([\w.-]+/[\w.-]+)`)

// ParseList reads the Rails list, or the React one.
func ParseList(text []byte) (List, error) {
	d, err := Parse(text)
	if err != nil {
		return List{}, err
	}
	match := listTitle.FindStringSubmatch(words(d.landmarks.title))
	if match == nil {
		return List{}, unreadable("its title, %.80q, is not that of a list of pull requests. "+
			"If the repository is not public, use a token", words(d.landmarks.title))
	}
	list := List{Repo: d.repo(match[1]), More: d.Find("a.next_page, .paginate-container a[rel=next]").Length() > 0}
	for _, row := range d.Find(".js-issue-row").Nodes {
		if number := anchorID(row, "issue_"); number > 0 {
			list.Numbers = append(list.Numbers, int(number))
		}
	}
	if react := d.embedded().Payload.List; react != nil {
		list.More = react.Page < react.Pages
		for _, result := range react.Results {
			list.Numbers = append(list.Numbers, result.Number)
		}
	}
	return list, nil
}
