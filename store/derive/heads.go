package derive

import (
	"slices"
	"sort"
	"strings"

	"github.com/prarchive/prarchive/store/model"
)

// Heads knows what a timeline shows of a pull request's heads. A force-push has an event. A plain push has none,
// and shows only as commits, which carry the dates on which they were made.
type Heads struct {
	last        string
	commits     []*model.Item // those that it has now, in order
	forcePushes []*model.Item
	made        map[string]model.Time // when each known commit was made
	arrived     map[string]model.Time // when a force-push first brought a head, unless it had been there before
	known       []string              // sorted
}

// HeadsOf indexes a record's commits and force-pushes.
func HeadsOf(r *model.Record) Heads {
	h := Heads{
		last: r.Pull.HeadSHA, made: map[string]model.Time{}, arrived: map[string]model.Time{},
		known: []string{r.Pull.HeadSHA},
	}
	h.commits = slices.Collect(r.Standing(model.Committed))
	h.forcePushes = slices.Collect(r.Standing(model.ForcePushed))
	for _, push := range slices.Backward(h.forcePushes) {
		h.arrived[push.Subject], h.arrived[push.Prior] = push.Earliest(), ""
		h.known = append(h.known, push.Subject, push.Prior)
	}
	for i := range r.Items {
		if it := &r.Items[i]; it.Kind == model.Committed {
			h.made[it.Subject], h.known = it.OccurredAt, append(h.known, it.Subject)
		} else if it.SHA != "" {
			h.known = append(h.known, it.SHA)
		}
	}
	slices.Sort(h.known)
	return h
}

// Whole gives the known hash that starts so, or "".
func (h Heads) Whole(start string) string {
	if i, _ := slices.BinarySearch(h.known, start); i < len(h.known) && strings.HasPrefix(h.known[i], start) {
		return h.known[i]
	}
	return ""
}

// CameAfter reports whether the timeline shows that a commit was not yet in the pull request at a time.
func (h Heads) CameAfter(sha string, at model.Time) bool {
	return h.arrived[sha] > at || h.made[sha] > at
}

// ForcePushedAfter reports whether a force-push follows a place in the timeline.
func (h Heads) ForcePushedAfter(seq int) bool { return upTo(h.forcePushes, seq) < len(h.forcePushes) }

// upTo counts the items that are not after a place in the timeline.
func upTo(items []*model.Item, seq int) int {
	return sort.Search(len(items), func(i int) bool { return items[i].Seq > seq })
}

// At gives the head at a place in the timeline, which is also a time. It gives "" if the timeline does not tell.
func (h Heads) At(seq int, at model.Time) string {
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
