package dataset

var backports = Dataset{
	Title: "Backports",
	// Like reverts, backports are found anew after a rename or a removal.
	Tables: []Table{{Name: "_backports", Of: OfArchive, Unsealed: Every, ShownBy: itsPull}},
	Views:  []View{backportsView},
}

var backportsView = View{
	Name:    "backports",
	About:   "One row for each landed change that [a backport](code.md#backports) brings to another branch.",
	DatedBy: "occurred_at",
	Columns: []Column{
		repo,
		{"number", Integer, Number, "The backport. NULL for a commit that was picked straight onto the branch"},
		{"original_repo", Text, RepoName, "The repository of the original"},
		{"original_number", Integer, Number, "The original"},
		{"branch", Text, Name, "The branch that it is brought to"},
		{"landed", Flag, Plain, "The backport has landed"},
		{"evidence", Text, Plain, "`title`, `description`, `branch`, `commit`, and with `--git` `patch`"},
		{"sha", Text, Hash, "The commit that landed it"},
		{"occurred_at", Time, Plain, "When it landed, or else when it was opened"},
		{"released_in", Text, Name, "The earliest tag that holds the backport"},
		{"reverted", Flag, Plain, "The backport has been reverted"},
	},
}
