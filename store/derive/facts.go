// Package derive works out what follows from the record of one pull request: its approvals, its landing, whose turn it
// is, its metrics and its spans of time. It reads no database. Each question has its one definition here.
package derive

import (
	"slices"

	"github.com/prarchive/prarchive/store/model"
)

// Version must be raised whenever a rule would give another result for the same record.
// The next writer then derives everything again.
const Version = "5"

// Facts is all that follows from one record.
type Facts struct {
	Record     *model.Record
	Landing    Landing
	Approvals  []Approval
	Uncounted  []Uncounted
	LatePushes []LatePush
	Spans      []Span
	Turns      []Turn
	Metrics    Metrics
	Audit      Audit
	Protection Protection
	Week       Week
	Phases     []Phase // up to the landing, if there is one
}

// From derives everything from a record.
func From(r *model.Record) *Facts {
	f := &Facts{Record: r, Landing: LandingOf(r), Spans: Spans(r)}
	changes := changesOf(r)
	f.Approvals, f.Uncounted = approvalsOf(r, f.Landing, changes)
	f.LatePushes = latePushes(r, f.Approvals, changes)
	f.Turns = Turns(r, f.Approvals, f.Spans)
	f.Metrics = measure(f)
	if f.Landing.At != "" {
		f.Phases = Phases(f, f.Landing.At)
	}
	f.Audit = auditMerge(f)
	f.Protection = protectionOf(f)
	f.Week, _ = NewWeek(r.Rules.Hours) // Rules are checked when they are read.
	return f
}

// hiding lists the gaps that can hide a comment, a review or an event.
var hiding = []model.GapReason{model.GapShort, model.GapHidden, model.GapStale, model.GapFailed}

// Knows reports whether a record has every item of some lists. Otherwise what is counted from them is not known.
func Knows(r *model.Record, lists model.List) bool {
	return r.Shows(lists) &&
		!slices.ContainsFunc(r.Gaps, func(gap model.Gap) bool { return slices.Contains(hiding, gap.Reason) })
}
