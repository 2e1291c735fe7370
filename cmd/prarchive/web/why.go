package web

import (
	"cmp"
	"errors"
	"net/http"

	"github.com/prarchive/prarchive/scrape/why"
	"github.com/prarchive/prarchive/store/read"
)

// whyLimit is how much of each list the page shows, unless all is asked for.
const whyLimit = 10

func (s *server) why(v *request) error {
	const title = "Why is this code like this?"
	if v.field("q") == "" {
		return render(v, http.StatusOK, "why", title, why.Answer{})
	}
	place, err := why.ParsePlace(v.field("q"))
	if err != nil {
		return badInput{err}
	}
	place.Ref = cmp.Or(place.Ref, v.field("commit"))
	limit := whyLimit
	if v.query.Has("all") {
		limit = 0
	}
	answer, err := why.Asker{Archive: s.archive, Repo: v.repo.Name, GitCache: s.gitCache}.Ask(v.Context(), place, limit)
	switch {
	case errors.Is(err, read.ErrWhichRepo):
		return badInput{errors.New("the archive has several repositories. Open one of them, and ask there")}
	case errors.Is(err, why.ErrPlace):
		return badInput{err}
	case err != nil:
		return err
	}
	return render(v, http.StatusOK, "why", title, answer)
}
