package verify

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/prarchive/prarchive/scrape"
	"github.com/prarchive/prarchive/scrape/source"
	"github.com/prarchive/prarchive/store/merge"
	"github.com/prarchive/prarchive/store/model"
)

// result receives one read of one pull request. It has neither a record nor an error if the pull request is not found.
type result struct {
	record *model.Record
	err    error
}

func (r *result) Got(_ model.Want, s *model.Snapshot, _ string) error {
	r.record = s.Record()
	return nil
}

func (r *result) Failed(_ model.Want, cause error) error {
	r.err = cause
	return nil
}

func (*result) Missing(model.Want, model.Instant, bool) error { return nil }
func (*result) Doubt([]int) error                             { return nil }

// checkPull reads a pull request alone through each API, and compares both reads with the archive.
func (v *verifier) checkPull(ctx context.Context, p pick) error {
	stored, err := v.archive.Record(ctx, p.ref())
	if err != nil {
		return err
	}
	owner, name := p.repo.live.Split()
	if err := v.client.ActFor(ctx, owner, name); err != nil {
		return v.failed(ctx, p.ref(), err)
	}
	c := newComparison(stored, p)
	for _, api := range []struct {
		name string
		read func(context.Context, model.Repo, []model.Want, source.Receiver) error
	}{{"GraphQL", v.graphql.Read}, {"REST", v.rest.Read}} {
		var got result
		want := model.Want{Entry: model.Entry{Number: p.Number}, Cause: model.CauseAsked, Alone: true}
		err := cmp.Or(api.read(ctx, p.repo.live, []model.Want{want}, &got), got.err)
		switch {
		case errors.Is(err, errCrashes):
			c.note(Gap, "%v", err)
		case err != nil:
			if err := v.failed(ctx, p.ref(), fmt.Errorf("through %s: %w", api.name, err)); err != nil {
				return err
			}
		case got.record == nil:
			c.note(Change, "GitHub no longer has it")
		default:
			got.record.Repo, got.record.FormerNames = stored.Repo, stored.FormerNames
			merge.Forget(got.record, p.repo.Tombstones)
			c.with(got.record)
		}
	}
	for _, d := range c.found {
		v.addFinding(p.ref(), d)
	}
	v.report.Compared = append(v.report.Compared, p.ref())
	v.compared = append(v.compared, compared{p, stored, scrape.StepsFor(p.repo.Targets, p.ref())})
	return nil
}
