package draw

import (
	"slices"
	"time"

	"github.com/sergi/go-diff/diffmatchpatch"

	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/story"
)

// Edit is the difference between one wording and the next.
type Edit struct {
	At     model.Time // "" if that is not known, as is By
	By     string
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
	after := story.Wording{Body: t.Body, WrittenAt: t.EditedAt, Editor: t.EditedBy}
	for _, before := range slices.Backward(t.Earlier) {
		e := Edit{At: after.WrittenAt, By: after.Editor}
		for _, d := range differ.DiffCleanupSemantic(differ.DiffMain(before.Body, after.Body, true)) {
			e.Pieces = append(e.Pieces, piece{
				d.Text, d.Type == diffmatchpatch.DiffInsert, d.Type == diffmatchpatch.DiffDelete,
			})
		}
		all, after = append(all, e), before
	}
	return all
}
