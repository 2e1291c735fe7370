package story

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/prarchive/prarchive/store/derive"
	"github.com/prarchive/prarchive/store/model"
)

// markPushedLater marks the commits that may not have been pushed yet at the story's moment. Those are the ones after
// that moment's head, if a force-push came later.
func (t builder) markPushedLater(s *Story) {
	if !slices.ContainsFunc(t.Items,
		func(it model.Item) bool { return it.Kind == model.ForcePushed && it.OccurredAt > t.at }) {
		return
	}
	var head string
	for _, e := range s.Timeline {
		if e.Kind == model.ForcePushed {
			head = e.Subject
		}
	}
	for i := len(s.Timeline) - 1; i >= 0; i-- {
		if e := &s.Timeline[i]; e.Kind == model.Committed && e.GoneAt+e.GoneLater == "" {
			if e.Subject == head {
				return
			}
			e.PushedLater = true
		}
	}
}

// placeUndated goes by their neighbours for the entries that have no time, in a story of the past. It marks those that
// may have come later.
func (t builder) placeUndated(entries []Entry) []Entry {
	if t.at == model.EndOfTime {
		return entries
	}
	later, surelyBefore, surelyLater := false, 0, map[string]bool{}
	seqs := map[string]int{}
	for i := range t.Items {
		it := &t.Items[i]
		if it.Kind == model.ReviewComment {
			continue
		}
		anchor := strings.TrimPrefix(it.Anchor, "~")
		seqs[anchor], surelyLater[anchor] = i, later && it.Earliest() == ""
		// The date of a commit says nothing of its place.
		if it.Kind != model.Committed && it.InTimeline() && it.Earliest() != "" {
			later = later || it.Earliest() > t.at
			if latest(it) <= t.at {
				surelyBefore = i
			}
		}
	}
	for i := range entries {
		e := &entries[i]
		at := seqs[e.Anchor]
		e.Undated = latest(&t.Items[at]) > t.at && at >= surelyBefore
	}
	return slices.DeleteFunc(entries, func(e Entry) bool { return surelyLater[e.Anchor] })
}

// latest is the last moment at which an item can have happened, by its own time.
func latest(it *model.Item) model.Time {
	_, last, _ := model.ParsePeriod(model.DetailOf[model.MentionDetail](it).Date)
	return cmp.Or(it.OccurredAt, last, model.EndOfTime)
}

// Unsure says of which facts the archive may not have all, at the story's moment.
type Unsure struct{ Approvals, Labels, Milestone bool }

func (t builder) unsure() Unsure {
	estimated := func(sort derive.Sort) bool {
		return t.at != model.EndOfTime &&
			slices.ContainsFunc(t.facts.Spans, func(s derive.Span) bool { return s.Sort == sort && s.Inferred })
	}
	return Unsure{
		Approvals: !derive.Knows(t.Record, model.ListComments|model.ListReviews),
		Labels:    !t.Pull.Origin.Knows(model.FieldLabels) || estimated(derive.LabelSpan),
		Milestone: !t.Pull.Origin.Knows(model.FieldMilestone) || estimated(derive.MilestoneSpan),
	}
}

// onlyDayOf reports whether a landing's time is the start of a day of which no more is known.
func (t builder) onlyDayOf(at model.Time) bool {
	return at != t.Pull.MergedAt && at != t.Pull.ClosedAt && slices.ContainsFunc(t.Items, func(it model.Item) bool {
		return it.OccurredAt == "" && it.Earliest() == at && latest(&it) > at.Add(time.Minute)
	})
}
