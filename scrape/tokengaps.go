package scrape

import (
	"context"

	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/syncstate"
)

// retryTokenGaps finds out whether the token can now read what an earlier one could not. It reads
// one pull request for each kind of gap, and all the others only if that closes its gap.
func (r *repoSync) retryTokenGaps(ctx context.Context, before []syncstate.TokenGap) error {
	if !r.collector.scoped || len(before) == 0 {
		return nil
	}
	sampled := map[string]bool{}
	for _, gap := range before {
		sampled[gap.Detail] = sampled[gap.Detail] || r.reads[gap.Number] > 0
	}
	var samples []int
	for _, gap := range before {
		if !sampled[gap.Detail] {
			samples, sampled[gap.Detail] = append(samples, gap.Number), true
		}
	}
	if err := r.readNow(ctx, samples); err != nil {
		return err
	}
	left, err := r.State.TokenGaps(r.repo)
	if err != nil {
		return err
	}
	return r.readNow(ctx, r.nowReadable(before, left))
}

// nowReadable lists the pull requests that this run has not read, and whose gap this token has closed on
// another pull request.
func (r *repoSync) nowReadable(before, left []syncstate.TokenGap) (numbers []int) {
	open, closed := map[syncstate.TokenGap]bool{}, map[string]bool{}
	for _, gap := range left {
		open[gap] = true
	}
	for _, gap := range before {
		closed[gap.Detail] = closed[gap.Detail] || !open[gap]
	}
	for _, gap := range left {
		if closed[gap.Detail] && r.reads[gap.Number] == 0 {
			numbers = append(numbers, gap.Number)
		}
	}
	return numbers
}

func (r *repoSync) readNow(ctx context.Context, numbers []int) error {
	if err := r.queue(ctx, numbers, model.CauseGap, false); err != nil {
		return err
	}
	return r.readDue(ctx)
}
