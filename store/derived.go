package store

import (
	"context"
	"errors"

	"github.com/prarchive/prarchive/store/facts"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/revert"
)

// derivation is raised whenever package facts or package revert would give another result for
// the same record. The next writer then derives everything again.
const derivation = "1"

// derived is the part of a row of _pulls that follows from the pull request's record.
type derived struct {
	facts.Metrics
	facts.Audit
	claims   revert.Claims
	hashes   string
	landedAt model.Time
}

func derive(r *model.Record) derived {
	return derived{facts.Measure(r), facts.AuditMerge(r), revert.ClaimsOf(r), revert.Hashes(r), revert.LandedAt(r)}
}

var derivedColumns = []column[pullRow]{
	boolean("author_is_bot", func(p *pullRow) *bool { return &p.AuthorIsBot }).notNull(),
	text("ready_at", func(p *pullRow) *model.Time { return &p.ReadyAt }),
	text("first_response_at", func(p *pullRow) *model.Time { return &p.FirstResponseAt }),
	text("first_review_at", func(p *pullRow) *model.Time { return &p.FirstReviewAt }),
	text("first_approval_at", func(p *pullRow) *model.Time { return &p.FirstApprovalAt }),
	integer("draft_seconds", func(p *pullRow) *int { return &p.DraftSeconds }).notNull(),
	integer("queue_seconds", func(p *pullRow) *int { return &p.QueueSeconds }).notNull(),
	integer("review_rounds", func(p *pullRow) *int { return &p.ReviewRounds }).notNull(),
	integer("force_pushes", func(p *pullRow) *int { return &p.ForcePushes }).notNull(),
	integer("commits", func(p *pullRow) *int { return &p.Commits }).notNull(),
	integer("human_comments", func(p *pullRow) *int { return &p.HumanComments }).notNull(),
	integer("bot_comments", func(p *pullRow) *int { return &p.BotComments }).notNull(),
	boolean("force_pushed_after_approval", func(p *pullRow) *bool { return &p.ForcePushedAfterApproval }).notNull(),
	text("approvers", func(p *pullRow) *string { return &p.Approvers }),
	optional("approvals", func(p *pullRow) **int { return &p.Approvals }),
	optional("bot_approvals", func(p *pullRow) **int { return &p.BotApprovals }),
	optional("approved_head", func(p *pullRow) **int { return &p.ApprovedHead }),
	optional("change_requests", func(p *pullRow) **int { return &p.ChangeRequests }),
	optional("unresolved_threads", func(p *pullRow) **int { return &p.UnresolvedThreads }),
	optional("self_merged", func(p *pullRow) **int { return &p.SelfMerged }),
	optional("pushed_after_approval", func(p *pullRow) **int { return &p.PushedAfterApproval }),
	optional("approver_committed", func(p *pullRow) **int { return &p.ApproverCommitted }),
	text("landed_at", func(p *pullRow) *model.Time { return &p.landedAt }),
	text("hashes", func(p *pullRow) *string { return &p.hashes }),
	jsonText("revert_claims", func(p *pullRow) *revert.Claims { return &p.claims }),
}

type spanRow struct {
	facts.Span
	n int
}

var spansTable = newTable("_spans", "0", "n", []column[spanRow]{
	integer("n", func(s *spanRow) *int { return &s.n }).notNull(),
	text("sort", func(s *spanRow) *facts.Sort { return &s.Sort }),
	text("name", func(s *spanRow) *string { return &s.Name }),
	text("started_at", func(s *spanRow) *model.Time { return &s.Start }),
	text("ended_at", func(s *spanRow) *model.Time { return &s.End }),
	text("started_by", func(s *spanRow) *string { return &s.StartedBy }),
	text("ended_by", func(s *spanRow) *string { return &s.EndedBy }),
	text("outcome", func(s *spanRow) *string { return &s.Outcome }),
	boolean("inferred", func(s *spanRow) *bool { return &s.Inferred }).notNull(),
})

func (h *held) putSpans(s *session, r *model.Record) (err error) {
	var old, rows []spanRow
	if h.record != nil {
		old, err = spansTable.rows(s, r.Ref())
	}
	for n, span := range facts.Spans(r) {
		rows = append(rows, spanRow{span, n})
	}
	if err = errors.Join(err, s.unsettle()); err != nil {
		return err
	}
	return replace(s, spansTable, r.Ref(), old, rows)
}

func (w *Writer) rederive(ctx context.Context) error {
	if held, err := w.session.setting("derivation"); err != nil || held == derivation {
		return err
	}
	err := eachHeld(ctx, w.session, Selection{}, nil, func(h held) error {
		return w.write(ctx, func(s *session) error { return h.put(s, h.record) })
	})
	if err != nil {
		return err
	}
	return w.write(ctx, func(s *session) error { return s.setSetting("derivation", derivation) })
}
