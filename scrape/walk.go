package scrape

import (
	"errors"
	"fmt"

	"github.com/prarchive/prarchive/scrape/source"
)

// walk follows one listing page by page. It notices if the pages stop advancing, or end short of GitHub's own count.
type walk struct {
	listed  map[int]bool
	cursors map[string]bool
	hidden  int // how many entries GitHub has withheld
	total   int // the lowest count that any page has given, since pull requests come and go meanwhile
	stalls  int // how many pages in a row have brought nothing new
}

func newWalk() *walk { return &walk{listed: map[int]bool{}, cursors: map[string]bool{}} }

var errStuck = errors.New("the listing does not move on")

// maxStalls allows for a page that only repeats pull requests which have moved in the list.
const maxStalls = 3

// add takes in a page. It gives errStuck if asking for the next one would lead nowhere.
func (w *walk) add(page *source.Page) error {
	before := len(w.listed)
	for _, entry := range page.Entries {
		w.listed[entry.Number] = true
	}
	w.hidden += page.Hidden
	if page.Total > 0 && (w.total == 0 || page.Total < w.total) {
		w.total = page.Total
	}
	w.stalls++
	if len(w.listed) > before || len(page.Entries) == 0 && page.Others > 0 {
		w.stalls = 0
	}
	if page.Next != "" && (w.cursors[page.Next] || w.stalls >= maxStalls) {
		return errStuck
	}
	w.cursors[page.Next] = true
	return nil
}

// shortfall describes a listing that has ended with fewer pull requests than GitHub counts, or gives "".
func (w *walk) shortfall(listed int) string {
	if listed >= w.total && w.hidden == 0 {
		return ""
	}
	return fmt.Sprintf("GitHub lists %d of its %d pull requests", listed, max(w.total, listed+w.hidden))
}
