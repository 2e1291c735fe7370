package draw

import (
	"time"

	"github.com/sergi/go-diff/diffmatchpatch"

	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/story"
)

// Edit is the difference between one wording and the next.
type Edit struct {
	From   model.Time // when the wording that it replaced was written
	Pieces []piece
}

type piece struct {
	Text           string
	Added, Removed bool
}

// Edits gives a text's edits, the latest first.
func Edits(t story.Text) (all []Edit) {
	differ := diffmatchpatch.New()
	differ.DiffTimeout = 20 * time.Millisecond // After this, the difference is coarser but still right.
	for i, after := len(t.Earlier)-1, t.Body; i >= 0; i, after = i-1, t.Earlier[i].Body {
		e := Edit{From: t.Earlier[i].WrittenAt}
		for _, d := range differ.DiffCleanupSemantic(differ.DiffMain(t.Earlier[i].Body, after, true)) {
			e.Pieces = append(e.Pieces, piece{d.Text, d.Type == diffmatchpatch.DiffInsert, d.Type == diffmatchpatch.DiffDelete})
		}
		all = append(all, e)
	}
	return all
}
