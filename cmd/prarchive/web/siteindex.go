package web

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/story"
	"github.com/prarchive/prarchive/store/tabular"
)

// searchIndex writes what search.js looks through. Each part has a fixed range of numbers,
// so that a change rewrites only one.
type searchIndex struct {
	out   *siteFolder
	parts []indexPart
	pulls []indexedPull // those of the last part
}

const numbersInPart = 200

type indexPart struct {
	Repo string `json:"repo"`
	File string `json:"file"`
}

type indexedPull struct {
	model.Ref
	Title     string        `json:"title"`
	State     string        `json:"state"`
	Author    string        `json:"author"`
	Opened    string        `json:"opened"`
	Labels    []string      `json:"labels"`
	Milestone string        `json:"milestone"`
	Release   string        `json:"release"`
	Texts     []indexedText `json:"texts"`
}

type indexedText struct {
	Anchor string `json:"anchor"`
	Text   string `json:"text"`
}

// add takes the stories in the order of their repositories and numbers.
func (x *searchIndex) add(s *story.Story) error {
	part := indexPart{s.Repo, fmt.Sprintf("%s/%d.js", s.Repo, s.Number/numbersInPart)}
	if len(x.parts) == 0 || x.parts[len(x.parts)-1] != part {
		if err := x.flush(); err != nil {
			return err
		}
		x.parts = append(x.parts, part)
	}
	p := indexedPull{
		s.Ref, tabular.Line(s.Title), s.State, s.Author, day(s.CreatedAt), s.Labels, s.Milestone,
		cmp.Or(s.Landing, &story.Landing{}).ReleasedIn, nil,
	}
	addText := func(anchor, before string, t story.Text) {
		for _, w := range append([]story.Wording{{Body: before + t.Body}}, t.Earlier...) {
			if text := strings.Join(strings.Fields(w.Body), " "); text != "" {
				p.Texts = append(p.Texts, indexedText{anchor, tabular.Line(text)})
			}
		}
	}
	addText(model.PullAnchor, s.Title+" ", s.Text)
	for e := range s.Entries {
		if e.Kind == model.Committed {
			addText(e.Anchor, e.Subject+" ", e.Text)
		} else if e.Written() {
			addText(e.Anchor, "", e.Text)
		}
	}
	x.pulls = append(x.pulls, p)
	return nil
}

func (x *searchIndex) flush() error {
	if len(x.pulls) == 0 {
		return nil
	}
	pulls := x.pulls
	x.pulls = nil
	return putCall(x.out, x.parts[len(x.parts)-1].File, "searchPulls", pulls)
}

func (x *searchIndex) finish() error {
	script, err := files.ReadFile("static/search.js")
	if err != nil {
		return err
	}
	if err := x.flush(); err != nil {
		return err
	}
	if err := x.out.Put("-/search/search.js", script); err != nil {
		return err
	}
	return putCall(x.out, "parts.js", "searchParts", x.parts)
}

// putCall writes a script that calls a function of search.js with some data.
func putCall[T any](out *siteFolder, file, function string, data []T) error {
	encoded, err := json.Marshal(data, jsontext.EscapeForHTML(true), jsontext.EscapeForJS(true),
		jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return err
	}
	return out.Put("-/search/"+file, fmt.Appendf(nil, "%s(%s);\n", function, encoded))
}
