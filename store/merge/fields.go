package merge

import (
	"cmp"

	"github.com/prarchive/prarchive/store/model"
)

// side is one of the two versions of a pull request or an item, with where its values came from.
type side[T any] struct {
	row    *T
	origin model.Origin
	times  model.FieldTimes
}

// mergeFields fills merged with the winning value of each field, and gives the origin and the times of the result.
//
// The higher rank wins. Within a rank the later word wins. If two words are of the same moment, a fixed order of the
// values decides, so that it never matters which side is which. A positive subject makes b's subject win
// regardless of time, and a negative one makes a's win.
func mergeFields[T any](slots []model.Slot[T], merged *T, a, b side[T], subject int) (origin model.Origin, times model.FieldTimes) {
	for rank := range origin {
		origin[rank] = model.Claim{Fields: a.origin[rank].Fields | b.origin[rank].Fields, Seen: max(a.origin[rank].Seen, b.origin[rank].Seen)}
	}
	for _, slot := range slots {
		f := slot.Field
		if !origin.Knows(f) {
			continue
		}
		order := cmp.Compare(b.origin.RankOf(f), a.origin.RankOf(f))
		if f == model.FieldSubject {
			order = cmp.Or(order, subject)
		}
		if order = cmp.Or(order, cmp.Compare(b.times.Of(f, b.origin), a.times.Of(f, a.origin))); order == 0 {
			order = slot.Compare(b.row, a.row)
		}
		winner := &a
		if order > 0 {
			winner = &b
		}
		slot.Copy(merged, winner.row)
		if spoken := winner.times.Of(f, winner.origin); spoken != origin[origin.RankOf(f)].Seen {
			times.Set(f, spoken)
		}
	}
	return origin, times
}
