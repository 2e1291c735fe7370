package web

import (
	"net/http"

	"github.com/prarchive/prarchive/store/read"
)

type findPage struct {
	Matches []read.Match
	Total   int
}

func (s *server) find(v *request) (err error) {
	var page findPage
	if sought := v.field("q"); sought != "" {
		if page.Matches, err = s.archive.Find(v.Context(), v.repo.Name, sought); err != nil {
			return err
		}
	}
	page.Matches, page.Total = page.Matches[:min(len(page.Matches), shownRows)], len(page.Matches)
	return render(v, http.StatusOK, "find", "Find a commit or a file", page)
}
