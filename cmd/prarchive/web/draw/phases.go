package draw

import (
	"cmp"
	"slices"
	"time"

	"github.com/prarchive/prarchive/store/derive"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/story"
)

// Strip shows a pull request's phases on a time axis. Its positions are percentages of the width.
type Strip struct {
	Start, End model.Time
	Phases     []phase
	Totals     []phase // by name, for the legend
	Marks      []mark
}

type phase struct {
	Name, Class, Length string
	X, Width            float64
	seconds             float64
}

type mark struct {
	X                  float64
	Anchor, Class, Tip string
}

// NewStrip gives nil if the times are not known.
func NewStrip(s *story.Story) *Strip {
	if s.CreatedAt == "" || len(s.States) == 0 || s.Landing != nil && s.Landing.OnlyDay {
		return nil
	}
	st := &Strip{Start: s.CreatedAt, End: cmp.Or(s.At, s.ReadAt)}
	if last := s.States[len(s.States)-1]; last.Name == string(model.Merged) || last.Name == string(model.Closed) {
		st.End = last.Start
	}
	if st.End <= st.Start {
		return nil
	}
	for _, span := range s.States {
		st.addState(span, s)
	}
	for _, e := range s.Timeline {
		if e.OccurredAt >= st.Start && e.OccurredAt <= st.End &&
			slices.Contains([]model.Kind{model.Reviewed, model.Commented, model.ForcePushed}, e.Kind) {
			st.Marks = append(st.Marks, mark{
				st.place(e.OccurredAt), e.Anchor, string(e.Kind), e.When() + " " + e.Actor + " " + e.Summary,
			})
		}
	}
	return st
}

func (st *Strip) place(at model.Time) float64 {
	return Round(100 * float64(at.Instant()-st.Start.Instant()) / float64(st.End.Instant()-st.Start.Instant()))
}

var phaseWords = map[derive.PhaseName]string{
	derive.InDraft: "draft", derive.BeforeReview: "waiting for review", derive.InReview: "in review",
	derive.AfterReview: "approved", derive.InQueue: "in the merge queue",
}

// addState splits an open span into the phases that reports count.
func (st *Strip) addState(span derive.Span, s *story.Story) {
	from, to := span.Start, min(cmp.Or(span.End, st.End), st.End)
	if span.Name != string(model.Open) {
		st.addPhase(span.Name, span.Name, from, to)
		return
	}
	for _, p := range s.Phases {
		st.addPhase(phaseWords[p.Name], string(p.Name), max(from, p.Start), min(to, p.End))
	}
}

func (st *Strip) addPhase(name, class string, from, to model.Time) {
	if from >= to {
		return
	}
	length := to.Std().Sub(from.Std())
	p := phase{
		name, class, model.Roughly(length), st.place(from), Round(st.place(to) - st.place(from)), length.Seconds(),
	}
	st.Phases = append(st.Phases, p)
	i := slices.IndexFunc(st.Totals, func(total phase) bool { return total.Name == name })
	if i < 0 {
		st.Totals = append(st.Totals, p)
		return
	}
	st.Totals[i].seconds += p.seconds
	st.Totals[i].Length = model.Roughly(time.Duration(st.Totals[i].seconds) * time.Second)
}
