package rows

import (
	"slices"

	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/derive"
	"github.com/prarchive/prarchive/store/model"
)

// pullRow is a row of _pulls, without its derived columns.
type pullRow struct {
	id int64
	model.Pull
	SyncState
	reads         []model.Read
	earlierProofs []model.Proof
	apiReadAt     model.Instant
}

var pullsTable = newTable("_pulls", "id", func(p *pullRow) []column {
	sized := p.Origin.Knows(model.FieldSize)
	return slices.Concat([]column{
		{"id", db.Optional(&p.id)},
		{"github_id", db.Optional(&p.ID)},
		{"title", db.Optional(&p.Title)},
		{"body", db.Known(&p.Body, p.Origin.Knows(model.FieldBody))},
		{"state", db.Optional(&p.State)},
		{"draft", db.Known(&p.Draft, p.Origin.Knows(model.FieldDraft))},
		{"created_at", db.Optional(&p.CreatedAt)},
		{"updated_at", db.Optional(&p.UpdatedAt)},
		{"edited_at", db.Optional(&p.EditedAt)},
		{"closed_at", db.Optional(&p.ClosedAt)},
		{"merged_at", db.Optional(&p.MergedAt)},
		{"merge_sha", db.Optional(&p.MergeSHA)},
		{"base_ref", db.Optional(&p.BaseRef)},
		{"base_sha", db.Optional(&p.BaseSHA)},
		{"head_repo", db.Optional(&p.HeadRepo)},
		{"head_ref", db.Optional(&p.HeadRef)},
		{"head_sha", db.Optional(&p.HeadSHA)},
		{"milestone", db.Optional(&p.Milestone)},
		{"additions", db.Known(&p.Size.Additions, sized)},
		{"deletions", db.Known(&p.Size.Deletions, sized)},
		{"changed_files", db.Known(&p.Size.Files, sized)},
		{"checks_state", db.Optional(&p.Checks)},
		{"checks_head", db.Optional(&p.ChecksHead)},
		{"gone_ms", db.Optional(&p.GoneAt)},
		{"assignees", db.JSON(&p.Assignees)},
		{"reviewers", db.JSON(&p.Reviewers)},
		{"closes", db.JSON(&p.Closes)},
		{"reactions", db.JSON(&p.Reactions)},
		{"former_author", db.JSON(&p.FormerAuthor)},
		{"detail", db.Optional(&p.Detail)},
		{"origin", origin(&p.Origin)},
		{"field_times", fieldTimes(&p.FieldTimes)},
		{"body_since_ms", db.Optional(&p.BodySince)},
		{"reads", db.JSON(&p.reads)},
		{"earlier_proofs", db.JSON(&p.earlierProofs)},
		{"api_read_ms", db.Optional(&p.apiReadAt)},
		{"fingerprint", db.Optional(&p.Fingerprint)},
		{"watch", db.Optional(&p.Watch)},
		{"head_without_checks", db.Optional(&p.HeadWithoutChecks)},
		{"rechecks", db.Optional(&p.Rechecks)},
		{"at_odds", db.Optional(&p.Mismatches)},
	}, account("author", &p.Author), account("merged_by", &p.MergedBy))
})

type itemRow struct {
	id, repoID int64
	model.Item
	hunk hunkRef
}

var itemsTable = newTable("_items", "seq", func(it *itemRow) []column {
	return slices.Concat([]column{
		{"id", db.Optional(&it.id)},
		{"repo_id", &it.repoID},
		{"seq", &it.Seq},
		{"kind", &it.Kind},
		{"gone_ms", db.Optional(&it.GoneAt)},
		{"anchor", &it.Anchor},
		{"github_id", db.Optional(&it.ID)},
		{"occurred_at", db.Optional(&it.OccurredAt)},
		{"subject", db.Optional(&it.Subject)},
		{"sha", db.Optional(&it.SHA)},
		{"prior", db.Optional(&it.Prior)},
		{"target_id", db.Optional(&it.TargetID)},
		{"review_id", db.Optional(&it.ReviewID)},
		{"thread_id", db.Optional(&it.ThreadID)},
		{"path", db.Optional(&it.Path)},
		{"line", db.Optional(&it.Line)},
		{"hunk_id", db.Optional(&it.hunk.id)},
		{"hunk_length", db.Optional(&it.hunk.length)},
		{"resolved", db.Known(&it.Resolved, it.Kind == model.ReviewComment && it.Origin.Knows(model.FieldResolved))},
		{"edited_at", db.Optional(&it.EditedAt)},
		{"reactions", db.JSON(&it.Reactions)},
		{"former_actor", db.JSON(&it.FormerActor)},
		{"sources", source(&it.Sources)},
		{"origin", origin(&it.Origin)},
		{"field_times", fieldTimes(&it.FieldTimes)},
		{"body_since_ms", db.Optional(&it.BodySince)},
		{"detail", db.Optional(&it.Detail)},
		{"body", db.Known(&it.Body, it.Kind.Info().Text && it.Origin.Knows(model.FieldBody))},
	}, account("actor", &it.Actor), account("committer", &it.Committer))
})

// lists are the parts of a record, other than its items, that have a table of their own.
var lists = []list{
	listIn(labelsTable, func(r *model.Record) *[]model.Label { return &r.Pull.Labels }),
	listIn(filesTable, func(r *model.Record) *[]model.File { return &r.Pull.Files }),
	listIn(revisionsTable, func(r *model.Record) *[]model.Revision { return &r.Revisions }),
	listIn(wordingsTable, func(r *model.Record) *[]model.Wording { return &r.Wordings }),
	listIn(gapsTable, func(r *model.Record) *[]model.Gap { return &r.Gaps }),
	listIn(checksTable, func(r *model.Record) *[]model.Check { return &r.Checks }),
	listIn(checkReadsTable, func(r *model.Record) *[]model.CheckRead { return &r.CheckReads }),
}

var labelsTable = newTable("_labels", "label", func(l *model.Label) []column {
	return []column{{"label", &l.Name}, {"label_id", db.Optional(&l.ID)}}
})

var filesTable = newTable("_files", "path", func(f *model.File) []column {
	return []column{{"path", &f.Path}, {"additions", &f.Additions}, {"deletions", &f.Deletions}}
})

var revisionsTable = newTable("_revisions", "id", func(r *model.Revision) []column {
	return append(account("editor", &r.Editor), []column{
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

var wordingsTable = newTable("_wordings", "rowid", func(w *model.Wording) []column {
	return []column{
		{"anchor", &w.Anchor},
		{"field", &w.Field},
		{"rank", &w.Rank},
		{"first_ms", &w.First},
		{"last_ms", &w.Last},
		{"edited_at", db.Optional(&w.EditedAt)},
		{"text", &w.Text},
	}
})

var gapsTable = newTable("_pull_gaps", "rowid", func(g *model.Gap) []column {
	return []column{
		{"source", source(&g.Source)},
		{"reason", &g.Reason},
		{"anchor", db.Optional(&g.Anchor)},
		{"field", db.Optional(&g.Field)},
		{"detail", &g.Detail},
	}
})

var checksTable = newTable("_checks", "rowid", func(c *model.Check) []column {
	return []column{
		{"sha", &c.SHA},
		{"kind", &c.Kind},
		{"github_id", db.Optional(&c.ID)},
		{"name", &c.Name},
		{"app", db.Optional(&c.App)},
		{"workflow", db.Optional(&c.Workflow)},
		{"state", &c.State},
		{"started_at", db.Optional(&c.StartedAt)},
		{"completed_at", db.Optional(&c.CompletedAt)},
		{"replaced", &c.Replaced},
		{"url", db.Optional(&c.URL)},
	}
})

var checkReadsTable = newTable("_check_reads", "sha", func(r *model.CheckRead) []column {
	return []column{
		{"sha", &r.SHA},
		{"read_ms", &r.At},
		{"whole_ms", db.Optional(&r.WholeAt)},
		{"basis", db.Optional(&r.Basis)},
		{"digest", db.Optional(&r.Digest)},
		{"refusal", db.Optional(&r.Refusal)},
	}
})

var attachmentsTable = newTable("_attachments", "rowid", func(a *model.Attachment) []column {
	return []column{{"anchor", &a.Anchor}, {"kind", &a.Kind}, {"github_id", db.Optional(&a.ID)}, {"address", &a.Address}, {"url", &a.URL}}
})

var approvalsTable = newTable("_approvals", "rowid", func(a *derive.Approval) []column {
	return append(account("approver", &a.Approver), []column{
		{"how", &a.How}, {"sha", db.Optional(&a.SHA)}, {"occurred_at", db.Optional(&a.At)}, {"withdrawn_at", db.Optional(&a.WithdrawnAt)},
		{"association", db.Optional(&a.Association)}, {"trusted", &a.Trusted}, {"anchor", &a.Anchor}, {"github_id", db.Optional(&a.ID)},
		{"bearing", db.Optional(&a.Bearing)},
	}...)
})

var comparisonsTable = newTable("_comparisons", "rowid", func(c *model.Comparison) []column {
	return []column{
		{"before_sha", &c.Before}, {"after_sha", &c.After}, {"change", db.Optional(&c.Change)}, {"same", &c.Same}, {"before_made_at", db.Optional(&c.BeforeMadeAt)},
	}
})

var turnsTable = newTable("_turns", "rowid", func(t *derive.Turn) []column {
	return []column{{"who", db.Optional(&t.Who)}, {"reason", &t.Reason}, {"since", db.Optional(&t.Since)}}
})

// namesTable is a table that holds only a sorted list of names.
func namesTable(in, name string) *table[string] {
	return newTable(in, name+" COLLATE BINARY", func(value *string) []column { return []column{{name, value}} })
}

type spanRow struct {
	n int
	derive.Span
}

var spansTable = newTable("_spans", "n", func(s *spanRow) []column {
	return []column{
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

func account(name string, a *model.Account) []column {
	return []column{{name, db.Optional(&a.Login)}, {name + "_id", db.Optional(&a.ID)}, {name + "_type", db.Optional(&a.Type)}}
}

func source(s *model.Source) db.Field {
	return db.Encoded{Encode: func() string { return s.String() }, Decode: s.UnmarshalText}
}
