package store

import (
	"context"

	"github.com/prarchive/prarchive/store/model"
)

// Target is something that sync was given, and reads again when it is given nothing.
type Target struct {
	Name string `json:"target"` // owner, owner/repo or owner/repo#N
	TargetOptions
}

// TargetOptions narrow a target.
type TargetOptions struct {
	Since      model.Time `json:"since,omitzero"`
	Exclude    []string   `json:"exclude,omitempty"`
	NoForks    bool       `json:"no_forks,omitzero"`
	NoArchived bool       `json:"no_archived,omitzero"`
	Shard      int        `json:"shard,omitzero"` // from 1 to Shards
	Shards     int        `json:"shards,omitzero"`
}

// Targets lists the remembered targets.
func (w *Writer) Targets() ([]Target, error) { return targets(w.session) }

func targets(s *session) ([]Target, error) {
	return all(s, `SELECT target, options FROM _targets ORDER BY target`, nil,
		func(t *Target) args { return args{&t.Name, fromJSON(&t.TargetOptions)} })
}

// Remember adds a target, or replaces its options.
func (w *Writer) Remember(ctx context.Context, t Target) error {
	return w.write(ctx, func(s *session) error {
		return s.exec(`INSERT OR REPLACE INTO _targets VALUES (?, ?)`, t.Name, encodeJSON(&t.TargetOptions))
	})
}

// Drop stops remembering a target. What was archived stays.
func (w *Writer) Drop(ctx context.Context, name string) error {
	return w.write(ctx, func(s *session) error { return s.exec(`DELETE FROM _targets WHERE target = ?`, name) })
}
