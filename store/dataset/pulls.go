package dataset

import (
	"github.com/prarchive/prarchive/store/model"
)

var pulls = Dataset{
	Title: "Pull requests",
	Tables: []Table{
		{
			Name: "_pulls", Of: OfPull, Unsealed: "id landed_verdict " + derivedNames(),
			Notes: "origin field_times body_since_ms reads earlier_proofs api_read_ms fingerprint watch " +
				"head_without_checks rechecks at_odds",
			// A number that was taken for an issue's is none.
			ShownBy: `SELECT repo, number FROM _closes WHERE issue_repo = ROW.repo AND issue_number = ROW.number`,
		},
		listIn(labelRows, func(r *model.Record) *[]model.Label { return &r.Pull.Labels }),
		listIn(fileRows, func(r *model.Record) *[]model.File { return &r.Pull.Files }),
	},
	Views: []View{
		prsView, prLabelsView, prFilesView, prAssigneesView, prReviewRequestsView,
	},
	// The owner of a fork is an account too.
	MoreAccounts: `
		SELECT former_author ->> 'login', former_author ->> 'id' FROM _pulls
		UNION SELECT substr(head_repo, 1, instr(head_repo, '/') - 1), NULL FROM _pulls
		WHERE substr(head_repo, 1, instr(head_repo, '/'))
		      NOT IN (SELECT substr(repo, 1, instr(repo, '/')) FROM _repos)`,
}

var prsView = View{
	Name:    "prs",
	History: []History{{"former_author", "true"}},
	About:   "One row for each pull request.",
	Columns: []Column{
		repo, number,
		{"title", Text, Prose, "Its current title"},
		{"body", Text, Prose, "Its current description"},
		{"state", Text, Plain, "`open`, `closed` or `merged`"},
		{"draft", Flag, Plain, "It is a draft"},
		author, idOf("author"), typeOf("author"),
		{"created_at", Time, Plain, "When it was opened"},
		{"updated_at", Time, Plain, "GitHub's time of its last change, which misses many changes"},
		{"closed_at", Time, Plain, "When it was last closed or merged"},
		{"merged_at", Time, Plain, "When GitHub merged it"},
		{"merged_by", Text, Login, "Who merged it"},
		{"merge_sha", Text, Hash, "GitHub's merge commit. NULL unless merged"},
		{"base_ref", Text, Name, "The branch that it goes into"},
		{"base_sha", Text, Hash, "The commit of that branch that GitHub compares it with"},
		{"head_repo", Text, RepoName, "Where its work is. NULL if that fork was deleted before the first read"},
		{"head_ref", Text, Prose, "The branch that has its work"},
		{"head_sha", Text, Hash, "Its last commit"},
		{"milestone", Text, Name, "Its milestone, by its current title"},
		{"additions", Integer, Plain, "Lines added. If the diff grows too large for GitHub to list, the last known " +
			"size and files stay, with a gap"},
		{"deletions", Integer, Plain, "Lines deleted"},
		{"changed_files", Integer, Plain, "Files changed"},
		{"checks_state", Text, Plain, "The state of its last commit's checks: `success`, `failure`, `error`, " +
			"`pending` or `expected`. It stays after GitHub has deleted them. Through REST it is worked out from " +
			"`checks`"},
		{"url", Text, Secret, "Its page"},
		{"reverted", Flag, Plain, "All of it was reverted, and that revert has landed. It goes back to 0 if the " +
			"change lands again"},
		{"gone_at", Time, Plain, "When a sync found that GitHub no longer has it. All its rows stay"},
		githubID, idOf("merged_by"), typeOf("merged_by"),
		{"detail", Text, Secret, "JSON: the author's association, whether it is locked, and who last edited the " +
			"description"},
		{"landed_at", Time, Plain, "When its work last reached the branch, also if GitHub calls it closed"},
		{"landed_sha", Text, Hash, "Its commit on the branch. Prefer it to `merge_sha`, which for an old pull " +
			"request is on no branch"},
		{"landed_how", Text, Plain, "[How it landed](rules.md#what-counts-as-a-landing). NULL if it never did"},
		{"landed_by", Text, Login, "Who landed it"},
		authorIsBot,
		{"released_in", Text, Name, "The earliest tag that holds it. One that was merged into another's branch " +
			"ships with that one. It needs `--git`"},
		{"released_at", Time, Plain, "The date of that tag"},
		{"former_author", Text, Login, "Who the author was, if the account was deleted after a sync had seen it"},
		{"author_kind", Text, Plain, "`person`, `bot`, or `agent` for a coding agent such as Copilot"},
		{"landed_verdict", Text, Plain, "Its `verdict` in `merges`. NULL if it never landed"},
	},
}

var prLabelsView = View{
	Name:  "pr_labels",
	About: "The labels of each pull request.",
	Columns: []Column{
		repo, number,
		{"label", Text, Name, "A label that it has now"},
	},
}

var prFilesView = View{
	Name:  "pr_files",
	About: "The files that each pull request changes.",
	Columns: []Column{
		repo, number,
		{"path", Text, Name, "A changed file. GitHub lists 3,000 at most"},
		{"additions", Integer, Plain, "Lines added to it"},
		{"deletions", Integer, Plain, "Lines deleted from it"},
	},
}

var prAssigneesView = View{
	Name:  "pr_assignees",
	About: "The assignees of each pull request.",
	Columns: []Column{
		repo, number,
		{"assignee", Text, Login, "Someone who is assigned now"},
		idOf("assignee"), typeOf("assignee"),
	},
}

var prReviewRequestsView = View{
	Name:  "pr_review_requests",
	About: "The review requests that are still open.",
	Columns: []Column{
		repo, number,
		{"reviewer", Text, Login, "An account or a team whose review is still asked for"},
		idOf("reviewer"), typeOf("reviewer"),
	},
}
