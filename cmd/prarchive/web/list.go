package web

import (
	"errors"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/words"
)

const listLength = 50

var states = []string{"open", "draft", "merged", "closed"}

type listPage struct {
	store.List
	Form     url.Values
	States   []string
	Filtered bool
	Older    string // the address of the next page
}

func (s *server) list(v *request) error {
	filter, err := listFilter(v)
	if err != nil {
		return err
	}
	list, err := s.archive.List(v.Context(), filter)
	if err != nil {
		return err
	}
	form := v.URL.Query()
	maps.DeleteFunc(form, func(_ string, values []string) bool { return values[0] == "" })
	page := listPage{List: list, Form: form, States: states, Filtered: len(form) > 0}
	if list.More {
		older := maps.Clone(form)
		older.Set("before", strconv.Itoa(list.Rows[len(list.Rows)-1].Number))
		page.Older = "?" + older.Encode()
	}
	return render(v, http.StatusOK, "list", "Pull requests", page)
}

func listFilter(v *request) (f store.ListFilter, err error) {
	field := func(name string) string { return strings.TrimSpace(v.FormValue(name)) }
	f = store.ListFilter{
		Repo: v.repo.Name, State: field("state"), Author: strings.TrimPrefix(field("author"), "@"), Label: field("label"), Milestone: field("milestone"),
		Reverted: field("reverted") != "", ForcePushedAfterApproval: field("force_pushed") != "", History: field("history") != "", Limit: listLength,
	}
	if f.State != "" && !slices.Contains(states, f.State) {
		return f, badInput{errors.New("state is one of " + strings.Join(states, ", "))}
	}
	if before := field("before"); before != "" {
		if f.Before, err = strconv.Atoi(before); err != nil {
			return f, badInput{errors.New("before needs a pull request's number")}
		}
	}
	if typed := field("q"); typed != "" {
		if f.Words, err = words.Parse(typed); err != nil {
			return f, badInput{err}
		}
	}
	f.Since, f.Until, err = v.period()
	return f, err
}
