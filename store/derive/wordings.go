package derive

import (
	"cmp"
	"slices"
	"strings"

	"github.com/prarchive/prarchive/store/model"
)

// wording is one version of a comment or a review.
type wording struct {
	body     string
	from, by model.Time // it was written between these two
	editor   string     // who wrote it, if an edit made it and GitHub says who
	// unsigned means that an edit made it, and that the author of the pull request could have been the editor.
	unsigned bool
}

// history knows when the texts of a pull request were edited and deleted.
type history struct {
	earlier   map[string][]model.Revision // by anchor
	seen      map[seenText]model.Wording
	deletions []model.Time
	// The read at openUntil was the last to show the pull request open, so it was before closedAt.
	openUntil model.Instant
	closedAt  model.Time
	// Only those who can write to a repository can edit what others wrote.
	authorCanEdit bool
}

type seenText struct{ anchor, text string }

func historyOf(r *model.Record) history {
	h := history{earlier: map[string][]model.Revision{}, seen: map[seenText]model.Wording{}}
	for _, revision := range r.Revisions {
		h.earlier[revision.Anchor] = append(h.earlier[revision.Anchor], revision)
	}
	for _, w := range r.Wordings {
		h.seen[seenText{w.Anchor, w.Text}] = w
	}
	for it := range r.Standing(model.CommentDeleted) {
		h.deletions = append(h.deletions, it.Earliest())
	}
	slices.Sort(h.deletions)
	for _, s := range r.SeenHeads {
		h.openUntil, h.closedAt = max(h.openUntil, s.Last), r.Pull.ClosedAt
	}
	author := model.DetailOf[model.StandingDetail](&model.Item{Detail: r.Pull.Detail})
	h.authorCanEdit = author.Association == "" || model.Standing{Association: author.Association}.Writes()
	return h
}

// lastEdit is what an item's Detail says of its last edit. A page shows that there was one, and not when.
type lastEdit struct {
	By      string `json:"edited_by"`
	Undated bool   `json:"edited"`
}

// wordings gives the versions of an item, the oldest first.
func (h history) wordings(it *model.Item) []wording {
	created, revisions := it.Earliest(), h.earlier[it.Anchor]
	edit := model.DetailOf[lastEdit](it)
	if len(revisions) == 0 && it.EditedAt == "" {
		only := wording{body: it.Body, from: created, by: created}
		if edit.Undated {
			only.by = max(created, cmp.Or(it.BodySince, it.Origin.Seen()).Time())
			only.unsigned = edit.By != "" && !strings.EqualFold(edit.By, it.Who().Login)
		}
		return []wording{only}
	}
	last := model.Revision{Body: it.Body, WrittenAt: it.EditedAt, Editor: model.Account{Login: edit.By}}
	var all []wording
	for i, r := range append(slices.Clip(revisions), last) {
		w := wording{body: r.Body, from: max(r.WrittenAt, created), by: max(r.WrittenAt, created)}
		edited := i > 0 || w.by > created && (!r.Observed || h.seen[seenText{it.Anchor, r.Body}].EditedAt != "")
		switch {
		// The wordings before the first that is known could have said the same.
		case i == 0:
			w.from = created
		// Only the reads date this edit.
		case r.WrittenAt == "" || r.Observed:
			now, before := h.seen[seenText{it.Anchor, r.Body}], h.seen[seenText{it.Anchor, all[i-1].body}]
			if now.EditedAt == "" {
				w.by = max(w.by, now.First.Time())
				w.from = min(w.by, max(all[i-1].by, h.lastSeen(before.Last)))
			}
		}
		if edited {
			w.editor, w.unsigned = r.Editor.Login, r.Editor.Login == "" && (i > 0 || h.authorCanEdit)
		}
		all = append(all, w)
	}
	return all
}

// lacksFirstWording reports whether an item was edited before any read of it, and no source has given its history.
// An item that was forgotten has no wording at all.
func (h history) lacksFirstWording(it *model.Item) bool {
	return it.EditedAt > it.Earliest() && len(h.earlier[it.Anchor]) == 0 && it.Body != ""
}

// deletion gives the times between which an item was deleted. GitHub's event does not say which comment went.
func (h history) deletion(it *model.Item) (from, by model.Time) {
	from, by = max(h.lastSeen(it.Origin.Seen()), it.Earliest()), it.GoneAt.Time()
	first, _ := slices.BinarySearch(h.deletions, from)
	if end, _ := slices.BinarySearch(h.deletions, by); first < end {
		return h.deletions[first], h.deletions[end-1]
	}
	return from, by
}

// lastSeen gives the time of a read, or "" if the clock that dated it was ahead of the events.
func (h history) lastSeen(read model.Instant) model.Time {
	if h.closedAt != "" && read <= h.openUntil && read.Time() >= h.closedAt {
		return ""
	}
	return read.Time()
}
