package dataset

import _ "embed"

var timeline = Dataset{
	Title: "Timelines",
	// The rows of _hunks go with the last item that uses them.
	Tables: []Table{
		{
			Name: "_items", Of: OfPull, Unsealed: "id repo_id",
			Notes: "origin field_times body_since_ms standing hunk_id hunk_length",
			Borrows: `(SELECT substr(CAST(hunk AS BLOB), 1, coalesce(hunk_length, 1e9)) FROM _hunks
				WHERE id = hunk_id)`,
		},
		{Name: "_hunks", Of: OfArchive, Unsealed: Every},
	},
	Views: []View{
		timelineView, reviewsView, reviewCommentsView, commitsView, forcePushesView, labelChangesView,
		milestoneChangesView, reactionsView,
	},
	MoreAccounts: `
		SELECT former_actor ->> 'login', former_actor ->> 'id' FROM _items WHERE former_actor IS NOT NULL
		UNION SELECT subject, target_id FROM _items
		WHERE kind IN ('assigned', 'unassigned', 'review_requested', 'review_request_removed')`,
}

//go:embed kinds.md
var kinds string

var timelineView = View{
	Name: "timeline",
	History: []History{
		{"detail", "true"}, {"subject", "kind = 'renamed'"},
		{"body", "kind IN ('head_ref_force_pushed', 'base_ref_force_pushed', 'referenced')"},
	},
	About: "One row for each event, comment, review and commit. Review comments have a view of their own. Pending " +
		"reviews are left out, and so is the empty review that GitHub wraps around a single reply.",
	More: kinds,
	Columns: []Column{
		repo, number,
		{"seq", Integer, Plain, "GitHub's order, from 1. It shifts when an earlier row vanishes"},
		{"key", Text, Key, "Unique in the archive, and stable: the repository's id, the number and the row's anchor"},
		{"kind", Text, Plain, "REST's event name with underscores, or else the GraphQL type in snake case without " +
			"`Event`. `unknown` is a row of a page that prarchive does not recognise"},
		githubID, occurredAt, actor, idOf("actor"), typeOf("actor"),
		{"subject", Text, Subject, "What it is about, [by its kind](#kinds)"},
		{"body", Text, Prose, "Its text, [by its kind](#kinds)"},
		{"detail", Text, Secret, "JSON with whatever else the source said about the event"},
		{"sources", Text, Plain, "Which of `graphql`, `rest`, `backup`, `github-backup`, `events`, `migration`, " +
			"`page`, `capture` and `listing` have shown it"},
		{"actor_is_bot", Flag, Plain, "The actor is [a bot](rules.md#what-counts-as-an-approval)"},
	},
}

var reviewsView = View{
	Name:  "reviews",
	About: "One row for each submitted review.",
	Columns: []Column{
		repo, number, githubID, author, idOf("author"), typeOf("author"), occurredAt,
		{"state", Text, Plain, "`approved`, `changes_requested`, `commented` or `dismissed`"},
		{"submitted_state", Text, Plain, "Its state before any dismissal"},
		{"dismissed_at", Time, Plain, "When it was dismissed"},
		{"sha", Text, Hash, "The commit that was reviewed"},
		{"body", Text, Prose, "Its text"},
		authorIsBot,
	},
}

var reviewCommentsView = View{
	Name: "review_comments",
	History: []History{{"diff_hunk", `EXISTS (
		SELECT 1 FROM _items WHERE repo = v.repo AND number = v.number
		  AND (kind = 'head_ref_force_pushed' OR kind = 'committed' AND gone_ms IS NOT NULL))`}},
	About: "The comments on lines of the diff.",
	Columns: []Column{
		repo, number, githubID,
		{"review_id", Integer, ID, "The review that it is part of"},
		{"thread_id", Integer, ID, "The id of its thread's first comment"},
		author, idOf("author"), typeOf("author"), occurredAt,
		{"path", Text, Name, "The file"},
		{"line", Integer, Plain, "The line. In an outdated thread it is the original one"},
		{"diff_hunk", Text, Prose, "The diff, up to that line"},
		{"body", Text, Prose, "Its text"},
		{"resolved", Flag, Plain, "Its thread is resolved now"},
		{"sha", Text, Hash, "The commit that it was written on"},
		authorIsBot,
	},
}

var commitsView = View{
	Name: "commits",
	About: "The commits that a sync has seen in each pull request, force-pushed away or not. `author` and " +
		"`committer` are accounts, and are NULL if the address belongs to none.",
	Columns: []Column{
		repo, number,
		{"sha", Text, Hash, "The commit"},
		author, idOf("author"), typeOf("author"),
		{"committer", Text, Login, "Who committed it"},
		{"authored_at", Time, Plain, "Git's date of writing, which the author can set"},
		{"committed_at", Time, Plain, "Git's date of committing, which the committer can set"},
		{"message", Text, Prose, "Its message"},
		{"gone_at", Time, Plain, "When a sync found it force-pushed away"},
		idOf("committer"), typeOf("committer"),
		{"author_name", Text, Secret, "The author's name, as git has it"},
		{"author_email", Text, Secret, "The author's address"},
		{"committer_name", Text, Secret, "The committer's name, as git has it"},
		{"committer_email", Text, Secret, "The committer's address"},
	},
}

var forcePushesView = View{
	Name:    "force_pushes",
	History: []History{{"interdiff", "true"}},
	About:   "One row for each force-push to a pull request's branch.",
	Columns: []Column{
		repo, number, githubID, actor, idOf("actor"), typeOf("actor"), occurredAt,
		{"before_sha", Text, Hash, "The head before it. REST does not give this"},
		{"after_sha", Text, Hash, "The head after it"},
		{"change", Text, Plain, "`none`, `rebase` or `content`. It needs `--git`"},
		{"interdiff", Text, Prose, "For `content`, [what the author changed](code.md#force-pushes)"},
	},
}

var labelChangesView = View{
	Name:  "label_changes",
	About: "One row for each time that a label was put on or taken off.",
	Columns: []Column{
		repo, number, githubID, actor, idOf("actor"), typeOf("actor"), occurredAt,
		{"action", Text, Plain, "`added` or `removed`"},
		{"label", Text, Name, "The label"},
	},
}

var milestoneChangesView = View{
	Name:  "milestone_changes",
	About: "One row for each time that a milestone was set or cleared.",
	Columns: []Column{
		repo, number, githubID, actor, idOf("actor"), typeOf("actor"), occurredAt,
		{"action", Text, Plain, "`added` or `removed`"},
		{"milestone", Text, Name, "The milestone, by its title at the time"},
	},
}

var reactionsView = View{
	Name:  "reactions",
	About: "The counts of reactions to each text.",
	Columns: []Column{
		repo, number,
		{"kind", Text, Plain, "What was reacted to: a timeline kind, `review_comment` or `pull_request`"},
		githubID,
		{"reaction", Text, Plain, "`+1`, `-1`, `laugh`, `hooray`, `confused`, `heart`, `rocket` or `eyes`"},
		{"count", Integer, Plain, "How many there are"},
	},
}
