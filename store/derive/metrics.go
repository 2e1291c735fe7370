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
	// LastApprovalAt is the last approval that stood at the landing or the closing, or else stands now.
	LastApprovalAt model.Time
	// These count only GitHub's own reviews.
	FormalRounds                   int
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
	m := Metrics{
		AuthorIsBot: r.Rules.IsBot(r.Pull.Who()), ReadyAt: readyAt(f.Spans),
		DraftSeconds: endedSeconds(drafts(f.Spans)), QueueSeconds: endedSeconds(queueStays(r)),
	}
	formal, all, reviews := rounds{heads: map[string]bool{}}, rounds{heads: map[string]bool{}}, ReviewsOf(r)
	approved := map[string]Approval{}
	for _, a := range f.Approvals {
		approved[a.Anchor] = a
	}
	for it := range r.Standing(model.Commented, model.Reviewed, model.ReviewComment, model.Committed,
		model.ForcePushed) {
		switch it.Kind {
		case model.Committed:
			m.Commits, formal.pushed, all.pushed = m.Commits+1, true, true
		case model.ForcePushed:
			m.ForcePushes, formal.pushed, all.pushed = m.ForcePushes+1, true, true
		default:
			m.count(it, r.Rules)
			if r.Pull.ClosedAt != "" && it.Earliest() > r.Pull.ClosedAt {
				continue
			}
			isReview := r.ByAnother(it) && m.respond(reviews, it)
			if isReview {
				formal.review(it.SHA)
			}
			if a, approves := approved[it.Anchor]; approves || isReview {
				all.review(cmp.Or(a.SHA, it.SHA))
			}
		}
	}
	m.ReviewRounds, m.FormalRounds = all.count, formal.count
	m.addApprovals(f)
	return m
}

func (m *Metrics) addApprovals(f *Facts) {
	for _, a := range f.Approvals {
		if a.At > cmp.Or(f.Record.Pull.ClosedAt, model.EndOfTime) {
			break
		}
		earliest(&m.ApprovedAt, a.At)
		// An approval that has been deleted since is in no timeline, and was a round all the same.
		m.ReviewRounds = max(m.ReviewRounds, 1)
		if a.StoodAt(cmp.Or(f.Landing.At, f.Record.Pull.ClosedAt, model.EndOfTime)) {
			m.LastApprovalAt = max(m.LastApprovalAt, a.At)
		}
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

// respond reports whether the response is a review.
func (m *Metrics) respond(reviews Reviews, it *model.Item) bool {
	if reviews.hold(it) {
		return false
	}
	earliest(&m.FirstResponseAt, it.OccurredAt)
	// Before September 2016 there were no reviews, only comments on lines.
	isReview := it.Kind == model.Reviewed || it.Kind == model.ReviewComment && it.ThreadID == it.ID
	if isReview {
		earliest(&m.FirstReviewAt, it.OccurredAt)
	}
	return isReview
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

// endedSeconds leaves out a stay that still lasts.
func endedSeconds(stays []Phase) (total int) {
	for _, stay := range stays {
		if stay.End != model.EndOfTime {
			total += max(seconds(stay.Start, stay.End), 0)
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
