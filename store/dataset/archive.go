package dataset

import (
	_ "embed"

	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/model"
)

var archive = Dataset{
	Title: "The archive itself",
	Tables: []Table{
		listIn(gapRows, func(r *model.Record) *[]model.Gap { return &r.Gaps }),
		{Name: "_due", Of: OfPull, ByRepo: true, ShownBy: itsPull},
		{Name: "_repos", Of: OfRepo},
		{Name: "_repo_gaps", Of: OfRepo},
		// A tombstone has to outlive what it names.
		{Name: "_tombstones", Of: OfArchive},
		{Name: "_targets", Of: OfArchive},
		{Name: "_runs", Of: OfArchive, Unsealed: "state seal"},
		// Each pull request's address has the host.
		{Name: "_settings", Of: OfArchive, ShownBy: `SELECT repo, number FROM _pulls WHERE ROW.name = 'host'`},
		{Name: "_indexed", Of: OfArchive, Unsealed: Every},
		{Name: "_views", Of: OfArchive},
	},
	Views: []View{gapsView, reposView, syncsView},
}

//go:embed reasons.md
var reasons string

var gapsView = View{
	Name:    "gaps",
	History: []History{{"detail", "reason IN ('attachment', 'unread')"}},
	About: "Every place where the archive is known to be incomplete. Gaps are written before reading starts, so " +
		"they are true after a crash.",
	More: reasons,
	Columns: []Column{
		{"repo", Text, RepoName, "The repository, or `owner/*` for an owner's list of repositories"},
		{"number", Integer, Number, "The pull request. NULL for a whole repository"},
		{"reason", Text, Plain, "One of [the reasons](#reasons)"},
		{"detail", Text, Secret, "What is missing, in a sentence"},
	},
}

var reposView = View{
	Name:  "repos",
	About: "One row for each repository.",
	Columns: []Column{
		repo,
		{"id", Integer, ID, "GitHub's id for it"},
		{"former_names", Text, Secret, "A JSON list of its earlier names"},
		{"synced_at", Time, Plain, "When a sync of it last finished with nothing failed"},
		{"visibility", Text, Plain, "`public` or `private`, as a source last showed it. NULL if none has. An " +
			"internal repository is `private`"},
		{"data_until", Time, Plain, "Where its data ends: `synced_at`, or the last update of a pull request if that " +
			"is later. A wait that still lasts is counted up to this"},
	},
}

var syncsView = View{
	Name:  "syncs",
	About: "One row for each run that wrote to the archive.",
	Columns: []Column{
		{"id", Integer, ID, "The run"},
		{"command", Text, Plain, "`sync`, `import`, `demo`, `forget`, `rules set` or `upgrade`"},
		{"version", Text, Plain, "The version of prarchive"},
		{"via", Text, Plain, "The value of `--via`"},
		{"targets", Text, Secret, "The targets that it read"},
		{"started_at", Time, Plain, "When it began, by this machine's clock"},
		{"finished_at", Time, Plain, "When it ended"},
		{"outcome", Text, Plain, "`running`, `done`, `unfinished`, `failed`, `interrupted` or `killed`"},
		{"pulls", Integer, Plain, "How many pull requests it read"},
		{"requests", Integer, Plain, "How many requests it made"},
		{"units", Integer, Plain, "Its cost. A unit is a GraphQL point or a counted REST request"},
		{"error", Text, Secret, "Why it did not finish"},
		{"seal", Text, Plain, "[Its seal](ledger.md). NULL while it runs, and before format 3"},
	},
}

var gapRows = newMapping("_pull_gaps", "rowid", func(g *model.Gap) []field {
	return []field{
		{"source", source(&g.Source)},
		{"reason", &g.Reason},
		{"anchor", db.Optional(&g.Anchor)},
		{"field", db.Optional(&g.Field)},
		{"detail", &g.Detail},
	}
})
