package dataset

// itsPull is the ShownBy of a table whose rows can name a pull request without belonging to it.
const itsPull = `SELECT ROW.repo, ROW.number`

// The ledger outlives what is forgotten, and follows a rename by itself. Its seals cover it.
var ledger = Dataset{
	Title: "The ledger",
	Tables: []Table{
		{Name: "_ledger", Of: OfArchive, Unsealed: Every},
		{Name: "_sealed", Of: OfArchive, Unsealed: Every},
		{Name: "_parts", Of: OfArchive, Unsealed: Every},
		{Name: "_touched", Of: OfArchive, Unsealed: Every},
		{Name: "_form", Of: OfArchive},
	},
	Views: []View{{
		Name:  "ledger",
		About: "One row for each pull request whose rows [a run changed](ledger.md), in any view.",
		Columns: []Column{
			repo, number,
			{"run", Integer, ID, "The `id` in `syncs`"},
			{"action", Text, Plain, "`saved` from a source, `derived` from other data, `forgotten` or `repaired`"},
			{"digest", Text, Hash, "A salted hash of what the sources had said. NULL if none of that is archived"},
			{"landed_at", Time, Plain, "Its landing, after that run"},
			{"verdict", Text, Plain, "Its verdict, after that run"},
		},
	}},
}

// Changed is the file of an export that names the pull requests which have changed. No archive has such a view.
var Changed = View{
	Name:    "changed",
	About:   "The pull requests that were changed, forgotten or moved to another name. Their earlier rows are void.",
	Columns: []Column{repo, number},
}
