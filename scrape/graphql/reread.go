package graphql

import (
	"context"
	"slices"
	"time"

	"github.com/prarchive/prarchive/store/model"
)

// reread is a timeline that was read in a batch and is being read again alone. It holds the ids that the batch gave.
type reread struct{ ids map[string]bool }

// check decides whether a complete timeline can be trusted. One from a batch is read again alone if it was picked at
// random, or if its events do not lead to the pull request's state.
func (r *reading) check(ctx context.Context, j *job) error {
	if j.done || j.checked || j.timelinePending() {
		return nil
	}
	if j.shared {
		if pending, _, _ := j.pull.Labels.next(); pending {
			return nil
		}
		if j.sampled || len(r.replay(j)) > 0 {
			j.rereadAlone()
			return nil
		}
	}
	j.checked = true
	if j.nullReason != "" {
		if err := r.identify(ctx, j); err != nil {
			return err
		}
	}
	switch {
	case j.reread == nil:
	case j.reread.lost(j):
		return r.handleLoss(j)
	case j.sampled:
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
	return model.Replay(&pull, items, func(l model.Label) bool { return r.labels[j.from.repo.ID][l.Name] })
}

func (j *job) rereadAlone() {
	j.reread = &reread{map[string]bool{}}
	for n := range j.pull.Timeline.all {
		j.reread.ids[n.ID] = true
	}
	j.pull.Timeline = connection[itemNode]{TotalCount: max(j.pull.Timeline.TotalCount, 1)}
	j.alone, j.shared, j.checked = true, false, false
}

// lost reports whether the batch lacked an event that had happened well before it was read.
func (a *reread) lost(j *job) bool {
	before := j.at.Time().Add(-time.Minute)
	for n := range j.pull.Timeline.all {
		if !a.ids[n.ID] && n.withheld == "" && n.kind.IssueEvent() && n.CreatedAt < before {
			return true
		}
	}
	return false
}

// handleLoss follows a loss that the counting missed. All that was accepted without proof lately is read again alone,
// and batches shrink.
func (r *reading) handleLoss(short *job) error {
	r.guard.proven, r.guard.maxTimelines = 0, max(r.guard.maxTimelines/2, 1)
	suspects := slices.Concat(r.unproven, short.batchMates)
	r.unproven = nil
	for _, j := range r.active {
		if j.done {
			continue
		}
		if j.shared {
			j.rereadAlone()
			j.reread = nil
		}
		suspects = slices.DeleteFunc(suspects, func(p pullOf) bool { return p == j.key() })
	}
	doubted := map[*origin][]int{short.from: nil}
	for _, p := range suspects {
		doubted[p.from] = append(doubted[p.from], p.number)
	}
	for from, numbers := range doubted {
		if err := from.receiver.Doubt(numbers); err != nil {
			return err
		}
	}
	return nil
}
