package scrape

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/prarchive/prarchive/scrape/branches"
	"github.com/prarchive/prarchive/scrape/source"
	"github.com/prarchive/prarchive/scrape/transport"
	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/syncstate"
)

// repoSync is the sync of one task.
type repoSync struct {
	*Run
	task           *task
	repo           model.Repo // zero until GitHub has shown it
	marks          model.Marks
	firstPage      *source.Page
	watches        []model.Watch // the stored watches that are not yet compared with GitHub's
	summary        RepoReport
	reads          map[int]int             // how often each pull request has been read in this run
	lastListing    source.Request          // the request for the page that is being compared
	listed         map[int]*source.Request // for each pull request that this run has listed, the request for its page
	askedAgain     map[int]bool            // those that were not found once, although they are listed
	cutShort       bool                    // the listing ended well before GitHub's count
	failures       int                     // how many pull requests have failed in a row
	highest        int                     // the highest number that a listing has shown
	total          int                     // how many pull requests are to be read, for the progress report
	checked        map[headKey]bool        // the heads whose checks this run has read
	checkFailures  int
	overview       *branches.Overview
	overviewFailed bool
	issuesRead     bool
	ended          bool
	tokenGaps      []syncstate.TokenGap // those that it had before this run
	hasThreads     bool                 // a listed pull request has review comments

	// problems are the errors that did not stop the sync, but leave it unfinished.
	problems []error
	gaps     []model.Gap // those of the whole repository that this run has found
}

func (s *Run) newRepoSync(t *task) *repoSync {
	return &repoSync{
		Run: s, task: t, reads: map[int]int{}, listed: map[int]*source.Request{}, askedAgain: map[int]bool{},
		checked: map[headKey]bool{},
		summary: RepoReport{Repo: t.repo, Outcome: store.Done},
	}
}

// close reports on a task that has ended with err, which may be nil.
// It returns an error only if that stops the whole run.
func (r *repoSync) close(ctx context.Context, m *targetList, err error) error {
	s, t := r.Run, r.task
	s.expect(t, 0)
	stop := stopsRun(ctx, err)
	switch {
	case stop:
		r.summary.Outcome = store.Unfinished
	case errors.Is(err, transport.ErrUnavailable):
		err = r.unavailable(ctx, m, err)
	case err != nil:
		r.summary.Outcome = store.Failed
		err = errors.Join(err, s.State.AddRepoGap(ctx, t.repo, model.GapFailed, err.Error()))
	case len(r.problems) > 0:
		r.summary.Outcome, err = store.Unfinished, errors.Join(r.problems...)
	}
	t.skipped = r.summary.Outcome == Skipped && t.member
	if r.summary.Outcome == store.Done {
		t.syncedAt = model.TimeOf(time.Now())
	}
	gaps, countErr := s.State.CountGaps(r.summary.Repo)
	r.summary.Gaps = gaps
	s.report(r.summary, err)
	if stop {
		return err
	}
	if err != nil && !strings.Contains(strings.ToLower(err.Error()), strings.ToLower(r.summary.Repo)) {
		err = fmt.Errorf("%s: %w", r.summary.Repo, err)
	}
	if err != nil {
		s.Errors = append(s.Errors, err)
	}
	return countErr
}

// unavailable handles a repository that GitHub does not serve to us. That is a gap, never a deletion. For one of an
// owner's many repositories it is no failure, since trying again will not bring it back. For a repository that was
// asked for by name it is.
func (r *repoSync) unavailable(ctx context.Context, m *targetList, cause error) error {
	if err := r.State.AddRepoGap(ctx, r.task.repo, model.GapUnavailable, cause.Error()); err != nil {
		return err
	}
	r.Reached = r.Reached || r.task.stored.ID != 0
	if r.task.member {
		r.summary.Outcome = Skipped
		r.Observer.Note(cause.Error())
		if r.task.stored.ID == 0 {
			return r.noteBlocked(ctx, cause)
		}
		return nil
	}
	r.summary.Outcome = store.Failed
	return errors.Join(cause, m.reject(ctx, r.task.target.Name))
}

// noteBlocked gives a gap to a repository that its owner lists, but that was never readable.
func (r *repoSync) noteBlocked(ctx context.Context, cause error) error {
	if _, err := r.Archive.AddRepo(ctx, r.task.listed, 0); err != nil {
		return err
	}
	return r.State.AddRepoGap(ctx, r.task.repo, model.GapUnavailable, cause.Error())
}

// Skipped is the outcome for a repository that was left alone, because it was forgotten or GitHub no longer serves it.
const Skipped store.Outcome = "skipped"

// look finds out what is due.
func (r *repoSync) look(ctx context.Context, m *targetList) (err error) {
	if err := r.start(ctx); err != nil || r.ended {
		return err
	}
	if err := r.followRename(); err != nil || r.task.number != 0 {
		return err
	}
	if !r.task.member {
		if err := m.confirm(ctx, r.task.target, r.repo.Name); err != nil {
			return err
		}
	}
	if r.tokenGaps, err = r.State.TokenGaps(r.repo); err != nil {
		return err
	}
	return r.probe(ctx)
}

// finish reads all that is still due.
func (r *repoSync) finish(ctx context.Context, m *targetList) error {
	r.ended = true
	read := r.readAll
	if r.task.number != 0 {
		read = r.readOne
	}
	err := read(ctx)
	if err == nil {
		err = r.takeSteps(ctx, func(Step) bool { return true })
	}
	switch {
	case errors.Is(err, errNoSuchPull):
		r.Reached = len(r.Repos) > 0
		err = errors.Join(err, m.reject(ctx, r.task.target.Name))
	case err != nil:
		return err
	case r.task.number != 0:
		err = m.confirm(ctx, r.task.target, model.Ref{Repo: r.repo.Name, Number: r.task.number}.String())
	}
	return errors.Join(err, r.end(ctx))
}

// takeSteps takes some of the steps that the task's targets ask for.
func (r *repoSync) takeSteps(ctx context.Context, chosen func(Step) bool) error {
	for _, step := range r.task.steps {
		if !chosen(step) {
			continue
		}
		if err := step.work(r, ctx); err != nil {
			return err
		}
	}
	return nil
}

func (r *repoSync) readOne(ctx context.Context) error {
	if r.Archive.Forgotten(r.repo, r.task.number) {
		r.Observer.Note(r.task.target.Name + " was removed with forget, and is not archived again")
	}
	if err := r.queue(ctx, []int{r.task.number}, model.CauseAsked, true); err != nil {
		return err
	}
	if err := r.readDue(ctx); err != nil {
		return err
	}
	known, err := r.State.Known(r.repo, r.task.number)
	if err != nil || known.Archived || len(r.problems) > 0 || r.Archive.Forgotten(r.repo, r.task.number) {
		return err
	}
	return fmt.Errorf("%s %w #%d. Check the number: issues are counted in the same series, and are not archived",
		r.repo.Name, errNoSuchPull, r.task.number)
}

var errNoSuchPull = errors.New("has no pull request")

func (r *repoSync) readAll(ctx context.Context) error {
	if err := r.readDue(ctx); err != nil {
		return err
	}
	return r.retryTokenGaps(ctx, r.tokenGaps)
}

// end records the gaps of the whole repository that remain.
func (r *repoSync) end(ctx context.Context) error {
	r.addGap(model.GapShort, r.marks.Shortfall)
	switch {
	case !r.marks.Covered && r.marks.Shortfall != "":
	case !r.marks.Covered:
		r.addGap(model.GapPartial,
			"only single pull requests were asked for; `prarchive sync "+r.repo.Name+"` reads the rest")
	case r.marks.CoveredSince != "":
		r.addGap(model.GapPartial, "pull requests last updated before "+string(r.marks.CoveredSince)+
			" were not asked for; sync it with --since all to read them")
	}
	for _, step := range r.task.steps {
		if step.gaps == nil {
			continue
		}
		if err := step.gaps(r); err != nil {
			return err
		}
	}
	whole := r.task.number == 0
	return r.State.EndRepo(ctx, r.repo, whole, whole && len(r.problems) == 0, r.gaps)
}

// addGap notes a way in which the whole repository falls short. It passes over an empty detail, and a repeated one.
func (r *repoSync) addGap(reason model.GapReason, detail string) {
	gap := model.Gap{Reason: reason, Detail: detail}
	if detail != "" && !slices.Contains(r.gaps, gap) {
		r.gaps = append(r.gaps, gap)
	}
}

func (r *repoSync) queue(ctx context.Context, numbers []int, cause model.Cause, alone bool) error {
	if len(numbers) == 0 {
		return nil
	}
	return r.State.Queue(ctx, r.repo, wantsOf(numbers, cause, alone), nil)
}

func wantsOf(numbers []int, cause model.Cause, alone bool) []model.Want {
	wants := make([]model.Want, len(numbers))
	for i, number := range numbers {
		wants[i] = model.Want{Entry: model.Entry{Number: number}, Cause: cause, Alone: alone}
	}
	return wants
}
