package web

import (
	"bytes"
	"cmp"
	"mime"
	"net/http"
	"slices"
	"strings"

	"github.com/prarchive/prarchive/cmd/prarchive/web/draw"
	"github.com/prarchive/prarchive/store/report"
	"github.com/prarchive/prarchive/store/tabular"
)

// withHistory is the report that quotes what was edited away or deleted.
const withHistory = "edited-and-deleted"

func (s *server) reports(v *request) error {
	all := slices.DeleteFunc(report.All(), func(r report.Report) bool { return s.NoHistory && r.Name == withHistory })
	return render(v, http.StatusOK, "reports", "Reports", all)
}

type reportPage struct {
	report.Report
	Groupings  []string
	Shortfalls []string
	Plot       *draw.Plot
	Columns    []cell
	Rows       [][]cell
	Total      int
	SQLText    string
}

func reportScope(v *request, chosen report.Report) (scope report.Scope, err error) {
	one := func(name string) []string {
		return slices.DeleteFunc([]string{v.field(name)}, func(s string) bool { return s == "" })
	}
	scope = report.Scope{
		Repos: v.repos(), Authors: one("author"), Bases: one("base"), Labels: one("label"), Paths: one("path"), Releases: one("release"),
		WorkingHours: v.query.Has("working_hours") && chosen.CountsHours(),
	}
	for i, author := range scope.Authors {
		scope.Authors[i] = strings.TrimPrefix(author, "@")
	}
	if chosen.Groups() {
		scope.By = report.Grouping(v.field("by"))
	}
	scope.Since, scope.Until, err = v.period("")
	return scope, err
}

func (s *server) report(v *request) error {
	chosen, ok := report.Find(v.PathValue("name"))
	if !ok {
		return errNoPage
	}
	scope, err := reportScope(v, chosen)
	if err != nil {
		return err
	}
	page := reportPage{Report: chosen}
	if page.SQLText, err = chosen.Query(scope); err != nil {
		return badInput{err}
	}
	found := &result{links: v.links}
	if err := s.archive.Query(v.Context(), page.SQLText, nil, found); err != nil {
		return err
	}
	if v.field("format") == "csv" {
		return download(v, chosen, found)
	}
	if page.Shortfalls, err = s.archive.Texts(v.Context(), chosen.Shortfalls(scope)); err != nil {
		return err
	}
	for _, by := range report.Groupings {
		page.Groupings = append(page.Groupings, string(by))
	}
	page.Plot, page.Total = found.plot(chosen.Name, scope.Until), len(found.rows)
	page.Columns, page.Rows = found.table(v.repo.Name, barColumns[chosen.Name])
	return render(v, http.StatusOK, "report", chosen.Question, page)
}

func download(v *request, chosen report.Report, found *result) error {
	var file bytes.Buffer
	out := tabular.New(&file, tabular.CSV, tabular.Options{})
	err := out.Header(found.columns)
	for _, row := range found.rows {
		err = cmp.Or(err, out.Row(row))
	}
	if err := cmp.Or(err, out.Close()); err != nil {
		return err
	}
	name := strings.ReplaceAll(cmp.Or(v.repo.Name, "all"), "/", "-") + "-" + chosen.Name + ".csv"
	v.out.Header().Set("Content-Type", "text/csv; charset=utf-8")
	v.out.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
	_, _ = file.WriteTo(v.out) // A visitor who has left needs no error page.
	return nil
}
