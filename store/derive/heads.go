package derive

import (
	"cmp"
	"slices"
	"sort"
	"strings"
	"time"

	"github.com/prarchive/prarchive/store/model"
)

// Heads knows what a record shows of a pull request's heads. A force-push has an event. A plain push has none, and
// shows in the timeline only as commits, which carry the dates on which they were made.
type Heads struct {
	last        string
	timeline    []*model.Item // the dated events, in order
	commits     []*model.Item // those that it has now, in order
	forcePushes []*model.Item
	pushes      []model.Push
	seen        []model.SeenHead      // in the order of their ends
	made        map[string]model.Time // when each known commit was made
	arrived     map[string]model.Time // when a force-push first brought a head, unless it had been there before
	replaced    map[string]model.Time // when a push first took the place of a head
	places      map[string]int        // of the commits that it has now, from 1
	thereBy     map[string]model.Time // the first time at which something shows that a head had been pushed
	known       []string              // sorted
	opened      model.Time
	single      bool // it has one commit, so that only a force-push can have changed its head
}

// HeadsOf indexes a record's commits and pushes.
func HeadsOf(r *model.Record) Heads {
	h := Heads{
		last: r.Pull.HeadSHA, made: map[string]model.Time{}, arrived: map[string]model.Time{},
		thereBy: map[string]model.Time{}, known: []string{r.Pull.HeadSHA}, opened: r.Pull.CreatedAt,
		pushes: r.Around.HeadPushes, replaced: map[string]model.Time{}, places: map[string]int{},
	}
	h.commits = slices.Collect(r.Standing(model.Committed))
	h.forcePushes = slices.Collect(r.Standing(model.ForcePushed))
	h.single = len(h.commits) <= 1 && Knows(r, model.ListCommits|model.ListPushes)
	for _, push := range slices.Backward(h.forcePushes) {
		h.arrived[push.Subject], h.arrived[push.Prior] = push.Earliest(), ""
		h.known = append(h.known, push.Subject, push.Prior)
		note(h.thereBy, push.Subject, push.Earliest())
		note(h.replaced, push.Prior, push.Earliest())
	}
	for i, commit := range h.commits {
		h.places[commit.Subject] = i + 1
	}
	for i := range r.Items {
		it := &r.Items[i]
		if it.Kind == model.Committed {
			h.made[it.Subject], h.known = it.OccurredAt, append(h.known, it.Subject)
			continue
		}
		if it.InTimeline() && it.Earliest() != "" {
			h.timeline = append(h.timeline, it)
		}
		if it.SHA != "" {
			h.known = append(h.known, it.SHA)
		}
		// An approving review can have been moved to a later head.
		if it.SHA != "" && it.Subject != model.Approved && it.Subject != model.Dismissed {
			note(h.thereBy, it.SHA, it.OccurredAt)
		}
	}
	h.addOutside(r)
	slices.Sort(h.known)
	return h
}

// addOutside takes in what dates a push besides the timeline.
func (h *Heads) addOutside(r *model.Record) {
	for _, c := range r.Checks {
		note(h.thereBy, c.SHA, cmp.Or(c.StartedAt, c.CompletedAt))
	}
	for _, push := range h.pushes {
		note(h.thereBy, push.After, push.At)
		note(h.replaced, push.Before, push.At)
	}
	for _, s := range r.SeenHeads {
		// A file is dated by its last item, and may have been saved any time after that.
		note(h.thereBy, s.SHA, s.First.Time().Add(time.Second))
		h.known = append(h.known, s.SHA)
	}
	h.seen = slices.SortedFunc(slices.Values(r.SeenHeads), func(a, b model.SeenHead) int {
		return cmp.Or(cmp.Compare(a.Showed, b.Showed), cmp.Compare(a.Last, b.Last))
	})
}

// note keeps the earliest time for each commit.
func note(times map[string]model.Time, sha string, at model.Time) {
	first := times[sha]
	earliest(&first, at)
	times[sha] = first
}

// ThereBy reports whether something shows that a commit had been pushed by a time. Its own date does not.
func (h Heads) ThereBy(sha string, at model.Time) bool {
	if first := h.thereBy[sha]; first != "" && first <= at {
		return true
	}
	if len(h.forcePushes) == 0 {
		return h.single && sha == h.last
	}
	return h.single && sha == h.forcePushes[0].Prior && h.made[sha] <= h.opened
}

// SeqAt gives the place in the timeline that a time has.
func (h Heads) SeqAt(at model.Time) int {
	i := sort.Search(len(h.timeline), func(i int) bool { return h.timeline[i].Earliest() > at })
	seq := 0
	if i > 0 {
		seq = h.timeline[i-1].Seq
	}
	for _, commit := range h.commits[upTo(h.commits, seq):] {
		if commit.OccurredAt > at {
			break
		}
		seq = commit.Seq
	}
	return seq
}

// witnessed gives the head that a push replaced or that a sync saw, if that is the first news of the branch after a
// time. The head at that time was no later one.
func (h Heads) witnessed(at model.Time) (sha string, when model.Time) {
	if i := sort.Search(len(h.pushes), func(i int) bool { return h.pushes[i].At > at }); i < len(h.pushes) {
		sha, when = h.pushes[i].Before, h.pushes[i].At
	}
	i := sort.Search(len(h.seen), func(i int) bool { return h.seen[i].Showed >= at })
	if i < len(h.seen) && (sha == "" || h.seen[i].Showed < when) {
		return h.seen[i].SHA, h.seen[i].Showed
	}
	return sha, when
}

// Whole gives the known hash that starts so, or "".
func (h Heads) Whole(start string) string {
	if i, _ := slices.BinarySearch(h.known, start); i < len(h.known) && strings.HasPrefix(h.known[i], start) {
		return h.known[i]
	}
	return ""
}

// CameAfter reports whether the record shows that a commit was not yet in the pull request at a time.
func (h Heads) CameAfter(sha string, at model.Time) bool {
	if h.arrived[sha] > at || h.made[sha] > at {
		return true
	}
	seen, when := h.witnessed(at)
	if seen == "" || seen == sha || h.made[seen] > at {
		return false
	}
	// The commit is the later of the two, unless it had been replaced by then.
	if replaced := h.replaced[sha]; replaced != "" {
		return replaced > when
	}
	return sha == h.last || h.places[seen] > 0 && h.places[sha] > h.places[seen]
}

// ForcePushedAfter reports whether a force-push follows a place in the timeline.
func (h Heads) ForcePushedAfter(seq int) bool { return upTo(h.forcePushes, seq) < len(h.forcePushes) }

// upTo counts the items that are not after a place in the timeline.
func upTo(items []*model.Item, seq int) int {
	return sort.Search(len(items), func(i int) bool { return items[i].Seq > seq })
}

// At gives the head at a place in the timeline, which is also a time. It gives "" if the record does not tell.
func (h Heads) At(seq int, at model.Time) string {
	head := h.byTimeline(seq, at)
	if seen, _ := h.witnessed(at); seen != "" && head != "" && h.made[seen] <= at && h.CameAfter(head, at) {
		return seen
	}
	return head
}

func (h Heads) byTimeline(seq int, at model.Time) string {
	pushes, commits := upTo(h.forcePushes, seq), upTo(h.commits, seq)
	var pushed string
	if pushes > 0 {
		pushed = h.forcePushes[pushes-1].Subject
	}
	if pushes < len(h.forcePushes) {
		if replaced := h.forcePushes[pushes].Prior; replaced != "" && h.made[replaced] <= at {
			return replaced
		}
		return pushed
	}
	switch {
	case commits == len(h.commits) && h.last != "" || pushed != "" && pushed == h.last:
		return h.last
	// A commit that stands before the last force-push cannot be later than what that brought.
	case commits == 0 || pushed != "" && h.commits[commits-1].Seq < h.forcePushes[pushes-1].Seq:
		return pushed
	}
	return h.commits[commits-1].Subject
}
