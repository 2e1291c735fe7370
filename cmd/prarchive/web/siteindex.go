package web

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/prarchive/prarchive/store/derive"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/story"
	"github.com/prarchive/prarchive/store/tabular"
)

// searchIndex writes what search.js looks through. Each part has a fixed range of numbers,
// so that a change rewrites only one.
type searchIndex struct {
	out     *siteFolder
	kept    map[indexPart]map[int]bool // the numbers whose entries in the last run's parts are still right
	changed map[indexPart]bool         // they have an entry that is not right any more
	done    map[indexPart]bool
	pulls   []indexedPull // those of the part that is being filled
}

func newSearchIndex(out *siteFolder) searchIndex {
	return searchIndex{
		out: out, kept: map[indexPart]map[int]bool{}, changed: map[indexPart]bool{}, done: map[indexPart]bool{},
	}
}

const numbersInPart = 200

type indexPart struct {
	Repo  string `json:"repo"`
	File  string `json:"file"`
	place int
}

func partOf(ref model.Ref) indexPart {
	place := ref.Number / numbersInPart
	return indexPart{ref.Repo, fmt.Sprintf("%s/%d.js", ref.Repo, place), place}
}

func (p indexPart) path() string { return searchFolder + p.File }

const searchFolder = "-/search/"

type indexedPull struct {
	model.Ref
	Title     string        `json:"title"`
	State     string        `json:"state"`
	Author    string        `json:"author"`
	Opened    string        `json:"opened"`
	Labels    []string      `json:"labels"`
	Milestone string        `json:"milestone"`
	Release   string        `json:"release"`
	Base      string        `json:"base"`
	Draft     bool          `json:"draft"`
	Landed    bool          `json:"landed"`
	Hashes    []string      `json:"hashes"`
	Texts     []indexedText `json:"texts"`
}

type indexedText struct {
	Anchor string `json:"anchor"`
	Text   string `json:"text"`
}

func (x *searchIndex) keep(ref model.Ref) {
	part := partOf(ref)
	if x.kept[part] == nil {
		x.kept[part] = map[int]bool{}
	}
	x.kept[part][ref.Number] = true
}

// add takes the stories in the order of their repositories and numbers.
func (x *searchIndex) add(s *story.Story) error {
	if len(x.pulls) > 0 && partOf(x.pulls[0].Ref) != partOf(s.Ref) {
		if err := x.flush(partOf(x.pulls[0].Ref)); err != nil {
			return err
		}
	}
	p := indexedPull{
		s.Ref, tabular.Line(s.Title), s.State, s.Author, s.CreatedAt.Day(), s.Labels, s.Milestone,
		cmp.Or(s.Landing, &story.Landing{}).ReleasedIn, s.BaseRef, isDraft(s), s.Landing != nil,
		slices.Compact(slices.Sorted(slices.Values(s.Hashes()))), nil,
	}
	addText := func(anchor, before string, t story.Text) {
		for _, w := range append([]story.Wording{{Body: before + t.Body}}, t.Earlier...) {
			if text := strings.Join(strings.Fields(w.Body), " "); text != "" {
				p.Texts = append(p.Texts, indexedText{anchor, tabular.Line(text)})
			}
		}
	}
	addText(model.PullAnchor, s.Title+" ", s.Text)
	for _, one := range s.Closes {
		addText(fmt.Sprint("closes-", one.Number), one.Title+" ", one.Text)
	}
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

// isDraft is also true of a draft that was closed.
func isDraft(s *story.Story) (draft bool) {
	for _, span := range s.States {
		draft = span.Name == derive.Draft || draft && span.Name == string(model.Closed)
	}
	return draft
}

// flush writes a part, from the entries that were added and those that are kept.
func (x *searchIndex) flush(part indexPart) error {
	pulls := x.pulls
	x.pulls, x.done[part] = nil, true
	if kept := x.kept[part]; kept != nil {
		var old []indexedPull
		script, err := x.out.root.ReadFile(part.path())
		if err == nil {
			err = json.Unmarshal(bytes.TrimRight(bytes.TrimPrefix(script, []byte("searchPulls(")), ");\n"), &old,
				jsontext.AllowInvalidUTF8(true))
		}
		if err != nil {
			return fmt.Errorf("cannot read the search index: %w. Run site again, and it draws everything", err)
		}
		pulls = append(pulls, slices.DeleteFunc(old, func(p indexedPull) bool { return !kept[p.Number] })...)
		slices.SortFunc(pulls, func(a, b indexedPull) int { return a.Number - b.Number })
	}
	return putCall(x.out, part.File, "searchPulls", pulls)
}

func (x *searchIndex) finish() error {
	if len(x.pulls) > 0 {
		if err := x.flush(partOf(x.pulls[0].Ref)); err != nil {
			return err
		}
	}
	for part := range x.changed {
		if x.kept[part] != nil && !x.done[part] {
			if err := x.flush(part); err != nil {
				return err
			}
		}
	}
	for part := range x.kept {
		x.done[part] = true
	}
	script, err := files.ReadFile("static/search.js")
	if err != nil {
		return err
	}
	if err := x.out.Put(searchFolder+"search.js", script); err != nil {
		return err
	}
	return putCall(x.out, "parts.js", "searchParts", slices.SortedFunc(maps.Keys(x.done), func(a, b indexPart) int {
		return cmp.Or(strings.Compare(a.Repo, b.Repo), a.place-b.place)
	}))
}

// putCall writes a script that calls a function of search.js with some data.
func putCall[T any](out *siteFolder, file, function string, data []T) error {
	encoded, err := json.Marshal(data, jsontext.EscapeForHTML(true), jsontext.EscapeForJS(true),
		jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return err
	}
	return out.Put(searchFolder+file, fmt.Appendf(nil, "%s(%s);\n", function, encoded))
}
