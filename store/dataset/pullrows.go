package dataset

import (
	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/model"
)

// SyncState is what a sync notes about a pull request, in order to tell later whether to read it again.
type SyncState struct {
	Fingerprint string // what the listing showed before the last read
	Watch       string // see model.Watch
	Rechecks    int    // how many more times to read it, even if it does not change
	// HeadWithoutChecks is the head if the last read said that it has no checks.
	HeadWithoutChecks string
	// Mismatches counts the ways in which its events and its state disagreed when it was saved.
	// If check finds more than that, the archive has lost something since.
	Mismatches int
}

// PullRow is a row of _pulls, without its derived columns.
type PullRow struct {
	RowID int64
	model.Pull
	SyncState
	Reads         []model.Read
	EarlierProofs []model.Proof
	APIReadAt     model.Instant
}

// PullRows maps the table _pulls.
var PullRows = newMapping("_pulls", "id", func(p *PullRow) []field {
	sized := p.Origin.Knows(model.FieldSize)
	return []field{
		{"id", db.Optional(&p.RowID)},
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
		{"reads", db.JSON(&p.Reads)},
		{"earlier_proofs", db.JSON(&p.EarlierProofs)},
		{"api_read_ms", db.Optional(&p.APIReadAt)},
		{"fingerprint", db.Optional(&p.Fingerprint)},
		{"watch", db.Optional(&p.Watch)},
		{"head_without_checks", db.Optional(&p.HeadWithoutChecks)},
		{"rechecks", db.Optional(&p.Rechecks)},
		{"at_odds", db.Optional(&p.Mismatches)},
		{"author", db.Optional(&p.Author.Login)},
		{"author_id", db.Optional(&p.Author.ID)},
		{"author_type", db.Optional(&p.Author.Type)},
		{"merged_by", db.Optional(&p.MergedBy.Login)},
		{"merged_by_id", db.Optional(&p.MergedBy.ID)},
		{"merged_by_type", db.Optional(&p.MergedBy.Type)},
	}
})

var labelRows = newMapping("_labels", "label", func(l *model.Label) []field {
	return []field{{"label", &l.Name}, {"label_id", db.Optional(&l.ID)}}
})

var fileRows = newMapping("_files", "path", func(f *model.File) []field {
	return []field{{"path", &f.Path}, {"additions", &f.Additions}, {"deletions", &f.Deletions}}
})
