package scrape

import (
	"context"

	"github.com/prarchive/prarchive/scrape/source"
	"github.com/prarchive/prarchive/store/model"
)

// prepare takes up what the archive has under the repository's name.
func (r *repoSync) prepare(ctx context.Context, _ *targetList) error {
	owner, name := model.Repo{Name: r.task.repo}.Split()
	if err := r.Client.ActFor(ctx, owner, name); err != nil {
		return err
	}
	r.setMarks(r.task.stored.Marks)
	return r.loadWatches(r.task.stored.Repo)
}

// start makes the first request, which tells which repository the name stands for today. To save a request, it guesses
// that this is the repository that the archive has under that name, and asks for its first page too.
func (r *repoSync) start(ctx context.Context) (err error) {
	guess := r.firstRequest()
	r.lastListing = guess
	if r.firstPage == nil { // Its group may have asked already.
		r.firstPage, err = r.listPage(ctx, guess)
	}
	if err != nil && guess.Cursor != "" && !stopsRun(ctx, err) {
		// A cursor can go out of date, or belong to the repository that used to have this name.
		guess.Cursor, r.task.stored.Marks.Sweep = "", model.Sweep{}
		r.firstPage, err = r.listPage(ctx, guess)
	}
	if err != nil {
		return err
	}
	if r.Archive.Forgotten(r.firstPage.Repo, 0) {
		r.summary.Outcome, r.Reached, r.ended = Skipped, true, true
		r.Observer.Note(r.task.repo + " was removed with forget, and is not archived again")
		return nil
	}
	if r.repo, err = r.Archive.AddRepo(ctx, r.firstPage.Repo, r.firstPage.At); err != nil {
		return err
	}
	r.summary.Repo, r.Reached = r.repo.Name, true
	return r.begin(ctx, guess)
}

// begin takes up the repository's marks from its last sync. If the guess was wrong, it asks for the right first page.
func (r *repoSync) begin(ctx context.Context, guess source.Request) error {
	marks, err := r.State.BeginRepo(ctx, r.repo, r.task.number == 0)
	if err != nil {
		return err
	}
	if r.repo.ID == r.task.stored.ID {
		marks.Sweep = r.task.stored.Marks.Sweep
	}
	r.setMarks(marks)
	if r.repo.ID == r.task.stored.ID {
		return nil
	}
	r.firstPage.Watched = nil
	if err := r.loadWatches(r.repo); err != nil {
		return err
	}
	if right := r.firstRequest(); right.Walk != guess.Walk || right.Cursor != guess.Cursor {
		r.firstPage, err = r.listPage(ctx, right)
	}
	return err
}

func (r *repoSync) setMarks(marks model.Marks) {
	r.marks = marks
	// Each source has its own cursors and fingerprints, so a change of source lists everything again,
	// as does asking for older pull requests than before.
	if marks.Via != r.Via || r.Full || marks.Listed && r.since() < marks.CoveredSince {
		r.marks.Counted = 0
		r.marks.Via, r.marks.Listed, r.marks.Sweep, r.marks.Updated = r.Via, false, model.Sweep{}, ""
	}
}
