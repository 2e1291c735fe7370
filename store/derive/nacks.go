package derive

import (
	"maps"
	"slices"
	"strings"

	"github.com/prarchive/prarchive/store/model"
)

// NackedBy lists, with commas between, the people whose NACK stood at the landing: they had not since taken it back or
// approved.
func NackedBy(f *Facts) string {
	r, standing := f.Record, map[string]model.Time{}
	for it := range r.Standing(model.Commented, model.Reviewed) {
		if it.Earliest() > f.Landing.At || !r.ByAnother(it) || !strings.Contains(strings.ToLower(it.Body), "ack") {
			continue
		}
		for line := range strings.Lines(Said(it.Body)) {
			for _, m := range mentionsIn(strings.TrimSpace(line), nil) {
				switch {
				case m.isNACK() && m.withdraws():
					standing[it.Who().Name()] = it.Earliest()
				case m.isNACK() && m.speaksOfTakingBack() || !m.isNACK() && m.given():
					delete(standing, it.Who().Name())
				}
			}
		}
	}
	for _, a := range f.Approvals {
		if a.At > standing[a.Approver.Name()] && a.At <= f.Landing.At {
			delete(standing, a.Approver.Name())
		}
	}
	return strings.Join(slices.Sorted(maps.Keys(standing)), ",")
}
