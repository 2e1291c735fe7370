package web

import (
	"net/http"
	"slices"

	"github.com/prarchive/prarchive/cmd/prarchive/web/internal/draw"
	"github.com/prarchive/prarchive/store"
)

func (s *server) home(v *request) error {
	status, err := s.archive.Status(v.Context())
	if err != nil {
		return err
	}
	return render(v, http.StatusOK, "home", "Repositories", status)
}

type overviewPage struct {
	store.Overview
	Plots []*draw.Plot
}

func (s *server) overview(v *request) error {
	o, err := s.archive.Overview(v.Context(), v.repo.Name)
	if err != nil {
		return err
	}
	count := func(name string, of func(store.Month) int) draw.Series {
		found := draw.Series{Name: name}
		for _, m := range o.Months {
			found.Points = append(found.Points, draw.Point{Label: m.Name, Value: float64(of(m))})
		}
		return draw.Filled(found)
	}
	median := func(of func(store.Month) []float64) draw.Series {
		found := draw.Series{Name: "median"}
		for _, m := range o.Months {
			if sorted := of(m); len(sorted) > 0 {
				found.Points = append(found.Points, draw.Point{Label: m.Name, Value: (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2})
			}
		}
		return found
	}
	plots := []*draw.Plot{
		draw.NewPlot("Pull requests a month", draw.Counts, count("opened", func(m store.Month) int { return m.Opened }), count("merged", func(m store.Month) int { return m.Merged })),
		draw.NewPlot("From ready to first review", draw.Hours, median(func(m store.Month) []float64 { return m.ToFirstReview })),
		draw.NewPlot("From ready to merged", draw.Hours, median(func(m store.Month) []float64 { return m.ToMerge })),
		draw.NewPlot("Whole reverts a month", draw.Events, count("reverts", func(m store.Month) int { return m.Reverts })),
	}
	return render(v, http.StatusOK, "overview", "Overview", overviewPage{o, slices.DeleteFunc(plots, func(p *draw.Plot) bool { return p == nil })})
}
