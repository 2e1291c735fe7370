package web

import (
	"net/http"
	"strconv"

	"github.com/prarchive/prarchive/cmd/prarchive/web/internal/draw"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/story"
)

type pullPage struct {
	*story.Story
	Description story.Entry
	Strip       *draw.Strip

	Chosen    string // the date control's value
	ShowQuiet bool
	Quiet     int // entries that GitHub's page leaves out too
}

func (s *server) pull(v *request) error {
	number, err := strconv.Atoi(v.PathValue("number"))
	if err != nil {
		return errNoPage
	}
	at, err := v.moment("at", true)
	if err != nil {
		return err
	}
	pull, err := s.archive.Story(v.Context(), model.Ref{Repo: v.repo.Name, Number: number}, at)
	if err != nil {
		return err
	}
	page := pullPage{
		Story: pull, Strip: draw.NewStrip(pull), Chosen: string(at[:min(len(at), len("2006-01-02T15:04"))]), ShowQuiet: v.FormValue("all") != "",
		Description: story.Entry{Anchor: model.PullAnchor, Kind: model.Commented, OccurredAt: pull.CreatedAt, Actor: pull.Author, Summary: "opened this", Text: pull.Text},
	}
	for _, e := range pull.Timeline {
		if e.Quiet() {
			page.Quiet++
		}
	}
	return render(v, http.StatusOK, "pull", pull.Title+" · #"+strconv.Itoa(number), page)
}
