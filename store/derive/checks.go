package derive

import (
	"slices"

	"github.com/prarchive/prarchive/store/model"
)

// ChecksAt gives the checks of a head as they stood at a moment. One that began later is left out, and one that ended
// later is pending.
func ChecksAt(r *model.Record, sha string, at model.Time) (stood []model.Check) {
	for _, c := range r.Checks {
		if c.SHA != sha || c.StartedAt > at {
			continue
		}
		if c.CompletedAt > at {
			c.State, c.CompletedAt = model.CheckPending, ""
		}
		stood = append(stood, c)
	}
	model.MarkReplaced(stood)
	return stood
}

// CheckState sums up the checks of a head at a moment as success, failure or pending. It gives "" if there were none,
// or if all that the token could read had passed but GitHub withheld others.
func CheckState(r *model.Record, sha string, at model.Time) string {
	outcomes := map[string]bool{}
	for _, c := range ChecksAt(r, sha, at) {
		outcomes[c.Outcome()] = outcomes[c.Outcome()] || !c.Replaced
	}
	whole := slices.ContainsFunc(r.CheckReads, func(read model.CheckRead) bool {
		return read.SHA == sha && read.WholeAt != 0
	})
	switch {
	case outcomes[model.CheckFailure]:
		return model.CheckFailure
	case outcomes[model.CheckPending]:
		return model.CheckPending
	case outcomes[model.CheckSuccess] && whole:
		return model.CheckSuccess
	}
	return ""
}

// ChecksAtMerge is the CheckState of the head that landed, at that moment.
func ChecksAtMerge(r *model.Record) string {
	l := LandingOf(r)
	if l.At == "" {
		return ""
	}
	return CheckState(r, l.Head, l.At)
}

// ChecksNotPassed names the checks that had failed or were unfinished at the moment of landing.
func ChecksNotPassed(r *model.Record) (names []string) {
	l := LandingOf(r)
	for _, c := range ChecksAt(r, l.Head, l.At) {
		if l.At != "" && !c.Replaced && c.Outcome() != model.CheckSuccess {
			names = append(names, c.Name)
		}
	}
	return slices.Compact(names)
}
