package derive

import (
	"cmp"
	"slices"
	"strings"

	"github.com/prarchive/prarchive/store/model"
)

// judge works out what each approval of one pull request is of, and what it means for what landed.
type judge struct {
	*model.Record
	heads   Heads
	landed  Landing
	head    string // the one that landed, or else the last
	changes changes
	same    map[string]model.Time // the heads that make the same change as head, with when they were made
	differ  map[string]bool       // the changes that git has shown to have been replaced by another
	lacking bool
	// These are the last of their kind before the landing.
	otherBase, unsureBase *model.Item
	silenced, reworded    unread
}

// unread has the last time before the landing at which someone wrote words that the archive does not have.
// Its key is their login in lower case, or "" if that is not known.
type unread struct {
	by   map[string]model.Time
	last model.Time
}

func (u *unread) add(writer string, at model.Time) {
	if u.by == nil {
		u.by = map[string]model.Time{}
	}
	writer = strings.ToLower(writer)
	u.by[writer], u.last = max(u.by[writer], at), max(u.last, at)
}

// mayEnd reports whether those words could have withdrawn an approval. Others can only cancel a command.
func (u unread) mayEnd(a *found) bool {
	return u.by[""] >= a.At || u.by[strings.ToLower(a.Approver.Login)] > a.At || a.command != "" && u.last > a.At
}

func newJudge(f *finder, landed Landing, changes changes) *judge {
	r := f.Record
	j := &judge{
		Record: r, heads: f.heads, landed: landed, head: landed.Head, changes: changes, lacking: lacksItems(r),
		differ: map[string]bool{},
	}
	if landed.How == "" {
		j.head = r.Pull.HeadSHA
	}
	j.same = sameChange(r, j.head)
	for _, c := range r.Comparisons {
		j.differ[changes.of(c.Before)] = j.differ[changes.of(c.Before)] || c.Change != "" && !c.Same
	}
	// GitHub's own change of base, when the pull request below has landed, is another kind of event.
	for it := range r.Standing(model.BaseChanged) {
		result := r.Finding(it.Anchor)
		switch {
		case landed.How != "" && it.Seq > landed.Seq:
		case result == model.OtherChange:
			j.otherBase = it
		case result != model.SameChange:
			j.unsureBase = it
		}
	}
	j.noteSilenced()
	for it := range r.Standing(model.Commented, model.Reviewed) {
		if it.Earliest() <= landed.At && !r.Rules.IsBot(it.Who()) && f.history.lacksFirstWording(it) {
			j.reworded.add(it.Who().Name(), it.Earliest())
		}
	}
	return j
}

func (j *judge) noteSilenced() {
	if len(j.Silenced) == 0 {
		return
	}
	writers := map[string]string{}
	for i := range j.Items {
		writers[j.Items[i].Anchor] = j.Items[i].Who().Login
	}
	for _, s := range j.Silenced {
		if s.At <= j.landed.At {
			j.silenced.add(writers[s.Anchor], cmp.Or(s.At, model.EndOfTime))
		}
	}
}

func (j *judge) judge(a *found) {
	named := a.SHA != "" || a.unknown
	if !named {
		a.SHA, named = j.headOf(a)
	}
	why := j.compare(a, named)
	switch Whys[why].Bearing {
	case Outdated:
		a.ChangedAt = j.changedAt(a, why)
	default:
		a.Current = a.SHA != "" && j.isLast(a.SHA)
	}
	if j.landed.How != "" {
		a.Why = j.atLanding(a, why)
		a.Bearing = Whys[a.Why].Bearing
	}
}

func (j *judge) isLast(sha string) bool {
	_, same := j.same[sha]
	return same || sha == j.head
}

// headOf gives the head of an approval that names none, and reports whether the source named it after all. A review's
// own commit is believed unless that came later, since GitHub moves an approval on to later heads.
func (j *judge) headOf(a *found) (sha string, named bool) {
	seq, own := a.seq, a.item.SHA
	if a.At > a.item.Earliest() {
		seq, own = j.heads.SeqAt(a.At), ""
	}
	head := j.heads.At(seq, a.At)
	if own != "" && (!j.heads.CameAfter(own, a.At) || head == "" && !j.heads.ForcePushedAfter(seq)) {
		return own, true
	}
	return head, false
}

// compare says whether an approval is of the change that the last head makes.
func (j *judge) compare(a *found, named bool) Why {
	madeAt, same := j.same[a.SHA]
	why := SameHead
	switch {
	case a.SHA != "" && a.SHA == j.head:
	// A head that is only inferred cannot have been made after the approval.
	case same && (madeAt <= a.At || a.How == ByACK):
		why = SameChange
	case j.head == "" || a.SHA == "" && !a.unknown && !j.heads.ForcePushedAfter(a.seq):
		return UndatedPush
	case a.wording.by > a.At && !named && j.isLast(j.heads.At(j.heads.SeqAt(a.wording.by), a.wording.by)):
		return UndatedEdit
	case j.differ[j.changes.of(a.SHA)] || !j.heads.ForcePushedAfter(a.seq) && !a.unknown:
		return OtherHead
	default:
		return NotCompared
	}
	return cmp.Or(j.doubtAboutSame(a, named), why)
}

// doubtAboutSame gives what speaks against an approval although its head makes the last head's change, or "".
func (j *judge) doubtAboutSame(a *found, named bool) Why {
	switch {
	case j.otherBase != nil && j.otherBase.Seq > a.seq:
		return OtherBase
	case j.landed.SHA != "" && j.Finding(j.landed.SHA) == model.OtherChange:
		return OtherLanded
	case j.unsureBase != nil && j.unsureBase.Seq > a.seq:
		return BaseChanged
	case !named && !j.heads.ThereBy(a.SHA, a.At) && !j.botMadeSure(a):
		return UndatedPush
	}
	return ""
}

// takeNoCommands are the bots that land work by rules of their own.
var takeNoCommands = strings.Fields("github-merge-queue[bot] github-actions[bot] mergify[bot] kodiakhq[bot] " +
	"dependabot[bot] renovate[bot]")

// botMadeSure reports whether a bot took the command and then landed the work. A push makes such a bot start over.
func (j *judge) botMadeSure(a *found) bool {
	return a.command != "" && a.command != reviewable && j.Rules.IsBot(j.landed.By) && !j.landed.By.In(takeNoCommands)
}

// atLanding is given what the approval is of, and asks whether it stood.
func (j *judge) atLanding(a *found, of Why) Why {
	l := j.landed
	switch {
	case l.At == "" || a.At == "":
		return Undated
	case a.At > l.At || a.At == l.At && a.seq > l.Seq:
		return Late
	case !a.StoodAt(l.At):
		return TakenBack
	case Whys[of].Bearing == Outdated:
		return of
	case a.wording.by > l.At:
		return UndatedEdit
	case a.mayEndAt != "" && a.mayEndAt < l.At:
		return UndatedEnd
	case a.wording.unsigned:
		return UnknownEditor
	case j.silenced.mayEnd(a):
		return Forgotten
	case j.reworded.mayEnd(a):
		return LostWording
	case j.lacking:
		return HiddenByGap
	case !j.Shows(model.ListCommits | model.ListPushes):
		return UnknownPart
	}
	return of
}

// changedAt dates the first push of another change after an outdated approval. With no such push, the approval was of
// an earlier change from the start.
func (j *judge) changedAt(a *found, why Why) model.Time {
	switch why {
	case OtherBase:
		return j.otherBase.Earliest()
	case OtherLanded:
		return j.landed.At
	}
	for _, push := range j.heads.forcePushes[upTo(j.heads.forcePushes, a.seq):] {
		if !j.changes.same(a.SHA, push.Subject) {
			return max(a.At, push.Earliest())
		}
	}
	if i := slices.IndexFunc(j.Around.HeadPushes, func(p model.Push) bool { return p.At > a.At }); i >= 0 {
		return j.Around.HeadPushes[i].At
	}
	if later := j.heads.commits[upTo(j.heads.commits, a.seq):]; len(later) > 0 {
		return max(a.At, later[0].Earliest())
	}
	return a.At
}
