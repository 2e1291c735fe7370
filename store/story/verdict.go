package story

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/prarchive/prarchive/store/derive"
)

var partWords = map[derive.Part]string{
	derive.Wrote: "wrote part of the change", derive.Pushed: "pushed part of the change",
	derive.Asked: "asked the agent for the change",
}

// verdictWords gives the verdict with its reason, which is the last approval that decides it.
func (s *Story) verdictWords() string {
	last := func(bearing derive.Bearing, fits func(Approval) bool) (Approval, bool) {
		for _, a := range slices.Backward(s.Approvals) {
			if a.Bearing == string(bearing) && (fits == nil || fits(a)) {
				return a, true
			}
		}
		return Approval{}, false
	}
	insider := func(a Approval) bool { return a.Insider != nil && *a.Insider }
	switch s.Landing.Verdict {
	case "approved":
		a, _ := last(derive.Covers, func(a Approval) bool { return insider(a) && a.Part == "" })
		return "approved: " + a.Approver + ", an insider with no part in the change, approved what landed"
	case "self_approved":
		a, _ := last(derive.Covers, insider)
		return "self approved: no independent insider approved what landed, and " + a.Approver + " " + partWords[a.Part]
	case "outsiders_only":
		return "outsiders only: nobody who approved what landed was an insider then"
	case "changed_after_approval":
		a, _ := last(derive.Outdated, nil)
		return "changed after approval: " + a.Approver + " approved, but " + derive.Whys[a.Why].Words
	case "unapproved":
		return "unapproved: no approval stood when it landed"
	}
	if a, ok := last(derive.Covers, nil); ok {
		return "unknown: no source says whether " + a.Approver + " was an insider"
	}
	if a, ok := last(derive.Unsure, nil); ok {
		return "unknown: " + a.Approver + " approved, but " + derive.Whys[a.Why].Words
	}
	return "unknown: the archive lacks texts that could hold an approval"
}

// notCounted says why what looks like an approval is none. Under a verdict of approved that would only be noise.
func (s *Story) notCounted() (all []Fact) {
	if s.Landing == nil || s.Landing.Verdict == "approved" {
		return nil
	}
	for _, u := range s.uncounted {
		all = append(all, Fact{
			Label: "Not counted", Anchor: strings.TrimPrefix(u.Anchor, "~"),
			Text: fmt.Sprintf("%s's ACK or command of %s: %s", u.Who.Name(), Minute(u.At), u.Words),
		})
	}
	return slices.Compact(all)
}

func (l *Landing) rules() []Fact {
	if l.RequiredApprovals == nil {
		return nil
	}
	required := english.Plural(*l.RequiredApprovals, "approving review", "") + " required"
	switch {
	case l.RulesMet == nil:
		return []Fact{{Label: "Rules", Text: required + "; it is not known whether all rules were met"}}
	case *l.RulesMet:
		return []Fact{{Label: "Rules", Text: "met, with " + required}}
	}
	return []Fact{{Label: "Rules", Text: "not met: " + l.RulesMissed, Notable: true}}
}
