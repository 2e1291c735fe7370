package model

import (
	"regexp"
	"slices"
	"strings"
)

// Rules say how a project works, where that is not as most do. The zero value is the common conventions.
type Rules struct {
	Bots   []string `toml:"bots"`   // accounts that are bots although nothing shows it
	People []string `toml:"people"` // accounts that are people although they are named like bots
	RepoRules
	Repos map[string]RepoRules `toml:"repos"` // what holds besides for single repositories, by name
	Teams map[string][]string  `toml:"teams"`
	Hours WorkingHours         `toml:"working_hours"`
}

// RepoRules are the rules that can differ between repositories.
type RepoRules struct {
	Approvers []string `toml:"approvers"`
	// A line of a comment or a review that matches one of these approves, or withdraws an approval.
	ApprovalPatterns   []*regexp.Regexp `toml:"approval_patterns"`
	WithdrawalPatterns []*regexp.Regexp `toml:"withdrawal_patterns"`
	Owners             []PathOwner      `toml:"owners"`
}

// PathOwner gives some files an owner. If several match a file, the last one counts.
type PathOwner struct {
	Path  string `toml:"path"`
	Owner string `toml:"owner"`
}

// WorkingHours is a working week, as a file of rules spells it.
type WorkingHours struct {
	Zone     string   `toml:"zone"`
	Days     []string `toml:"days"`
	From     string   `toml:"from"`
	To       string   `toml:"to"`
	Holidays []string `toml:"holidays"`
}

// For gives the rules that hold for a record's repository.
func (rules Rules) For(r *Record) RepoRules {
	all := rules.RepoRules
	// Former names come first, so that the order of owners does not depend on that of a map.
	for _, name := range append(slices.Clone(r.FormerNames), r.Repo.Name) {
		own := rules.Repos[strings.ToLower(name)]
		all = RepoRules{
			slices.Concat(all.Approvers, own.Approvers), slices.Concat(all.ApprovalPatterns, own.ApprovalPatterns),
			slices.Concat(all.WithdrawalPatterns, own.WithdrawalPatterns), slices.Concat(all.Owners, own.Owners),
		}
	}
	return all
}

// IsBot is the one definition of a bot.
func (rules Rules) IsBot(a Account) bool {
	return a.In(rules.Bots) || a.Automated() && !a.In(rules.People)
}
