package derive

import (
	"cmp"
	"slices"
	"strings"

	"github.com/prarchive/prarchive/store/model"
)

// found is an Approval with what is needed to judge it.
type found struct {
	Approval
	statement
	item        *model.Item
	seq         int
	wording     wording
	mayEndAt    model.Time // the earliest time at which it may have been removed
	dismissedAt model.Time
}

// finder goes through the texts of a pull request in order.
type finder struct {
	*model.Record
	reader
	reviews     Reviews
	history     history
	approvals   []found
	offers      []found // the words with which reviewers let the author go ahead
	passedOn    []found // the commands that rest on such words
	uncounted   []Uncounted
	withdrawals map[ending][]moment
}

// ending says which approvals a withdrawal ends. An empty login stands for anyone's, and an empty command for all ways.
type ending struct {
	login   string // in lower case
	command command
}

// butApprove stands for all ways but Prow's /approve, which only its own command cancels.
const butApprove command = "all but /approve"

// moment orders what happened within one second by its place in the timeline.
type moment struct {
	at  model.Time
	seq int
}

func compareMoments(a, b moment) int { return cmp.Or(cmp.Compare(a.at, b.at), a.seq-b.seq) }

func findApprovals(r *model.Record) *finder {
	f := &finder{
		Record: r, reader: reader{r.Rules, HeadsOf(r)}, reviews: ReviewsOf(r), history: historyOf(r),
		withdrawals: map[ending][]moment{},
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
	f.passOn()
	for i := range f.approvals {
		f.withdraw(&f.approvals[i])
	}
	return f
}

// addItem reads a comment or a review in each of its wordings. What an edit adds counts from then on,
// and what an edit takes out is withdrawn then.
func (f *finder) addItem(it *model.Item) {
	var all []*found
	before := map[statement]*found{}
	for _, w := range f.history.wordings(it) {
		now := map[statement]*found{}
		for _, s := range f.statements(it, w.body) {
			now[s] = cmp.Or(now[s], before[s])
			if now[s] == nil {
				now[s] = f.newFound(it, s, w)
				all = append(all, now[s])
			}
		}
		for s, a := range before {
			if now[s] == nil {
				a.remove(w.from, w.by)
			}
		}
		before = now
	}
	for _, a := range all {
		a.end(a.dismissedAt)
		if it.GoneAt != 0 {
			a.remove(f.history.deletion(it))
		}
		f.add(*a)
	}
}

func (f *finder) newFound(it *model.Item, s statement, w wording) *found {
	standing := it.FirstStanding()
	a := &found{statement: s, item: it, seq: it.Seq, wording: w, dismissedAt: f.reviews.DismissedAt(it)}
	a.Approval = Approval{
		Approver: it.Who(), How: s.how, SHA: s.sha, At: w.from, Anchor: it.Anchor, ID: it.ID,
		Association: standing.Association, Trusted: standing.Writes() || it.Who().In(f.rules.Approvers),
		InReview: s.act == approves && it.Kind == model.Reviewed && f.reviews.SubmittedState(it) == model.Approved,
	}
	// A review approves by its state, which no edit changes.
	if a.InReview && w.from == it.Earliest() {
		a.wording = wording{from: w.from, by: w.from}
	}
	return a
}

// statements gives what one wording of an item comes to. An approving review that holds an ACK is one approval, of
// the commit that it names.
func (f *finder) statements(it *model.Item, body string) (said []statement) {
	var approvals []statement
	for _, s := range f.read(body) {
		switch s.act {
		case approves:
			approvals = append(approvals, s)
		case withdraws, cancels:
			approvals = slices.DeleteFunc(approvals, func(a statement) bool {
				return s.act == withdraws || a.command != prowApprove
			})
			fallthrough
		default:
			said = append(said, s)
		}
	}
	if slices.ContainsFunc(approvals, func(s statement) bool { return s.how == ByACK }) {
		approvals = slices.DeleteFunc(approvals, func(s statement) bool { return s.how == ByWord })
	}
	state := f.reviews.SubmittedState(it)
	switch {
	case it.Kind != model.Reviewed:
	case state == model.ChangesRequested:
		return append(said, statement{act: withdraws})
	case state == model.Approved && !slices.ContainsFunc(approvals, func(s statement) bool { return s.how == ByACK }):
		approvals = []statement{{act: approves, how: ByReview}}
	}
	return append(said, approvals...)
}

func (f *finder) add(a found) {
	byAuthor := a.Approver.Is(f.Pull.Who())
	switch {
	case a.act == withdraws || a.act == cancels:
		f.addWithdrawal(a, byAuthor)
	case a.act == concept:
		f.leaveOut(a, "it is of the idea, and not of the code")
	case a.act == speaks:
		f.leaveOut(a, "it is spoken of, and not given")
	case a.wording.editor != "" && !strings.EqualFold(a.wording.editor, a.Approver.Login):
		f.leaveOut(a, a.wording.editor+" edited it in")
	case a.command == borsMerge && (byAuthor || a.names != ""):
		f.passedOn = append(f.passedOn, a)
	case !f.ByAnother(a.item) && a.act == approves:
		f.leaveOut(a, "it is the author's own")
	case !f.ByAnother(a.item):
	case a.act == approves:
		f.approvals = append(f.approvals, a)
	default:
		f.offers = append(f.offers, a)
	}
}

func (f *finder) leaveOut(a found, words string) {
	if a.WithdrawnAt == "" {
		f.uncounted = append(f.uncounted, Uncounted{a.Approver, a.Anchor, a.At, words})
	}
}

// addWithdrawal follows the bots, which let the author and insiders cancel anyone's command. A withdrawal that was
// edited in at a time that is not known ends what was given up to the latest such time.
func (f *finder) addWithdrawal(by found, byAuthor bool) {
	endings := []ending{{login: strings.ToLower(by.Approver.Login)}}
	if by.act == cancels {
		endings[0].command = butApprove
		if by.Trusted || byAuthor || by.Association == "" {
			endings = append(endings, ending{command: by.command})
		}
	}
	for _, e := range endings {
		f.withdrawals[e] = append(f.withdrawals[e], moment{by.wording.from, by.seq}, moment{by.wording.by, by.seq})
	}
}

// passOn turns the commands that are given in a reviewer's name into that reviewer's approvals.
// Without that reviewer's word, a command is its writer's own, and so the author's is none.
func (f *finder) passOn() {
	for i := range f.offers {
		f.withdraw(&f.offers[i])
	}
	last, next := map[string]found{}, 0 // each reviewer's last offer, and under "" the last delegation
	for _, c := range f.passedOn {
		for ; next < len(f.offers) && f.offers[next].seq < c.seq; next++ {
			o := f.offers[next]
			last[strings.ToLower(o.Approver.Login)] = o
			if o.act == delegates {
				last[""] = o
			}
		}
		given := len(f.approvals)
		for name := range strings.SplitSeq(c.names, ",") {
			if o, ok := last[name]; ok && o.StoodAt(c.At) {
				f.approvals = append(f.approvals, c.inNameOf(o))
			}
		}
		switch {
		case len(f.approvals) > given:
		case f.ByAnother(c.item):
			f.approvals = append(f.approvals, c)
		default:
			f.leaveOut(c, "it is the author's, and rests on no reviewer's word")
		}
	}
}

func (a found) inNameOf(offer found) found {
	a.Approver, a.Association, a.Trusted = offer.Approver, offer.Association, offer.Trusted
	a.wording.unsigned = a.wording.unsigned || offer.wording.unsigned
	a.wording.by = max(a.wording.by, offer.wording.by)
	if offer.mayEndAt != "" {
		a.remove(offer.mayEndAt, offer.WithdrawnAt)
	}
	return a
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

func (f *finder) withdraw(a *found) {
	login := strings.ToLower(a.Approver.Login)
	endings := []ending{{login: login}}
	if a.command != prowApprove {
		endings = append(endings, ending{login, butApprove})
	}
	if a.command != "" {
		endings = append(endings, ending{command: a.command})
	}
	for _, e := range endings {
		moments := f.withdrawals[e]
		i, _ := slices.BinarySearchFunc(moments, moment{a.At, a.seq + 1}, compareMoments)
		// The words that follow a withdrawal in one wording are not ended by it.
		for i < len(moments) && moments[i].seq == a.seq && moments[i].at <= a.wording.by {
			i++
		}
		if i < len(moments) {
			a.end(moments[i].at)
		}
	}
}

func (a *Approval) end(at model.Time) {
	if at != "" && (a.WithdrawnAt == "" || at < a.WithdrawnAt) {
		a.WithdrawnAt = max(at, a.At)
	}
}

// remove ends an approval whose words went at some time between two.
func (a *found) remove(from, by model.Time) {
	a.end(by)
	earliest(&a.mayEndAt, from)
}
