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

// AuditMerge gives the zero Audit for a pull request that has not landed.
func AuditMerge(r *model.Record) (a Audit) {
	if r = asMerged(r); r.Pull.State != model.Merged {
		return a
	}
	a.SelfMerged = selfMerged(&r.Pull)
	if r.Pull.MergedAt == "" {
		return a // A link listing shows neither times nor the states of reviews.
	}
	var approvals []*model.Item
	var names []string
	bots, objections, reviews := 0, 0, ReviewsOf(r)
	for _, review := range lastVerdicts(r) {
		switch state := reviews.StateAt(review, r.Pull.MergedAt); {
		case state == model.ChangesRequested:
			objections++
		case state == model.Approved && r.Rules.IsBot(review.Who()):
			bots++
		case state == model.Approved && r.ByAnother(review):
			approvals, names = append(approvals, review), append(names, review.Actor.Name())
		}
	}
	slices.Sort(names)
	a.Approvers, a.Approvals, a.BotApprovals, a.ChangeRequests = strings.Join(names, ","), new(len(approvals)), &bots, &objections
	a.ApprovedHead, a.ApproverCommitted, a.UnresolvedThreads = approvedHead(r, approvals), approverCommitted(r, approvals), unresolved(r)
	a.PushedAfterApproval = pushedAfter(r, approvals)
	return a
}

// asMerged gives a record whose merge is its landing, also if GitHub calls it closed.
func asMerged(r *model.Record) *model.Record {
	l := LandingOf(r)
	if l.How == "" || l.How == Merged {
		return r
	}
	merged := *r
	merged.Pull.State, merged.Pull.MergedAt, merged.Pull.MergedBy, merged.Pull.HeadSHA = model.Merged, l.At, l.By, l.Head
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
	if !p.Origin.Knows(model.FieldMergedBy) || !p.Origin.Knows(model.FieldActor) || p.Author.Login == "" && p.MergedBy.Login == "" {
		return nil
	}
	return flag(p.Author.Is(p.MergedBy))
}

func approvedHead(r *model.Record, approvals []*model.Item) *int {
	head, unsure := r.Pull.HeadSHA, false
	for _, review := range approvals {
		if review.SHA != "" && review.SHA == head {
			return flag(true)
		}
		unsure = unsure || review.SHA == "" || head == ""
	}
	if unsure {
		return nil
	}
	return flag(false)
}

// pushedAfter tells whether anything was pushed after the last approval, by hashes and force-pushes. A commit's date
// can show that it came later, but never that it did not: dates survive a rebase, and a commit can be pushed long after
// it was made.
func pushedAfter(r *model.Record, approvals []*model.Item) *int {
	if len(approvals) == 0 {
		return nil
	}
	last := approvals[len(approvals)-1]
	hashed := last.SHA != "" && r.Pull.HeadSHA != ""
	headWasThere := last.SHA == r.Pull.HeadSHA
	for it := range r.Standing(model.ForcePushed, model.Committed) {
		// A review that was begun before a push is of the old head, although it was submitted after it.
		headWasThere = headWasThere || it.Kind == model.ForcePushed && it.Subject == r.Pull.HeadSHA
		if it.OccurredAt > last.OccurredAt && it.OccurredAt <= r.Pull.MergedAt && (it.Kind == model.ForcePushed || !hashed) {
			return flag(true)
		}
	}
	if !hashed {
		return nil
	}
	return flag(!headWasThere)
}

func approverCommitted(r *model.Record, approvals []*model.Item) *int {
	approvers, unsure := newAccounts(), false
	for _, review := range approvals {
		approvers.add(review.Who())
	}
	for it := range r.Standing(model.Committed, model.ForcePushed) {
		actor := it.Who()
		if actor.Login != "" && approvers.has(actor) || it.Committer.Login != "" && approvers.has(it.Committer) {
			return flag(true)
		}
		// A commit whose address belongs to no account could be anyone's.
		unsure = unsure || len(approvals) > 0 && actor.Login == ""
	}
	if unsure {
		return nil
	}
	return flag(false)
}

// unresolved counts the threads from before the merge that are unresolved now. GitHub does not say when one was resolved.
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
