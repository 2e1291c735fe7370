package derive

import (
	"cmp"
	"slices"
	"strings"

	"github.com/prarchive/prarchive/store/model"
)

// ApprovalKind is a way of approving.
type ApprovalKind string

// The ways.
const (
	ByReview  ApprovalKind = "review"
	ByACK     ApprovalKind = "ack"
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
	Association string // with the repository, as GitHub gave it at the last read
	// Trusted means that the association or the rules make the approver an insider. Having merged in the repository
	// does too, but one record cannot tell that.
	Trusted bool
	Anchor  string
	ID      int64
	Bearing Bearing
	// InReview means that an approving review gave it, which is the only kind that GitHub itself counts.
	InReview bool
	// Current means that it is of the change that the last head makes, whether or not it stands.
	Current bool
	// ChangedAt is when the pull request stopped being the change that was approved. It is "" if its last head still
	// is that change, or if that cannot be told.
	ChangedAt model.Time
}

// found is an Approval with what is needed to judge it.
type found struct {
	Approval
	seq         int
	unknown     bool // see statement
	dismissedAt model.Time
}

// Bearing says what an approval means for what landed. It is "" if nothing has.
type Bearing string

// The bearings.
const (
	Covers   Bearing = "covers"
	Outdated Bearing = "outdated" // it stood, but was of other code
	Unsure   Bearing = "unsure"   // the sources do not tell which code it was of, or when it was given
	Absent   Bearing = "absent"   // it had been withdrawn, or came later
)

// StoodAt reports whether the approval had been given and not withdrawn at a time.
func (a Approval) StoodAt(at model.Time) bool {
	return a.At <= at && (a.WithdrawnAt == "" || a.WithdrawnAt > at)
}

type finder struct {
	*model.Record
	rules       model.RepoRules
	heads       Heads
	reviews     Reviews
	same        map[string]model.Time // the heads that make the same change as the last one, with when they were made
	earlier     map[string][]model.Revision
	approvals   []found
	withdrawals map[string][]moment // by login in lower case; see everyCommand
}

// everyCommand is the key of the withdrawals that end anyone's command.
const everyCommand = "*"

// moment orders what happened within one second by its place in the timeline.
type moment struct {
	at  model.Time
	seq int
}

func compareMoments(a, b moment) int { return cmp.Or(cmp.Compare(a.at, b.at), a.seq-b.seq) }

// approvalsOf lists a record's approvals in order of time.
func approvalsOf(r *model.Record, landed Landing, changes changes) []Approval {
	f := finder{
		Record: r, rules: r.Rules.For(r), heads: HeadsOf(r), reviews: ReviewsOf(r),
		earlier: map[string][]model.Revision{}, withdrawals: map[string][]moment{},
	}
	for _, revision := range r.Revisions {
		f.earlier[revision.Anchor] = append(f.earlier[revision.Anchor], revision)
	}
	for i := range r.Items {
		if it := &r.Items[i]; (it.Kind == model.Commented || it.Kind == model.Reviewed) && !r.Rules.IsBot(it.Who()) {
			f.addItem(it)
		}
	}
	for _, moments := range f.withdrawals {
		slices.SortFunc(moments, compareMoments)
	}
	f.withdrawDismissed()
	all, head := make([]Approval, len(f.approvals)), landed.Head
	if landed.How == "" {
		head = r.Pull.HeadSHA
	}
	f.same = sameChange(r, head)
	for i := range f.approvals {
		a := &f.approvals[i]
		f.withdraw(a, strings.ToLower(a.Approver.Login))
		if a.How == ByCommand {
			f.withdraw(a, everyCommand)
		}
		a.Bearing = f.bearing(a, landed)
		switch f.compare(a, head) {
		case Covers:
			a.Current = true
		case Outdated:
			a.ChangedAt = f.changedAt(a, changes)
		}
		all[i] = a.Approval
	}
	slices.SortStableFunc(all, func(a, b Approval) int { return cmp.Compare(a.At, b.At) })
	return all
}

// withdrawDismissed follows GitHub, which counts only a person's last review. Once that is dismissed, an earlier one
// does not come back.
func (f *finder) withdrawDismissed() {
	dismissed := map[string]model.Time{}
	for i := len(f.approvals) - 1; i >= 0; i-- {
		a := &f.approvals[i]
		if a.InReview {
			login := strings.ToLower(a.Approver.Login)
			a.end(dismissed[login])
			dismissed[login] = cmp.Or(a.dismissedAt, dismissed[login])
		}
	}
}

func (f *finder) withdraw(a *found, key string) {
	moments := f.withdrawals[key]
	if i, _ := slices.BinarySearchFunc(moments, moment{a.At, a.seq + 1}, compareMoments); i < len(moments) {
		a.end(moments[i].at)
	}
}

func (a *Approval) end(at model.Time) {
	if at != "" && (a.WithdrawnAt == "" || at < a.WithdrawnAt) {
		a.WithdrawnAt = max(at, a.At)
	}
}

var insiders = []string{"OWNER", "MEMBER", "COLLABORATOR"}

// addItem reads a comment or a review in each of its wordings. What an edit adds counts from then on,
// and what an edit takes out is withdrawn then.
func (f *finder) addItem(it *model.Item) {
	given := Approval{Approver: it.Who(), Anchor: it.Anchor, ID: it.ID}
	given.Association = model.DetailOf[struct {
		Association string `json:"author_association"`
	}](it).Association
	given.Trusted = slices.Contains(insiders, given.Association) || given.Approver.In(f.rules.Approvers)
	given.InReview = it.Kind == model.Reviewed && f.reviews.SubmittedState(it) == model.Approved
	first, standing := len(f.approvals), map[statement]int{}
	for i, wording := range append(slices.Clip(f.earlier[it.Anchor]),
		model.Revision{Body: it.Body, WrittenAt: it.EditedAt}) {
		given.At = max(wording.WrittenAt, it.Earliest())
		if i == 0 {
			given.At = it.Earliest()
		}
		standing = f.addWording(it, given, f.statements(it, wording.Body), standing)
	}
	for i := first; i < len(f.approvals); i++ {
		f.approvals[i].end(cmp.Or(f.reviews.DismissedAt(it), it.GoneAt.Time()))
	}
}

// addWording is given the statements of the wording before, each with its place among the approvals,
// and gives the same for this one.
func (f *finder) addWording(
	it *model.Item, given Approval, said []statement, before map[statement]int,
) map[statement]int {
	now := map[statement]int{}
	for _, s := range said {
		place, repeated := before[s]
		switch _, twice := now[s]; {
		case twice:
			continue
		case repeated:
		case s.how == "":
			f.addWithdrawal(it, given, s)
		default:
			a := found{given, it.Seq, s.unknown, f.reviews.DismissedAt(it)}
			a.How, a.SHA = s.how, s.sha
			if s.sha == "" && !s.unknown {
				a.SHA = f.headOf(it)
			}
			place, f.approvals = len(f.approvals), append(f.approvals, a)
		}
		now[s] = place
	}
	for s, place := range before {
		if _, still := now[s]; !still && s.how != "" {
			f.approvals[place].end(given.At)
		}
	}
	return now
}

// addWithdrawal follows the bots, which let the author and insiders cancel anyone's command.
func (f *finder) addWithdrawal(it *model.Item, by Approval, s statement) {
	keys := []string{strings.ToLower(by.Approver.Login)}
	if s.cancelsBot && (by.Trusted || by.Approver.Is(f.Pull.Who())) {
		keys = append(keys, everyCommand)
	}
	for _, key := range keys {
		f.withdrawals[key] = append(f.withdrawals[key], moment{by.At, it.Seq})
	}
}

// statements gives what one wording of an item comes to. An approving review that holds an ACK is one approval, of
// the commit that it names.
func (f *finder) statements(it *model.Item, body string) (said []statement) {
	var approvals []statement
	for _, s := range f.read(body) {
		if s.how == "" {
			said, approvals = append(said, s), nil
		} else {
			approvals = append(approvals, s)
		}
	}
	switch state := f.reviews.SubmittedState(it); {
	case it.Kind != model.Reviewed:
	case state == model.ChangesRequested:
		said = append(said, statement{})
	case state == model.Approved && !slices.ContainsFunc(approvals, func(s statement) bool { return s.how == ByACK }):
		approvals = []statement{{how: ByReview}}
	}
	if !f.ByAnother(it) {
		return said
	}
	return append(said, approvals...)
}

// headOf believes a review's own commit unless that came later, since GitHub moves an approval on to later heads.
func (f *finder) headOf(it *model.Item) string {
	head := f.heads.At(it.Seq, it.Earliest())
	if it.SHA != "" && (!f.heads.CameAfter(it.SHA, it.Earliest()) || head == "" && !f.heads.ForcePushedAfter(it.Seq)) {
		return it.SHA
	}
	return head
}

func (f *finder) bearing(a *found, l Landing) Bearing {
	switch {
	case l.How == "":
		return ""
	case l.At == "" || a.At == "":
		return Unsure
	case !a.StoodAt(l.At) || a.At == l.At && a.seq > l.Seq:
		return Absent
	}
	return f.compare(a, l.Head)
}

// compare says whether an approval is of the change that the last head makes.
func (f *finder) compare(a *found, head string) Bearing {
	madeAt, same := f.same[a.SHA]
	switch {
	// A command names no commit, so its head is inferred. An equal head counts only if it was made before the command.
	case a.SHA != "" && a.SHA == head || same && (madeAt <= a.At || a.How == ByACK):
		return Covers
	case head == "" || a.SHA == "" && !a.unknown && !f.heads.ForcePushedAfter(a.seq):
		return Unsure
	}
	return Outdated
}

// changedAt dates the first push of another change after an outdated approval. With no such push, the approval was of
// an earlier change from the start.
func (f *finder) changedAt(a *found, changes changes) model.Time {
	for _, push := range f.heads.forcePushes[upTo(f.heads.forcePushes, a.seq):] {
		if !changes.same(a.SHA, push.Subject) {
			return max(a.At, push.Earliest())
		}
	}
	if later := f.heads.commits[upTo(f.heads.commits, a.seq):]; len(later) > 0 {
		return max(a.At, later[0].Earliest())
	}
	return a.At
}

// hiding lists the gaps that can hide a comment or a review.
var hiding = []model.GapReason{model.GapShort, model.GapHidden, model.GapStale, model.GapFailed}

// MayHideApproval reports whether the record could lack an approval that GitHub has.
func MayHideApproval(r *model.Record) bool {
	for it := range r.Standing(model.Commented, model.Reviewed) {
		if !it.Origin.Knows(model.FieldActor) || it.Kind == model.Commented && !it.Origin.Knows(model.FieldBody) ||
			it.Kind == model.Reviewed && it.Subject == "" {
			return true
		}
	}
	return (r.Sources()&^model.Fragments).Rank() < model.PageRank ||
		slices.ContainsFunc(r.Gaps, func(gap model.Gap) bool { return slices.Contains(hiding, gap.Reason) })
}
