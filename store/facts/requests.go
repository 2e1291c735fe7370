package facts

import (
	"slices"
	"strings"

	"github.com/prarchive/prarchive/store/model"
)

// The outcomes of a review request, other than the state of the review that answered it.
const (
	Waiting   = "waiting"
	Withdrawn = "withdrawn"
	Lapsed    = "lapsed" // the pull request was merged or closed first
)

func requests(r *model.Record) (spans []Span) {
	for request := range itemsOf(r, model.ReviewRequested) {
		s := begin(Request, request.Subject, request)
		s.Outcome = Waiting
		if end, outcome := answer(r, request); end != nil {
			s.end(end)
			s.Outcome = outcome
		} else if p := &r.Pull; p.State != model.Open && p.State != "" {
			s.End, s.Outcome = max(p.ClosedAt, s.Start), Lapsed
		} else if p.Origin.Knows(model.FieldReviewers) && !stillAsked(p, request) {
			s.Outcome, s.Inferred = Withdrawn, true
		}
		spans = append(spans, s)
	}
	return spans
}

func stillAsked(p *model.Pull, request *model.Item) bool {
	return slices.ContainsFunc(p.Reviewers, func(a model.Account) bool { return strings.EqualFold(a.Login, request.Subject) })
}

// answer finds what first ended a review request while the pull request was open. We do not know who is in a team, so
// anyone's review answers for a team that is no longer waited on. GitHub counts a lone reply as a review too.
func answer(r *model.Record, request *model.Item) (end *model.Item, outcome string) {
	asked := model.Account{Login: request.Subject, ID: request.TargetID}
	team := strings.Contains(asked.Login, "/") || asked.Login == "" && !request.Origin.Knows(model.FieldSubject)
	forTeam := team && (r.Pull.State != model.Open || !stillAsked(&r.Pull, request))
	for it := range itemsOf(r, model.Reviewed, model.ReviewComment, model.ReviewRequestRemoved) {
		if !whileWaiting(&r.Pull, request, it) || end != nil && it.Earliest() >= end.Earliest() {
			continue
		}
		switch answers := forTeam && byAnother(r, it) || !team && (asked.Is(it.Actor) || asked.Login == "" && it.Actor.Login == ""); {
		case it.Kind == model.ReviewRequestRemoved:
			if strings.EqualFold(it.Subject, asked.Login) {
				end, outcome = it, Withdrawn
			}
		case answers && it.Kind == model.Reviewed:
			end, outcome = it, submittedState(r, it)
		case answers && !inReview(r, it):
			end, outcome = it, model.ReviewCommented
		}
	}
	return end, outcome
}

// whileWaiting reports whether an item came after the request, and before the pull request was closed.
func whileWaiting(p *model.Pull, request, it *model.Item) bool {
	at := it.Earliest()
	after := at > request.Earliest() || at == request.Earliest() && it.Seq >= request.Seq
	return after && (p.ClosedAt == "" || at <= p.ClosedAt)
}

// inReview reports whether a review comment is part of a review in the timeline. Such a comment is dated when it was
// drafted, but nobody saw it before the review was submitted.
func inReview(r *model.Record, comment *model.Item) bool {
	for review := range itemsOf(r, model.Reviewed) {
		if review.ID == comment.ReviewID {
			return true
		}
	}
	return false
}
