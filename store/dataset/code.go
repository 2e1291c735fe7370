package dataset

import (
	"github.com/prarchive/prarchive/store/code"
	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/model"
)

var patches = Dataset{
	Title: "Patches",
	Tables: []Table{
		{Name: "_heads", Of: OfPull, Notes: "tried_at"},
		{Name: "_patches", Of: OfPull},
		{Name: comparisonRows.name, Of: OfPull, Notes: "tried_at",
			Load: func(c *db.Conn, into *model.Record) (err error) {
				into.Comparisons, err = comparisonRows.Load(c, into.Ref())
				return err
			}},
		{Name: "_findings", Of: OfPull, Load: func(c *db.Conn, into *model.Record) (err error) {
			into.Findings, err = code.Findings(c, into.Ref())
			return err
		}},
	},
	Views:      []View{patchesView},
	CopyPull:   code.CopyPull,
	ForgetPull: code.ForgetPull,
}

var branches = Dataset{
	Title: "Branches",
	Tables: []Table{
		{Name: "_branches", Of: OfRepo},
		{Name: "_branch_commits", Of: OfRepo, Unsealed: "number", ShownBy: itsPull},
		{
			Name: "_commits", Of: OfRepo,
			ShownBy: `SELECT repo, number FROM _branch_commits WHERE repo = ROW.repo AND sha = ROW.sha`,
		},
		{Name: "_tags", Of: OfRepo},
		{Name: "_undos", Of: OfRepo},
		{Name: "_shipped", Of: OfPull},
		{Name: "_found", Of: OfPull, Load: func(c *db.Conn, into *model.Record) error {
			return c.Get(`SELECT how, at, sha FROM _found WHERE repo = ? AND number = ?`,
				db.Args{into.Repo.Name, into.Pull.Number}, &into.Found.How, &into.Found.At, &into.Found.SHA)
		}},
	},
	Views:      []View{branchCommitsView},
	CopyRepo:   code.CopyBranches,
	ForgetRepo: code.ForgetCommits,
}

var patchesView = View{
	Name:    "patches",
	History: []History{{When: "sha IS NOT (SELECT head_sha FROM _pulls WHERE repo = v.repo AND number = v.number)"}},
	About: "One row for each file that a pull request changes. It compares the last head with its merge base, and " +
		"needs [`sync --git`](code.md).",
	Columns: []Column{
		repo, number,
		{"path", Text, Name, "The file"},
		{"patch", Text, Prose, "Its hunks, from `@@` on"},
		{"sha", Text, Hash, "The head that was read. It is behind `prs.head_sha` until the next sync with `--git`"},
		{"status", Text, Plain, "`added`, `removed`, `renamed` or `modified`"},
		{"old_path", Text, Name, "The file's former path, if it was renamed"},
		{"omitted", Text, Plain, "Why `patch` is NULL: `binary`, `too large` or `forgotten`"},
	},
}

var branchCommitsView = View{
	Name: "branch_commits",
	About: "The first-parent history of the default branch, and of branches that pull requests landed on. It needs " +
		"[`sync --git`](code.md).",
	DatedBy: "committed_at",
	Columns: []Column{
		repo,
		{"number", Integer, Number, "The pull request that brought the commit. NULL for a direct push"},
		{"branch", Text, Name, "The branch"},
		{"sha", Text, Hash, "The commit"},
		{"author_name", Text, Secret, "Its author, as git has it"},
		{"committed_at", Time, Plain, "Git's date of committing"},
		{"message", Text, Prose, "Its message"},
		{"gone_at", Time, Plain, "When a sync found it taken off the branch"},
		{"seq", Integer, Plain, "Its place on the branch, from 1"},
		{"released_in", Text, Name, "The earliest tag that holds it"},
	},
}

var comparisonRows = newMapping("_comparisons", "rowid", func(c *model.Comparison) []field {
	return []field{
		{"before_sha", &c.Before}, {"after_sha", &c.After}, {"change", db.Optional(&c.Change)}, {"same", &c.Same},
		{"before_made_at", db.Optional(&c.BeforeMadeAt)},
	}
})
