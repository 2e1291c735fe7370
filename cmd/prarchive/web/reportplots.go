package web

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/prarchive/prarchive/cmd/prarchive/web/draw"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/report"
	"github.com/prarchive/prarchive/store/tabular"
)

// plotted is how some columns of a report are drawn.
type plotted struct {
	how     draw.Scale
	columns []string
}

// overTime has the reports that are plotted, if they have a row for each step of time.
var overTime = map[string]plotted{
	"cycle-time":      {draw.Hours, []string{"median_hours", "p90_hours"}},
	"first-response":  {draw.Hours, []string{"median_hours", "p90_hours"}},
	"first-review":    {draw.Hours, []string{"median_hours", "p90_hours"}},
	"time-to-release": {draw.Hours, []string{"median_hours", "p90_hours"}},
	"verdicts": {draw.Counts, []string{
		"approved", "changed_after_approval", "unknown", "outsiders_only", "unapproved", "self_approved",
	}},
	"throughput":      {draw.Counts, []string{"opened", "merged", "closed"}},
	"bots-and-people": {draw.Counts, []string{"comments_by_people", "comments_by_bots"}},
}

// plot gives nil unless the report is over time. Unless a step was asked for, it takes one that suits the span.
func (s *server) plot(v *request, chosen report.Report, o report.Options, found *result) (_ *draw.Plot, err error) {
	if chosen.Name == "milestone-burndown" {
		return found.burndown(o.Until), nil
	}
	shown, ok := overTime[chosen.Name]
	if !ok || o.Compare || len(found.All) == 0 || o.By != "" && !o.By.ByTime() {
		return nil, nil
	}
	if o.By == "" {
		if found, o.By, err = s.stepped(v, chosen, o, found); err != nil {
			return nil, err
		}
	}
	return found.plot("By "+string(o.By), shown), nil
}

// stepped gives a report's rows by the step that suits the span of its rows by the month.
func (s *server) stepped(
	v *request, chosen report.Report, o report.Options, monthly *result,
) (*result, report.Grouping, error) {
	o.By = monthly.step()
	if o.By == report.Month {
		return monthly, o.By, nil
	}
	found, err := s.askReport(v, chosen, o)
	return found, o.By, err
}

func (s *server) askReport(v *request, chosen report.Report, o report.Options) (*result, error) {
	query, err := chosen.Query(o)
	if err != nil {
		return nil, err
	}
	return s.ask(v, query)
}

// step keeps a plot of rows by the month to about forty points.
func (r *result) step() report.Grouping {
	var years []string
	for _, row := range r.All {
		if month := tabular.Text(row[0]); month != "" {
			years = append(years, month[:min(len(month), len("2006"))])
		}
	}
	if len(years) == 0 {
		return report.Month
	}
	first, _ := strconv.Atoi(slices.Min(years)) // A month starts with its year.
	last, _ := strconv.Atoi(slices.Max(years))
	switch {
	case last-first > 10:
		return report.Year
	case last-first > 3:
		return report.Quarter
	}
	return report.Month
}

func (r *result) plot(title string, shown plotted) *draw.Plot {
	var all []draw.Series
	for _, column := range shown.columns {
		s := draw.Series{Name: strings.ReplaceAll(strings.TrimSuffix(column, "_hours"), "_", " ")}
		for _, row := range r.All {
			if value, ok := numeric(r.Get(row, column)); ok && row[0] != nil {
				s.Points = append(s.Points, draw.Point{Label: tabular.Text(row[0]), Value: value})
			}
		}
		if shown.how != draw.Hours {
			s = draw.Filled(s)
		}
		all = append(all, s)
	}
	return draw.NewPlot(title, shown.how, all...)
}

// burndown plots milestones as steps: those that still have something open, and then those that moved last.
func (r *result) burndown(until model.Time) *draw.Plot {
	const most = 4
	var all []draw.Series
	for _, row := range r.All {
		get := func(column string) tabular.Value { return r.Get(row, column) }
		if name := tabular.Text(get("milestone")); len(all) == 0 || all[len(all)-1].Name != name {
			all = append(all, draw.Series{Name: name})
		}
		open, _ := numeric(get("open"))
		change, _ := numeric(get("change"))
		s, week := &all[len(all)-1], tabular.Text(get("week"))
		s.Points = append(s.Points, draw.Point{Label: week, Value: open - change}, draw.Point{Label: week, Value: open})
	}
	last := func(s draw.Series) draw.Point { return s.Points[len(s.Points)-1] }
	slices.SortStableFunc(all, func(a, b draw.Series) int {
		return cmp.Or(cmp.Compare(min(last(b).Value, 1), min(last(a).Value, 1)),
			strings.Compare(last(b).Label, last(a).Label))
	})
	all = all[:min(len(all), most)]
	end := min(until, model.TimeOf(time.Now())).Day()
	for _, s := range all {
		end = max(end, last(s).Label)
	}
	// A milestone stays as it is until the end of the plot.
	for i, s := range all {
		if last(s).Value > 0 && end > last(s).Label {
			all[i].Points = append(all[i].Points, draw.Point{Label: end, Value: last(s).Value})
		}
	}
	return draw.NewPlot("Open pull requests in the latest milestones", draw.Counts, all...)
}
