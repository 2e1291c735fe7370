package scrape

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/prarchive/prarchive/scrape/source"
	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/model"
)

const (
	// chunkSize is how many due pull requests a collector gets at once.
	chunkSize = 2000
	// maxReads stops a pull request that is queued again after every read.
	maxReads = 6
	// maxFailuresInARow is how many failures in a row make us check whether GitHub is down.
	maxFailuresInARow = 3
	// eventDelay is how long after a change GitHub may still show an event late, or give another change the same
	// updated_at.
	eventDelay = time.Minute
)

// readDue reads until nothing is due. If an item seems to be missing from a batch, its pull request becomes
// due again, to be read alone.
func (r *repoSync) readDue(ctx context.Context) error {
	for {
		wants, err := r.due()
		if err != nil || len(wants) == 0 {
			return err
		}
		got := receiver{repoSync: r, ctx: ctx}
		if i := slices.IndexFunc(wants, func(w model.Want) bool { return r.reads[w.Number] >= maxReads }); i >= 0 {
			err = got.Failed(wants[i], errors.New("it kept changing while it was read"))
		} else {
			err = r.reader.Read(ctx, r.repo, wants, got)
		}
		// A first sync of a large repository can take days, and GitHub deletes checks meanwhile.
		if err == nil && len(wants) == chunkSize {
			err = r.takeSteps(ctx, func(s Step) bool { return s.urgent })
		}
		if err != nil {
			return err
		}
	}
}

// due gives the next chunk to read, and reports how much is left.
func (r *repoSync) due() ([]model.Want, error) {
	wants, err := r.State.Due(r.repo, r.task.number, chunkSize)
	if err != nil || len(wants) == 0 {
		r.expect(r.task, 0)
		return nil, err
	}
	// The newest pull requests are wanted soonest. But where a chunk takes only minutes, the order does not matter,
	// and saving in rising order writes fewer pages of the archive.
	if r.collector.quick {
		slices.Reverse(wants)
	}
	left, err := r.State.CountDue(r.repo)
	if r.task.number != 0 {
		left = 1
	}
	r.total = r.summary.Read + left
	r.expect(r.task, left)
	r.tellForecast()
	r.Observer.Step(r.repo.Name, Reading, r.summary.Read, r.total)
	return wants, err
}

// receiver stores what a collector reads.
type receiver struct {
	*repoSync
	ctx       context.Context
	confirmed bool // REST has confirmed what is reported missing
}

func (s receiver) Got(want model.Want, snapshot *model.Snapshot, watch string) error {
	snapshot.Repo = s.repo
	saved, err := s.Archive.Save(s.ctx, snapshot, &store.Progress{
		Want: want, Watch: watch, Rechecks: s.rechecks(snapshot),
		JustChanged: snapshot.ReadAt.Time() < snapshot.Pull.UpdatedAt.Add(eventDelay),
	})
	if err != nil {
		return err
	}
	s.reads[want.Number]++
	if s.reads[want.Number] == 1 {
		s.summary.Read++
	}
	if saved.New {
		s.summary.New++
	}
	s.failures, s.forecast.read = 0, s.forecast.read+1
	s.expect(s.task, max(s.total-s.summary.Read, 0))
	s.tellForecast()
	s.Observer.Step(s.repo.Name, Reading, s.summary.Read, s.total)
	return nil
}

// rechecks says how many later syncs should read a pull request again even if it looks unchanged.
func (s receiver) rechecks(snapshot *model.Snapshot) int {
	exists := func(l model.Label) bool { return slices.Contains(s.marks.Labels, l) }
	switch {
	case !s.collector.api:
		return 0
	case slices.ContainsFunc(snapshot.Gaps, func(gap model.Gap) bool { return gap.Reason == model.GapShort }):
		return 2 // the list may be whole again tomorrow
	case len(model.Replay(&snapshot.Pull, snapshot.Items, exists)) > 0:
		return 2 // GitHub can show an event later than the state that it explains
	case snapshot.Pull.UpdatedAt >= s.firstPage.Newest:
		return 1 // a second change within the same second would not move updated_at
	case snapshot.Source != s.Via:
		return 1 // GraphQL's failure may have been a passing one
	}
	return 0
}

// Missing believes that a pull request is gone only if nothing else says that it is there.
func (s receiver) Missing(want model.Want, at model.Instant, alone bool) error {
	known, err := s.State.Known(s.repo, want.Number)
	switch {
	case err != nil:
		return err
	case s.collector.hidesPulls && !s.confirmed && alone && known.Archived && !known.Gone:
		s.confirmed = true
		return s.REST.ConfirmMissing(s.ctx, s.repo, want, s)
	}
	listed, err := s.stillListed(s.ctx, want.Number)
	switch {
	case err != nil:
		return err
	case listed:
		return s.Failed(want, source.ErrStillThere)
	// A page's 404 does not outrank the API.
	case !s.collector.api && readByAPI(known):
		return s.Failed(want, errors.New("its page is not found; a sync with a token can tell whether it was deleted"))
	}
	s.reads[want.Number]++
	s.total = max(s.total-1, s.summary.Read)
	return s.Archive.SaveMissing(s.ctx, s.repo, want.Number, at, alone)
}

func (s receiver) Failed(want model.Want, cause error) error {
	// A new pull request can be listed a moment before it can be read. It is still due, and so is asked for once more.
	if errors.Is(cause, source.ErrStillThere) && !s.askedAgain[want.Number] {
		s.askedAgain[want.Number] = true
		return nil
	}
	ref := model.Ref{Repo: s.repo.Name, Number: want.Number}
	s.summary.Failed++
	if s.summary.Failed <= maxFailuresInARow {
		s.problems = append(s.problems, fmt.Errorf("%s could not be read and stays due: %w", ref, cause))
	}
	if err := s.State.Fail(s.ctx, ref, cause); err != nil {
		return err
	}
	s.failures++
	if s.failures%maxFailuresInARow != 0 {
		return nil
	}
	// If even this fails, GitHub is down, and the error ends the read.
	_, err := s.reader.List(s.ctx, source.Request{Repo: s.repo.Name, Opening: true})
	return err
}

func (s receiver) Doubt(numbers []int) error {
	s.Observer.Note("GitHub left events out of a batch; reading those pull requests again one by one, and making " +
		"batches smaller")
	return s.queue(s.ctx, numbers, model.CauseDoubt, true)
}
