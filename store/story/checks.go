package story

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/prarchive/prarchive/store/derive"
	"github.com/prarchive/prarchive/store/model"
)

// HeadChecks are the checks of one head.
type HeadChecks struct {
	SHA string `json:"sha"`
	// State is success, failure or pending. It is "" if GitHub withheld some and the rest had passed.
	State  string        `json:"state"`
	Checks []model.Check `json:"checks"`
}

// checks gives the checks of each head, the last head last.
func (t builder) checks() (heads []HeadChecks) {
	for _, read := range t.CheckReads {
		if stood := derive.ChecksAt(t.Record, read.SHA, t.at); len(stood) > 0 {
			heads = append(heads, HeadChecks{read.SHA, derive.CheckState(t.Record, read.SHA, t.at), stood})
		}
	}
	order := func(h HeadChecks) model.Time {
		if h.SHA == t.Pull.HeadSHA {
			return model.EndOfTime
		}
		return h.Checks[0].StartedAt
	}
	slices.SortStableFunc(heads, func(a, b HeadChecks) int { return cmp.Compare(order(a), order(b)) })
	return heads
}

// Tally counts the checks by state, as in "1 failure, 12 success, 2 earlier attempts".
func (h HeadChecks) Tally() string {
	counts, replaced := map[string]int{}, 0
	for _, c := range h.Checks {
		if c.Replaced {
			replaced++
		} else {
			counts[strings.ReplaceAll(c.State, "_", " ")]++
		}
	}
	var parts []string
	for _, state := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, fmt.Sprint(counts[state], " ", state))
	}
	if replaced > 0 {
		parts = append(parts, english.Plural(replaced, "earlier attempt", ""))
	}
	return strings.Join(parts, ", ")
}

// Notable gives the checks that a reader would look for: each that did not pass, and the attempt that replaced it.
func (h HeadChecks) Notable() []model.Check {
	names := map[string]bool{}
	for _, c := range h.Checks {
		names[c.Name] = names[c.Name] || c.Outcome() == model.CheckFailure ||
			c.Outcome() == model.CheckPending && !c.Replaced
	}
	return slices.DeleteFunc(slices.Clone(h.Checks), func(c model.Check) bool { return !names[c.Name] })
}
