package model

import "cmp"

// Standing is how a text's writer stood with the repository when that was first seen. GitHub only tells how they stand
// today, which changes when they join or leave.
type Standing struct {
	Association string  `json:"association,omitzero"`
	At          Instant `json:"at,omitzero"`
	// Only GraphQL says whether a reviewer can push, so the first read that did can be a later one.
	CanPush         bool    `json:"can_push,omitzero"`
	PushAssociation string  `json:"push_association,omitzero"` // the association at that read
	PushAt          Instant `json:"push_at,omitzero"`
}

// StandingDetail is the part of a text's Detail that Standing is taken from.
type StandingDetail struct {
	Association string `json:"author_association"`
	CanPush     *bool  `json:"author_can_push"`
}

// FirstStanding gives the item's Standing. One that has only been read once has that in its Detail.
func (it *Item) FirstStanding() Standing {
	if it.Standing != (Standing{}) || it.Kind != Commented && it.Kind != Reviewed {
		return it.Standing
	}
	var s Standing
	detail := DetailOf[StandingDetail](it)
	if detail.Association != "" {
		s.Association, s.At = detail.Association, it.FieldTimes.Of(FieldDetail, it.Origin)
	}
	if detail.CanPush != nil {
		s.CanPush, s.PushAssociation, s.PushAt = *detail.CanPush, s.Association, s.At
	}
	return s
}

// Earlier takes each part from whichever standing saw it first.
func (s Standing) Earlier(other Standing) Standing {
	if other.At != 0 && (s.At == 0 || cmp.Or(cmp.Compare(other.At, s.At),
		cmp.Compare(other.Association, s.Association)) < 0) {
		s.Association, s.At = other.Association, other.At
	}
	if other.PushAt != 0 && (s.PushAt == 0 || other.PushAt < s.PushAt || other.PushAt == s.PushAt && !other.CanPush) {
		s.CanPush, s.PushAssociation, s.PushAt = other.CanPush, other.PushAssociation, other.PushAt
	}
	return s
}

// Writes reports whether the writer belonged to the repository, or could push to it. The mark of one who can push is
// not believed if their association had changed by then.
func (s Standing) Writes() bool {
	return s.Association == "OWNER" || s.Association == "MEMBER" || s.Association == "COLLABORATOR" ||
		s.CanPush && s.PushAssociation == s.Association
}
