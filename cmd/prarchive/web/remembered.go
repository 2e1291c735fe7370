package web

import (
	"fmt"
	"math"

	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/read"
)

// remembered keeps answers while a site is written, which shows each of them on several pages.
type remembered struct {
	// interruptible runs the reports. A connection that others use must not be left to a statement that goes on.
	interruptible *read.Archive
	reports       map[string]*result   // by their SQL
	lists         map[string]read.List // whole, by their filters
	gone          map[model.Ref]bool
	places        map[string]read.Place
}

func (s *server) forReports() *read.Archive {
	if s.remembered != nil {
		return s.remembered.interruptible
	}
	return s.archive
}

func (s *server) ask(v *request, query string) (*result, error) {
	found := &result{links: v.links}
	if s.remembered != nil {
		if earlier := s.remembered.reports[query]; earlier != nil {
			found.Rows = earlier.Rows
			return found, nil
		}
		s.remembered.reports[query] = found
	}
	if err := s.forReports().Query(v.Context(), query, nil, found); err != nil {
		return nil, err
	}
	if !s.Static {
		return found, nil
	}
	found.dropHidden(s.remembered.gone)
	return found, nil
}

// listed reads a site's list once. Finding each of its pages anew would take the square of its length.
func (s *server) listed(v *request, search read.Search, page read.Page) (list read.List, err error) {
	if s.remembered == nil {
		return s.archive.List(v.Context(), search, page)
	}
	key, end := fmt.Sprint(search.Filter), page.Offset+search.Limit
	list, known := s.remembered.lists[key]
	if !known {
		search.Limit = math.MaxInt32
		if list, err = s.archive.List(v.Context(), search, read.Page{}); err != nil {
			return list, err
		}
		s.remembered.lists[key] = list
	}
	list.Rows, list.More = list.Rows[page.Offset:min(end, list.Total)], end < list.Total
	return list, nil
}
