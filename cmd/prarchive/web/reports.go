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

func (s *server) reports(v *request) error {
	all := slices.DeleteFunc(slices.Clone(report.All), func(r report.Report) bool {
		return s.NoHistory && r.QuotesHistory
	})
	return render(v, http.StatusOK, "reports", "Reports", all)
}

type reportPage struct {
	report.Report
	Groupings        []string
	Shortfalls       []string
	Plot             *draw.Plot
	Columns          []cell
	Rows             [][]cell
	Total            int
	SQLText          string
	Counts, WhyEmpty string // the definition with these options, and why there are no rows
}

func (s *server) reportOptions(v *request, chosen report.Report) (o report.Options, err error) {
	if o.Filter, err = v.filter("author", "base", "label", "path", "release"); err != nil {
		return o, err
	}
	if o.Filter, err = s.archive.Resolve(v.Context(), o.Filter); err != nil {
		return o, err
	}
	o.WorkingHours = v.query.Has("working_hours") && chosen.CountsHours
	o.Everyone, o.Each = v.query.Has("everyone"), v.query.Has("each") && chosen.HasEach
	if chosen.Groups() {
		o.Compare = v.query.Has("compare")
		o.By = report.Grouping(v.field("by"))
	}
	o.Period, err = v.period("")
	return o, err
}

func (s *server) report(v *request) error {
	chosen, ok := report.Find(v.PathValue("name"))
	if !ok {
		return errNoPage
	}
	options, err := s.reportOptions(v, chosen)
	if err != nil {
		return err
	}
	page := reportPage{Report: chosen, Counts: chosen.Definition(options)}
	if page.SQLText, err = chosen.Query(options); err != nil {
		return badInput{err}
	}
	found, err := s.ask(v, page.SQLText)
	if err != nil {
		return err
	}
	if v.field("format") == "csv" {
		return download(v, chosen.Name, &found.Rows)
	}
	shortfalls, err := s.ask(v, chosen.Shortfalls(options))
	if err != nil {
		return err
	}
	for _, row := range shortfalls.All {
		page.Shortfalls = append(page.Shortfalls, tabular.Text(row[0]))
	}
	if len(found.All) == 0 {
		if page.WhyEmpty, err = chosen.WhyEmpty(v.Context(), s.forReports(), options); err != nil {
			return err
		}
	}
	for _, by := range report.Groupings {
		page.Groupings = append(page.Groupings, string(by))
	}
	if page.Plot, err = s.plot(v, chosen, options, found); err != nil {
		return err
	}
	page.Total, v.dates = len(found.All), chosen.Period
	page.Columns, page.Rows = found.table(v.repo.Name, barColumns[chosen.Name], options.WorkingHours)
	return render(v, http.StatusOK, "report", chosen.Question, page)
}

func download(v *request, name string, found *tabular.Rows) error {
	var file bytes.Buffer
	if err := found.Send(tabular.New(&file, tabular.CSV, tabular.Options{})); err != nil {
		return err
	}
	name = strings.ReplaceAll(cmp.Or(v.repo.Name, "all"), "/", "-") + "-" + name + ".csv"
	v.out.Header().Set("Content-Type", "text/csv; charset=utf-8")
	v.out.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
	_, _ = file.WriteTo(v.out) // A visitor who has left needs no error page.
	return nil
}
