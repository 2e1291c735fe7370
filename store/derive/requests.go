package derive

import (
	"cmp"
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
	var answers *answers
	for request := range r.Standing(model.ReviewRequested) {
		if answers == nil {
			answers = answersOf(r)
		}
		s := begin(RequestSpan, request.Subject, request)
		s.Outcome = Waiting
		if end := answers.to(request); end != nil {
			s.end(end)
			s.Outcome = answers.outcome(end)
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
	return slices.ContainsFunc(p.Reviewers, func(a model.Account) bool {
		return strings.EqualFold(a.Login, request.Subject)
	})
}

// answers holds what can end a review request while the pull request is open.
// GitHub counts a lone reply as a review too.
// Each list is in order of time.
type answers struct {
	pull     *model.Pull
	reviews  Reviews
	byID     map[int64][]*model.Item
	byLogin  map[string][]*model.Item
	byOthers []*model.Item // those of any person but the author
	removals map[string][]*model.Item
}

func answersOf(r *model.Record) *answers {
	a := &answers{
		pull: &r.Pull, reviews: ReviewsOf(r), byID: map[int64][]*model.Item{}, byLogin: map[string][]*model.Item{},
		removals: map[string][]*model.Item{},
	}
	items := r.Standing(model.Reviewed, model.ReviewComment, model.ReviewRequestRemoved)
	for _, it := range slices.SortedStableFunc(items, compareTimes) {
		login := strings.ToLower(it.Actor.Login)
		switch {
		case a.reviews.hold(it) || r.Pull.ClosedAt != "" && it.Earliest() > r.Pull.ClosedAt:
		case it.Kind == model.ReviewRequestRemoved:
			a.removals[strings.ToLower(it.Subject)] = append(a.removals[strings.ToLower(it.Subject)], it)
		default:
			a.byID[it.Actor.ID], a.byLogin[login] = append(a.byID[it.Actor.ID], it), append(a.byLogin[login], it)
			if r.ByAnother(it) {
				a.byOthers = append(a.byOthers, it)
			}
		}
	}
	delete(a.byID, 0)
	return a
}

func compareTimes(a, b *model.Item) int { return cmp.Compare(a.Earliest(), b.Earliest()) }

// to finds what first ended a review request, or gives nil. We do not know who is in a team, so anyone's review answers
// for a team that is no longer waited on.
func (a *answers) to(request *model.Item) (end *model.Item) {
	login := strings.ToLower(request.Subject)
	lists := [][]*model.Item{a.removals[login]}
	team := strings.Contains(login, "/") || login == "" && !request.Origin.Knows(model.FieldSubject)
	switch {
	case !team:
		lists = append(lists, a.byID[request.TargetID], a.byLogin[login])
	case a.pull.State != model.Open || !stillAsked(a.pull, request):
		lists = append(lists, a.byOthers)
	}
	for _, list := range lists {
		it := firstAfter(list, request)
		if it != nil && (end == nil || cmp.Or(compareTimes(it, end), it.Seq-end.Seq) < 0) {
			end = it
		}
	}
	return end
}

func firstAfter(list []*model.Item, request *model.Item) *model.Item {
	start, _ := slices.BinarySearchFunc(list, request, compareTimes)
	for _, it := range list[start:] {
		if compareTimes(it, request) > 0 || it.Seq >= request.Seq {
			return it
		}
	}
	return nil
}

func (a *answers) outcome(end *model.Item) string {
	switch end.Kind {
	case model.ReviewRequestRemoved:
		return Withdrawn
	case model.Reviewed:
		return a.reviews.SubmittedState(end)
	}
	return model.ReviewCommented
}
