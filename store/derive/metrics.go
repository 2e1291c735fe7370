package derive

import (
	"cmp"

	"github.com/prarchive/prarchive/store/model"
)

// Metrics are the times and counts of one pull request. Responses and reviews are those of
// people other than the author, before the pull request was last closed.
type Metrics struct {
	AuthorIsBot                                              bool
	ReadyAt, FirstResponseAt, FirstReviewAt, FirstApprovalAt model.Time
	DraftSeconds, QueueSeconds                               int
	ReviewRounds, ForcePushes, Commits                       int
	HumanComments, BotComments                               int
	ForcePushedAfterApproval                                 bool
}

func earliest(first *model.Time, at model.Time) {
	if at != "" && (*first == "" || at < *first) {
		*first = at
	}
}

func seconds(from, to model.Time) int {
	if from == "" || to == "" {
		return 0
	}
	return int(to.Instant()-from.Instant()) / 1000
}

// Measure derives the metrics.
func Measure(r *model.Record) Metrics {
	m := Metrics{AuthorIsBot: r.Rules.IsBot(r.Pull.Who()), QueueSeconds: queueSeconds(r)}
	for _, s := range States(r) {
		switch s.Name {
		case Draft:
			m.DraftSeconds += seconds(s.Start, s.End)
		case string(model.Open):
			earliest(&m.ReadyAt, s.Start)
		}
	}
	rounds, reviews := rounds{heads: map[string]bool{}}, ReviewsOf(r)
	for it := range r.Standing(model.Commented, model.Reviewed, model.ReviewComment, model.Committed, model.ForcePushed) {
		switch it.Kind {
		case model.Committed:
			m.Commits, rounds.pushed = m.Commits+1, true
		case model.ForcePushed:
			m.ForcePushes, rounds.pushed = m.ForcePushes+1, true
			m.ForcePushedAfterApproval = m.ForcePushedAfterApproval || m.FirstApprovalAt != "" && it.OccurredAt >= m.FirstApprovalAt
		default:
			m.count(it, r.Rules)
			if r.ByAnother(it) && (r.Pull.ClosedAt == "" || it.Earliest() <= r.Pull.ClosedAt) {
				m.respond(reviews, it, &rounds)
			}
		}
	}
	m.ReviewRounds = rounds.count
	return m
}

func (m *Metrics) count(it *model.Item, rules model.Rules) {
	switch {
	case it.Kind == model.Reviewed && it.Body == "":
	case rules.IsBot(it.Who()):
		m.BotComments++
	default:
		m.HumanComments++
	}
}

func (m *Metrics) respond(reviews Reviews, it *model.Item, rounds *rounds) {
	if reviews.hold(it) {
		return
	}
	earliest(&m.FirstResponseAt, it.OccurredAt)
	// Before September 2016 there were no reviews, only comments on lines.
	if it.Kind == model.Reviewed || it.Kind == model.ReviewComment && it.ThreadID == it.ID {
		earliest(&m.FirstReviewAt, it.OccurredAt)
		rounds.review(it.SHA)
	}
	if it.Kind == model.Reviewed && reviews.SubmittedState(it) == model.Approved {
		earliest(&m.FirstApprovalAt, it.OccurredAt)
	}
}

// rounds counts how many versions were reviewed. It tells versions apart by the reviewed commit, or else by whether
// there was a push between two reviews.
type rounds struct {
	heads  map[string]bool
	pushed bool
	count  int
}

func (r *rounds) review(head string) {
	if head != "" && !r.heads[head] || head == "" && (r.pushed || r.count == 0) {
		r.count++
	}
	r.heads[head], r.pushed = true, false
}

func queueSeconds(r *model.Record) (total int) {
	var since model.Time
	for it := range r.Standing(model.AddedToMergeQueue, model.RemovedFromMergeQueue, model.MergedEvent, model.ClosedEvent) {
		if it.Kind == model.AddedToMergeQueue {
			since = cmp.Or(since, it.OccurredAt)
		} else {
			total, since = total+max(seconds(since, it.OccurredAt), 0), ""
		}
	}
	return total
}
