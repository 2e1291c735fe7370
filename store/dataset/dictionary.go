package dataset

import (
	"regexp"
	"strings"
)

// Entry explains a view in plain text, for `schema` and for exports.
type Entry struct {
	View    string        `json:"view"`
	About   string        `json:"about"`
	Columns []EntryColumn `json:"columns"`
	More    string        `json:"more,omitzero"`
}

// EntryColumn explains a column.
type EntryColumn struct {
	Name    string `json:"column"`
	Meaning string `json:"meaning"`
	Type    Type   `json:"type"`
}

// Entry gives the view's explanation without the manual's markup.
func (v View) Entry() Entry {
	e := Entry{View: v.Name, About: withoutMarkup(v.About), More: strings.TrimSpace(withoutMarkup(v.More))}
	for _, c := range v.Columns {
		e.Columns = append(e.Columns, EntryColumn{c.Name, withoutMarkup(c.Meaning), c.Type})
	}
	return e
}

// Holds gives the first sentence of About.
func (e Entry) Holds() string {
	first, _, _ := strings.Cut(e.About, ". ")
	return strings.TrimSuffix(first, ".")
}

// String lays the entry out for a reader.
func (e Entry) String() string {
	text := e.About + "\n"
	for _, c := range e.Columns {
		text += "\n" + c.Name + "\n    " + c.Meaning
	}
	return strings.TrimSpace(text + "\n\n" + e.More)
}

var markup = regexp.MustCompile("\\[([^\\]]*)\\]\\([^)]*\\)|`|\\*\\*|#### |\r")

func withoutMarkup(markdown string) string { return markup.ReplaceAllString(markdown, "$1") }
