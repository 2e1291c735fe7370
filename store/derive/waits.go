package derive

import (
	"cmp"
	"slices"

	"github.com/prarchive/prarchive/store/model"
)

// PhaseName is a part of a pull request's life.
type PhaseName string

// The phases.
const (
	InDraft      PhaseName = "draft"
	BeforeReview PhaseName = "waiting"
	InReview     PhaseName = "review"
	AfterReview  PhaseName = "approved" // from its last approval that stands, until the code changes
	InQueue      PhaseName = "queue"
)

// Phase is a stretch of time.
type Phase struct {
	Name       PhaseName
	Start, End model.Time
}

func afterReview(f *Facts, end model.Time) Phase {
	p, last := Phase{AfterReview, model.EndOfTime, ""}, min(end, f.Metrics.LastApprovalAt)
	for _, a := range f.Approvals {
		if a.At <= last && (a.WithdrawnAt == "" || a.WithdrawnAt > min(end, cmp.Or(f.Landing.At, end))) {
			p.Start, p.End = a.At, max(p.End, cmp.Or(a.ChangedAt, model.EndOfTime))
		}
	}
	return p
}

// Phases divides the time from a pull request's opening to some end, with nothing left over.
func Phases(f *Facts, end model.Time) (phases []Phase) {
	start, m := f.Record.Pull.CreatedAt, f.Metrics
	// Where several hold, the one that comes first here counts.
	ranked := slices.Concat(drafts(f.Spans), queueStays(f.Record), []Phase{
		afterReview(f, end),
		{InReview, cmp.Or(m.ReviewedAt, model.EndOfTime), model.EndOfTime}, {BeforeReview, start, model.EndOfTime},
	})
	var edges []model.Time
	for _, p := range ranked {
		edges = append(edges, min(max(p.Start, start), end), min(max(p.End, start), end))
	}
	slices.Sort(edges)
	edges = slices.Compact(edges)
	for i := 1; i < len(edges) && start != ""; i++ {
		from, to := edges[i-1], edges[i]
		name := ranked[slices.IndexFunc(ranked, func(p Phase) bool { return p.Start <= from && to <= p.End })].Name
		if last := len(phases) - 1; last >= 0 && phases[last].Name == name {
			phases[last].End = to
		} else {
			phases = append(phases, Phase{name, from, to})
		}
	}
	return phases
}

func drafts(spans []Span) (all []Phase) {
	for _, s := range spans {
		if s.Sort == StateSpan && s.Name == Draft {
			all = append(all, Phase{InDraft, s.Start, cmp.Or(s.End, model.EndOfTime)})
		}
	}
	return all
}

func queueStays(r *model.Record) (stays []Phase) {
	queued := false
	for it := range r.Standing(model.AddedToMergeQueue, model.RemovedFromMergeQueue, model.MergedEvent,
		model.ClosedEvent) {
		added := it.Kind == model.AddedToMergeQueue
		switch {
		case it.OccurredAt == "":
			continue
		case added && !queued:
			stays = append(stays, Phase{InQueue, it.OccurredAt, model.EndOfTime})
		case !added && queued:
			stays[len(stays)-1].End = it.OccurredAt
		}
		queued = added
	}
	return stays
}

// PhaseSeconds is how long a pull request was in a phase before it landed. It is nil unless it has.
func PhaseSeconds(f *Facts, name PhaseName) *int {
	if f.Landing.At == "" || f.Record.Pull.CreatedAt == "" {
		return nil
	}
	total := 0
	for _, p := range f.Phases {
		if p.Name == name {
			total += seconds(p.Start, p.End)
		}
	}
	return &total
}

// Waited counts the seconds from a pull request's opening to some time, without those in draft.
// It is nil if either time is not known.
func Waited(f *Facts, to model.Time, working bool) *int {
	count := func(from, to model.Time) *int {
		if working {
			return f.Week.Seconds(from, max(from, to))
		}
		return new(max(seconds(from, to), 0))
	}
	from := cmp.Or(f.Metrics.ReadyAt, f.Record.Pull.CreatedAt)
	if from == "" || to == "" {
		return nil
	}
	total := count(from, to)
	for _, draft := range drafts(f.Spans) {
		if part := count(max(draft.Start, from), min(draft.End, to)); total != nil && part != nil {
			*total -= *part
		}
	}
	return total
}

// lastReady is when a pull request last left draft, or "".
func lastReady(spans []Span) (at model.Time) {
	for _, draft := range drafts(spans) {
		if draft.End != model.EndOfTime {
			at = max(at, draft.End)
		}
	}
	return at
}

// AuthorKind is person, bot, or agent for a bot that writes code when someone asks it to.
func AuthorKind(f *Facts) string {
	switch {
	case !f.Metrics.AuthorIsBot:
		return "person"
	case f.Record.Pull.Who().In(agents):
		return "agent"
	}
	return "bot"
}

// ActiveAt is when a person last wrote or pushed. Without all texts it is GitHub's time of the last update.
func ActiveAt(f *Facts) model.Time {
	r := f.Record
	if !Knows(r, model.ListTexts) {
		return cmp.Or(r.Pull.UpdatedAt, r.Pull.CreatedAt)
	}
	at := r.Pull.CreatedAt
	for it := range r.Standing(model.Commented, model.Reviewed, model.ReviewComment, model.Committed, model.ForcePushed,
		model.ReadyForReview, model.Reopened) {
		if !r.Rules.IsBot(it.Who()) {
			at = max(at, min(it.OccurredAt, cmp.Or(r.Pull.UpdatedAt, model.EndOfTime)))
		}
	}
	return at
}
