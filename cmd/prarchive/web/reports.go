package web

import (
	"bytes"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/prarchive/prarchive/cmd/prarchive/web/internal/draw"
	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/report"
	"github.com/prarchive/prarchive/store/tabular"
)

func (s *server) reports(v *request) error {
	return render(v, http.StatusOK, "reports", "Reports", report.All())
}

// shownRows is how many rows a page shows at most. The CSV has them all.
const shownRows = 1000

type reportPage struct {
	report.Report
	Form     url.Values
	Download string
	Plot     *draw.Plot
	Columns  []cell
	Rows     [][]cell
	Total    int
	SQLText  string
}

type cell struct {
	Text, Link string
	Numeric    bool
	Long       bool
	Bar        float64 // a percentage of the column's largest, where it has bars
}

// result collects a report's rows.
type result struct {
	columns []string
	rows    [][]store.Value
}

func (r *result) Header(columns []string) error {
	r.columns = columns
	return nil
}

func (r *result) Row(values []store.Value) error {
	r.rows = append(r.rows, slices.Clone(values))
	return nil
}

func (s *server) report(v *request) (err error) {
	chosen, ok := report.Find(v.PathValue("name"))
	if !ok {
		return errNoPage
	}
	filter := report.Filter{Repo: v.repo.Name}
	if filter.Since, filter.Until, err = v.period(); err != nil {
		return err
	}
	if v.FormValue("format") == "csv" {
		return s.download(v, chosen, filter)
	}
	var found result
	query := chosen.SQL(filter)
	if err := s.archive.Query(v.Context(), query, nil, &found); err != nil {
		return err
	}
	page := reportPage{Report: chosen, Form: v.URL.Query(), Plot: found.plot(chosen.Name), Total: len(found.rows), SQLText: query}
	download := maps.Clone(page.Form)
	download.Set("format", "csv")
	page.Download = "?" + download.Encode()
	page.Columns, page.Rows = found.table(v.repo.Name, barColumns[chosen.Name])
	return render(v, http.StatusOK, "report", chosen.Question, page)
}

func (s *server) download(v *request, chosen report.Report, filter report.Filter) error {
	var file bytes.Buffer
	out := tabular.New(&file, tabular.CSV, tabular.Options{})
	if err := s.archive.Query(v.Context(), chosen.SQL(filter), nil, out); err != nil {
		return err
	}
	if err := out.Close(); err != nil {
		return err
	}
	v.out.Header().Set("Content-Type", "text/csv; charset=utf-8")
	v.out.Header().Set("Content-Disposition", fmt.Sprintf(`attachment; filename="%s-%s.csv"`, strings.ReplaceAll(v.repo.Name, "/", "-"), chosen.Name))
	_, _ = file.WriteTo(v.out) // A visitor who has left needs no error page.
	return nil
}

func numeric(value store.Value) (float64, bool) {
	if n, ok := value.(int64); ok {
		return float64(n), true
	}
	f, ok := value.(float64)
	return f, ok
}

// barColumns names, for reports that compare things, the column that is also drawn as bars.
var barColumns = map[string]string{"review-load": "pull_requests", "size-and-wait": "median_hours_to_merge", "time-under-label": "total_days", "waiting-on": "waiting"}

func (r *result) table(repo, barred string) (columns []cell, rows [][]cell) {
	shown := r.rows[:min(len(r.rows), shownRows)]
	rows = make([][]cell, len(shown))
	for i, name := range r.columns {
		if name == "repo" {
			continue
		}
		head, top := cell{Text: name}, 0.0
		for _, row := range shown {
			value, ok := numeric(row[i])
			head.Numeric, top = head.Numeric || ok, max(top, value)
		}
		columns = append(columns, head)
		for j, row := range shown {
			c := cell{Text: tabular.Text(row[i]), Numeric: head.Numeric, Long: name == "title" || name == "text" || !head.Numeric && name == "pull_requests"}
			if value, _ := numeric(row[i]); name == barred && top > 0 {
				c.Bar = draw.Round(100 * value / top)
			}
			if number, isRef := strings.CutPrefix(c.Text, "#"); name == "number" || name == "reverted_by" && isRef {
				c.Link = "/" + repo + "/pull/" + number
			}
			rows[j] = append(rows[j], c)
		}
	}
	return columns, rows
}

// monthly says, for reports with a row for each month, which columns are plotted.
var monthly = map[string]struct {
	how     draw.Scale
	columns []string
}{
	"cycle-time":      {draw.Hours, []string{"median_hours", "p90_hours"}},
	"first-response":  {draw.Hours, []string{"median_hours", "p90_hours"}},
	"first-review":    {draw.Hours, []string{"median_hours", "p90_hours"}},
	"throughput":      {draw.Counts, []string{"opened", "merged", "closed"}},
	"bots-and-people": {draw.Counts, []string{"comments_by_people", "comments_by_bots"}},
}

func (r *result) plot(name string) *draw.Plot {
	if name == "milestone-burndown" {
		return r.burndown()
	}
	var all []draw.Series
	for _, column := range monthly[name].columns {
		s := draw.Series{Name: strings.ReplaceAll(strings.TrimSuffix(column, "_hours"), "_", " ")}
		for _, row := range r.rows {
			if value, ok := numeric(row[slices.Index(r.columns, column)]); ok {
				s.Points = append(s.Points, draw.Point{Label: tabular.Text(row[0]), Value: value})
			}
		}
		if monthly[name].how == draw.Counts {
			s = draw.Filled(s)
		}
		all = append(all, s)
	}
	return draw.NewPlot("By month", monthly[name].how, all...)
}

// burndown plots the milestones that moved last, as steps.
func (r *result) burndown() *draw.Plot {
	const most = 4
	var all []draw.Series
	for _, row := range r.rows {
		get := func(column string) store.Value { return row[slices.Index(r.columns, column)] }
		if name := tabular.Text(get("milestone")); len(all) == 0 || all[len(all)-1].Name != name {
			all = append(all, draw.Series{Name: name})
		}
		open, _ := numeric(get("open"))
		change, _ := numeric(get("change"))
		s, week := &all[len(all)-1], tabular.Text(get("week"))
		s.Points = append(s.Points, draw.Point{Label: week, Value: open - change}, draw.Point{Label: week, Value: open})
	}
	slices.SortStableFunc(all, func(a, b draw.Series) int {
		return strings.Compare(b.Points[len(b.Points)-1].Label, a.Points[len(a.Points)-1].Label)
	})
	return draw.NewPlot("Open pull requests in the latest milestones", draw.Counts, all[:min(len(all), most)]...)
}
