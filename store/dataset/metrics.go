// Package derive works out what follows from one pull request's record: its spans of time, approvals and attachments,
// and the derived columns of the table _pulls. The rules themselves are in packages such as facts and approval.
//
// To add a derived column, add a line to Columns and name the column in a view. It needs no migration:
// the next writer adds the column to the table and fills it.
package dataset

import (
	"cmp"
	"database/sql/driver"
	"strings"

	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/derive"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/revert"
	"github.com/prarchive/prarchive/store/uploads"
)

// Version must be raised whenever a rule would give another result for the same record.
// The next writer then derives everything again.
const Version = "4"

// Column is one derived column.
type Column struct {
	Name  string
	Type  string // its type in SQL
	value func(*input) driver.Valuer
}

// input is a record with the results that several columns share.
type input struct {
	record *model.Record
	derive.Metrics
	derive.Audit
	landing   derive.Landing
	approvals []derive.Approval
	week      derive.Week
}

// approvedAt is the time of the first approval of any kind, unless that came after the pull request was closed.
func (in *input) approvedAt() model.Time {
	if len(in.approvals) == 0 || in.approvals[0].At > cmp.Or(in.record.Pull.ClosedAt, model.EndOfTime) {
		return ""
	}
	return in.approvals[0].At
}

// ItemCount names the column that tells how many items a pull request had when it was written. If it has fewer now,
// something other than prarchive has removed them.
const ItemCount = "item_count"

// Columns lists the derived columns.
var Columns = []Column{
	boolean("author_is_bot", func(in *input) bool { return in.AuthorIsBot }),
	text("ready_at", func(in *input) model.Time { return in.ReadyAt }),
	text("first_response_at", func(in *input) model.Time { return in.FirstResponseAt }),
	text("first_review_at", func(in *input) model.Time { return in.FirstReviewAt }),
	text("first_approval_at", func(in *input) model.Time { return in.FirstApprovalAt }),
	integer("draft_seconds", func(in *input) *int { return &in.DraftSeconds }),
	integer("queue_seconds", func(in *input) *int { return &in.QueueSeconds }),
	integer("review_rounds", func(in *input) *int { return &in.ReviewRounds }),
	integer("force_pushes", func(in *input) *int { return &in.ForcePushes }),
	integer("commits", func(in *input) *int { return &in.Commits }),
	integer("human_comments", func(in *input) *int { return &in.HumanComments }),
	integer("bot_comments", func(in *input) *int { return &in.BotComments }),
	boolean("force_pushed_after_approval", func(in *input) bool { return in.ForcePushedAfterApproval }),
	text("approvers", func(in *input) string { return in.Approvers }),
	integer("approvals", func(in *input) *int { return in.Approvals }),
	integer("bot_approvals", func(in *input) *int { return in.BotApprovals }),
	integer("approved_head", func(in *input) *int { return in.ApprovedHead }),
	integer("change_requests", func(in *input) *int { return in.ChangeRequests }),
	integer("unresolved_threads", func(in *input) *int { return in.UnresolvedThreads }),
	integer("self_merged", func(in *input) *int { return in.SelfMerged }),
	integer("pushed_after_approval", func(in *input) *int { return in.PushedAfterApproval }),
	integer("approver_committed", func(in *input) *int { return in.ApproverCommitted }),
	text("checks_at_merge", func(in *input) string { return derive.ChecksAtMerge(in.record) }),
	text("checks_not_passed", func(in *input) string { return strings.Join(derive.ChecksNotPassed(in.record), ", ") }),
	text("checks_by_runs", func(in *input) string { return derive.CheckState(in.record, in.record.Pull.HeadSHA, model.EndOfTime) }),

	integer(ItemCount, func(in *input) *int { return new(len(in.record.Items)) }),
	text("landed_at", func(in *input) model.Time { return in.landing.At }),
	text("landed_sha", func(in *input) string { return in.landing.SHA }),
	text("landed_how", func(in *input) derive.LandingKind { return in.landing.How }),
	text("landed_by", func(in *input) string { return in.landing.By.Login }),
	boolean("landing_found", func(in *input) bool { return in.landing.Found }),
	text("approved_at", (*input).approvedAt),
	boolean("may_hide_approval", func(in *input) bool { return derive.MayHideApproval(in.record) }),
	integer("work_to_first_response", func(in *input) *int { return in.week.Seconds(in.ReadyAt, in.FirstResponseAt) }),
	integer("work_to_first_review", func(in *input) *int { return in.week.Seconds(in.ReadyAt, in.FirstReviewAt) }),
	integer("work_to_approved", func(in *input) *int { return in.week.Seconds(in.ReadyAt, in.approvedAt()) }),
	integer("work_to_land", func(in *input) *int {
		return in.week.Seconds(cmp.Or(in.ReadyAt, in.record.Pull.CreatedAt), in.landing.At)
	}),
	text("hashes", func(in *input) string { return revert.Hashes(in.record) }),
	text("revert_claims", func(in *input) string { return db.JSONText(new(revert.ClaimsOf(in.record))) }),
}

// text makes a column in which "" is NULL.
func text[T ~string](name string, value func(*input) T) Column {
	return Column{name, "TEXT", func(in *input) driver.Valuer { return db.Optional(new(value(in))) }}
}

// integer makes a column in which nil is NULL.
func integer(name string, value func(*input) *int) Column {
	return Column{name, "INTEGER", func(in *input) driver.Valuer { return db.Optional(new(value(in))) }}
}

func boolean(name string, value func(*input) bool) Column {
	return Column{name, "BOOLEAN", func(in *input) driver.Valuer { return db.Known(new(value(in)), true) }}
}

// Result is all that is derived from one record.
type Result struct {
	Values       db.Args // one for each of Columns
	Spans        []derive.Span
	Attachments  []model.Attachment
	Approvals    []derive.Approval
	Turns        []derive.Turn
	Bots, Owners []string
}

// From derives everything from a record.
func From(r *model.Record) Result {
	result := Result{Spans: derive.Spans(r), Attachments: uploads.In(r), Approvals: derive.Approvals(r), Bots: derive.Bots(r), Owners: derive.Owners(r)}
	result.Turns = derive.Turns(r, result.Approvals, result.Spans)
	week, _ := derive.NewWeek(r.Rules.Hours) // Rules are checked when they are read.
	in := &input{r, derive.Measure(r), derive.AuditMerge(r), derive.LandingOf(r), result.Approvals, week}
	for _, column := range Columns {
		result.Values = append(result.Values, column.value(in))
	}
	return result
}
