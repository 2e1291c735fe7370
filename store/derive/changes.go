package derive

import (
	"cmp"
	"slices"
	"strings"

	"github.com/prarchive/prarchive/store/model"
)

// sameChange follows the comparisons back from a head, so that it also finds a head which could no longer be
// compared with it directly.
func sameChange(r *model.Record, head string) map[string]model.Time {
	leadTo, same := map[string][]model.Comparison{}, map[string]model.Time{}
	for _, c := range r.Comparisons {
		if c.Same {
			leadTo[c.After] = append(leadTo[c.After], c)
		}
	}
	for queue := []string{head}; len(queue) > 0; queue = queue[1:] {
		for _, c := range leadTo[queue[0]] {
			if _, seen := same[c.Before]; !seen {
				same[c.Before], queue = c.BeforeMadeAt, append(queue, c.Before)
			}
		}
	}
	return same
}

// changes tells which heads git has shown to make the same change. It leads from a head to another of the same change.
type changes map[string]string

func changesOf(r *model.Record) changes {
	all := changes{}
	for _, c := range r.Comparisons {
		if c.Same && !all.same(c.Before, c.After) {
			all[all.of(c.After)] = all.of(c.Before)
		}
	}
	return all
}

// of names a head's change by one of the heads that make it.
func (c changes) of(head string) string {
	for c[head] != "" {
		head = c[head]
	}
	return head
}

func (c changes) same(a, b string) bool { return a != "" && c.of(a) == c.of(b) }

// LatePush is a force-push after approval: an approval stood,
// and the push brought another change than the approved one.
type LatePush struct {
	Anchor string
	At     model.Time
	Actor  string
	// Approvers names those whose approvals it overtook, with commas between. More means that it leaves some out.
	Approvers string
	More      bool
	InReview  bool // one of those approvals was a review
}

// tally counts the approvals that stand, by their change.
type tally struct {
	all      int
	byChange map[string]int
}

func (t *tally) add(change string, step int) {
	t.all += step
	if change != "" {
		t.byChange[change] += step
	}
}

func (t *tally) besides(change string) int { return t.all - t.byChange[change] }

// latePushes goes through the approvals and the force-pushes once, in order of time. An approval that is withdrawn in
// the second of a push still counts, because it is the push that makes GitHub dismiss it.
func latePushes(r *model.Record, approvals []Approval, changes changes) (late []LatePush) {
	approvals = slices.DeleteFunc(slices.Clone(approvals), func(a Approval) bool { return a.At == "" })
	withdrawn := slices.DeleteFunc(slices.Clone(approvals), func(a Approval) bool { return a.WithdrawnAt == "" })
	slices.SortFunc(withdrawn, func(a, b Approval) int { return cmp.Compare(a.WithdrawnAt, b.WithdrawnAt) })
	pushes := slices.SortedStableFunc(r.Standing(model.ForcePushed), func(a, b *model.Item) int {
		return cmp.Compare(a.OccurredAt, b.OccurredAt)
	})
	standing, reviews := tally{byChange: map[string]int{}}, tally{byChange: map[string]int{}}
	count := func(a Approval, step int) {
		standing.add(changes.of(a.SHA), step)
		if a.InReview {
			reviews.add(changes.of(a.SHA), step)
		}
	}
	given := 0
	for _, push := range pushes {
		for ; given < len(approvals) && approvals[given].At <= push.OccurredAt; given++ {
			count(approvals[given], 1)
		}
		for ; len(withdrawn) > 0 && withdrawn[0].WithdrawnAt < push.OccurredAt; withdrawn = withdrawn[1:] {
			count(withdrawn[0], -1)
		}
		change := changes.of(push.Subject)
		if overtaken := standing.besides(change); overtaken > 0 {
			names, named := overtakenNames(approvals[:given], push, changes)
			late = append(late, LatePush{
				Anchor: push.Anchor, At: push.OccurredAt, Actor: push.Actor.Login,
				Approvers: strings.Join(names, ","), More: named < overtaken, InReview: reviews.besides(change) > 0,
			})
		}
	}
	return late
}

// overtakenNames looks only at the last approvals before a push, so that thousands of both stay quick.
func overtakenNames(before []Approval, push *model.Item, changes changes) (names []string, approvals int) {
	const most = 50
	for _, a := range before[max(len(before)-most, 0):] {
		if cmp.Or(a.WithdrawnAt, model.EndOfTime) < push.OccurredAt || changes.same(a.SHA, push.Subject) {
			continue
		}
		approvals++
		if !slices.Contains(names, a.Approver.Name()) {
			names = append(names, a.Approver.Name())
		}
	}
	return names, approvals
}
