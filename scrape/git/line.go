package git

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"
)

// Line is a branch's first-parent history, the oldest first.
// Another branch's line starts with a part of the default one's.
type Line struct {
	Shared int      // how many commits it has in common with the trunk
	Own    []string // the rest
	trunk  *Line
	dates  []int64        // for each of Own, the earliest date from it on
	places map[string]int // those of Own; only the trunk has them
}

func (l *Line) length() int { return l.Shared + len(l.Own) }

func (l *Line) at(i int) string {
	if i < l.Shared {
		return l.trunk.Own[i]
	}
	return l.Own[i-l.Shared]
}

// by gives, for each place, the earliest date of any commit from there on.
func (l *Line) by(i int) int64 {
	switch {
	case i >= l.Shared:
		return l.dates[i-l.Shared]
	case len(l.Own) == 0:
		return l.trunk.dates[i]
	}
	return min(l.trunk.dates[i], l.dates[0])
}

// Lines reads the branches of a mirror, each once.
type Lines struct {
	mirror *Mirror
	refs   Refs
	trunk  *Line
	byTip  map[string]*Line
}

// NewLines starts on the branches that an Update has given.
func NewLines(m *Mirror, refs Refs) *Lines {
	return &Lines{mirror: m, refs: refs, byTip: map[string]*Line{}}
}

// Of takes the default branch for one that is gone.
func (l *Lines) Of(ctx context.Context, branch string) (_ *Line, err error) {
	if l.trunk == nil {
		if l.trunk, err = l.mirror.readTrunk(ctx, l.refs.Branches[l.refs.Default]); err != nil {
			return nil, err
		}
	}
	tip := l.refs.Branches[branch]
	if tip == "" || branch == l.refs.Default {
		return l.trunk, nil
	}
	if l.byTip[tip] == nil {
		l.byTip[tip], err = l.mirror.readLine(ctx, l.trunk, tip)
	}
	return l.byTip[tip], err
}

func (m *Mirror) readTrunk(ctx context.Context, tip string) (*Line, error) {
	l := &Line{places: map[string]int{}}
	err := m.each(ctx, "", []string{tip}, func(line string) error {
		date, sha, _ := strings.Cut(line, " ")
		seconds, _ := strconv.ParseInt(date, 10, 64) // A date that cannot be read counts as old.
		l.places[sha], l.Own, l.dates = len(l.Own), append(l.Own, sha), append(l.dates, seconds)
		return nil
	}, "rev-list", "--first-parent", "--reverse", "--timestamp", "--stdin")
	l.orderDates()
	return l, err
}

// readLine goes back to where a branch leaves the trunk.
func (m *Mirror) readLine(ctx context.Context, trunk *Line, tip string) (*Line, error) {
	l := &Line{trunk: trunk}
	for next := []string{tip}; len(next) > 0; {
		if place, shared := trunk.places[next[0]]; shared {
			l.Shared = place + 1
			break
		}
		c, err := m.commit(ctx, next[0])
		if c == nil {
			return nil, cmp.Or(err, missingObject("the commit "+next[0]))
		}
		l.Own, l.dates, next = append(l.Own, c.sha), append(l.dates, c.seconds), c.parents
	}
	slices.Reverse(l.Own)
	slices.Reverse(l.dates)
	l.orderDates()
	return l, nil
}

// orderDates keeps a date in the future from hiding the commits after it.
func (l *Line) orderDates() {
	for i := len(l.dates) - 2; i >= 0; i-- {
		l.dates[i] = min(l.dates[i], l.dates[i+1])
	}
}

func missingObject(what string) error {
	return &Error{Command: "cat-file", Message: what + " is missing"}
}
