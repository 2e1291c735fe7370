package web

import (
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/prarchive/prarchive/cmd/prarchive/web/draw"
	"github.com/prarchive/prarchive/store/read"
	"github.com/prarchive/prarchive/store/report"
)

func (s *server) home(v *request) error {
	status, err := s.archive.Status(v.Context())
	if err != nil {
		return err
	}
	status.Repos = slices.DeleteFunc(status.Repos, func(r read.RepoStatus) bool { return !s.shows(r.Repo) })
	for i := 0; i < len(status.Repos) && s.NoHistory; i++ {
		if status.Repos[i].Pulls, err = s.countListed(*v, status.Repos[i].Repo, ""); err != nil {
			return err
		}
	}
	return render(v, http.StatusOK, "home", "Repositories", status)
}

type overviewPage struct {
	read.Freshness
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
	{"landed unapproved", "verdict=unapproved"}, {"approved only by outsiders", "verdict=outsiders_only"},
	{"self approved", "verdict=self_approved"}, {"approval not known", "verdict=unknown"},
	{"changed after approval", "verdict=changed_after_approval"},
}

// countListed counts what a repository's list has for some query of ours.
func (s *server) countListed(v request, repo, query string) (int, error) {
	v.repo.Name = repo
	v.query, _ = url.ParseQuery(query) // We wrote it.
	search, err := v.search()
	if err != nil {
		return 0, err
	}
	list, err := s.archive.List(v.Context(), search, read.Page{})
	return list.Total, err
}

// overviewPlots are drawn from the rows of reports, so that a page and a report cannot disagree.
var overviewPlots = []struct {
	report, title string
	plotted
}{
	{"throughput", "Pull requests", plotted{draw.Counts, []string{"opened", "merged"}}},
	{"first-review", "From ready to first review", plotted{draw.Hours, []string{"median_hours"}}},
	{"cycle-time", "From ready to merged", plotted{draw.Hours, []string{"median_hours"}}},
	{"revert-rate", "Landed and later reverted", plotted{draw.Events, []string{"reverted"}}},
}

func (s *server) overview(v *request) (err error) {
	if v.repo.Name == "" {
		return errNoPage
	}
	var page overviewPage
	if page.Freshness, err = s.archive.Freshness(v.Context(), v.repo.Name); err != nil {
		return err
	}
	for _, shown := range figures {
		count, err := s.countListed(*v, v.repo.Name, shown.query)
		if err != nil {
			return err
		}
		link := strings.TrimSuffix(v.base()+"/pulls?"+shown.query, "?")
		page.Figures = append(page.Figures, figure{shown.words, link, count})
	}
	if page.Plots, err = s.overviewPlots(v); err != nil {
		return err
	}
	return render(v, http.StatusOK, "overview", "Overview", page)
}

func (s *server) overviewPlots(v *request) (plots []*draw.Plot, err error) {
	var options report.Options
	if err := options.Filter.Add("repo", v.repo.Name); err != nil {
		return nil, err
	}
	for i, shown := range overviewPlots {
		chosen, _ := report.Find(shown.report)
		found, err := s.askReport(v, chosen, options)
		// The first report has every month, and so gives all plots their step.
		if err == nil && i == 0 {
			found, options.By, err = s.stepped(v, chosen, options, found)
		}
		if err != nil {
			return nil, err
		}
		if plot := found.plot(shown.title+", by "+string(options.By), shown.plotted); plot != nil {
			plots = append(plots, plot)
		}
	}
	return plots, nil
}
