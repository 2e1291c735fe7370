package web

import (
	"net/http"
	"slices"

	"github.com/prarchive/prarchive/store"
)

func (s *server) home(v *visit) error {
	status, err := s.archive.Status(v.Context())
	if err != nil {
		return err
	}
	return render(v, http.StatusOK, "home", "Repositories", status)
}

type overviewPage struct {
	store.Overview
	Plots []*Plot
}

func (s *server) overview(v *visit) error {
	o, err := s.archive.Overview(v.Context(), v.repo.Name)
	if err != nil {
		return err
	}
	count := func(name string, of func(store.Month) int) series {
		found := series{name: name}
		for _, m := range o.Months {
			found.points = append(found.points, point{m.Name, float64(of(m))})
		}
		return filled(found)
	}
	median := func(of func(store.Month) []float64) series {
		found := series{name: "median"}
		for _, m := range o.Months {
			if sorted := of(m); len(sorted) > 0 {
				found.points = append(found.points, point{m.Name, (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2})
			}
		}
		return found
	}
	plots := []*Plot{
		newPlot("Pull requests a month", counts, count("opened", func(m store.Month) int { return m.Opened }), count("merged", func(m store.Month) int { return m.Merged })),
		newPlot("From ready to first review", hours, median(func(m store.Month) []float64 { return m.ToFirstReview })),
		newPlot("From ready to merged", hours, median(func(m store.Month) []float64 { return m.ToMerge })),
		newPlot("Whole reverts a month", events, count("reverts", func(m store.Month) int { return m.Reverts })),
	}
	return render(v, http.StatusOK, "overview", "Overview", overviewPage{o, slices.DeleteFunc(plots, func(p *Plot) bool { return p == nil })})
}
