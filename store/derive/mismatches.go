package derive

import (
	"slices"

	"github.com/prarchive/prarchive/store/model"
)

// Mismatches replays a record's events, and lists the ways in which they disagree with its state and labels.
// If existing is not nil, a label that is left on only counts if it is among those.
func Mismatches(r *model.Record, existing []model.Label) []string {
	var items []model.Item
	for _, it := range r.Items {
		// What only a later page has shown is ahead of the state, and has a gap that says so.
		if it.Kind.Replayed() && it.Sources&model.APIs != 0 {
			items = append(items, it)
		}
	}
	return model.Replay(&r.Pull, items, func(l model.Label) bool {
		return existing == nil || slices.Contains(existing, l)
	})
}
