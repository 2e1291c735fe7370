package derive

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/prarchive/prarchive/store/model"
)

// CheckRetention is how long GitHub keeps checks, unless the owner has set another time.
const CheckRetention = 90 * 24 * time.Hour

// Protection holds a landing to the rules that its branch had. Nil means that it cannot be told.
type Protection struct {
	Approvals *int // how many the rules required
	Met       *int
	Missed    string // what fell short
}

func protectionOf(f *Facts) (p Protection) {
	var required []string
	for _, rule := range f.Record.Around.BranchRules {
		at := f.Landing.At
		switch {
		case at == "":
		case rule.StoodAt(at):
			if p.Approvals == nil || rule.Approvals > *p.Approvals {
				p.Approvals = &rule.Approvals
			}
			required = append(required, rule.RequiredChecks()...)
		// A rule that may have stood as well could have asked for more.
		case rule.MayHaveStoodAt(at):
			return Protection{}
		}
	}
	if p.Approvals == nil {
		return p
	}
	slices.Sort(required)
	missed, sure := missedChecks(f, slices.Compact(required))
	least, most := countedReviews(f)
	switch {
	case most < *p.Approvals:
		missed = slices.Insert(missed, 0, fmt.Sprintf("%d of %d approving reviews", most, *p.Approvals))
	case least < *p.Approvals:
		sure = false
	}
	p.Missed = strings.Join(missed, "; ")
	if sure || len(missed) > 0 {
		p.Met = flag(len(missed) == 0)
	}
	return p
}

// countedReviews gives the bounds of how many approving reviews GitHub would have counted. It counts those of accounts
// that can push, of whichever head, but not that of someone who asked an agent for the change.
func countedReviews(f *Facts) (least, most int) {
	r := asMerged(f.Record, f.Landing)
	if lacksItems(r) || slices.ContainsFunc(r.Silenced, func(s model.Silenced) bool {
		return strings.HasPrefix(s.Anchor, model.Reviewed.Info().Prefix) && r.Item(s.Anchor) == nil
	}) {
		return 0, math.MaxInt
	}
	reviews, people := ReviewsOf(r), peopleOf(r, f.Landing, changesOf(r))
	for _, review := range lastVerdicts(r) {
		standing := review.FirstStanding()
		switch {
		case reviews.StateAt(review, f.Landing.At) != model.Approved || people.asked.has(review.Who()):
		// A member of the organisation need not be able to push.
		case standing.PushAt != 0 && standing.PushAssociation == standing.Association:
			if standing.CanPush {
				least, most = least+1, most+1
			}
		case standing.Writes():
			least, most = least+1, most+1
		// Nothing but GraphQL's mark shows a private member or an app that can push.
		case standing.Association != "NONE" || r.Rules.IsBot(review.Who()):
			most++
		}
	}
	return least, most
}

// missedChecks names the required checks that had not passed, and reports whether it is sure of all the others.
func missedChecks(f *Facts, required []string) (missed []string, sure bool) {
	outcomes, whole := atLanding(f.Record, f.Landing)
	// With no checks at all, GitHub may have deleted them before they were read.
	kept := len(outcomes) > 0 || f.Record.LastAPIRead().Time() < f.Landing.At.Add(CheckRetention)
	sure = true
	for _, name := range required {
		own := slices.DeleteFunc(slices.Clone(outcomes), func(o outcome) bool { return o.name != name })
		state := stateOf(own, whole)
		switch {
		case len(own) == 0 && whole && kept:
			missed = append(missed, name+" never ran")
		case state == model.CheckFailure:
			missed = append(missed, name+" had failed")
		case state == model.CheckPending:
			missed = append(missed, name+" had not ended")
		case state == "":
			sure = false
		}
	}
	return missed, sure
}
