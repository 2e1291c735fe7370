package derive

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/prarchive/prarchive/store/model"
)

// Sort says what a span is of.
type Sort string

// The sorts.
const (
	LabelSpan     Sort = "label"
	MilestoneSpan Sort = "milestone"
	StateSpan     Sort = "state"
	RequestSpan   Sort = "request"
)

// Draft is the state of a span in which a pull request was open but not ready.
const Draft = "draft"

// Span is a stretch of time, from Start up to but not including End.
type Span struct {
	Sort               Sort
	Name               string
	Start, End         model.Time // End is "" while it lasts
	StartedBy, EndedBy string
	Outcome            string // of a review request
	Inferred           bool   // an event is missing, so one end is an estimate
}

// Holds reports whether a moment falls in the span.
func (s Span) Holds(at model.Time) bool { return s.Start <= at && (s.End == "" || at < s.End) }

// Spans gives every span of a pull request.
func Spans(r *model.Record) []Span {
	return slices.Concat(States(r), labels(r), milestones(r), requests(r))
}

func begin(sort Sort, name string, it *model.Item) Span {
	return Span{Sort: sort, Name: name, Start: it.Earliest(), StartedBy: it.Actor.Login, Inferred: it.OccurredAt == ""}
}

func (s *Span) end(it *model.Item) {
	s.End, s.EndedBy = max(it.Earliest(), s.Start), it.Actor.Login
	s.Inferred = s.Inferred || it.OccurredAt == ""
}

// spanWithoutEvent starts a span at the pull request's creation, because the event that began it is missing.
func spanWithoutEvent(r *model.Record, sort Sort, name string) Span {
	return Span{Sort: sort, Name: name, Start: r.Pull.CreatedAt, Inferred: true}
}

// endWithoutEvent ends a span that is over although no event says so. It takes the last moment at which it may have
// held.
func (s *Span) endWithoutEvent(r *model.Record) {
	s.End, s.Inferred = max(r.Pull.UpdatedAt, s.Start), true
}

// labels follows the label events, and then makes the result agree with the labels that the pull request has now.
// A span never starts before the last one of its label has ended.
func labels(r *model.Record) (spans []Span) {
	open, lastEnd := map[string]int{}, map[string]model.Time{}
	var withoutID []int // spans whose events have no label id, and so may bear a former name
	for it := range r.Standing(model.Labeled, model.Unlabeled) {
		i, isOpen := open[it.Subject]
		switch {
		case it.Kind == model.Labeled && !isOpen:
			open[it.Subject] = len(spans)
			if it.TargetID == 0 {
				withoutID = append(withoutID, len(spans))
			}
			spans = append(spans, begin(LabelSpan, it.Subject, it).notBefore(lastEnd[it.Subject]))
		case it.Kind == model.Unlabeled && isOpen:
			spans[i].end(it)
			if spans[i].End != "" {
				lastEnd[it.Subject] = spans[i].End
				delete(open, it.Subject)
			}
		}
	}
	if !r.Pull.Origin.Knows(model.FieldLabels) {
		return spans
	}
	current := map[string]bool{}
	for _, l := range r.Pull.Labels {
		current[l.Name] = true
	}
	leftOn := func(i int) bool { return spans[i].End == "" && !current[spans[i].Name] }
	renamed := slices.DeleteFunc(withoutID, func(i int) bool { return !leftOn(i) })
	for _, name := range slices.Sorted(maps.Keys(current)) {
		_, isOpen := open[name]
		switch {
		case isOpen:
		case len(renamed) > 0:
			s := spans[renamed[0]].notBefore(lastEnd[name])
			s.Name, s.Inferred = name, true
			spans[renamed[0]], renamed = s, renamed[1:]
		default:
			spans = append(spans, spanWithoutEvent(r, LabelSpan, name).notBefore(lastEnd[name]))
		}
	}
	// Deleting a label takes it off without an event.
	for i := range spans {
		if leftOn(i) {
			spans[i].endWithoutEvent(r)
		}
	}
	return spans
}

func (s Span) notBefore(at model.Time) Span {
	s.Start = max(s.Start, at)
	return s
}

// milestones follows the milestone events, and then makes the result agree with the milestone that the pull request has
// now.
func milestones(r *model.Record) (spans []Span) {
	current := func() *Span {
		if n := len(spans); n > 0 && spans[n-1].End == "" {
			return &spans[n-1]
		}
		return nil
	}
	for it := range r.Standing(model.Milestoned, model.Demilestoned) {
		// In a change of milestone, the removal of the old one can come second.
		s := current()
		if s != nil &&
			(it.Kind == model.Milestoned || it.Subject == s.Name || it.Earliest() > s.Start.Add(2*time.Second)) {
			s.end(it)
		}
		if it.Kind == model.Milestoned {
			spans = append(spans, begin(MilestoneSpan, it.Subject, it))
		}
	}
	s, now := current(), r.Pull.Milestone
	switch {
	case !r.Pull.Origin.Knows(model.FieldMilestone):
	case s != nil && now != "":
		s.Name = now // An event keeps the title that the milestone had on the day.
	case s != nil:
		s.endWithoutEvent(r)
	case now != "":
		added := spanWithoutEvent(r, MilestoneSpan, now)
		if len(spans) > 0 {
			added.Start = spans[len(spans)-1].End
		}
		spans = append(spans, added)
	}
	return spans
}

// openedAsDraft goes by the first change of the draft flag, since opening a draft leaves no event.
func openedAsDraft(r *model.Record) bool {
	for it := range r.Standing(model.ReadyForReview, model.ConvertToDraft) {
		return it.Kind == model.ReadyForReview
	}
	return r.Pull.Draft
}

func stateName(state model.State, draft bool) string {
	if state == model.Open && draft {
		return Draft
	}
	return string(state)
}

// States gives the spans in which a pull request was a draft, open, closed or merged.
// They follow one another with no holes.
func States(r *model.Record) []Span {
	p, state, draft := &r.Pull, model.Open, openedAsDraft(r)
	spans := []Span{
		{
			Sort: StateSpan, Name: stateName(state, draft), Start: p.CreatedAt, StartedBy: p.Author.Login,
			Inferred: p.CreatedAt == "",
		},
	}
	move := func(name string, it *model.Item) {
		last := &spans[len(spans)-1]
		switch {
		case last.Name == name:
		// The closed event of a merge can come before the merged one.
		case name == string(model.Merged) && last.Name == string(model.Closed) &&
			it.Earliest() <= last.Start.Add(time.Minute):
			last.Name, last.StartedBy = name, it.Actor.Login
		default:
			last.end(it)
			next := begin(StateSpan, name, it)
			next.Start = last.End
			spans = append(spans, next)
		}
	}
	for it := range r.Standing(model.ReadyForReview, model.ConvertToDraft, model.ClosedEvent, model.Reopened,
		model.MergedEvent) {
		switch {
		case it.Kind == model.MergedEvent || state == model.Merged:
			state = model.Merged
		case it.Kind == model.ClosedEvent:
			state = model.Closed
		case it.Kind == model.Reopened:
			state = model.Open
		default:
			draft = it.Kind == model.ConvertToDraft
		}
		move(stateName(state, draft), it)
	}
	if now := stateName(p.State, p.Draft); p.State != "" && now != spans[len(spans)-1].Name {
		move(now, &model.Item{
			OccurredAt: cmp.Or(p.MergedAt, p.ClosedAt, p.UpdatedAt, spans[len(spans)-1].Start), Actor: p.MergedBy,
		})
		spans[len(spans)-1].Inferred = true
	}
	return spans
}
