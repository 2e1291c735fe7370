package derive

import (
	"slices"
	"strings"

	"github.com/prarchive/prarchive/store/model"
)

// Audit is what stood at the moment of merging. A flag is 0 or 1, and nil means that it cannot be told.
type Audit struct {
	Approvers                                        string
	Approvals, BotApprovals, ChangeRequests          *int
	ApprovedHead, PushedAfterApproval                *int
	UnresolvedThreads, SelfMerged, ApproverCommitted *int
}

func flag(set bool) *int {
	if set {
		return new(1)
	}
	return new(0)
}

// auditMerge gives the zero Audit for a pull request that has not landed.
func auditMerge(f *Facts) (a Audit) {
	r := asMerged(f.Record, f.Landing)
	if r.Pull.State != model.Merged {
		return a
	}
	a.SelfMerged = selfMerged(&r.Pull)
	if r.Pull.MergedAt == "" {
		return a // A link listing shows neither times nor the states of reviews.
	}
	bots, objections, reviews := 0, 0, ReviewsOf(r)
	for _, review := range lastVerdicts(r) {
		state := reviews.StateAt(review, r.Pull.MergedAt)
		switch {
		case state == model.ChangesRequested:
			objections++
		case state == model.Approved && r.Rules.IsBot(review.Who()):
			bots++
		}
	}
	if Knows(r, model.ListReviewComments) {
		a.UnresolvedThreads = unresolved(r)
	}
	if !Knows(r, model.ListReviews) {
		return a
	}
	a.BotApprovals, a.ChangeRequests = &bots, &objections

	stood := slices.DeleteFunc(slices.Clone(f.Approvals), func(a Approval) bool {
		return !a.InReview || a.Bearing == Absent
	})
	var names []string
	approvers := newAccounts()
	for _, approval := range stood {
		if approvers.add(approval.Approver) {
			names = append(names, approval.Approver.Name())
		}
	}
	slices.Sort(names)
	a.Approvers, a.Approvals = strings.Join(names, ","), new(len(names))
	a.ApprovedHead, a.PushedAfterApproval = approvedHead(stood, f.Landing.Head), pushedAfter(stood)
	a.ApproverCommitted = approverCommitted(r, approvers)
	return a
}

// asMerged gives a record whose merge is its landing, also if GitHub calls it closed.
func asMerged(r *model.Record, l Landing) *model.Record {
	if l.How == "" || l.How == LandedByMerge {
		return r
	}
	merged := *r
	merged.Pull.State = model.Merged
	merged.Pull.MergedAt = l.At
	merged.Pull.MergedBy = l.By
	merged.Pull.HeadSHA = l.Head
	if l.By.Login == "" {
		merged.Pull.Origin = model.Origin{} // Who landed it is not known.
	}
	return &merged
}

// lastVerdicts gives each reviewer's last approval, change request or dismissed review before the merge, in order.
// A later comment changes nothing. Deleted accounts cannot be told apart, and count as one.
func lastVerdicts(r *model.Record) (last []*model.Item) {
	merged := false
	for it := range r.Standing(model.Reviewed, model.MergedEvent) {
		merged = merged || it.Kind == model.MergedEvent
		late := it.OccurredAt > r.Pull.MergedAt || it.OccurredAt == r.Pull.MergedAt && merged
		if it.Kind == model.Reviewed && it.Subject != model.ReviewCommented && it.Subject != "" && !late {
			last = append(last, it)
		}
	}
	slices.Reverse(last)
	seen := newAccounts()
	last = slices.DeleteFunc(last, func(review *model.Item) bool { return !seen.add(review.Who()) })
	slices.Reverse(last)
	return last
}

// accounts is a set in which an account is found by its id or by its login, since a page shows only the login.
type accounts struct {
	ids    map[int64]bool
	logins map[string]bool
}

func newAccounts() accounts { return accounts{map[int64]bool{}, map[string]bool{}} }

func (s accounts) has(a model.Account) bool {
	return a.ID != 0 && s.ids[a.ID] || s.logins[strings.ToLower(a.Login)]
}

// add reports whether the account is new.
func (s accounts) add(a model.Account) bool {
	had := s.has(a)
	s.ids[a.ID], s.logins[strings.ToLower(a.Login)] = true, true
	return !had
}

func selfMerged(p *model.Pull) *int {
	if !p.Origin.Knows(model.FieldMergedBy) || !p.Origin.Knows(model.FieldActor) ||
		p.Author.Login == "" && p.MergedBy.Login == "" {
		return nil
	}
	return flag(p.Author.Is(p.MergedBy))
}

func bearsAs(approvals []Approval, bearing Bearing) bool {
	return slices.ContainsFunc(approvals, func(a Approval) bool { return a.Bearing == bearing })
}

func approvedHead(stood []Approval, head string) *int {
	switch {
	case slices.ContainsFunc(stood, func(a Approval) bool { return a.Bearing == Covers && a.SHA == head }):
		return flag(true)
	case bearsAs(stood, Unsure):
		return nil
	}
	return flag(false)
}

// pushedAfter is the verdict changed_after_approval for these approvals alone.
func pushedAfter(stood []Approval) *int {
	switch {
	case bearsAs(stood, Covers):
		return flag(false)
	case len(stood) == 0 || bearsAs(stood, Unsure):
		return nil
	}
	return flag(true)
}

func approverCommitted(r *model.Record, approvers accounts) *int {
	unsure := len(approvers.logins) > 0 && !Knows(r, model.ListCommits|model.ListPushes)
	for it := range r.Standing(model.Committed, model.ForcePushed) {
		actor := it.Who()
		if actor.Login != "" && approvers.has(actor) || it.Committer.Login != "" && approvers.has(it.Committer) {
			return flag(true)
		}
		// A commit whose address belongs to no account could be anyone's.
		unsure = unsure || len(approvers.logins) > 0 && actor.Login == ""
	}
	if unsure {
		return nil
	}
	return flag(false)
}

// unresolved counts the threads from before the merge that are unresolved now.
// GitHub does not say when one was resolved.
func unresolved(r *model.Record) *int {
	count := 0
	for it := range r.Standing(model.ReviewComment) {
		switch {
		case it.ThreadID != it.ID || it.OccurredAt > r.Pull.MergedAt:
		case !it.Origin.Knows(model.FieldResolved):
			return nil
		case !it.Resolved:
			count++
		}
	}
	return &count
}
