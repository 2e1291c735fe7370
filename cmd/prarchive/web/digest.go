package web

import (
	"net/http"
	"strings"

	"github.com/prarchive/prarchive/store/read"
)

type digestPage struct {
	read.Digest
	Shown int // how many things a section lists at most
}

func (s *server) digest(v *request) (err error) {
	var sel read.Selection
	for _, name := range v.repos() {
		if strings.Contains(name, "/") {
			sel.Repos = append(sel.Repos, name)
		} else {
			sel.Owners = append(sel.Owners, name)
		}
	}
	if sel.Since, err = v.moment("since", false); err != nil {
		return err
	}
	digest, err := s.archive.Digest(v.Context(), sel, !s.NoHistory)
	if err != nil {
		return err
	}
	for i := range digest.Reverted {
		digest.Reverted[i].Detail = s.withoutHidden(digest.Reverted[i].Detail)
	}
	return render(v, http.StatusOK, "digest", "What is new", digestPage{digest, 200})
}
