package dataset

import "github.com/prarchive/prarchive/store/branch"

var pushes = Dataset{
	Title: "Pushes",
	Tables: []Table{
		{Name: "_pushes", Of: OfRepo, Around: branch.LoadPushes, Unsealed: "number", ShownBy: itsPull},
		{Name: "_activity", Of: OfRepo},
	},
	Views:      []View{pushesView, pushPeriodsView, directPushesView},
	CopyRepo:   branch.CopyPushes,
	ForgetRepo: branch.ForgetPushers,
}

var (
	branchName = Column{"branch", Text, Name, "The branch"}
	fork       = Column{"fork", Text, RepoName, "The fork that has the branch. NULL if the repository itself has it"}
)

var pushesView = View{
	Name: "pushes",
	About: "One row for each update of a branch that pull requests land on, and for those of other branches that a " +
		"verdict needed. [Pushes and branch rules](pushes.md) says how far back they go.",
	DatedBy: "occurred_at",
	Columns: []Column{
		repo,
		{"number", Integer, Number, "The pull request that it landed, or whose branch it is. NULL if there is none"},
		branchName,
		{"actor", Text, Login, "Who was signed in to push, and not who wrote the commits. NULL if that account is " +
			"deleted or forgotten"},
		occurredAt,
		{"how", Text, Plain, "`push`, `force_push`, `pr_merge`, `merge_queue_merge`, `branch_creation` or " +
			"`branch_deletion`"},
		{"before_sha", Text, Hash, "Where the branch was before"},
		{"after_sha", Text, Hash, "Where it was afterwards"},
		githubID, idOf("actor"), typeOf("actor"), fork,
	},
}

var pushPeriodsView = View{
	Name:  "push_periods",
	About: "For each branch in `pushes`, the period in which all its pushes are known.",
	Columns: []Column{
		repo, branchName, fork,
		{"known_from", Time, Plain, "The oldest push that GitHub listed. NULL if it listed none"},
		{"known_to", Time, Plain, "The last sync that found the list up to date"},
		{"lost_from", Time, Plain, "Pushes from this time to `lost_to` can be missing, because GitHub's list no " +
			"longer reached back to the sync before"},
		{"lost_to", Time, Plain, "The end of that time"},
	},
}

var directPushesView = View{
	Name: "direct_pushes",
	About: "What reached a branch that pull requests land on, without one. Each push has a row. With " +
		"[`sync --git`](code.md) each further commit has one too, also from before GitHub's list of pushes begins.",
	DatedBy: "occurred_at",
	Columns: []Column{
		repo, branchName,
		{"sha", Text, Hash, "The commit"},
		{"occurred_at", Time, Plain, "When it was pushed, or if that is not known, git's date of committing"},
		{"actor", Text, Login, "Who pushed it, if that is known"},
		{"how", Text, Plain, "As in `pushes`. NULL if only git shows the commit"},
		branchCommitsView.of("author_name"), branchCommitsView.of("committed_at"), branchCommitsView.of("message"),
		branchCommitsView.of("gone_at"), branchCommitsView.of("seq"), branchCommitsView.of("released_in"),
	},
}
