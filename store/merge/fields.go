package merge

import (
	"cmp"
	"strings"

	"github.com/prarchive/prarchive/store/model"
)

// side is one of the two versions of a pull request or an item, with where its values came from.
type side[T any] struct {
	row    *T
	origin model.Origin
	times  model.FieldTimes
	sure   model.Field // the fields whose values hold against a later word of the same rank that is not sure
}

// pullSide marks the values that a later null or zero must not replace: checks that GitHub has since deleted, and a
// diff that has grown too large to list.
func pullSide(p *model.Pull) side[model.Pull] {
	const lasting = model.FieldChecks | model.FieldFiles | model.FieldSize | model.FieldHeadRepo | model.FieldMergeSHA |
		model.FieldMerged
	s := side[model.Pull]{p, p.Origin, p.FieldTimes, lasting &^ p.Empty()}
	// The issue that stands for a merged pull request calls it closed.
	if p.State == model.Merged {
		s.sure |= model.FieldState | model.FieldClosed&^p.Empty()
	}
	return s
}

func itemSide(it *model.Item) side[model.Item] {
	s := side[model.Item]{it, it.Origin, it.FieldTimes, model.FieldSHA &^ it.Empty()}
	switch it.Kind {
	// REST's events keep the name that a label had on the day. Only an event with the label's id has the current one.
	case model.Labeled, model.Unlabeled:
		if it.TargetID != 0 {
			s.sure |= model.FieldSubject
		}
	// The commit that closed a pull request, and the fork that a commit is in, are only in the detail.
	case model.ClosedEvent, model.Referenced:
		if strings.Contains(it.Detail, `"oid"`) || strings.Contains(it.Detail, `"commit_id"`) ||
			strings.Contains(it.Detail, `"commit_repo"`) {
			s.sure |= model.FieldDetail
		}
	}
	return s
}

// mergeFields fills merged with the winning value of each field, and gives the origin and the times of the result.
//
// The source of the higher rank wins. Within a rank, a value that is marked as sure wins. Otherwise the later read
// does, or the earlier one for the fields in keepFirst. If both reads are of the same moment, a fixed order of the
// values decides, so that it never matters which side is which.
func mergeFields[T any](
	slots []model.Slot[T], merged *T, a, b side[T], keepFirst model.Field,
) (origin model.Origin, times model.FieldTimes) {
	for rank := range origin {
		origin[rank] = model.Claim{
			Fields: a.origin[rank].Fields | b.origin[rank].Fields, Seen: max(a.origin[rank].Seen, b.origin[rank].Seen),
		}
	}
	for _, slot := range slots {
		f := slot.Field
		if !origin.Knows(f) {
			continue
		}
		byTime := cmp.Compare(b.times.Of(f, b.origin), a.times.Of(f, a.origin))
		if f&keepFirst != 0 {
			byTime = -byTime
		}
		order := cmp.Or(cmp.Compare(b.origin.RankOf(f), a.origin.RankOf(f)), cmp.Compare(b.sure&f, a.sure&f), byTime)
		if order == 0 {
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

// withID gives an account the id that one of its other versions has. A migration archive names accounts only by login.
func withID(account model.Account, versions ...model.Account) model.Account {
	for _, other := range versions {
		if account.ID == 0 && other.ID != 0 && account.Is(other) {
			account.ID, account.Type = other.ID, other.Type
		}
	}
	return account
}
