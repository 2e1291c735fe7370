package web

import (
	"cmp"
	"net/http"
	"strconv"

	"github.com/prarchive/prarchive/store/read"
)

type activityPage struct {
	read.Activity
	Older string // the number of the next page, if there is one
}

func (s *server) activity(v *request) (err error) {
	const length = 100
	number, err := v.count("page")
	if err != nil || v.repo.Name == "" {
		return cmp.Or(err, errNoPage)
	}
	number = max(number, 1)
	var page activityPage
	page.Activity, err = s.archive.Activity(v.Context(), v.repo.Name, v.field("branch"), length+1, (number-1)*length)
	if err != nil {
		return err
	}
	if len(page.Pushes) > length {
		page.Pushes, page.Older = page.Pushes[:length], strconv.Itoa(number+1)
	}
	return render(v, http.StatusOK, "activity", "Pushes and rules", page)
}
