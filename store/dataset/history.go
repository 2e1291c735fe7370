package dataset

import (
	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/model"
)

var history = Dataset{
	Title: "What was edited or deleted",
	Tables: []Table{
		listIn(revisionRows, func(r *model.Record) *[]model.Revision { return &r.Revisions }).withNotes("id"),
		listIn(wordingRows, func(r *model.Record) *[]model.Wording { return &r.Wordings }).withNotes(Every),
	},
	Views: []View{revisionsView, vanishedView},
}

var revisionsView = View{
	Name:    "revisions",
	History: always,
	About:   "An earlier text, one row each.",
	Columns: []Column{
		repo, number,
		{"kind", Text, Plain, "A timeline kind, `review_comment` or `pull_request`"},
		githubID,
		{"subject", Text, Subject, "For a pull request, its title at the time"},
		{"body", Text, Prose, "The text. NULL in the row of an earlier title that no `renamed` event holds"},
		{"occurred_at", Time, Plain, "When it was written. Where the source does not say, when it was first seen"},
		{"editor", Text, Login, "Who wrote that wording, if it comes from GitHub's edit history"},
		idOf("editor"), typeOf("editor"),
		{"replaced_at", Time, Plain, "When the next wording was written"},
	},
}

var vanishedView = View{
	Name: "vanished",
	About: "Items and review comments that GitHub has dropped. They leave the other views, except `commits`, and " +
		"return if GitHub shows them again.",
	Columns: []Column{
		repo, number,
		{"seq", Integer, Plain, "The `seq` of the timeline row that it came after"},
		timelineView.of("key"), timelineView.of("kind"),
		githubID, occurredAt, actor, idOf("actor"), typeOf("actor"),
		{"subject", Text, Subject, "As in `timeline`. For a review comment it is the path"},
		timelineView.of("body"), timelineView.of("detail"), timelineView.of("sources"),
		{"gone_at", Time, Plain, "When a read first proved it gone"},
	},
}

var revisionRows = newMapping("_revisions", "id", func(r *model.Revision) []field {
	return append(account("editor", &r.Editor), []field{
		{"anchor", &r.Anchor},
		{"kind", &r.Kind},
		{"github_id", db.Optional(&r.ID)},
		{"occurred_at", db.Optional(&r.WrittenAt)},
		{"title_only", &r.TitleOnly},
		{"observed", &r.Observed},
		{"subject", db.Optional(&r.Subject)},
		{"body", db.Known(&r.Body, !r.TitleOnly)},
	}...)
})

var wordingRows = newMapping("_wordings", "rowid", func(w *model.Wording) []field {
	return []field{
		{"anchor", &w.Anchor},
		{"field", &w.Field},
		{"rank", &w.Rank},
		{"first_ms", &w.First},
		{"last_ms", &w.Last},
		{"edited_at", db.Optional(&w.EditedAt)},
		{"text", &w.Text},
	}
})
