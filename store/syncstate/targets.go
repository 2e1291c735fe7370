package syncstate

import (
	"context"

	"github.com/prarchive/prarchive/store/db"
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

	// MaxAttachment is the size in bytes of the largest upload to fetch. 0 stands for DefaultMaxAttachment.
	MaxAttachment int64 `json:"max_attachment,omitzero"`
	// Switches has the flags of the steps that were given, such as git and no_checks. scrape.Step reads and sets them.
	Switches map[string]bool `json:",embed"`
}

// DefaultMaxAttachment is GitHub's own limit for a video, which is the largest that it has.
const DefaultMaxAttachment = 100 << 20

// Targets lists the remembered targets.
func (s *State) Targets() ([]Target, error) { return TargetsIn(s.conn) }

// TargetsIn lists the targets that an archive remembers.
func TargetsIn(c *db.Conn) ([]Target, error) {
	return db.All(c, `SELECT target, options, coalesce(synced_at, '') FROM _targets ORDER BY target`, nil,
		func(t *Target) db.Args { return db.Args{&t.Name, db.JSON(&t.TargetOptions), &t.SyncedAt} })
}

// Remember adds a target, or replaces its options.
func (s *State) Remember(ctx context.Context, t Target) error {
	return s.exec(ctx, `
		INSERT INTO _targets VALUES (?, ?, nullif(?, ''))
		ON CONFLICT DO UPDATE SET target = excluded.target, options = excluded.options,
		       synced_at = coalesce(excluded.synced_at, synced_at)`,
		t.Name, db.JSONText(&t.TargetOptions), t.SyncedAt)
}

// Drop stops remembering a target. What was archived stays.
func (s *State) Drop(ctx context.Context, name string) error {
	if err := s.SetOwnerGap(ctx, name, ""); err != nil {
		return err
	}
	return s.exec(ctx, `DELETE FROM _targets WHERE target = ?`, name)
}

// SetSynced records how fresh a remembered target is.
func (s *State) SetSynced(ctx context.Context, name string, at model.Time) error {
	return s.exec(ctx, `UPDATE _targets SET synced_at = nullif(?, '') WHERE target = ?`, at, name)
}
