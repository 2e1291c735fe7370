package web

import (
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/prarchive/prarchive/cmd/prarchive/web/draw"
	"github.com/prarchive/prarchive/store/read"
)

func (s *server) home(v *request) error {
	status, err := s.archive.Status(v.Context())
	if err != nil {
		return err
	}
	status.Repos = slices.DeleteFunc(status.Repos, func(r read.RepoStatus) bool { return !s.shows(r.Repo) })
	for i := 0; i < len(status.Repos) && s.NoHistory; i++ {
		list, err := s.archive.List(v.Context(), read.ListFilter{Repo: status.Repos[i].Repo, WithoutGone: true})
		if err != nil {
			return err
		}
		status.Repos[i].Pulls = list.Total
	}
	return render(v, http.StatusOK, "home", "Repositories", status)
}

type overviewPage struct {
	read.Overview
	Figures []figure
	Plots   []*draw.Plot
}

// figure counts what its link lists.
type figure struct {
	Words, Link string
	Count       int
}

var figures = []struct{ words, query string }{
	{"pull requests", ""}, {"open", "state=open"}, {"landed", "landing=any"}, {"reverted", "reverted=1"},
	{"landed unapproved", "verdict=unapproved"}, {"changed after approval", "verdict=changed_after_approval"},
}

func (s *server) countFigures(v *request) (all []figure, err error) {
	for _, shown := range figures {
		asked := *v
		asked.query, _ = url.ParseQuery(shown.query) // We wrote it.
		f, err := listFilter(&asked)
		if err != nil {
			return nil, err
		}
		f.Limit = 0
		list, err := s.archive.List(v.Context(), f)
		if err != nil {
			return nil, err
		}
		all = append(all, figure{shown.words, strings.TrimSuffix(v.base()+"/pulls?"+shown.query, "?"), list.Total})
	}
	return all, nil
}

func (s *server) overview(v *request) error {
	if v.repo.Name == "" {
		return errNoPage
	}
	counted, err := s.countFigures(v)
	if err != nil {
		return err
	}
	o, err := s.archive.Overview(v.Context(), v.repo.Name)
	if err != nil {
		return err
	}
	count := func(name string, of func(read.Month) int) draw.Series {
		found := draw.Series{Name: name}
		for _, m := range o.Months {
			found.Points = append(found.Points, draw.Point{Label: m.Name, Value: float64(of(m))})
		}
		return draw.Filled(found)
	}
	median := func(of func(read.Month) []float64) draw.Series {
		found := draw.Series{Name: "median"}
		for _, m := range o.Months {
			if sorted := of(m); len(sorted) > 0 {
				found.Points = append(found.Points, draw.Point{Label: m.Name, Value: (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2})
			}
		}
		return found
	}
	plots := []*draw.Plot{
		draw.NewPlot("Pull requests a month", draw.Counts, count("opened", func(m read.Month) int { return m.Opened }), count("merged", func(m read.Month) int { return m.Merged })),
		draw.NewPlot("From ready to first review", draw.Hours, median(func(m read.Month) []float64 { return m.ToFirstReview })),
		draw.NewPlot("From ready to merged", draw.Hours, median(func(m read.Month) []float64 { return m.ToMerge })),
		draw.NewPlot("Whole reverts a month", draw.Events, count("reverts", func(m read.Month) int { return m.Reverts })),
	}
	return render(v, http.StatusOK, "overview", "Overview", overviewPage{o, counted, slices.DeleteFunc(plots, func(p *draw.Plot) bool { return p == nil })})
}
