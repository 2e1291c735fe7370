package web

import (
	"net/http"

	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/read"
)

type digestPage struct {
	read.Digest
	Shown int // how many things a section lists at most
}

func (s *server) digest(v *request) error {
	filter, err := v.filter()
	if err != nil {
		return err
	}
	since, err := v.moment("since", model.Period.From)
	if err != nil {
		return err
	}
	digest, err := s.archive.Digest(v.Context(), filter, since, !s.NoHistory)
	if err != nil {
		return err
	}
	for i := range digest.Reverted {
		digest.Reverted[i].Detail = s.withoutHidden(digest.Reverted[i].Detail)
	}
	return render(v, http.StatusOK, "digest", "What is new", digestPage{digest, 200})
}
