package merge

import (
	"cmp"
	"slices"

	"github.com/prarchive/prarchive/store/model"
)

// Activity joins two periods in which the pushes of one branch are known. Either may be zero.
func Activity(a, b model.Activity) model.Activity {
	if a.ReadAt > b.ReadAt {
		a, b = b, a
	}
	merged := b
	merged.Lands = a.Lands || b.Lands
	if a.From == "" {
		return merged
	}
	merged.From = min(a.From, cmp.Or(b.From, a.From))
	lose := func(from, to model.Time, other model.Activity) {
		if from < to && !other.Covers(from, to) {
			merged.LostFrom, merged.LostTo = min(from, cmp.Or(merged.LostFrom, from)), max(to, merged.LostTo)
		}
	}
	merged.LostFrom, merged.LostTo = "", ""
	lose(a.LostFrom, a.LostTo, b)
	lose(b.LostFrom, b.LostTo, a)
	lose(a.ReadAt, b.From, model.Activity{})
	return merged
}

func compareRules(a, b model.BranchRule) int {
	return cmp.Or(cmp.Compare(a.Branch, b.Branch), cmp.Compare(a.Source, b.Source), cmp.Compare(a.ID, b.ID))
}

// saysTheSame compares the details only of classic protection, since a ruleset's date tells of any change.
func saysTheSame(a, b model.BranchRule) bool {
	return a.Approvals == b.Approvals && a.Checks == b.Checks && (a.Source == model.Ruleset || a.Detail == b.Detail)
}

// BranchRules joins versions of rules that were seen at different times, or by different archives.
func BranchRules(all []model.BranchRule) (merged []model.BranchRule) {
	all = slices.SortedFunc(slices.Values(all), func(a, b model.BranchRule) int {
		return cmp.Or(compareRules(a, b), cmp.Compare(a.StartedAt, b.StartedAt), cmp.Compare(a.Detail, b.Detail))
	})
	for _, next := range all {
		if len(merged) == 0 || compareRules(merged[len(merged)-1], next) != 0 {
			merged = append(merged, next)
			continue
		}
		last := &merged[len(merged)-1]
		lasts := last.EndedAt == "" || next.StartedAt < last.EndedAt
		if lasts && saysTheSame(*last, next) && (!next.Dated || next.StartedAt == last.StartedAt) {
			join(last, next)
			continue
		}
		if lasts || last.EndedAt == next.StartedAt {
			last.EndedAt = next.StartedAt
			if next.Dated && last.Dated {
				last.SeenAt = last.EndedAt
			}
		}
		last.SeenAt, next.Changed = min(last.SeenAt, last.EndedAt), true
		next.NotBefore = min(max(next.NotBefore, last.SeenAt), next.StartedAt)
		merged = append(merged, next)
	}
	return merged
}

func join(into *model.BranchRule, same model.BranchRule) {
	into.SeenAt = max(into.SeenAt, same.SeenAt)
	into.Changed = into.Changed && (same.Changed || same.StartedAt > into.StartedAt)
	if same.NotBefore <= into.StartedAt {
		into.NotBefore = max(into.NotBefore, same.NotBefore)
	}
	ends := slices.DeleteFunc([]model.Time{into.EndedAt, same.EndedAt}, func(end model.Time) bool {
		return end < into.SeenAt
	})
	into.EndedAt = ""
	if len(ends) > 0 {
		into.EndedAt = slices.Min(ends)
	}
}

// RuleRead adds a read to the versions of one branch's rules. The read before it was at the time previous, if ever.
func RuleRead(known []model.BranchRule, previous model.Time, read model.RuleRead) []model.BranchRule {
	all := slices.Clone(known)
	for i, old := range all {
		listed := slices.ContainsFunc(read.Rules, func(r model.BranchRule) bool { return compareRules(r, old) == 0 })
		if old.EndedAt == "" && !listed && slices.Contains(read.Sources, old.Source) {
			all[i].EndedAt = read.At
		}
	}
	for _, rule := range read.Rules {
		dated := slices.IndexFunc(known, func(old model.BranchRule) bool {
			return compareRules(rule, old) == 0 && old.StartedAt == rule.StartedAt
		})
		// The date of a version that has ended, or that said something else, is not when this one began.
		rule.Dated = rule.StartedAt != "" &&
			(dated < 0 || known[dated].EndedAt == "" && saysTheSame(known[dated], rule))
		if !rule.Dated {
			rule.StartedAt = read.At
		}
		if dated < 0 || !rule.Dated {
			rule.NotBefore = min(max(rule.NotBefore, previous), rule.StartedAt)
		}
		rule.Changed = previous != "" && (dated < 0 || !rule.Dated || known[dated].Changed)
		rule.SeenAt = max(read.At, rule.StartedAt)
		all = append(all, rule)
	}
	return BranchRules(all)
}
