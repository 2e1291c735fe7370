package web

import (
	"errors"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/prarchive/prarchive/store/read"
)

const (
	listLength       = 50
	staticListLength = 200
)

var (
	states   = []string{"open", "draft", "merged", "closed", "gone"}
	verdicts = []string{"approved", "outsiders_only", "changed_after_approval", "unapproved", "unknown"}
	checks   = []string{"success", "failure", "pending", "none"}
	landings = []string{"any", "merged", "commit", "patch", "none"}
)

type listPage struct {
	read.List
	Named                              []read.Listed // those whose number was searched for
	States, Verdicts, Checks, Landings []string
	First, Last                        int    // the places of this page's rows among all
	Newer, Older                       string // the numbers of the pages beside this one
	MoreFilters                        bool   // one of those that are folded away is set
	Findable                           bool   // the search could be a hash or a path
}

var (
	numberSought = regexp.MustCompile(`^([\w.-]+/[\w.-]+)?#?(\d{1,9})$`)
	hashOrPath   = regexp.MustCompile(`^(?:[0-9a-fA-F]{6,64}|\S*[/.]\S+)$`)
)

func (s *server) list(v *request) error {
	if to := pastedPath(v.field("q"), v.links.github()); to != "" {
		return v.redirect(to)
	}
	if qualifiers(v.query) {
		return v.redirect(v.base() + "/pulls?" + v.query.Encode())
	}
	f, err := listFilter(v)
	if err != nil {
		return err
	}
	page := listPage{States: states, Verdicts: verdicts, Checks: checks, Landings: landings, Findable: hashOrPath.MatchString(v.field("q"))}
	if page.List, err = s.archive.List(v.Context(), f); err != nil {
		return err
	}
	if page.Named, err = s.named(v); err != nil {
		return err
	}
	page.First, page.Last = f.Offset+1, f.Offset+len(page.Rows)
	if f.Offset > 0 {
		page.Newer = strconv.Itoa(f.Offset / f.Limit)
	}
	if page.More {
		page.Older = strconv.Itoa(f.Offset/f.Limit + 2)
	}
	page.MoreFilters = slices.ContainsFunc(strings.Fields("verdict checks landing release base landed_since landed_until reverted force_pushed history"), v.query.Has)
	return render(v, http.StatusOK, "list", "Pull requests", page)
}

// named gives the pull requests that a search such as #123 names, whatever the other filters are.
func (s *server) named(v *request) ([]read.Listed, error) {
	match := numberSought.FindStringSubmatch(v.field("q"))
	if match == nil {
		return nil, nil
	}
	f := read.ListFilter{Repo: match[1], Limit: listLength}
	if f.Repo == "" {
		f.Repos = v.repos()
	}
	if f.Number, _ = strconv.Atoi(match[2]); f.Number == 0 { // The pattern allows at most nine digits.
		return nil, nil
	}
	list, err := s.archive.List(v.Context(), f)
	return list.Rows, err
}

func listFilter(v *request) (f read.ListFilter, err error) {
	f = read.ListFilter{
		Repo: v.repo.Name, Author: strings.TrimPrefix(v.field("author"), "@"), Label: v.field("label"), Milestone: v.field("milestone"),
		Base: v.field("base"), Release: v.field("release"), Reverted: v.query.Has("reverted"), ForcePushedAfterApproval: v.query.Has("force_pushed"),
		History: v.query.Has("history"), WithoutGone: v.links.NoHistory, Limit: listLength,
	}
	if f.Repo == "" {
		f.Repos = v.repos()
	}
	if v.links.Static {
		f.Limit = staticListLength
	}
	var errs [9]error
	var page int
	f.State, errs[0] = v.choice("state", states)
	f.Verdict, errs[1] = v.choice("verdict", verdicts)
	f.Checks, errs[2] = v.choice("checks", checks)
	f.Landing, errs[3] = v.choice("landing", landings)
	f.Before, errs[4] = v.count("before")
	f.Number, errs[5] = v.count("number")
	page, errs[6] = v.count("page")
	f.Since, f.Until, errs[7] = v.period("")
	f.LandedSince, f.LandedUntil, errs[8] = v.period("landed_")
	f.Offset = max(page-1, 0) * f.Limit
	if typed := v.field("q"); typed != "" {
		if f.Words, err = read.ParseWords(typed); err != nil {
			return f, badInput{err}
		}
	}
	return f, errors.Join(errs[:]...)
}
