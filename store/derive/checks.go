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
// or if that cannot be told.
func CheckState(r *model.Record, sha string, at model.Time) string {
	return stateOf(counted(r, at, sha), readWhole(r, sha))
}

// unsureOutcome is that of a failure which a later run may have replaced.
const unsureOutcome = ""

// outcome is how one check that counts stood.
type outcome struct{ name, state string }

// counted leaves out the checks that were replaced or started by hand.
func counted(r *model.Record, at model.Time, commits ...string) (all []outcome) {
	for _, sha := range commits {
		stood := ChecksAt(r, sha, at)
		mayBeReplaced := model.MayBeReplaced(stood)
		for _, c := range stood {
			switch {
			case c.Replaced || c.Manual():
			case c.Outcome() == model.CheckFailure && mayBeReplaced(c):
				all = append(all, outcome{c.Name, unsureOutcome})
			default:
				all = append(all, outcome{c.Name, c.Outcome()})
			}
		}
	}
	return all
}

func stateOf(outcomes []outcome, whole bool) string {
	for _, state := range []string{model.CheckFailure, unsureOutcome, model.CheckPending} {
		if slices.ContainsFunc(outcomes, func(o outcome) bool { return o.state == state }) {
			return state
		}
	}
	if len(outcomes) == 0 || !whole {
		return ""
	}
	return model.CheckSuccess
}

// readWhole reports whether GitHub withheld none of the checks of some commits.
func readWhole(r *model.Record, commits ...string) bool {
	return !slices.ContainsFunc(commits, func(sha string) bool {
		return !slices.ContainsFunc(r.CheckReads, func(read model.CheckRead) bool {
			return read.SHA == sha && read.WholeAt != 0
		})
	})
}

// QueueCommit gives the commit that a merge queue tested, or "" if the pull request did not land through one.
func QueueCommit(r *model.Record, l Landing) string {
	for it := range r.Standing(model.AddedToMergeQueue) {
		if l.How == LandedByMerge && it.Seq < l.Seq && l.SHA != l.Head {
			return l.SHA
		}
	}
	return ""
}

// atLanding gives the checks that counted at a landing, and reports whether those are all.
func atLanding(r *model.Record, l Landing) (outcomes []outcome, whole bool) {
	if l.At == "" {
		return nil, false
	}
	// A head of which GitHub says that it has no checks is not asked for them.
	whole = readWhole(r, l.Head) || l.Head == r.Pull.HeadSHA && r.Pull.Checks == "" &&
		r.Pull.Origin.RankOf(model.FieldChecks) == model.APIRank
	if queued := QueueCommit(r, l); queued != "" {
		return counted(r, l.At, l.Head, queued), whole && readWhole(r, queued)
	}
	return counted(r, l.At, l.Head), whole && (readWhole(r, l.Head) || len(r.Checks) == 0)
}

// ChecksAtMerge sums up the checks of the head that landed, and of a merge queue's commit, at that moment.
func ChecksAtMerge(f *Facts) string { return stateOf(atLanding(f.Record, f.Landing)) }

// ChecksNotPassed names the checks that had failed or were unfinished at the moment of landing.
func ChecksNotPassed(f *Facts) (names []string) {
	outcomes, _ := atLanding(f.Record, f.Landing)
	for _, o := range outcomes {
		if o.state != model.CheckSuccess {
			names = append(names, o.name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
