package web

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/prarchive/prarchive/cmd/prarchive/web/draw"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/tabular"
)

// monthly says, for reports with a row for each month, which columns are plotted.
var monthly = map[string]struct {
	how     draw.Scale
	columns []string
}{
	"cycle-time":      {draw.Hours, []string{"median_hours", "p90_hours"}},
	"first-response":  {draw.Hours, []string{"median_hours", "p90_hours"}},
	"first-review":    {draw.Hours, []string{"median_hours", "p90_hours"}},
	"time-to-release": {draw.Hours, []string{"median_hours", "p90_hours"}},
	"verdicts":        {draw.Counts, []string{"approved", "changed_after_approval", "unknown", "unapproved"}},
	"throughput":      {draw.Counts, []string{"opened", "merged", "closed"}},
	"bots-and-people": {draw.Counts, []string{"comments_by_people", "comments_by_bots"}},
}

// plot gives nil unless the report is over time. Until is the end of its period, or "".
func (r *result) plot(name string, until model.Time) *draw.Plot {
	if name == "milestone-burndown" {
		return r.burndown(until)
	}
	if len(r.Columns) == 0 || r.Columns[0] != "month" {
		return nil
	}
	return r.plotMonths("By month", monthly[name].how, monthly[name].columns)
}

func (r *result) plotMonths(title string, how draw.Scale, columns []string) *draw.Plot {
	var all []draw.Series
	for _, column := range columns {
		s := draw.Series{Name: strings.ReplaceAll(strings.TrimSuffix(column, "_hours"), "_", " ")}
		for _, row := range r.All {
			if value, ok := numeric(r.Get(row, column)); ok {
				s.Points = append(s.Points, draw.Point{Label: tabular.Text(row[0]), Value: value})
			}
		}
		if how != draw.Hours {
			s = draw.Filled(s)
		}
		all = append(all, s)
	}
	return draw.NewPlot(title, how, all...)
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
	end := day(min(until, model.TimeOf(time.Now())))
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
