package dataset

var reverts = Dataset{
	Title: "Reverts",
	// Reverts are found anew after a rename or a removal.
	Tables: []Table{{
		Name: "_reverts", Of: OfArchive, Unsealed: Every,
		ShownBy: itsPull + ` UNION SELECT ROW.reverted_repo, ROW.reverted_number`,
	}},
	Views: []View{revertsView},
}

var revertsView = View{
	Name: "reverts",
	About: "One row for each thing that a revert undoes. A reland is a revert of the revert, and a commit in a fork " +
		"is no revert. Reverts and the search index are brought up to date at intervals during a sync, and at its " +
		"end.",
	DatedBy: "occurred_at",
	Columns: []Column{
		repo,
		{"number", Integer, Number, "The reverting pull request. NULL for a commit that was pushed straight to the " +
			"repository. Without `--git`, nothing says which branch that is on"},
		{"sha", Text, Hash, "The commit that landed it, or else the reverting commit"},
		{"reverted_repo", Text, RepoName, "The repository of what is undone"},
		{"reverted_number", Integer, Number, "The pull request that is undone. NULL if no archived one brought the " +
			"commit"},
		{"landed", Flag, Plain, "It is merged or pushed"},
		{"partial", Flag, Plain, "It undoes only part of its target, or does other work too"},
		{"evidence", Text, Plain, "What the link rests on: `button`, `branch`, `commit`, `title`, `prose`, `bot`, " +
			"`cross-reference`, `reland`, `backport`, and with `--git` [`patch`](code.md#reverts)"},
		{"occurred_at", Time, Plain, "When it landed, or else when it was opened"},
		{"standing", Flag, Plain, "It has landed, its extent is whole, and it has not been undone"},
		{"reverted_sha", Text, Hash, "The commit that is undone"},
		{"extent", Text, Plain, "`whole` or `part` of the target, whatever else it does"},
	},
}
