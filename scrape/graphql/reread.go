package graphql

import (
	"context"
	"slices"
	"time"

	"github.com/prarchive/prarchive/store/model"
)

// audit is a batched timeline that is being read again alone.
type audit struct{ ids map[string]bool }

// check runs the audits on a job whose timeline is complete.
func (r *reading) check(ctx context.Context, j *job) error {
	if j.settled || j.checked || j.timelinePending() {
		return nil
	}
	if j.shared {
		if pending, _, _ := j.pull.Labels.next(); pending {
			return nil
		}
		if j.spot || len(r.replay(j)) > 0 {
			j.rereadAlone()
			return nil
		}
	}
	j.checked = true
	if j.nulled != "" {
		if err := r.identify(ctx, j); err != nil {
			return err
		}
	}
	switch {
	case j.audit == nil:
	case j.audit.lost(j):
		return r.alarm(j)
	case j.spot:
		r.unproven = nil
	}
	return nil
}

func (r *reading) replay(j *job) []string {
	var items []model.Item
	for n := range j.pull.Timeline.all {
		if n.kind.Replayed() {
			it := model.Item{Kind: n.kind}
			if n.Label != nil {
				it.Subject, it.TargetID = n.Label.Name, 1
			}
			items = append(items, it)
		}
	}
	pull := j.pull.convert()
	return model.Replay(&pull, items, func(l model.Label) bool { return r.labels[r.repo.ID][l.Name] })
}

func (j *job) rereadAlone() {
	j.audit = &audit{map[string]bool{}}
	for n := range j.pull.Timeline.all {
		j.audit.ids[n.ID] = true
	}
	j.pull.Timeline = connection[itemNode]{TotalCount: max(j.pull.Timeline.TotalCount, 1)}
	j.alone, j.shared, j.checked = true, false, false
}

// lost reports whether the batch lacked an event that had happened well before it was read.
func (a *audit) lost(j *job) bool {
	before := j.at.Time().Add(-time.Minute)
	for n := range j.pull.Timeline.all {
		if !a.ids[n.ID] && n.withheld == "" && n.kind.IssueEvent() && n.CreatedAt < before {
			return true
		}
	}
	return false
}

// alarm answers a loss that the counting missed: all that it let through lately is read again alone, and batches shrink.
func (r *reading) alarm(culprit *job) error {
	r.guard.proven, r.guard.maxTimelines = 0, max(r.guard.maxTimelines/2, 1)
	suspects := slices.Concat(r.unproven, culprit.mates)
	r.unproven = nil
	for _, j := range r.active {
		if j.settled {
			continue
		}
		if j.shared {
			j.rereadAlone()
			j.audit = nil
		}
		suspects = slices.DeleteFunc(suspects, func(number int) bool { return number == j.want.Number })
	}
	return r.sink.Doubt(suspects)
}
