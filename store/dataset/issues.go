package dataset

import (
	"github.com/prarchive/prarchive/store/derive"
	"github.com/prarchive/prarchive/store/issue"
	"github.com/prarchive/prarchive/store/model"
)

var issues = Dataset{
	Title: "Issues",
	Tables: []Table{
		derivedIn(closingRows, func(f *derive.Facts) []model.Closing { return issue.ClosedBy(f.Record) }),
		{Name: "_issues", Of: OfPull, Notes: "id"},
		{Name: "_issue_reads", Of: OfPull, Notes: Every},
	},
	Views:      []View{prClosingIssuesView, issuesView, issueRevisionsView},
	CopyPull:   issue.CopyPull,
	ForgetPull: issue.ForgetPull,
}

var closingRows = newMapping("_closes", "rowid", func(c *model.Closing) []field {
	return []field{{"issue_repo", &c.Repo}, {"issue_number", &c.Number}, {"how", &c.How}}
})

var (
	issueRepo   = Column{"issue_repo", Text, RepoName, "The issue's repository"}
	issueNumber = Column{"issue_number", Integer, Number, "The issue"}
)

var prClosingIssuesView = View{
	Name:  "pr_closing_issues",
	About: "The issues that each pull request closes.",
	Columns: []Column{
		repo, number, issueRepo, issueNumber,
		{"how", Text, Plain, "`linked` by GitHub, or only by `words` such as \"Fixes #12\" in the description"},
	},
}

var issuesView = View{
	Name:  "issues",
	About: "The issues in `pr_closing_issues` that could be read, as they were when such a pull request last changed.",
	Columns: []Column{
		issueRepo, issueNumber,
		{"title", Text, Prose, "Its title"},
		{"body", Text, Prose, "Its text"},
		author,
		{"state", Text, Plain, "`open` or `closed`"},
		{"created_at", Time, Plain, "When it was opened"},
		{"closed_at", Time, Plain, "When it was closed"},
		{"labels", Text, Secret, "A JSON list"},
		{"gone_at", Time, Plain, "When a sync found it deleted or transferred"},
		idOf("author"), typeOf("author"),
	},
}

var issueRevisionsView = View{
	Name: "issue_revisions", History: always,
	About: "The earlier texts of those issues.",
	Columns: []Column{
		repo, number, issueRepo, issueNumber, issuesView.of("title"), issuesView.of("body"),
		{"updated_at", Time, Plain, "The issue's last update when that text was seen"},
	},
}
