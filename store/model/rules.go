package model

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// Rules say how a project works, where that is not as most do. The zero value is the common conventions.
type Rules struct {
	RepoRules
	Repos map[string]RepoRules `toml:"repos"` // what holds besides for single repositories, by name
	Teams map[string][]string  `toml:"teams"`
}

// RepoRules are the rules that can differ between repositories.
type RepoRules struct {
	Bots      []string `toml:"bots,omitempty"`   // accounts that are bots although nothing shows it
	People    []string `toml:"people,omitempty"` // accounts that are people although they are named like bots
	Approvers []string `toml:"approvers,omitempty"`
	// A line of a comment or a review that matches one of these approves, or withdraws an approval.
	ApprovalPatterns   []*regexp.Regexp `toml:"approval_patterns,omitempty"`
	WithdrawalPatterns []*regexp.Regexp `toml:"withdrawal_patterns,omitempty"`
	Owners             []PathOwner      `toml:"owners,omitempty"`
	Hours              *WorkingHours    `toml:"working_hours,omitempty"`
}

// PathOwner gives some files an owner. If several match a file, the last one counts.
type PathOwner struct {
	Path  string `toml:"path"`
	Owner string `toml:"owner"`
}

// WorkingHours is a working week, as a file of rules spells it.
type WorkingHours struct {
	Zone     string   `toml:"zone,omitempty"`
	Days     []string `toml:"days,omitempty"`
	From     string   `toml:"from,omitempty"`
	To       string   `toml:"to,omitempty"`
	Holidays []string `toml:"holidays,omitempty"`
}

// For gives the rules that hold for a repository. Its current name comes last, so that its own owners and hours win.
func (rules Rules) For(names ...string) RepoRules {
	all := rules.RepoRules
	for _, name := range names {
		own, ok := rules.Repos[strings.ToLower(name)]
		if !ok {
			continue
		}
		all = RepoRules{
			slices.Concat(all.Bots, own.Bots), slices.Concat(all.People, own.People),
			slices.Concat(all.Approvers, own.Approvers), slices.Concat(all.ApprovalPatterns, own.ApprovalPatterns),
			slices.Concat(all.WithdrawalPatterns, own.WithdrawalPatterns), slices.Concat(all.Owners, own.Owners),
			cmp.Or(own.Hours, all.Hours),
		}
	}
	return all
}

// IsBot is the one definition of a bot.
func (rules RepoRules) IsBot(a Account) bool {
	return a.In(rules.Bots) || a.Automated() && !a.In(rules.People)
}

// Empty reports whether the rules say nothing.
func (rules RepoRules) Empty() bool {
	return rules.Hours == nil && len(rules.Bots)+len(rules.People)+len(rules.Approvers)+len(rules.ApprovalPatterns)+
		len(rules.WithdrawalPatterns)+len(rules.Owners) == 0
}
