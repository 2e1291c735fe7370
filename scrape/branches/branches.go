// Package branches reads what GitHub says about a repository's branches: their rules, and who pushed to them.
package branches

import (
	"slices"
	"strings"

	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/model"
)

// Question asks about a repository's default branch, and about some others.
type Question struct {
	Repo     model.Repo
	Branches []string
}

// Overview is the answer to a Question.
type Overview struct {
	At       model.Time
	PushedAt model.Time // the last push to any branch
	Default  string
	Reads    []model.RuleRead
	Refusal  string // why GitHub withheld some rules
}

// checkNames spells the required checks as the archive keeps them.
func checkNames(names []string) string {
	for i := range names {
		names[i] = model.CleanText(names[i])
	}
	slices.Sort(names)
	names = slices.Compact(names)
	if len(names) == 0 {
		return "[]"
	}
	return db.JSONText(&names)
}

// noRulesOnPlan reports whether a refusal only means that the owner's plan has no rules.
func noRulesOnPlan(message string) bool { return strings.Contains(message, "Upgrade to GitHub") }
