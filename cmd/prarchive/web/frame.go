package web

import (
	"bytes"
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/prarchive/prarchive/store/ledger"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/report"
)

// frame is what every page's template gets.
type frame[T any] struct {
	chrome
	Data T
}

// chrome is the part of a frame that all pages have alike.
type chrome struct {
	mode
	Page, Title, Repo string
	Base              string // see request.base
	Form              url.Values
	To                *links
	Seal              ledger.Mark // zero on a page that does not show it
	dates             report.Date
}

func render[T any](v *request, status int, page, title string, data T) error {
	var drawn bytes.Buffer
	f := frame[T]{chrome{v.links.mode, page, title, v.repo.Name, v.base(), v.query, v.links, ledger.Mark{}, v.dates},
		data}
	// On every page of a site, the seal would have them all written again each night.
	if !f.Static || page == "home" {
		var err error
		if f.Seal, err = v.links.archive.Seal(v.Context()); err != nil {
			return err
		}
	}
	if err := cmp.Or(pages()[page].ExecuteTemplate(&drawn, "layout.html", f), v.links.err); err != nil {
		return err
	}
	v.out.Header().Set("Content-Type", "text/html; charset=utf-8")
	v.out.WriteHeader(status)
	_, _ = drawn.WriteTo(v.out) // A visitor who has left needs no error page.
	return nil
}

// With gives the address of a page below Base with the present filters, and with some replaced.
// Names and values alternate, and an empty value removes its name.
func (c chrome) With(page string, changes ...string) string {
	query := maps.Clone(c.Form)
	query.Del("page")
	for change := range slices.Chunk(changes, 2) {
		query.Set(change[0], change[1])
		if change[1] == "" {
			query.Del(change[0])
		}
	}
	return strings.TrimSuffix(c.Base+"/"+page+"?"+query.Encode(), "?")
}

// Only gives the address of the list with one more filter. A static site has no such lists, and searches instead.
func (c chrome) Only(name, value string) string {
	if c.Static {
		return strings.Replace(c.With("search", name, value, "repo", c.Repo, "state", "", "landing", "", "reverted", "",
			"verdict", ""), c.Base, everywhere, 1)
	}
	return c.With("pulls", name, value)
}

// input is a field of a form. With Options it is a menu.
type input struct {
	Label, Name, Type, Value string
	Options                  []string
}

// Input describes a field with its present value.
func (c chrome) Input(label, name, kind string) input {
	value := c.Form.Get(name)
	// A date control shows nothing of a year or a month alone, and the filter would be lost with the next submission.
	if first, last, ok := model.ParsePeriod(value); ok && kind == "date" {
		value = first.Day()
		if strings.HasSuffix(name, "until") {
			value = last.Day()
		}
	}
	return input{label, name, kind, value, nil}
}

// Menu is Input for a field with a choice of values.
func (c chrome) Menu(label, name string, options []string) input {
	return input{label, name, "", c.Form.Get(name), options}
}
