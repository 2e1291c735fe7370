package dataset

import (
	"slices"

	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/derive"
	"github.com/prarchive/prarchive/store/model"
)

var approvals = Dataset{
	Title: "Approvals",
	Tables: []Table{
		listIn(seenHeadRows, func(r *model.Record) *[]model.SeenHead { return &r.SeenHeads }).withNotes(Every),
		listIn(silencedRows, func(r *model.Record) *[]model.Silenced { return &r.Silenced }),
		derivedIn(approvalRows, storedApprovals),
		derivedIn(latePushRows, func(f *derive.Facts) []derive.LatePush { return f.LatePushes }),
		derivedIn(turnRows, func(f *derive.Facts) []derive.Turn { return f.Turns }),
	},
	Views: []View{approvalsView, mergesView, turnsView},
}

// storedApprovals leaves out what no view shows.
func storedApprovals(f *derive.Facts) []derive.Approval {
	stored := slices.Clone(f.Approvals)
	for i := range stored {
		stored[i].InReview, stored[i].Current, stored[i].ChangedAt = false, false, ""
	}
	return stored
}

var latePushRows = newMapping("_late_pushes", "rowid", func(p *derive.LatePush) []field {
	return []field{
		{"anchor", &p.Anchor},
		{"occurred_at", &p.At},
		{"actor", db.Optional(&p.Actor)},
		{"approvers", db.Optional(&p.Approvers)},
		{"more", &p.More},
		{"in_review", &p.InReview},
	}
})

var approvalsView = View{
	Name: "approvals",
	About: "One row for each approval that was given, in any way. [Approvals and rules](rules.md) says what counts " +
		"as one.",
	Columns: []Column{
		repo, number,
		{"approver", Text, Login, "Who gave it"},
		{"how", Text, Plain, "`review`, `ack` (with a hash), `word` (an ACK with none), `command` or `rule`"},
		{"sha", Text, Hash, "The commit that was approved. NULL if its whole hash is not known"},
		occurredAt,
		{"withdrawn_at", Time, Plain, "When it was taken back, dismissed, edited away or deleted"},
		{"association", Text, Plain, "GitHub's word for the approver's standing, as first seen"},
		{"insider", Flag, Plain, "The approver was [an insider](rules.md#whose-approval-counts) then. NULL if no " +
			"source has said"},
		{"github_id", Integer, ID, "GitHub's number for the comment or the review that gave it"},
		idOf("approver"), typeOf("approver"),
		{"bearing", Text, Plain, "What it means for what landed: `covers`, `outdated` (it was of other code), " +
			"`absent` (it did not stand then) or `unsure`. NULL until something lands"},
		{"kind", Text, Plain, "The kind of the timeline row that gave it: `commented` or `reviewed`"},
		{"why", Text, Plain, "[The reason](rules.md#what-an-approval-covers) for `bearing`"},
		{"part", Text, Plain, "The approver's own part in the change: `wrote`, `pushed`, or `asked` an agent for " +
			"it. NULL if they are independent"},
	},
}

var mergesView = View{
	Name: "merges",
	About: "What stood at the landing, for everything that landed. A flag is NULL where it cannot be told. The " +
		"columns from `approvals` to `approver_committed` count only GitHub's own reviews, so for an audit use " +
		"`verdict`.",
	Columns: []Column{
		repo, number, prsView.of("title"), author, idOf("author"), typeOf("author"),
		prsView.of("merged_by"), prsView.of("merged_at"), prsView.of("base_ref"), prsView.of("head_sha"),
		prsView.of("merge_sha"),
		{"approvals", Integer, Plain, "How many people's approving reviews stood at the landing"},
		{"approvers", Text, Logins, "Their logins, with commas between"},
		{"bot_approvals", Integer, Plain, "How many bots approved"},
		{"approved_head", Flag, Plain, "One of those people approved the very commit that landed"},
		{"change_requests", Integer, Plain, "How many reviewers were still requesting changes"},
		{"unresolved_threads", Integer, Plain, "How many threads from before the landing are unresolved **now**. " +
			"GitHub does not say when one was resolved"},
		{"self_merged", Flag, Plain, "The author landed it"},
		{"pushed_after_approval", Flag, Plain, "Approving reviews stood, and none of them covers what landed. NULL " +
			"with no such review"},
		{"approver_committed", Flag, Plain, "An approver wrote, committed or force-pushed one of its commits. NULL " +
			"if a commit belongs to no account, and so could be anyone's"},
		{"has_gaps", Flag, Plain, "It has a row in `gaps`"},
		prsView.of("landed_at"), prsView.of("landed_sha"), prsView.of("landed_how"),
		{"verdict", Text, Plain, "`approved`, `self_approved`, `outsiders_only`, `unknown`, " +
			"`changed_after_approval` or `unapproved`, [in that order](audit.md#3-look-at-the-exceptions)"},
		{"checks_at_merge", Text, Plain, "`success`, `failure` or `pending`, by [the checks of its last head at " +
			"that moment](evidence.md). NULL with no checks"},
		{"checks_not_passed", Text, Name, "The names of the checks that had not passed"},
		prsView.of("landed_by"),
		{"approved_by", Text, Logins, "Those whose approval covers what landed, with commas between"},
		{"required_approvals", Integer, Plain, "How many approving reviews [the branch's " +
			"rules](pushes.md#the-rules-of-a-branch) required. NULL unless a rule is known to have stood"},
		{"rules_met", Flag, Plain, "It had those reviews, and every required check had passed"},
		{"rules_missed", Text, Name, "What fell short of the rules"},
	},
}

var turnsView = View{
	Name:  "turns",
	About: "Whom each open pull request waits for, as the conversation shows it. Drafts are left out.",
	Columns: []Column{
		repo, number,
		{"waiting_on", Text, Login, "An account or a team. NULL if it is nobody in particular"},
		{"reason", Text, Plain, "For the author, `feedback` (a question, a request or a comment on the code is " +
			"unanswered) or `label` (such as \"needs rebase\"). For a reviewer, `requested` or `answered`. Else " +
			"`approved` by an insider, or `unreviewed`"},
		{"started_at", Time, Plain, "When the wait began"},
	},
}

var approvalRows = newMapping("_approvals", "rowid", func(a *derive.Approval) []field {
	return append(account("approver", &a.Approver), []field{
		{"how", &a.How}, {"sha", db.Optional(&a.SHA)}, {"occurred_at", db.Optional(&a.At)},
		{"withdrawn_at", db.Optional(&a.WithdrawnAt)},
		{"association", db.Optional(&a.Association)}, {"trusted", &a.Trusted}, {"anchor", &a.Anchor},
		{"github_id", db.Optional(&a.ID)},
		{"bearing", db.Optional(&a.Bearing)}, {"why", db.Optional(&a.Why)}, {"part", db.Optional(&a.Part)},
		{"judged_at", db.Optional(&a.JudgedAt)},
	}...)
})

var turnRows = newMapping("_turns", "rowid", func(t *derive.Turn) []field {
	return []field{
		{"who", db.Optional(&t.Who)}, {"reason", &t.Reason}, {"since", db.Optional(&t.Since)},
		{"approver", db.Optional(&t.Approver)}, {"otherwise", &t.Otherwise},
	}
})

var seenHeadRows = newMapping("_seen_heads", "sha", func(s *model.SeenHead) []field {
	return []field{{"sha", &s.SHA}, {"first_ms", &s.First}, {"last_ms", &s.Last}, {"showed", &s.Showed}}
})

var silencedRows = newMapping("_silenced", "anchor", func(s *model.Silenced) []field {
	return []field{{"anchor", &s.Anchor}, {"occurred_at", db.Optional(&s.At)}}
})
