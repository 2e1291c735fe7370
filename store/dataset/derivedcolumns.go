package dataset

import (
	"cmp"
	"database/sql/driver"
	"slices"
	"strings"

	"github.com/prarchive/prarchive/store/backport"
	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/derive"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/revert"
)

// DerivedColumn is one derived column.
type DerivedColumn struct {
	Name  string
	Type  string // its type in SQL
	value func(*derive.Facts) driver.Valuer
}

// ItemCount names the column that tells how many items a pull request had when it was written. If it has fewer now,
// something other than prarchive has removed them.
const ItemCount = "item_count"

// The lists in which a review, or an approval, can be.
const (
	reviewed = model.ListReviews | model.ListReviewComments
	approved = model.ListReviews | model.ListComments
)

// DerivedColumns lists the columns of _pulls that follow from a record. One that is added here needs no migration:
// the next writer adds it to the table and fills it.
var DerivedColumns = slices.Concat(waitColumns(), []DerivedColumn{
	boolean("author_is_bot", func(f *derive.Facts) bool { return f.Metrics.AuthorIsBot }),
	text("ready_at", func(f *derive.Facts) model.Time { return f.Metrics.ReadyAt }),
	text("first_response_at", func(f *derive.Facts) model.Time { return f.Metrics.FirstResponseAt }).
		needing(model.ListTexts),
	text("first_review_at", func(f *derive.Facts) model.Time { return f.Metrics.FirstReviewAt }).
		needing(reviewed),
	text("first_approval_at", func(f *derive.Facts) model.Time { return f.Metrics.FirstApprovalAt }).
		needing(model.ListReviews),
	integer("draft_seconds", func(f *derive.Facts) *int { return &f.Metrics.DraftSeconds }).
		needing(model.ListEvents),
	integer("queue_seconds", func(f *derive.Facts) *int { return &f.Metrics.QueueSeconds }).
		needing(model.ListEvents),
	integer("review_rounds", func(f *derive.Facts) *int { return &f.Metrics.ReviewRounds }).
		needing(reviewed),
	integer("formal_review_rounds", func(f *derive.Facts) *int { return &f.Metrics.FormalRounds }).needing(reviewed),
	text("author_kind", derive.AuthorKind),
	text("active_at", derive.ActiveAt),
	text("nacked_by", derive.NackedBy),
	text("last_approval_at", func(f *derive.Facts) model.Time { return f.Metrics.LastApprovalAt }).needing(approved),
	integer("force_pushes", func(f *derive.Facts) *int { return &f.Metrics.ForcePushes }).
		needing(model.ListPushes),
	integer("commits", func(f *derive.Facts) *int { return &f.Metrics.Commits }).
		needing(model.ListCommits),
	integer("human_comments", func(f *derive.Facts) *int { return &f.Metrics.HumanComments }).
		needing(model.ListTexts),
	integer("bot_comments", func(f *derive.Facts) *int { return &f.Metrics.BotComments }).
		needing(model.ListTexts),
	boolean("force_pushed_after_approval", func(f *derive.Facts) bool { return f.Metrics.ForcePushedAfterApproval }).
		needing(model.ListReviews | model.ListPushes),
	integer("late_force_pushes", func(f *derive.Facts) *int { return new(len(f.LatePushes)) }).
		needing(approved | model.ListPushes),
	integer("answered", derive.HasResponse),
	text("approvers", func(f *derive.Facts) string { return f.Audit.Approvers }),
	integer("approvals", func(f *derive.Facts) *int { return f.Audit.Approvals }),
	integer("bot_approvals", func(f *derive.Facts) *int { return f.Audit.BotApprovals }),
	integer("approved_head", func(f *derive.Facts) *int { return f.Audit.ApprovedHead }),
	integer("change_requests", func(f *derive.Facts) *int { return f.Audit.ChangeRequests }),
	integer("unresolved_threads", func(f *derive.Facts) *int { return f.Audit.UnresolvedThreads }),
	integer("self_merged", func(f *derive.Facts) *int { return f.Audit.SelfMerged }),
	integer("pushed_after_approval", func(f *derive.Facts) *int { return f.Audit.PushedAfterApproval }),
	integer("approver_committed", func(f *derive.Facts) *int { return f.Audit.ApproverCommitted }),
	text("checks_at_merge", derive.ChecksAtMerge),
	text("checks_not_passed", func(f *derive.Facts) string {
		return strings.Join(derive.ChecksNotPassed(f), ", ")
	}),
	text("queue_sha", func(f *derive.Facts) string { return derive.QueueCommit(f.Record, f.Landing) }),
	integer("required_approvals", func(f *derive.Facts) *int { return f.Protection.Approvals }),
	integer("rules_met", func(f *derive.Facts) *int { return f.Protection.Met }),
	text("rules_missed", func(f *derive.Facts) string { return f.Protection.Missed }),
	text("checks_by_runs", func(f *derive.Facts) string {
		return derive.CheckState(f.Record, f.Record.Pull.HeadSHA, model.EndOfTime)
	}),

	integer(ItemCount, func(f *derive.Facts) *int { return new(len(f.Record.Items)) }),
	text("landed_at", func(f *derive.Facts) model.Time { return f.Landing.At }),
	text("landed_sha", func(f *derive.Facts) string { return f.Landing.SHA }),
	text("landed_how", func(f *derive.Facts) derive.LandingKind { return f.Landing.How }),
	text("landed_by", func(f *derive.Facts) string { return f.Landing.By.Login }),
	boolean("landing_found", func(f *derive.Facts) bool { return f.Landing.Found }),
	boolean("landing_mentioned", func(f *derive.Facts) bool { return f.Landing.Mentioned }),
	text("approved_at", func(f *derive.Facts) model.Time { return f.Metrics.ApprovedAt }).
		needing(approved),
	text("reviewed_at", func(f *derive.Facts) model.Time { return f.Metrics.ReviewedAt }).
		needing(model.ListTexts),
	boolean("may_hide_approval", derive.MayHideApproval),
	boolean("wants_pushes", derive.WantsPushes),
	workingTime("work_to_first_response", func(f *derive.Facts) model.Time { return f.Metrics.FirstResponseAt }).
		needing(model.ListTexts),
	workingTime("work_to_first_review", func(f *derive.Facts) model.Time { return f.Metrics.FirstReviewAt }).
		needing(reviewed),
	workingTime("work_to_reviewed", func(f *derive.Facts) model.Time { return f.Metrics.ReviewedAt }).
		needing(model.ListTexts),
	workingTime("work_to_approved", func(f *derive.Facts) model.Time { return f.Metrics.ApprovedAt }).
		needing(approved),
	integer("work_to_land", func(f *derive.Facts) *int {
		return f.Week.Seconds(cmp.Or(f.Metrics.ReadyAt, f.Record.Pull.CreatedAt), f.Landing.At)
	}),
	text("hashes", func(f *derive.Facts) string { return revert.Hashes(f.Record) }),
	text("backport_claims", func(f *derive.Facts) string { return db.JSONText(new(backport.ClaimsOf(f.Record))) }),
	text("revert_claims", func(f *derive.Facts) string { return db.JSONText(new(revert.ClaimsOf(f.Record))) }),
})

// needing makes the column NULL for a record that lacks some of the items from which it is worked out.
func (c DerivedColumn) needing(lists model.List) DerivedColumn {
	return DerivedColumn{c.Name, c.Type, func(f *derive.Facts) driver.Valuer {
		if !derive.Knows(f.Record, lists) {
			return db.Optional(new(""))
		}
		return c.value(f)
	}}
}

// text makes a column in which "" is NULL.
func text[T ~string](name string, value func(*derive.Facts) T) DerivedColumn {
	return DerivedColumn{name, "TEXT", func(f *derive.Facts) driver.Valuer { return db.Optional(new(value(f))) }}
}

// integer makes a column in which nil is NULL.
func integer(name string, value func(*derive.Facts) *int) DerivedColumn {
	return DerivedColumn{name, "INTEGER", func(f *derive.Facts) driver.Valuer { return db.Optional(new(value(f))) }}
}

func boolean(name string, value func(*derive.Facts) bool) DerivedColumn {
	return DerivedColumn{name, "BOOLEAN", func(f *derive.Facts) driver.Valuer { return db.Known(new(value(f)), true) }}
}

// DerivedValues gives a value for each of DerivedColumns.
func DerivedValues(f *derive.Facts) (values db.Args) {
	for _, column := range DerivedColumns {
		values = append(values, column.value(f))
	}
	return values
}

// workingTime makes a column of the working seconds from ready for review to some time.
func workingTime(name string, to func(*derive.Facts) model.Time) DerivedColumn {
	return integer(name, func(f *derive.Facts) *int { return f.Week.Seconds(f.Metrics.ReadyAt, to(f)) })
}

// DerivedIndexes makes the indexes on derived columns, which no migration can count on.
const DerivedIndexes = `
	CREATE INDEX IF NOT EXISTS _pulls_by_landing ON _pulls (landed_sha) WHERE landed_sha IS NOT NULL;
	CREATE INDEX IF NOT EXISTS _pulls_by_title ON _pulls (title) WHERE title IS NOT NULL;
	CREATE INDEX IF NOT EXISTS _claim_backports ON _pulls (repo) WHERE backport_claims IS NOT NULL;
	CREATE INDEX IF NOT EXISTS _pulls_by_lander ON _pulls (landed_by, repo, landed_at) WHERE landed_by IS NOT NULL`

func derivedNames() string {
	var names []string
	for _, column := range DerivedColumns {
		names = append(names, column.Name)
	}
	return strings.Join(names, " ")
}
