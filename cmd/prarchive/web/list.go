package web

import (
	"cmp"
	"errors"
	"math"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/read"
	"github.com/prarchive/prarchive/store/report"
	"github.com/prarchive/prarchive/store/tabular"
)

const (
	listLength       = 50
	staticListLength = 200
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
	search, err := v.search()
	if err != nil {
		return err
	}
	if v.field("format") == "csv" {
		return s.listAsCSV(v, search)
	}
	search.Limit, v.dates = listLength, report.Opened
	if v.links.Static {
		search.Limit = staticListLength
	}
	before, beforeErr := v.count("before")
	number, err := v.count("page")
	if err := cmp.Or(beforeErr, err); err != nil {
		return err
	}
	number = max(number, 1)
	part := read.Page{Offset: (number - 1) * search.Limit, Before: before}
	page := listPage{
		States: states, Verdicts: read.Choices("verdict"), Checks: read.Choices("checks"),
		Landings: read.Choices("landing"), Findable: hashOrPath.MatchString(v.field("q")) && search.Words != nil,
		MoreFilters: slices.ContainsFunc(foldedFields, v.query.Has),
	}
	if page.List, err = s.listed(v, search, part); err != nil {
		return err
	}
	if page.Named, err = s.named(v); err != nil {
		return err
	}
	page.First, page.Last = part.Offset+1, part.Offset+len(page.Rows)
	if number > 1 {
		page.Newer = strconv.Itoa(number - 1)
	}
	if page.More {
		page.Older = strconv.Itoa(number + 1)
	}
	return render(v, http.StatusOK, "list", "Pull requests", page)
}

var foldedFields = strings.Fields(
	"verdict checks landing release base landed_since landed_until reverted force_pushed history")

// named gives the pull requests that a search such as #123 names, whatever the other filters are.
func (s *server) named(v *request) ([]read.Listed, error) {
	match := numberSought.FindStringSubmatch(v.field("q"))
	if match == nil {
		return nil, nil
	}
	repos := v.repos()
	if match[1] != "" {
		repos = match[1:2]
	}
	search := read.Search{Limit: listLength}
	if err := errors.Join(search.Filter.Add("repo", repos...), search.Filter.Add("number", match[2])); err != nil {
		return nil, badInput{err}
	}
	list, err := s.archive.List(v.Context(), search, read.Page{})
	// Texts can name a repository that is not archived.
	if errors.Is(err, db.ErrNotFound) {
		return nil, nil
	}
	return list.Rows, err
}

func (s *server) listAsCSV(v *request, search read.Search) error {
	search.Limit = math.MaxInt32
	list, err := s.archive.List(v.Context(), search, read.Page{})
	if err != nil {
		return err
	}
	table := tabular.Rows{Columns: strings.Fields(
		"repo number title state author created_at landed_at verdict checks released_in milestone labels url")}
	for _, r := range list.Rows {
		table.All = append(table.All, []tabular.Value{
			r.Repo, int64(r.Number), r.Title, r.State, r.Author, string(r.CreatedAt), string(r.LandedAt), r.Verdict,
			r.Checks, r.Release, r.Milestone, strings.Join(r.Labels, ", "), r.Ref().PullURL(v.links.github(), ""),
		})
	}
	return download(v, "pulls", &table)
}
