package scrape

import (
	"github.com/prarchive/prarchive/scrape/source"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/syncstate"
)

// compare gives the pull requests of a page that are due.
func (r *repoSync) compare(page *source.Page) ([]model.Want, error) {
	wants := r.compareWatches(page.Watched)
	request := &source.Request{Repo: r.repo.Name, Walk: r.lastListing.Walk, Cursor: r.lastListing.Cursor}
	for _, entry := range page.Entries {
		// With no listing, the crawler guesses numbers. Such an entry has no times, and may not exist.
		r.highest = max(r.highest, entry.Number)
		if entry.CreatedAt != "" {
			r.listed[entry.Number] = request
		}
		r.hasThreads = r.hasThreads || entry.Threads > 0
		known, err := r.State.Known(r.repo, entry.Number)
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
func (r *repoSync) cause(entry model.Entry, known syncstate.Known) model.Cause {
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

func (r *repoSync) changed(entry model.Entry, known syncstate.Known) bool {
	if source.Comparable(entry.Fingerprint, known.Fingerprint) {
		return entry.Fingerprint != known.Fingerprint
	}
	return r.collector.changed(entry, known)
}

// pageChanged decides for a sync of pages, which has only updated_at to go by. Once an API has read a pull request, a
// page cannot move its stored updated_at, so the time of the last page read is compared as well.
func pageChanged(entry model.Entry, known syncstate.Known) bool {
	record := &model.Record{Reads: known.Reads}
	switch {
	case entry.UpdatedAt == "":
		return true
	case record.LastAPIRead() == 0:
		return entry.UpdatedAt != known.UpdatedAt
	}
	return (entry.UpdatedAt > known.UpdatedAt || !readByAPI(known)) &&
		entry.UpdatedAt.Add(eventDelay).Instant() > record.LastRead(model.Page)
}

// readByAPI does not count the fragments that an import has brought.
func readByAPI(known syncstate.Known) bool {
	return (&model.Record{Reads: known.Reads}).LastRead(model.APIs) != 0
}
