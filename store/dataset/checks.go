package dataset

import (
	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/model"
)

var checks = Dataset{
	Title: "Checks",
	Tables: []Table{
		listIn(checkRows, func(r *model.Record) *[]model.Check { return &r.Checks }),
		listIn(checkReadRows, func(r *model.Record) *[]model.CheckRead { return &r.CheckReads }).withNotes(Every),
	},
	Views:        []View{checksView},
	MoreAccounts: `SELECT app, NULL FROM _checks WHERE kind = 'status'`,
}

var checksView = View{
	Name: "checks",
	About: "One row for each attempt of a check run, and for each commit status. [Checks and " +
		"attachments](evidence.md) says which heads are read, and when.",
	Columns: []Column{
		repo, number,
		{"sha", Text, Hash, "The head that was checked, or the commit that a merge queue tested"},
		{"name", Text, Name, "The name of the check"},
		{"app", Text, Name, "The app or the account that reported it"},
		{"state", Text, Plain, "Its conclusion in lower case, such as `success`, `failure`, `skipped` or " +
			"`cancelled`. It is `pending` until it has one"},
		{"started_at", Time, Plain, "When it started"},
		{"completed_at", Time, Plain, "When it ended"},
		{"url", Text, Secret, "Where its details were"},
		githubID,
		{"kind", Text, Plain, "`run`, `status`, or `suite` for a workflow that ended before any run began. GitHub " +
			"numbers them separately"},
		{"workflow", Text, Name, "Its workflow in GitHub Actions. NULL if the token may not read Actions"},
		{"replaced", Flag, Plain, "A later attempt has taken its place"},
		{"event", Text, Plain, "What started its workflow, such as `pull_request` or `merge_group`. A run for " +
			"`workflow_dispatch` was started by hand, and does not count"},
		{"suite_id", Integer, ID, "GitHub's number for its check suite"},
	},
}

var checkRows = newMapping("_checks", "rowid", func(c *model.Check) []field {
	return []field{
		{"sha", &c.SHA},
		{"kind", &c.Kind},
		{"github_id", db.Optional(&c.ID)},
		{"name", &c.Name},
		{"app", db.Optional(&c.App)},
		{"workflow", db.Optional(&c.Workflow)},
		{"event", db.Optional(&c.Event)},
		{"suite_id", db.Optional(&c.Suite)},
		{"state", &c.State},
		{"started_at", db.Optional(&c.StartedAt)},
		{"completed_at", db.Optional(&c.CompletedAt)},
		{"replaced", &c.Replaced},
		{"url", db.Optional(&c.URL)},
	}
})

var checkReadRows = newMapping("_check_reads", "sha", func(r *model.CheckRead) []field {
	return []field{
		{"sha", &r.SHA},
		{"read_ms", &r.At},
		{"whole_ms", db.Optional(&r.WholeAt)},
		{"basis", db.Optional(&r.Basis)},
		{"digest", db.Optional(&r.Digest)},
		{"refusal", db.Optional(&r.Refusal)},
	}
})
