package derive

import (
	"cmp"
	"slices"

	"github.com/prarchive/prarchive/store/model"
)

// Metrics are the times and counts of one pull request. Responses and reviews are those of
// people other than the author, before the pull request was last closed.
type Metrics struct {
	AuthorIsBot              bool
	ReadyAt, FirstResponseAt model.Time
	// ReviewedAt is the first review or approval of any kind, and ApprovedAt the first approval of any kind.
	ReviewedAt, ApprovedAt model.Time
	// These count only GitHub's own reviews.
	FirstReviewAt, FirstApprovalAt model.Time
	ForcePushedAfterApproval       bool

	DraftSeconds, QueueSeconds         int
	ReviewRounds, ForcePushes, Commits int
	HumanComments, BotComments         int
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

// readyAt is when a pull request was first open and not a draft.
func readyAt(spans []Span) (at model.Time) {
	for _, s := range spans {
		if s.Sort == StateSpan && s.Name == string(model.Open) {
			earliest(&at, s.Start)
		}
	}
	return at
}

func measure(f *Facts) Metrics {
	r := f.Record
	m := Metrics{AuthorIsBot: r.Rules.IsBot(r.Pull.Who()), ReadyAt: readyAt(f.Spans), QueueSeconds: queueSeconds(r)}
	for _, s := range f.Spans {
		if s.Sort == StateSpan && s.Name == Draft {
			m.DraftSeconds += seconds(s.Start, s.End)
		}
	}
	rounds, reviews := rounds{heads: map[string]bool{}}, ReviewsOf(r)
	for it := range r.Standing(model.Commented, model.Reviewed, model.ReviewComment, model.Committed,
		model.ForcePushed) {
		switch it.Kind {
		case model.Committed:
			m.Commits, rounds.pushed = m.Commits+1, true
		case model.ForcePushed:
			m.ForcePushes, rounds.pushed = m.ForcePushes+1, true
		default:
			m.count(it, r.Rules)
			if r.ByAnother(it) && (r.Pull.ClosedAt == "" || it.Earliest() <= r.Pull.ClosedAt) {
				m.respond(reviews, it, &rounds)
			}
		}
	}
	m.ReviewRounds = rounds.count
	m.addApprovals(f)
	return m
}

func (m *Metrics) addApprovals(f *Facts) {
	for _, a := range f.Approvals {
		if a.At > cmp.Or(f.Record.Pull.ClosedAt, model.EndOfTime) {
			break
		}
		earliest(&m.ApprovedAt, a.At)
		if a.InReview {
			earliest(&m.FirstApprovalAt, a.At)
		}
	}
	m.ReviewedAt = m.FirstReviewAt
	earliest(&m.ReviewedAt, m.ApprovedAt)
	m.ForcePushedAfterApproval = slices.ContainsFunc(f.LatePushes, func(p LatePush) bool { return p.InReview })
}

func (m *Metrics) count(it *model.Item, rules model.RepoRules) {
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
	for it := range r.Standing(model.AddedToMergeQueue, model.RemovedFromMergeQueue, model.MergedEvent,
		model.ClosedEvent) {
		if it.Kind == model.AddedToMergeQueue {
			since = cmp.Or(since, it.OccurredAt)
		} else {
			total, since = total+max(seconds(since, it.OccurredAt), 0), ""
		}
	}
	return total
}

// HasResponse is 1 if a person responded, and 0 if none did. It is nil if a response could be missing.
func HasResponse(f *Facts) *int {
	if f.Metrics.FirstResponseAt == "" && !Knows(f.Record, model.ListTexts) {
		return nil
	}
	return flag(f.Metrics.FirstResponseAt != "")
}
