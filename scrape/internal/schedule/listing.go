package schedule

import (
	"context"
	"slices"
	"time"

	"github.com/prarchive/prarchive/scrape/source"
	"github.com/prarchive/prarchive/store"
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
	return r.Via != model.Page && (r.marks.Listed || r.since() == "")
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
	if err := r.listPages(ctx); err != nil {
		return err
	}
	if r.Via == model.Page && since == "" {
		r.marks.Counted = max(r.marks.Counted, r.highest)
	}
	r.marks.Covered, r.marks.Listed, r.marks.CoveredSince, r.marks.Updated = true, true, since, r.firstPage.Newest
	return r.Archive.Queue(ctx, r.repo, nil, &r.marks)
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

// listByCreation lists from where the last such listing stopped, and reports whether it saw every pull request.
func (r *repoSync) listByCreation(ctx context.Context, toTheEnd bool) (whole bool, err error) {
	start, listed := r.marks.Sweep, map[int]bool{}
	for page := r.firstPage; ; {
		for _, entry := range page.Entries {
			listed[entry.Number], r.marks.Sweep.Created = true, entry.CreatedAt
		}
		r.marks.Sweep.Cursor = page.Next
		wants, err := r.compare(page)
		if err != nil {
			return false, err
		}
		r.Observer.Listing(r.repo.Name, len(listed), r.firstPage.Total)
		if page.Next == "" {
			r.marks.Sweep = model.Sweep{}
		}
		if page.Next == "" || !toTheEnd && len(listed) >= nightlySlice {
			unlisted, err := r.unlisted(listed, start.Created, r.marks.Sweep.Created)
			if err != nil {
				return false, err
			}
			return start.Cursor == "" && page.Next == "", r.Archive.Queue(ctx, r.repo, append(wants, unlisted...), &r.marks)
		}
		if err := r.Archive.Queue(ctx, r.repo, wants, &r.marks); err != nil {
			return false, err
		}
		if page, err = r.next(ctx, source.OldestFirst, page.Next); err != nil {
			return false, err
		}
	}
}

// unlisted finds the archived pull requests that a part of the listing should have shown, but did not.
func (r *repoSync) unlisted(listed map[int]bool, after, before model.Time) ([]model.Want, error) {
	stored, err := r.Archive.CreatedBetween(r.repo, after, before)
	return wantsOf(slices.DeleteFunc(stored, func(number int) bool { return listed[number] }), model.CauseUnlisted, true), err
}

// listByUpdate lists by updated_at, newest first, down to a time. A pull request that changes meanwhile jumps behind
// the cursor and is skipped. The next sync finds it, because the mark was taken before the listing began.
func (r *repoSync) listByUpdate(ctx context.Context, page *source.Page, downTo model.Time) error {
	for listed := 0; ; {
		wants, err := r.compare(page)
		if err != nil {
			return err
		}
		if page.Counted > 0 {
			return r.queueCounted(ctx, page.Counted, wants)
		}
		if err := r.Archive.Queue(ctx, r.repo, wants, nil); err != nil {
			return err
		}
		listed += len(page.Entries)
		r.Observer.Listing(r.repo.Name, listed, 0)
		if n := len(page.Entries); page.Next == "" || n > 0 && page.Entries[n-1].UpdatedAt != "" && page.Entries[n-1].UpdatedAt < downTo {
			return nil
		}
		if page, err = r.next(ctx, source.LatestUpdated, page.Next); err != nil {
			return err
		}
	}
}

func (r *repoSync) next(ctx context.Context, walk source.Walk, cursor string) (*source.Page, error) {
	page, err := r.Collector.List(ctx, source.Request{Repo: r.repo.Name, Walk: walk, Cursor: cursor, Watch: r.watchNumbers(), Above: r.marks.Counted})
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
		known, err := r.Archive.Known(r.repo, entry.Number)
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
	case !known.Archived && older(r.since()):
		return ""
	case !known.Archived:
		return model.CauseNew
	case r.Full && !older(r.task.target.Since):
		return model.CauseAsked
	case known.Gone || r.changed(entry, known):
		return model.CauseChanged
	}
	return ""
}

func (r *repoSync) changed(entry model.Entry, known store.Known) bool {
	switch {
	case source.Comparable(entry.Fingerprint, known.Fingerprint):
		return entry.Fingerprint != known.Fingerprint
	case r.Via == model.GraphQL:
		return true // GraphQL shows more than whatever read it before, and costs little.
	case r.Via == model.REST:
		return !readByAPI(known) || entry.UpdatedAt != known.UpdatedAt
	}
	return pageChanged(entry, known)
}

// pageChanged decides for a sync of pages, which has only updated_at to go by. Once an API has read a pull request, a
// page cannot move its stored updated_at, so the time of the last page read is compared as well.
func pageChanged(entry model.Entry, known store.Known) bool {
	switch {
	case entry.UpdatedAt == "":
		return true
	case !readByAPI(known):
		return entry.UpdatedAt != known.UpdatedAt
	}
	return entry.UpdatedAt > known.UpdatedAt && entry.UpdatedAt.Add(eventDelay).Instant() > (&model.Record{Reads: known.Reads}).LastRead(model.Page)
}

// queueCounted handles a source that could not list and has counted the numbers instead. There is then no sign of what
// has changed, so all that was open is read again.
func (r *repoSync) queueCounted(ctx context.Context, counted int, wants []model.Want) error {
	open, err := r.Archive.StillOpen(r.repo)
	if err != nil {
		return err
	}
	r.marks.Counted, r.firstPage.Newest = counted, r.marks.Updated
	return r.Archive.Queue(ctx, r.repo, append(wants, wantsOf(open, model.CauseRolling, false)...), &r.marks)
}

func readByAPI(known store.Known) bool { return (&model.Record{Reads: known.Reads}).LastAPIRead() != 0 }
