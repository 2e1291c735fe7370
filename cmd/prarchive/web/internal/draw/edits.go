package web

import (
	"time"

	"github.com/sergi/go-diff/diffmatchpatch"

	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/story"
)

// edit is the difference between one wording and the next.
type edit struct {
	From   model.Time // when the wording that it replaced was written
	Pieces []piece
}

type piece struct {
	Text           string
	Added, Removed bool
}

// edits gives a text's edits, the latest first.
func edits(t story.Text) (all []edit) {
	differ := diffmatchpatch.New()
	differ.DiffTimeout = 20 * time.Millisecond // after which the difference is coarser, but still right
	for i, after := len(t.Earlier)-1, t.Body; i >= 0; i, after = i-1, t.Earlier[i].Body {
		e := edit{From: t.Earlier[i].WrittenAt}
		for _, d := range differ.DiffCleanupSemantic(differ.DiffMain(t.Earlier[i].Body, after, true)) {
			e.Pieces = append(e.Pieces, piece{d.Text, d.Type == diffmatchpatch.DiffInsert, d.Type == diffmatchpatch.DiffDelete})
		}
		all = append(all, e)
	}
	return all
}
