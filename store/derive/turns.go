package derive

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/prarchive/prarchive/store/model"
)

// Turn says that an open pull request waits for someone.
type Turn struct {
	Who    string // "" if it is nobody in particular
	Reason TurnReason
	Since  model.Time
	// Only an insider's approval makes a pull request ready, and one record cannot tell who is one. So a turn with an
	// Approver holds if they are, and one marked Otherwise holds if none of them is.
	Approver  string
	Otherwise bool
}

// TurnReason is why it is someone's turn.
type TurnReason string

// The reasons.
const (
	Requested  TurnReason = "requested"  // their review was asked for
	Feedback   TurnReason = "feedback"   // the author has not answered
	Labelled   TurnReason = "label"      // a label says that it waits for the author
	Answered   TurnReason = "answered"   // the author has answered them, or has pushed since they approved
	ToLand     TurnReason = "approved"   // its head is approved, and someone has to land it
	Unreviewed TurnReason = "unreviewed" // nobody has reviewed it or been asked to, or only outsiders have approved it
)

var (
	authorsLabel = regexp.MustCompile(`(?i)needs.?rebase|(?:waiting|awaiting)\W*(?:on|for)?\W*author`)
	asks         = regexp.MustCompile(`(?m)\?(?:\s|$)|\bNACK\b|(?i:\bplease\b|\bneeds? (?:a )?rebase\b)`)
)

// Turns tells from the conversation whom an open pull request waits for. A draft waits for nobody,
// and with a part of the conversation missing it cannot be told.
func Turns(r *model.Record, approvals []Approval, spans []Span) (turns []Turn) {
	if r.Pull.State != model.Open || r.Pull.Draft || r.Pull.GoneAt != 0 || !r.Shows(model.ListTexts) {
		return nil
	}
	c, named := conversationOf(r, approvals), map[string]bool{}
	ready, approved := lastReady(spans), false
	add := func(who string, reason TurnReason, since model.Time) {
		if !named[strings.ToLower(who)] {
			turns = append(turns, Turn{Who: who, Reason: reason, Since: max(since, ready), Otherwise: approved})
			named[strings.ToLower(who)] = true
		}
	}
	author := r.Pull.Who().Name()
	if c.unanswered != "" {
		add(author, Feedback, c.unanswered)
	}
	for _, span := range spans {
		switch {
		case span.Outcome == Waiting:
			add(span.Name, Requested, span.Start)
		case span.Sort == LabelSpan && span.End == "" && authorsLabel.MatchString(span.Name):
			add(author, Labelled, span.Start)
		}
	}
	if named[strings.ToLower(author)] {
		return turns
	}
	for _, a := range approvals {
		if a.WithdrawnAt == "" && a.Current {
			turns = append(turns, Turn{Reason: ToLand, Since: max(a.At, ready), Approver: a.Approver.Name()})
			// It does not wait for someone who has approved it as it is.
			c.reviewers = slices.DeleteFunc(c.reviewers, func(name string) bool { return name == a.Approver.Name() })
			approved = true
		}
	}
	for _, reviewer := range c.reviewers {
		add(reviewer, Answered, c.authorActed)
	}
	if len(named) == 0 {
		add("", Unreviewed, readyAt(spans))
	}
	return turns
}

type conversation struct {
	authorActed model.Time // the last time that the author wrote or pushed
	unanswered  model.Time // the first feedback since then
	reviewers   []string
}

func conversationOf(r *model.Record, approvals []Approval) conversation {
	c, approving := conversation{authorActed: r.Pull.CreatedAt}, map[int64]bool{}
	for _, a := range approvals {
		c.reviewers, approving[a.ID] = append(c.reviewers, a.Approver.Name()), true
	}
	var feedback []model.Time
	for it := range r.Standing(model.Commented, model.Reviewed, model.ReviewComment, model.Committed, model.ForcePushed,
		model.ReadyForReview, model.ReviewRequested) {
		written := it.Kind.Info().Text
		switch {
		case it.Kind == model.Committed || it.Kind == model.ForcePushed || it.Who().Is(r.Pull.Who()):
			c.authorActed = max(c.authorActed, it.OccurredAt)
		// A remark that comes with an approval holds nothing up, and neither does a comment that asks for nothing.
		case !written || !r.ByAnother(it) || approving[cmp.Or(it.ReviewID, it.ID)]:
		case it.Kind == model.ReviewComment && !it.Resolved || it.Subject == model.ChangesRequested ||
			it.Kind != model.ReviewComment && asks.MatchString(Said(it.Body)):
			feedback = append(feedback, it.OccurredAt)
			fallthrough
		case it.Kind != model.Commented:
			c.reviewers = append(c.reviewers, it.Who().Name())
		}
	}
	feedback = slices.DeleteFunc(feedback, func(at model.Time) bool { return at <= c.authorActed })
	if len(feedback) > 0 {
		c.unanswered = slices.Min(feedback)
	}
	return c
}
