package store

import (
	"context"

	"github.com/prarchive/prarchive/store/internal/db"
	"github.com/prarchive/prarchive/store/model"
)

// Target is something that sync was given, and reads again when it is given nothing.
type Target struct {
	Name string `json:"target"` // owner, owner/repo or owner/repo#N
	TargetOptions
	SyncedAt model.Time `json:"synced_at"` // when the stalest of its repositories was synced
}

// TargetOptions narrow a target, and say what is archived besides the timelines.
type TargetOptions struct {
	Since      model.Time `json:"since,omitzero"`
	Exclude    []string   `json:"exclude,omitempty"`
	NoForks    bool       `json:"no_forks,omitzero"`
	NoArchived bool       `json:"no_archived,omitzero"`
	Shard      int        `json:"shard,omitzero"` // from 1 to Shards
	Shards     int        `json:"shards,omitzero"`

	NoChecks    bool `json:"no_checks,omitzero"`
	Attachments bool `json:"attachments,omitzero"`
	// MaxAttachment is the size in bytes of the largest upload to fetch. 0 stands for DefaultMaxAttachment.
	MaxAttachment int64 `json:"max_attachment,omitzero"`
	Git           bool  `json:"git,omitzero"`
}

// DefaultMaxAttachment is GitHub's own limit for a video, which is the largest that it has.
const DefaultMaxAttachment = 100 << 20

// Targets lists the remembered targets.
func (w *Writer) Targets() ([]Target, error) { return targets(w.conn) }

func targets(c *db.Conn) ([]Target, error) {
	return db.All(c, `SELECT target, options, coalesce(synced_at, '') FROM _targets ORDER BY target`, nil,
		func(t *Target) db.Args { return db.Args{&t.Name, db.JSON(&t.TargetOptions), &t.SyncedAt} })
}

// Remember adds a target, or replaces its options.
func (w *Writer) Remember(ctx context.Context, t Target) error {
	return w.exec(ctx, `
		INSERT INTO _targets VALUES (?, ?, nullif(?, ''))
		ON CONFLICT DO UPDATE SET target = excluded.target, options = excluded.options, synced_at = coalesce(excluded.synced_at, synced_at)`,
		t.Name, db.JSONText(&t.TargetOptions), t.SyncedAt)
}

// Drop stops remembering a target. What was archived stays.
func (w *Writer) Drop(ctx context.Context, name string) error {
	if err := w.SetOwnerGap(ctx, name, ""); err != nil {
		return err
	}
	return w.exec(ctx, `DELETE FROM _targets WHERE target = ?`, name)
}

// SetSynced records how fresh a remembered target is.
func (w *Writer) SetSynced(ctx context.Context, name string, at model.Time) error {
	return w.exec(ctx, `UPDATE _targets SET synced_at = nullif(?, '') WHERE target = ?`, at, name)
}
