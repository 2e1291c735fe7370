// Package listing reads a pull request's page as a link crawler lists it: the text and URL of each link,
// and no other words. It stores only what the links prove, so times of day, verbs and texts stay unknown.
package listing

import (
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/prarchive/prarchive/store/model"
)

// Errors of Parse.
var (
	ErrNotListing = errors.New("it has no dated link to a pull request's description")
	ErrCutShort   = errors.New("the listing ends before the page's footer, so it was cut short. Save it again")
)

type parser struct {
	model.Snapshot
	ref   model.Ref
	links []entry
	rows  []ambiguousRow // the rows whose verbs are still to be worked out
}

// Parse reads a listing in either layout.
func Parse(text string) (*model.Snapshot, error) {
	p := &parser{links: entries(text)}
	start := slices.IndexFunc(p.links, func(e entry) bool {
		_, isPull, _ := e.Issue()
		return isPull && strings.HasPrefix(e.Fragment, "issue-") && e.date() != ""
	})
	if start < 0 {
		return nil, ErrNotListing
	}
	p.ref, _, _ = p.links[start].Issue()
	sidebar, footer := p.findEnd(start)
	if footer < 0 {
		return nil, ErrCutShort
	}
	p.Source, p.Alone = model.Listing, true
	p.Repo = model.Repo{Name: p.ref.Repo, Host: p.links[start].Host, ID: metaNumber(text, repoID)}
	p.Pull.Number = p.ref.Number
	p.Pull.ID = metaNumber(text, pullID)
	p.readHeader(p.links[:start])
	p.readTimeline(p.links[start:sidebar])
	p.inferVerbs(p.readSidebar(p.links[sidebar:footer]))
	p.finish(p.links[start].date())
	return &p.Snapshot, nil
}

var (
	repoID = regexp.MustCompile(`octolytics-dimension-repository_id[\s|]*(\d{1,18})`)
	pullID = regexp.MustCompile(`hovercard-subject-tag[\s|]*pull_request:(\d{1,18})`)
)

func metaNumber(text string, tag *regexp.Regexp) (number int64) {
	if match := tag.FindStringSubmatch(text); match != nil {
		number, _ = strconv.ParseInt(match[1], 10, 64) // at most 18 digits
	}
	return number
}

// findEnd finds where the sidebar starts, and the footer, which is -1 if it is missing.
func (p *parser) findEnd(start int) (sidebar, footer int) {
	sidebar, footer = -1, -1
	lastRow := start
	for i := start + 1; i < len(p.links); i++ {
		e := p.links[i]
		switch {
		case p.isAnchor(e):
			lastRow, sidebar, footer = i, -1, -1
		case e.text == "Sign in to comment" || strings.HasSuffix(e.address, "{{ revealButtonHref }}"):
			sidebar = i + 1
		case e.text == "Terms" || e.text == "Privacy":
			footer = i
		}
	}
	if sidebar < 0 || sidebar > footer {
		sidebar = lastRow + 1
	}
	return sidebar, footer
}

func (p *parser) readHeader(links []entry) {
	var branches []entry
	for _, e := range links {
		if ref, _, _ := e.Issue(); ref == p.ref && e.Fragment == "top" {
			p.Pull.Title = e.text
		}
		if e.Branch() != "" && e.Host == p.Repo.Host && len(branches) < 2 {
			branches = append(branches, e)
		}
	}
	if len(branches) > 0 {
		p.Pull.BaseRef = branches[0].Branch()
	}
	// With its fork deleted the head has no link, and the second is the sticky header's base.
	if len(branches) > 1 && branches[1].address != branches[0].address {
		p.Pull.HeadRepo, p.Pull.HeadRef = branches[1].Repo(), branches[1].Branch()
	}
	p.Pull.Author = lastAccount(links)
}

// readSidebar gives the number of the current milestone, or 0.
func (p *parser) readSidebar(links []entry) (milestone int) {
	for _, e := range links {
		switch {
		case !p.inRepo(e):
		case e.IsLabel():
			p.Pull.Labels = append(p.Pull.Labels, model.Label{Name: e.text})
		case e.Milestone() != 0:
			p.Pull.Milestone, milestone = e.text, e.Milestone()
		}
	}
	return milestone
}

func (p *parser) inRepo(e entry) bool {
	return e.Host == p.Repo.Host && strings.EqualFold(e.Repo(), p.ref.Repo)
}

func (p *parser) finish(opened string) {
	for i := range p.Items {
		it := &p.Items[i]
		it.Silent = it.Empty()
		if it.Kind == model.Unknown {
			it.Silent |= model.FieldKind
		}
		if it.Kind == model.MergedEvent {
			p.Pull.State, p.Pull.MergeSHA, p.Pull.MergedBy = model.Merged, it.Subject, it.Actor
		}
	}
	p.Pull.Silent = p.Pull.Empty() &^ (model.FieldLabels | model.FieldMilestone)
	day, _, _ := model.ParsePeriod(opened)
	p.ReadAt = max(p.LatestTime(), day, "1970-01-01T00:00:01Z").Instant()
	p.Gaps = []model.Gap{
		{
			Reason: model.GapSource,
			Detail: "a link listing has no texts, no times and no verbs, and may leave items out; each row's date is " +
				"in its detail",
		},
	}
}
