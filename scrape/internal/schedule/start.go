package scrape

import (
	"context"

	"github.com/prarchive/prarchive/scrape/source"
	"github.com/prarchive/prarchive/store/model"
)

// open makes the first request, which tells which repository the name stands for today.
// To save a request it also asks for the first page that the archive's repository of that name needs.
func (r *repoSync) open(ctx context.Context) (err error) {
	owner, name := model.Repo{Name: r.task.repo}.Split()
	if err := r.client.ActFor(ctx, owner, name); err != nil {
		return err
	}
	r.setMarks(r.task.held.Marks)
	if err := r.loadWatches(r.task.held.Repo); err != nil {
		return err
	}
	guess := r.firstRequest()
	r.opening, err = r.collector.List(ctx, guess)
	if err != nil && guess.Cursor != "" && !stopsRun(ctx, err) {
		// A cursor can go out of date, or belong to the repository that used to have this name.
		guess.Cursor, r.task.held.Marks.Sweep = "", model.Sweep{}
		r.opening, err = r.collector.List(ctx, guess)
	}
	if err != nil {
		return err
	}
	if r.archive.Forgotten(r.opening.Repo, 0) {
		r.summary.Outcome, r.worked = Skipped, true
		r.Observer.Note(r.task.repo + " was removed with forget, and is not archived again")
		return nil
	}
	if r.repo, err = r.archive.AddRepo(ctx, r.opening.Repo, r.opening.At); err != nil {
		return err
	}
	r.summary.Repo, r.worked = r.repo.Name, true
	return r.begin(ctx, guess)
}

func (r *repoSync) begin(ctx context.Context, guess source.Request) error {
	marks, err := r.archive.BeginRepo(ctx, r.repo, r.task.number == 0)
	if err != nil {
		return err
	}
	if r.repo.ID == r.task.held.ID {
		marks.Sweep = r.task.held.Marks.Sweep
	}
	r.setMarks(marks)
	if r.repo.ID == r.task.held.ID {
		return nil
	}
	r.opening.Watched = nil
	if err := r.loadWatches(r.repo); err != nil {
		return err
	}
	if right := r.firstRequest(); right.Walk != guess.Walk || right.Cursor != guess.Cursor {
		r.opening, err = r.collector.List(ctx, right)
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
