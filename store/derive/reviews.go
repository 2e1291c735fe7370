package derive

import (
	"cmp"

	"github.com/prarchive/prarchive/store/model"
)

// Reviews finds a pull request's reviews and their dismissals by id.
type Reviews struct {
	listed     map[int64]bool
	dismissals map[int64]*model.Item
}

// ReviewsOf indexes a record's reviews.
func ReviewsOf(r *model.Record) Reviews {
	x := Reviews{map[int64]bool{}, map[int64]*model.Item{}}
	for it := range r.Standing(model.Reviewed, model.ReviewDismissed) {
		if it.Kind == model.Reviewed {
			x.listed[it.ID] = true
		} else if x.dismissals[it.TargetID] == nil {
			x.dismissals[it.TargetID] = it
		}
	}
	return x
}

// StateAt is a review's state as it stood at a moment.
func (x Reviews) StateAt(review *model.Item, at model.Time) string {
	if d := x.dismissals[review.ID]; review.Subject == model.Dismissed && d != nil && d.OccurredAt > at {
		return x.SubmittedState(review)
	}
	return review.Subject
}

// SubmittedState is a review's state before any dismissal.
func (x Reviews) SubmittedState(review *model.Item) string {
	if review.Subject != model.Dismissed {
		return cmp.Or(review.Subject, "reviewed")
	}
	return cmp.Or(cmp.Or(x.dismissals[review.ID], review).Prior, model.Dismissed)
}

// DismissedAt gives "" for an item that is no dismissed review.
// If the dismissal is not archived, it gives the review's own time.
func (x Reviews) DismissedAt(review *model.Item) model.Time {
	if review.Kind != model.Reviewed || review.Subject != model.Dismissed {
		return ""
	}
	return cmp.Or(x.dismissals[review.ID], review).Earliest()
}

// hold reports whether an item is a review comment that is part of a review in the timeline. Such a comment is dated
// when it was drafted, but nobody saw it before the review was submitted.
func (x Reviews) hold(it *model.Item) bool {
	return it.Kind == model.ReviewComment && x.listed[it.ReviewID]
}
