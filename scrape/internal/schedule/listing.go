package scrape

import (
	"context"
	"slices"
	"time"

	"github.com/prarchive/prarchive/scrape/source"
	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/model"
)

const (
	// sweepSlice is how many pull requests one night's sweep covers in a large repository.
	sweepSlice = 3000
	// updateOverlap is how far past the watermark a walk by updated_at goes, for changes that GitHub lists late.
	updateOverlap = time.Hour
)

// since is the oldest update that makes a pull request worth adding. What was once covered stays covered.
func (r *repoSync) since() model.Time {
	if r.marks.Covered {
		return min(r.task.target.Since, r.marks.CoveredSince)
	}
	return r.task.target.Since
}

// sweeps reports whether this sync lists by creation. Pages have no counts to compare, and
// a first sync of recent changes should not cost a listing of all the rest.
func (r *repoSync) sweeps() bool {
	return r.Via != model.Page && (r.marks.Listed || r.since() == "")
}

func (r *repoSync) firstRequest() source.Request {
	req := source.Request{Repo: r.task.repo, Opening: true, Watch: r.watchNumbers(), Above: r.marks.Counted}
	switch {
	case r.task.number != 0:
		req.Watch = nil
	case r.sweeps():
		req.Walk, req.Cursor = source.OldestFirst, r.marks.Sweep.Cursor
	default:
		req.Walk = source.LatestUpdated
	}
	return req
}

// list queues every pull request that a listing shows to be new, changed or missing.
func (r *repoSync) list(ctx context.Context) error {
	since, catchingUp := r.since(), !r.marks.Listed
	if r.marks.Updated == "" && r.sweeps() {
		r.marks.Updated = r.opening.Newest
	}
	var err error
	switch {
	case !r.sweeps() && catchingUp:
		err = r.walkUpdated(ctx, r.opening, since)
	case !r.sweeps():
		err = r.walkUpdated(ctx, r.opening, r.marks.Updated.Add(-updateOverlap))
	default:
		var whole bool
		if whole, err = r.sweep(ctx, catchingUp); err == nil && !whole {
			err = r.walkUpdated(ctx, nil, r.marks.Updated.Add(-updateOverlap))
		}
	}
	if err != nil {
		return err
	}
	if r.Via == model.Page && since == "" {
		r.marks.Counted = max(r.marks.Counted, r.highest)
	}
	r.marks.Covered, r.marks.Listed, r.marks.CoveredSince, r.marks.Updated = true, true, since, r.opening.Newest
	return r.archive.Queue(ctx, r.repo, nil, &r.marks)
}

// sweep lists by creation from where the last sweep stopped, and reports whether it saw every pull request.
func (r *repoSync) sweep(ctx context.Context, toTheEnd bool) (whole bool, err error) {
	start, listed := r.marks.Sweep, map[int]bool{}
	for page := r.opening; ; {
		for _, entry := range page.Entries {
			listed[entry.Number], r.marks.Sweep.Created = true, entry.CreatedAt
		}
		r.marks.Sweep.Cursor = page.Next
		wants, err := r.compare(page)
		if err != nil {
			return false, err
		}
		r.Observer.Step(r.repo.Name, Listing, len(listed), r.opening.Total)
		if page.Next == "" {
			r.marks.Sweep = model.Sweep{}
		}
		if page.Next == "" || !toTheEnd && len(listed) >= sweepSlice {
			unlisted, err := r.unlisted(listed, start.Created, r.marks.Sweep.Created)
			if err != nil {
				return false, err
			}
			return start.Cursor == "" && page.Next == "", r.archive.Queue(ctx, r.repo, append(wants, unlisted...), &r.marks)
		}
		if err := r.archive.Queue(ctx, r.repo, wants, &r.marks); err != nil {
			return false, err
		}
		if page, err = r.next(ctx, source.OldestFirst, page.Next); err != nil {
			return false, err
		}
	}
}

func (r *repoSync) unlisted(listed map[int]bool, after, before model.Time) ([]model.Want, error) {
	held, err := r.archive.CreatedBetween(r.repo, after, before)
	return wantsOf(slices.DeleteFunc(held, func(number int) bool { return listed[number] }), model.CauseUnlisted, true), err
}

// walkUpdated lists by updated_at down to a time. One that changes meanwhile jumps behind the
// cursor and is skipped, but it is then newer than the watermark, which was taken before.
func (r *repoSync) walkUpdated(ctx context.Context, page *source.Page, downTo model.Time) (err error) {
	if page == nil {
		page, err = r.next(ctx, source.LatestUpdated, "")
	}
	for listed := 0; err == nil; page, err = r.next(ctx, source.LatestUpdated, page.Next) {
		wants, err := r.compare(page)
		if err != nil {
			return err
		}
		if page.Counted > 0 {
			return r.queueCounted(ctx, page.Counted, wants)
		}
		if err := r.archive.Queue(ctx, r.repo, wants, nil); err != nil {
			return err
		}
		listed += len(page.Entries)
		r.Observer.Step(r.repo.Name, Listing, listed, 0)
		if n := len(page.Entries); page.Next == "" || n > 0 && page.Entries[n-1].UpdatedAt != "" && page.Entries[n-1].UpdatedAt < downTo {
			return nil
		}
	}
	return err
}

func (r *repoSync) next(ctx context.Context, walk source.Walk, cursor string) (*source.Page, error) {
	page, err := r.collector.List(ctx, source.Request{Repo: r.repo.Name, Walk: walk, Cursor: cursor, Watch: r.watchNumbers(), Above: r.marks.Counted})
	if err == nil && page.Repo.ID != 0 && page.Repo.ID != r.repo.ID {
		return nil, source.Replaced(r.repo)
	}
	return page, err
}

// compare gives the pull requests of a page that are due.
func (r *repoSync) compare(page *source.Page) ([]model.Want, error) {
	wants := r.compareWatches(page.Watched)
	for _, entry := range page.Entries {
		r.highest = max(r.highest, entry.Number)
		known, err := r.archive.Known(r.repo, entry.Number)
		if err != nil {
			return nil, err
		}
		if cause := r.cause(entry, known); cause != "" {
			wants = append(wants, model.Want{Entry: entry, Cause: cause})
		}
	}
	return wants, nil
}

// cause says why a listed pull request is due, or gives "".
func (r *repoSync) cause(entry model.Entry, known store.Known) model.Cause {
	older := func(than model.Time) bool { return entry.UpdatedAt != "" && entry.UpdatedAt < than }
	switch {
	case !known.Held && older(r.since()):
		return ""
	case !known.Held:
		return model.CauseNew
	case r.Full && !older(r.task.target.Since):
		return model.CauseAsked
	case known.Gone || r.changed(entry, known):
		return model.CauseChanged
	}
	return ""
}

func (r *repoSync) changed(entry model.Entry, known store.Known) bool {
	held := model.Record{Reads: known.Reads}
	switch {
	case source.Comparable(entry.Fingerprint, known.Fingerprint):
		return entry.Fingerprint != known.Fingerprint
	case r.Via == model.GraphQL:
		return true // it shows more than any other source, for less
	case r.Via == model.REST:
		return held.Sources()&model.APIs == 0 || entry.UpdatedAt != known.UpdatedAt
	}
	return pageChanged(entry, known)
}

// pageChanged has only updated_at to go by, and where an API has spoken, pages cannot move that.
func pageChanged(entry model.Entry, known store.Known) bool {
	held := model.Record{Reads: known.Reads}
	switch {
	case entry.UpdatedAt == "":
		return true
	case held.Sources()&model.APIs == 0:
		return entry.UpdatedAt != known.UpdatedAt
	}
	return entry.UpdatedAt > known.UpdatedAt && entry.UpdatedAt.Add(settling).Instant() > held.LastRead(model.Page)
}

// queueCounted stands in for a listing. With no sign of what has changed, all that was open is read again.
func (r *repoSync) queueCounted(ctx context.Context, counted int, wants []model.Want) error {
	open, err := r.archive.StillOpen(r.repo)
	if err != nil {
		return err
	}
	r.marks.Counted, r.opening.Newest = counted, r.marks.Updated
	return r.archive.Queue(ctx, r.repo, append(wants, wantsOf(open, model.CauseRolling, false)...), &r.marks)
}
