package dataset

import (
	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/model"
)

// ItemRow is a row of _items.
type ItemRow struct {
	RowID, RepoID int64
	model.Item
	HunkAt HunkRef
}

// ItemRows maps the table _items.
var ItemRows = newMapping("_items", "seq", func(it *ItemRow) []field {
	return []field{
		{"id", db.Optional(&it.RowID)},
		{"repo_id", &it.RepoID},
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
		{"hunk_id", db.Optional(&it.HunkAt.ID)},
		{"hunk_length", db.Optional(&it.HunkAt.Length)},
		{"resolved", db.Known(&it.Resolved, it.Kind == model.ReviewComment && it.Origin.Knows(model.FieldResolved))},
		{"edited_at", db.Optional(&it.EditedAt)},
		{"reactions", db.JSON(&it.Reactions)},
		{"former_actor", db.JSON(&it.FormerActor)},
		{"standing", db.JSON(&it.Standing)},
		{"sources", source(&it.Sources)},
		{"origin", origin(&it.Origin)},
		{"field_times", fieldTimes(&it.FieldTimes)},
		{"body_since_ms", db.Optional(&it.BodySince)},
		{"detail", db.Optional(&it.Detail)},
		{"body", db.Known(&it.Body, it.Kind.Info().Text && it.Origin.Knows(model.FieldBody))},
		{"actor", db.Optional(&it.Actor.Login)},
		{"actor_id", db.Optional(&it.Actor.ID)},
		{"actor_type", db.Optional(&it.Actor.Type)},
		{"committer", db.Optional(&it.Committer.Login)},
		{"committer_id", db.Optional(&it.Committer.ID)},
		{"committer_type", db.Optional(&it.Committer.Type)},
	}
})

// HunkRef points to a diff hunk. Every comment of a thread repeats its hunk, and threads in the same hunk each have
// its start, up to their own line. So the table _hunks stores only the longest, and a comment uses so many bytes of it.
type HunkRef struct {
	ID     int64
	Length int // 0 for all of it
}
