// Package capture reads the pull requests' pages among the responses that a crawler or a browser has recorded.
package capture

import (
	"cmp"
	"errors"
	"net/url"
	"slices"

	"github.com/prarchive/prarchive/scrape/importer/format"
	"github.com/prarchive/prarchive/scrape/page"
	"github.com/prarchive/prarchive/scrape/target"
	"github.com/prarchive/prarchive/store/model"
)

// ErrNoPage means that a capture has no response that is a pull request's conversation.
var ErrNoPage = errors.New("it holds no conversation page of a pull request")

// response is one recorded response. Its body is only read if it is wanted.
type response struct {
	address string
	at      model.Time
	body    func() ([]byte, error)
}

// mostHeld is how many pages can wait for what their "Load more" buttons loaded.
const mostHeld = 8

type reader struct {
	format.Destination
	held  []*heldPage
	pages int
}

type heldPage struct {
	response
	document *page.Document
	buttons  map[string]page.More // by the address that each loads
}

func (r *reader) add(got response) error {
	u, err := url.Parse(target.Original(got.address))
	if err != nil {
		return r.PassOver(got.address, err)
	}
	for _, p := range r.held {
		if button, ok := p.buttons[u.RequestURI()]; ok {
			delete(p.buttons, u.RequestURI())
			return r.PassOver(got.address, p.fill(button, got))
		}
	}
	ref, isPull, _ := target.ParseLink(got.address).Issue()
	if !isPull {
		return nil
	}
	r.pages++
	if !r.Wanted(ref.Repo) {
		return nil
	}
	text, err := got.body()
	p := &heldPage{
		response: response{address: got.address, at: cmp.Or(target.CapturedAt(got.address), got.at)},
		buttons:  map[string]page.More{},
	}
	if err == nil {
		p.document, err = page.Parse(text)
	}
	if err != nil {
		return r.PassOver(got.address, err)
	}
	p.noteButtons()
	if len(p.buttons) == 0 {
		return r.save(p)
	}
	r.held = append(r.held, p)
	return r.release(mostHeld)
}

func (p *heldPage) noteButtons() {
	for button, ok := p.document.NextMore(); ok; button, ok = p.document.NextMore() {
		p.buttons[button.Path] = button
	}
}

func (p *heldPage) fill(button page.More, got response) error {
	text, err := got.body()
	if err != nil {
		return err
	}
	defer p.noteButtons()
	return button.Fill(text)
}

// release saves the pages that have waited longest, until only so many are left.
func (r *reader) release(left int) error {
	for len(r.held) > left {
		p := r.held[0]
		r.held = slices.Delete(r.held, 0, 1)
		if err := r.save(p); err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) save(p *heldPage) error {
	s, err := p.document.Snapshot()
	if err == nil {
		s.Source, s.ReadAt = model.Capture, max(s.ReadAt, p.at.Instant())
		err = r.Save(s)
	}
	return r.PassOver(p.address, err)
}

// read saves what came before a fault all the same.
func read(into format.Destination, each func(visit func(response) error) error) error {
	r := &reader{Destination: into}
	if err := cmp.Or(each(r.add), r.release(0)); err != nil || r.pages > 0 {
		return err
	}
	return ErrNoPage
}
