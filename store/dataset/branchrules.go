package dataset

import "github.com/prarchive/prarchive/store/branch"

var branchRules = Dataset{
	Title: "The rules of branches",
	Tables: []Table{
		{Name: "_branch_rules", Of: OfRepo, Around: branch.LoadRules},
		{Name: "_rule_reads", Of: OfRepo},
	},
	Views:    []View{branchRulesView},
	CopyRepo: branch.CopyRules,
}

var branchRulesView = View{
	Name: "branch_rules",
	About: "One row for each version of a ruleset or of a classic protection, for each branch that pull requests " +
		"land on. [Pushes and branch rules](pushes.md#the-rules-of-a-branch) says how versions are dated.",
	Columns: []Column{
		repo, branchName,
		{"source", Text, Plain, "`ruleset` or `classic`"},
		{"name", Text, Name, "The ruleset's name, or the pattern of the classic protection"},
		{"required_approvals", Integer, Plain, "How many approving reviews it requires"},
		{"required_checks", Text, Name, "The names of the checks that it requires, as a JSON list"},
		{"detail", Text, Secret, "The rest of what GitHub gave, as JSON"},
		{"started_at", Time, Plain, "GitHub's date for this version, or else when a sync first saw it"},
		{"ended_at", Time, Plain, "When the next version began, or when a sync found the rule gone"},
		{"until", Time, Plain, "`ended_at`, or the last sync that saw it"},
		{"dated", Flag, Plain, "`started_at` is GitHub's own date"},
		{"github_id", Integer, ID, "GitHub's number for the ruleset"},
	},
}
