package dataset

import (
	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/derive"
)

var metrics = Dataset{
	Title:  "Times and counts",
	Tables: []Table{derivedIn(spanRows, numberedSpans)},
	Views: []View{
		prMetricsView, prWaitsView, reviewWaitsView, labelSpansView, milestoneSpansView, stateSpansView,
	},
}

func numberedSpans(f *derive.Facts) []spanRow {
	spans := make([]spanRow, len(f.Spans))
	for n, span := range f.Spans {
		spans[n] = spanRow{n, span}
	}
	return spans
}

var prMetricsView = View{
	Name: "pr_metrics",
	About: "The times and counts of each pull request. Responses and reviews are those of people other than the " +
		"author, before the pull request was last closed. Hours count from `ready_at`, and are 0 for what happened " +
		"before that.",
	Columns: []Column{
		repo, number, prsView.of("state"), author, idOf("author"), typeOf("author"), authorIsBot,
		prsView.of("created_at"),
		{"ready_at", Time, Plain, "When it was first open and not a draft"},
		{"first_response_at", Time, Plain, "When the first comment or review came"},
		{"first_review_at", Time, Plain, "When the first of GitHub's own reviews came. See `reviewed_at`"},
		{"first_approval_at", Time, Plain, "When the first approving review came, even if it was later dismissed"},
		prsView.of("merged_at"), prsView.of("closed_at"),
		{"hours_to_first_response", Float, Plain, "The hours to `first_response_at`"},
		{"hours_to_first_review", Float, Plain, "The hours to `first_review_at`"},
		{"hours_to_approval", Float, Plain, "The hours to `first_approval_at`"},
		{"hours_to_merge", Float, Plain, "The hours to `merged_at`"},
		{"hours_in_draft", Float, Plain, "The time as a draft, without a period that still lasts"},
		{"hours_in_queue", Float, Plain, "The time in the merge queue, without a period that still lasts"},
		{"review_rounds", Integer, Plain, "How many different heads were reviewed, or approved in any way"},
		{"force_pushes", Integer, Plain, "How many force-pushes it had"},
		{"force_pushed_after_approval", Flag, Plain, "One of its `late_force_pushes` overtook an approving review"},
		{"commits", Integer, Plain, "How many commits it has now"},
		{"human_comments", Integer, Plain, "People's comments, review comments and reviews with a text, the " +
			"author's too"},
		{"bot_comments", Integer, Plain, "The same of bots"},
		prsView.of("additions"), prsView.of("deletions"),
		{"lines_changed", Integer, Plain, "Additions and deletions together"},
		prsView.of("changed_files"),
		{"approved_at", Time, Plain, "When the first approval of any kind came"},
		prsView.of("landed_at"),
		{"hours_to_approved", Float, Plain, "The hours to `approved_at`"},
		{"hours_to_land", Float, Plain, "The hours to `landed_at`"},
		{"working_hours_to_first_response", Float, Plain, "The [working hours](rules.md#rules) to `first_response_at`"},
		{"working_hours_to_first_review", Float, Plain, "The working hours to `first_review_at`"},
		{"working_hours_to_approved", Float, Plain, "The working hours to `approved_at`"},
		{"working_hours_to_land", Float, Plain, "The working hours to `landed_at`"},
		{"reviewed_at", Time, Plain, "When the first review or approval of any kind came. Reports and pages call " +
			"this the first review"},
		{"hours_to_reviewed", Float, Plain, "The hours to `reviewed_at`"},
		{"working_hours_to_reviewed", Float, Plain, "The working hours to `reviewed_at`"},
		{"late_force_pushes", Integer, Plain, "How many force-pushes came while an approval of any kind stood, and " +
			"brought another change than the approved one. Lists and the digest call this force-pushed after " +
			"approval"},
		{"answered", Flag, Plain, "A person responded before it was closed. NULL if none is known, and one could be " +
			"missing"},
		{"last_approval_at", Time, Plain, "The last approval of any kind that stood at its end, or stands now"},
		{"formal_review_rounds", Integer, Plain, "`review_rounds` by GitHub's own reviews alone"},
		{"active_at", Time, Plain, "When a person last wrote or pushed"},
		{"nacked_by", Text, Logins, "Those whose NACK stood at the landing"},
	},
}

var reviewWaitsView = View{
	Name:  "review_waits",
	About: "How long each review request waited.",
	Columns: []Column{
		repo, number,
		{"reviewer", Text, Login, "The account or the team that was asked"},
		{"requested_by", Text, Login, "Who asked"},
		{"requested_at", Time, Plain, "When they asked"},
		{"outcome", Text, Plain, "The answering review's state, or `waiting`, `withdrawn`, or `lapsed` (closed " +
			"first). prarchive does not know who is in a team, so anyone's review counts as the answer of a team " +
			"that is no longer waited on"},
		{"ended_at", Time, Plain, "When the wait ended"},
		{"ended_by", Text, Login, "Who ended it"},
		{"hours", Float, Plain, "How long it lasted"},
	},
}

var labelSpansView = View{
	Name:  "label_spans",
	About: "The stretches of time under each label. The spans of one label never overlap.",
	Columns: []Column{
		repo, number,
		{"label", Text, Name, "A label that it had"},
		{"started_at", Time, Plain, "When the span began"},
		{"ended_at", Time, Plain, "When it ended. NULL while it lasts"},
		{"until", Time, Plain, "`ended_at`, or a time in 9999 while it lasts. It held at a time T if `started_at <= " +
			"T AND until > T`"},
		{"started_by", Text, Login, "Who began it"},
		{"ended_by", Text, Login, "Who ended it"},
		{"inferred", Flag, Plain, "An event is missing, as when a label is deleted, so one end is an estimate"},
	},
}

var milestoneSpansView = View{
	Name:  "milestone_spans",
	About: "The stretches of time in each milestone.",
	Columns: []Column{
		repo, number,
		{"milestone", Text, Name, "By its current title while the span lasts, and else by its title at the time"},
		labelSpansView.of("started_at"), labelSpansView.of("ended_at"), labelSpansView.of("until"),
		labelSpansView.of("started_by"), labelSpansView.of("ended_by"), labelSpansView.of("inferred"),
	},
}

var stateSpansView = View{
	Name:  "state_spans",
	About: "The stretches of time in each state. They follow one another with no holes.",
	Columns: []Column{
		repo, number,
		{"state", Text, Plain, "`draft`, `open`, `closed` or `merged`"},
		labelSpansView.of("started_at"), labelSpansView.of("ended_at"), labelSpansView.of("until"),
		labelSpansView.of("started_by"), labelSpansView.of("ended_by"), labelSpansView.of("inferred"),
	},
}

type spanRow struct {
	n int
	derive.Span
}

var spanRows = newMapping("_spans", "n", func(s *spanRow) []field {
	return []field{
		{"n", &s.n},
		{"sort", &s.Sort},
		{"name", db.Optional(&s.Name)},
		{"started_at", db.Optional(&s.Start)},
		{"ended_at", db.Optional(&s.End)},
		{"started_by", db.Optional(&s.StartedBy)},
		{"ended_by", db.Optional(&s.EndedBy)},
		{"outcome", db.Optional(&s.Outcome)},
		{"inferred", &s.Inferred},
	}
})
