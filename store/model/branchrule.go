package model

import "encoding/json"

// The two systems with which GitHub protects a branch.
const (
	Ruleset = "ruleset"
	Classic = "classic"
)

// BranchRule is one version of a ruleset or of a classic protection, for one branch.
type BranchRule struct {
	Branch    string
	Source    string
	ID        int64 // of the ruleset
	Name      string
	Approvals int
	Checks    string // the names of the required checks, as a sorted JSON list
	Detail    string // a JSON object

	// StartedAt is GitHub's date for the version if Dated is set, and otherwise when it was first seen.
	StartedAt Time
	Dated     bool
	Changed   bool // an earlier read of the branch had not shown it
	NotBefore Time // before this, neither it nor an earlier version that was never seen can have stood
	SeenAt    Time // the last time at which it is known to have stood
	EndedAt   Time
}

// StoodAt reports whether the version surely stood at a moment.
func (b BranchRule) StoodAt(at Time) bool {
	if b.EndedAt == "" {
		return b.StartedAt <= at && (b.Dated || at <= b.SeenAt)
	}
	return b.StartedAt <= at && at <= b.SeenAt && at < b.EndedAt
}

// MayHaveStoodAt reports whether the version, or one that was never seen, could have stood at a moment.
func (b BranchRule) MayHaveStoodAt(at Time) bool {
	return b.NotBefore <= at && (b.EndedAt == "" || at < b.EndedAt)
}

// RequiredChecks decodes Checks.
func (b BranchRule) RequiredChecks() (names []string) {
	_ = json.Unmarshal([]byte(b.Checks), &names) // An empty text stands for none.
	return names
}

// RuleRead is one read of a branch's rules.
type RuleRead struct {
	Branch string
	At     Time
	Gone   bool // GitHub has no such branch
	// Rules have StartedAt set if GitHub dates them, and NotBefore if it says when they were made.
	Rules []BranchRule
	// Sources lists the systems whose rules were asked for and shown, so that one which is not among Rules has ended.
	Sources []string
}
