package derive

import (
	"cmp"
	"slices"

	"github.com/prarchive/prarchive/store/model"
)

// ApprovalKind is a way of approving.
type ApprovalKind string

// The ways.
const (
	ByReview  ApprovalKind = "review"
	ByACK     ApprovalKind = "ack"
	ByWord    ApprovalKind = "word" // an ACK that names no commit
	ByCommand ApprovalKind = "command"
	ByRule    ApprovalKind = "rule"
)

// Approval is one approval that was given.
type Approval struct {
	Approver    model.Account
	How         ApprovalKind
	SHA         string // the head that was approved; "" if its whole hash is not known
	At          model.Time
	WithdrawnAt model.Time
	Association string // with the repository, as first seen
	// Trusted means that GitHub or the rules make the approver an insider. Having landed something in the repository
	// by JudgedAt does too, but one record cannot tell that.
	Trusted  bool
	JudgedAt model.Time
	Part     Part
	Anchor   string
	ID       int64
	Bearing  Bearing
	Why      Why
	// InReview means that an approving review gave it, which is the only kind that GitHub itself counts.
	InReview bool
	// Current means that it is of the change that the last head makes, whether or not it stands.
	Current bool
	// ChangedAt is when the pull request stopped being the change that was approved. It is "" if its last head still
	// is that change, or if that cannot be told.
	ChangedAt model.Time
}

// Bearing says what an approval means for what landed. It is "" if nothing has.
type Bearing string

// The bearings.
const (
	Covers   Bearing = "covers"
	Outdated Bearing = "outdated" // it stood, but was of other code
	Unsure   Bearing = "unsure"   // the sources do not tell whether it stood, or which code it was of
	Absent   Bearing = "absent"   // it had been withdrawn, or came later
)

// Why is the reason for a bearing.
type Why string

// The reasons.
const (
	SameHead      Why = "same_head"
	SameChange    Why = "same_change"
	OtherHead     Why = "other_head"
	NotCompared   Why = "not_compared" // of another head, and git has not shown whether the change is the same
	OtherBase     Why = "other_base"
	OtherLanded   Why = "other_landed"
	TakenBack     Why = "withdrawn"
	Late          Why = "late"
	Undated       Why = "undated"
	UndatedPush   Why = "undated_push"
	UndatedEdit   Why = "undated_edit"
	UnknownEditor Why = "unknown_editor"
	UndatedEnd    Why = "undated_removal"
	BaseChanged   Why = "base_changed"
	Forgotten     Why = "forgotten"
	LostWording   Why = "lost_wording"
	UnknownPart   Why = "unknown_part"
	HiddenByGap   Why = "gap"
)

// Whys gives each reason's bearing, and its words for people.
var Whys = map[Why]struct {
	Bearing Bearing
	Words   string
}{
	SameHead:      {Covers, "that is what landed"},
	SameChange:    {Covers, "what landed is the same change"},
	OtherHead:     {Outdated, "that is not what landed"},
	NotCompared:   {Outdated, "another head landed, and the two could not be compared"},
	OtherBase:     {Outdated, "a later change of base brought in other commits"},
	OtherLanded:   {Outdated, "the commit that landed makes another change"},
	TakenBack:     {Absent, "it did not stand at the landing"},
	Late:          {Absent, "it came after the landing"},
	Undated:       {Unsure, "it is not known whether that was before the landing"},
	UndatedPush:   {Unsure, "nothing shows that the head which landed had been pushed by then"},
	UndatedEdit:   {Unsure, "it may have been edited in after the landing or the last push"},
	UnknownEditor: {Unsure, "the text was edited, and it is not known by whom"},
	UndatedEnd:    {Unsure, "it was removed, and that may have been before the landing"},
	BaseChanged:   {Unsure, "the base changed afterwards, and git has not shown what that brought in"},
	Forgotten:     {Unsure, "a text that was forgotten may have withdrawn it"},
	LostWording:   {Unsure, "a later text was edited, and what it said before may have withdrawn it"},
	UnknownPart:   {Unsure, "the archive lacks its commits or its pushes, so the approver may have had a part in it"},
	HiddenByGap:   {Unsure, "the archive lacks items that may have withdrawn it"},
}

// StoodAt reports whether the approval had been given and not withdrawn at a time.
func (a Approval) StoodAt(at model.Time) bool {
	return a.At <= at && (a.WithdrawnAt == "" || a.WithdrawnAt > at)
}

// Uncounted is a text that looks like an approval and is none.
type Uncounted struct {
	Who    model.Account
	Anchor string
	At     model.Time
	Words  string // why it does not count
}

// approvalsOf lists a record's approvals in order of time, and what only looks like one.
func approvalsOf(r *model.Record, landed Landing, changes changes) ([]Approval, []Uncounted) {
	f := findApprovals(r)
	if len(f.approvals) == 0 {
		return nil, f.uncounted
	}
	j, people := newJudge(f, landed, changes), peopleOf(r, landed, changes)
	all := make([]Approval, len(f.approvals))
	for i := range f.approvals {
		a := &f.approvals[i]
		j.judge(a)
		a.Trusted = a.Trusted || people.canPush.has(a.Approver)
		a.Part, a.JudgedAt = people.partOf(a.Approver), max(a.At, landed.At)
		all[i] = a.Approval
	}
	slices.SortStableFunc(all, func(a, b Approval) int { return cmp.Compare(a.At, b.At) })
	return all, f.uncounted
}

// lacksItems reports whether the record could lack something that gives or ends an approval.
func lacksItems(r *model.Record) bool {
	for it := range r.Standing(model.Commented, model.Reviewed) {
		if !it.Origin.Knows(model.FieldActor) || it.Kind == model.Commented && !it.Origin.Knows(model.FieldBody) ||
			it.Kind == model.Reviewed && it.Subject == "" {
			return true
		}
	}
	return !Knows(r, model.ListComments|model.ListReviews|model.ListEvents)
}

// MayHideApproval reports whether the record could lack an approval that GitHub has.
func MayHideApproval(f *Facts) bool {
	return lacksItems(f.Record) || slices.ContainsFunc(f.Record.Silenced, func(s model.Silenced) bool {
		return f.Landing.At == "" || s.At <= f.Landing.At
	})
}

// WantsPushes reports whether the pushes to the pull request's own branch could change its verdict.
func WantsPushes(f *Facts) bool {
	return slices.ContainsFunc(f.Approvals, func(a Approval) bool { return a.Why == UndatedPush }) &&
		!slices.ContainsFunc(f.Approvals, func(a Approval) bool {
			return a.Bearing == Covers && a.Trusted && a.Part == ""
		})
}
