package dataset

import (
	"github.com/prarchive/prarchive/store/derive"
)

var rules = Dataset{
	Title: "What the rules name",
	Tables: []Table{
		derivedIn(namesIn("_bots", "login"), func(f *derive.Facts) []string { return derive.Bots(f.Record) }),
		derivedIn(namesIn("_owners", "owner"), func(f *derive.Facts) []string { return derive.Owners(f.Record) }),
		{Name: "_teams", Of: OfArchive},
	},
	Views:        []View{prOwnersView, teamsView},
	MoreAccounts: `SELECT member, NULL FROM _teams`,
}

var prOwnersView = View{
	Name:  "pr_owners",
	About: "The owners of the files that each pull request changes, by the rules.",
	Columns: []Column{
		repo, number,
		{"owner", Text, Login, "An owner, as the rules name them"},
	},
}

var teamsView = View{
	Name:  "teams",
	About: "The teams that the rules name.",
	Columns: []Column{
		{"team", Text, Name, "The team"},
		{"member", Text, Login, "One of its members"},
	},
}

// namesIn is a table that holds only a sorted list of names.
func namesIn(in, name string) *Mapping[string] {
	return newMapping(in, name+" COLLATE BINARY", func(value *string) []field { return []field{{name, value}} })
}
