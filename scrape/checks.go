package scrape

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/prarchive/prarchive/scrape/checks"
	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/derive"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/syncstate"
)

const (
	retention = derive.CheckRetention
	// enoughEmpty is how many heads in a row, from before that time, must have no checks for REST to stop asking.
	enoughEmpty = 25
)

var checking = Phase{"checks", "head"}

// readChecks reads twice, because the earlier heads of an old pull request become due if it turns out to have checks.
func (r *repoSync) readChecks(ctx context.Context, heads []model.Head) error {
	goOn, err := r.newCheckSync(ctx, heads).readAndSave(heads)
	if err != nil || !goOn {
		return err
	}
	if heads, err = r.dueHeads(ctx); err != nil || len(heads) == 0 {
		return err
	}
	_, err = r.newCheckSync(ctx, heads).readAndSave(heads)
	return err
}

func (c *checkSync) readAndSave(heads []model.Head) (goOn bool, err error) {
	err = c.readAll(heads)
	if saveErr := c.flush(); saveErr != nil || errors.Is(err, errOutage) {
		return false, saveErr
	}
	return !c.refused, err
}

// dueHeads lists the heads whose checks are due, without those that this run has already read.
func (r *repoSync) dueHeads(context.Context) ([]model.Head, error) {
	heads, err := r.State.DueHeads(r.repo, syncstate.HeadFilter{
		Number: r.task.number, All: r.Full || r.task.number != 0,
		ClosedAfter: r.firstPage.Newest.Add(-watchAfterClose), UpdatedAfter: r.firstPage.Newest.Add(-retention),
	})
	heads = slices.DeleteFunc(heads, func(h model.Head) bool { return r.checked[keyOf(h)] })
	for i := 0; r.Full && i < len(heads); i++ {
		heads[i].Last.Digest = "" // With it, checks that the archive has lost would not be read again.
	}
	return heads, err
}

func (r *repoSync) newCheckSync(ctx context.Context, heads []model.Head) *checkSync {
	c := &checkSync{repoSync: r, ctx: ctx, total: len(heads)}
	c.source = checks.Reader{Client: r.Client, Repo: r.repo, Got: c.save}
	return c
}

// stillRefused reports whether an earlier token was refused a head's checks, and nothing has happened to it since.
func stillRefused(h model.Head) bool { return h.Last.Refusal != "" && h.Last.Basis == h.Basis }

type headKey struct {
	number     int
	sha, basis string
}

func keyOf(h model.Head) headKey { return headKey{h.Number, h.SHA, h.Basis} }

// errOutage ends a part of a sync in which too much has failed in a row. The failures are among the problems already.
var errOutage = errors.New("too many failures in a row")

// checkSync is one read of some heads.
type checkSync struct {
	*repoSync
	ctx         context.Context
	source      checks.Reader
	done, total int
	failed      int // how many heads in a row have failed
	empty       int // how many heads in a row have had no checks
	refused     bool
	// waiting holds the results for the pull request number. It is written once for all its heads.
	waiting []store.HeadChecks
	number  int
}

// readAll reads the heads. Of those that an earlier token was refused, it tries one first, and the rest
// only if that works.
func (c *checkSync) readAll(heads []model.Head) error {
	refused := slices.DeleteFunc(slices.Clone(heads), func(h model.Head) bool { return !stillRefused(h) })
	heads = slices.DeleteFunc(heads, stillRefused)
	if len(refused) == 0 {
		return c.read(heads)
	}
	last := len(refused) - 1
	if err := c.read(append(heads, refused[last])); err != nil || c.refused {
		return err
	}
	return c.read(refused[:last])
}

func (c *checkSync) read(heads []model.Head) error { return c.collector.readHeads(c, heads) }

func (c *checkSync) readInBatches(heads []model.Head) error {
	return checks.ReadGraphQL(c.ctx, c.Client, checks.Batch{Reader: &c.source, Heads: heads})
}

// readOneByOne is for REST, which cannot tell which heads have checks without asking for each. So it takes the recent
// ones, and then goes back in time for as long as it still finds some.
func (c *checkSync) readOneByOne(heads []model.Head) error {
	isOld := func(h model.Head) bool { return h.UpdatedAt < c.firstPage.Newest.Add(-retention) }
	old := slices.DeleteFunc(slices.Clone(heads), func(h model.Head) bool { return !isOld(h) })
	if err := c.source.ReadREST(c.ctx, slices.DeleteFunc(heads, isOld)); err != nil {
		return err
	}
	c.empty = 0
	for _, head := range slices.Backward(old) {
		var err error
		c.checked[keyOf(head)] = true
		if c.empty < enoughEmpty || head.Basis == model.ReplacedBasis {
			err = c.source.ReadREST(c.ctx, []model.Head{head})
		} else if head.Last.Basis != head.Basis || head.Last.Refusal != "" && !c.refused {
			err = c.keep(head.Number, store.HeadChecks{CheckRead: c.readOf(checks.Result{Head: head})})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// readOf dates a read after the last one, even if GitHub's clock has not moved on.
func (c *checkSync) readOf(got checks.Result) model.CheckRead {
	return model.CheckRead{
		SHA: got.Head.SHA, At: max(got.At, c.firstPage.At, got.Head.Last.At+1), Basis: got.Head.Basis,
		Digest: got.Digest, Refusal: got.Refusal,
	}
}

func (c *checkSync) save(got checks.Result) error {
	head, read := got.Head, c.readOf(got)
	c.done, c.checked[keyOf(head)], c.refused = c.done+1, true, c.refused || got.Refusal != ""
	c.Observer.Step(c.repo.Name, checking, c.done, c.total)
	if len(got.Checks) > 0 || got.Unchanged && head.HasChecks {
		c.empty = 0
	} else if head.Basis != model.ReplacedBasis { // Most commits never were the head.
		c.empty++
	}
	if got.Err != nil {
		return c.fail(head, got.Err)
	}
	c.failed = 0
	if got.Unchanged && head.Last.Basis == head.Basis && head.Last.Refusal == got.Refusal {
		return nil
	}
	if got.Refusal == "" {
		read.WholeAt = read.At
	}
	return c.keep(head.Number, store.HeadChecks{CheckRead: read, Checks: got.Checks})
}

func (c *checkSync) keep(number int, got store.HeadChecks) (err error) {
	if number != c.number {
		err = c.flush()
	}
	c.number, c.waiting = number, append(c.waiting, got)
	return err
}

// flush saves what is waiting, also in a run that was interrupted.
func (c *checkSync) flush() error {
	heads := c.waiting
	c.waiting = nil
	if len(heads) == 0 {
		return nil
	}
	return c.Archive.SaveChecks(context.WithoutCancel(c.ctx), c.repo, c.number, heads...)
}

func (c *checkSync) fail(head model.Head, cause error) error {
	problem := fmt.Errorf("the checks of %s could not be read and stay due: %w",
		model.Ref{Repo: c.repo.Name, Number: head.Number}, cause)
	c.addGap(model.GapFailed, "the checks of some heads could not be read; run sync again")
	c.checkFailures++
	if c.checkFailures <= maxFailuresInARow {
		c.problems = append(c.problems, problem)
	}
	c.failed++
	if c.failed == maxFailuresInARow {
		return errOutage
	}
	return nil
}

// refusedChecks gives the repository one gap for all the checks that GitHub withholds.
func (r *repoSync) refusedChecks() error {
	refusal, err := r.State.CheckRefusal(r.repo)
	if refusal != "" {
		r.addGap(model.GapForbidden, "this token may not read all checks ("+refusal+"). "+
			"Give it read access to checks and statuses, or use --no-checks")
	}
	return err
}
