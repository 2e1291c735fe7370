package scrape

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/prarchive/prarchive/scrape/source"
	"github.com/prarchive/prarchive/store/model"
)

const (
	// nightlySlice is how many pull requests one sync lists by creation. A larger repository takes several nights to go
	// through.
	nightlySlice = 3000
	// updateOverlap is how far before the last sync a listing by updated_at goes, for changes that GitHub lists late.
	updateOverlap = time.Hour
)

// since gives the time before which a pull request that is not archived yet is left out. What an earlier sync covered
// stays covered.
func (r *repoSync) since() model.Time {
	if r.marks.Covered {
		return min(r.task.target.Since, r.marks.CoveredSince)
	}
	return r.task.target.Since
}

// listsByCreation reports whether this sync goes through all pull requests, oldest first, to compare their counts.
// Pages have no counts to compare, and a first sync of recent changes should not pay for a listing of all the rest.
func (r *repoSync) listsByCreation() bool {
	return r.collector.api && (r.marks.Listed || r.since() == "")
}

func (r *repoSync) firstRequest() source.Request {
	req := source.Request{Repo: r.task.repo, Opening: true, Watch: r.watchNumbers(), Above: r.marks.Counted}
	switch {
	case r.task.number != 0:
		req.Watch = nil
	case r.listsByCreation():
		req.Walk, req.Cursor = source.OldestFirst, r.marks.Sweep.Cursor
	default:
		req.Walk = source.LatestUpdated
	}
	return req
}

// list queues every pull request that a listing shows to be new, changed or missing.
func (r *repoSync) list(ctx context.Context) error {
	since := r.since()
	if r.marks.Updated == "" && r.listsByCreation() {
		r.marks.Updated = r.firstPage.Newest
	}
	err := r.listPages(ctx)
	switch {
	case errors.Is(err, errStuck):
		r.marks.Sweep = model.Sweep{}
		r.marks.Shortfall = "GitHub's list of pull requests does not move on to its next page"
		r.cutShort = true
	case err != nil:
		return err
	}
	// The pull requests that were listed are still read. The marks stay where they were, so the next sync
	// lists the same again.
	if r.cutShort {
		r.problems = append(r.problems, errors.New(r.marks.Shortfall))
		return r.State.Queue(ctx, r.repo, nil, &r.marks)
	}
	if !r.collector.api && since == "" {
		r.marks.Counted = max(r.marks.Counted, r.highest)
	}
	r.marks.Covered, r.marks.Listed, r.marks.CoveredSince, r.marks.Updated = true, true, since, r.firstPage.Newest
	return r.State.Queue(ctx, r.repo, nil, &r.marks)
}

func (r *repoSync) listPages(ctx context.Context) error {
	lastSync := r.marks.Updated.Add(-updateOverlap)
	switch {
	case !r.listsByCreation() && !r.marks.Listed:
		return r.listByUpdate(ctx, r.firstPage, r.since())
	case !r.listsByCreation():
		return r.listByUpdate(ctx, r.firstPage, lastSync)
	}
	if whole, err := r.listByCreation(ctx, !r.marks.Listed); err != nil || whole {
		return err
	}
	// Only a slice was listed, so the rest is looked at for what has been updated.
	page, err := r.next(ctx, source.LatestUpdated, "")
	if err != nil {
		return err
	}
	return r.listByUpdate(ctx, page, lastSync)
}

// listByCreation lists from where the last such listing stopped,
// and reports whether it went through every pull request.
func (r *repoSync) listByCreation(ctx context.Context, toTheEnd bool) (whole bool, err error) {
	start, w := r.marks.Sweep, newWalk()
	for page := r.firstPage; ; {
		stuck := w.add(page)
		wants, err := r.compare(page)
		if err != nil {
			return false, err
		}
		r.Observer.Step(r.repo.Name, Listing, len(w.listed), r.firstPage.Total)
		r.marks.Sweep.Cursor, r.marks.Sweep.Count = page.Next, start.Count+len(w.listed)
		if n := len(page.Entries); n > 0 {
			r.marks.Sweep.Created = page.Entries[n-1].CreatedAt
		}
		if stuck == nil && (page.Next == "" || !toTheEnd && len(w.listed) >= nightlySlice) {
			return start.Cursor == "" && page.Next == "", r.endSlice(ctx, w, start, wants)
		}
		if err := cmp.Or(r.State.Queue(ctx, r.repo, wants, &r.marks), stuck); err != nil {
			return false, err
		}
		if page, err = r.next(ctx, source.OldestFirst, page.Next); err != nil {
			return false, err
		}
	}
}

// endSlice queues the last page of a listing by creation, and the archived pull requests that it should
// have shown but did not.
func (r *repoSync) endSlice(ctx context.Context, w *walk, start model.Sweep, wants []model.Want) error {
	if end := r.marks.Sweep; end.Cursor == "" {
		r.marks.Sweep = model.Sweep{}
		// In an archive that was upgraded, the position can lack a count.
		if start.Cursor == "" || start.Count > 0 {
			r.noteShortfall(w, end.Count)
		}
	}
	stored, err := r.State.CreatedBetween(r.repo, start.Created, r.marks.Sweep.Created)
	if err != nil {
		return err
	}
	// If the list is suddenly empty, the owner has more likely turned pull requests off than deleted them all.
	if len(w.listed) == 0 && len(stored) > 0 && !r.cutShort {
		if _, err := r.REST.CheckPullsOn(ctx, r.repo); err != nil {
			return err
		}
	}
	unlisted := slices.DeleteFunc(stored, func(number int) bool { return w.listed[number] || r.cutShort })
	return r.State.Queue(ctx, r.repo, append(wants, wantsOf(unlisted, model.CauseUnlisted, true)...), &r.marks)
}

// noteShortfall compares a finished listing with GitHub's count. A few pull requests can be missing for good, such as
// those of a suspended account. If more are missing, the listing was cut short, and they are not taken for deleted.
func (r *repoSync) noteShortfall(w *walk, listed int) {
	r.marks.Shortfall = w.shortfall(listed)
	r.cutShort = w.total-listed-w.hidden > max(2, w.total/20)
}

// listByUpdate lists by updated_at, newest first, down to a time. A pull request that changes meanwhile jumps behind
// the cursor and is skipped. The next sync finds it, because the mark was taken before the listing began.
func (r *repoSync) listByUpdate(ctx context.Context, page *source.Page, downTo model.Time) error {
	for w := newWalk(); ; {
		stuck := w.add(page)
		wants, err := r.compare(page)
		if err != nil {
			return err
		}
		if page.Counted > 0 {
			return r.queueCounted(ctx, page.Counted, wants)
		}
		if err := r.State.Queue(ctx, r.repo, wants, nil); err != nil {
			return err
		}
		r.Observer.Step(r.repo.Name, Listing, len(w.listed), 0)
		n := len(page.Entries)
		switch {
		case page.Next == "":
			r.noteShortfall(w, len(w.listed))
			return nil
		case n > 0 && page.Entries[n-1].UpdatedAt != "" && page.Entries[n-1].UpdatedAt < downTo:
			if w.hidden > 0 {
				r.marks.Shortfall = fmt.Sprintf("GitHub withholds %d of the pull requests that were updated lately",
					w.hidden)
			}
			return nil
		case stuck != nil:
			return stuck
		}
		if page, err = r.next(ctx, source.LatestUpdated, page.Next); err != nil {
			return err
		}
	}
}

func (r *repoSync) listPage(ctx context.Context, req source.Request) (*source.Page, error) {
	r.lastListing = req
	return r.reader.List(ctx, req)
}

// stillListed asks again for the page on which this run saw a pull request, since it may have been deleted in between.
func (r *repoSync) stillListed(ctx context.Context, number int) (bool, error) {
	if r.listed[number] == nil {
		return false, nil
	}
	page, err := r.reader.List(ctx, *r.listed[number])
	if err != nil {
		return false, err
	}
	return slices.ContainsFunc(page.Entries, func(e model.Entry) bool { return e.Number == number }), nil
}

func (r *repoSync) next(ctx context.Context, walk source.Walk, cursor string) (*source.Page, error) {
	page, err := r.listPage(ctx, source.Request{
		Repo: r.repo.Name, Walk: walk, Cursor: cursor, Watch: r.watchNumbers(), Above: r.marks.Counted,
	})
	if err == nil && page.Repo.ID != 0 && page.Repo.ID != r.repo.ID {
		return nil, source.Replaced(r.repo)
	}
	return page, err
}

// queueCounted handles a source that could not list and has counted the numbers instead. There is then no sign of what
// has changed, so all that was open is read again.
func (r *repoSync) queueCounted(ctx context.Context, counted int, wants []model.Want) error {
	open, err := r.State.StillOpen(r.repo)
	if err != nil {
		return err
	}
	r.marks.Counted, r.firstPage.Newest = counted, r.marks.Updated
	return r.State.Queue(ctx, r.repo, append(wants, wantsOf(open, model.CauseRolling, false)...), &r.marks)
}
