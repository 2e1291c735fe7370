package verify

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/prarchive/prarchive/store/merge"
	"github.com/prarchive/prarchive/store/model"
)

// comparison compares one archived pull request with what the APIs show of it now. GraphQL's read comes first.
type comparison struct {
	stored *model.Record
	items  map[string]*model.Item
	// cutoff is the time up to which the archive should have everything.
	cutoff model.Time
	// excused means that the archive knows that it may lack items of this pull request.
	excused bool
	moved   bool                  // GitHub has updated the pull request since it was read
	edits   map[string]model.Time // when each text was last edited, which only GraphQL tells
	source  model.Source          // that of the read at hand
	found   []finding
	noted   map[string]bool
	labels  []model.Label // the repository's, as its last sync saw them
}

type finding struct {
	class Class
	what  string
	flags string // those that the sync which mends it needs
}

// eventDelay is how late GitHub may show an event.
const eventDelay = time.Minute

func newComparison(stored *model.Record, p pick) *comparison {
	c := &comparison{
		stored: stored, items: byAnchor(stored), edits: map[string]model.Time{}, noted: map[string]bool{},
		labels: p.repo.Marks.Labels,
	}
	// The cutoff comes from GitHub's data and not from a clock:
	// it is the latest thing that the archive has seen happen.
	c.cutoff = (&model.Snapshot{Pull: stored.Pull, Items: stored.Items}).LatestTime()
	c.cutoff = min(c.cutoff, stored.LastAPIRead().Time().Add(-eventDelay))
	// The last sync was bound to notice any change before it, also on a pull request that it did not read.
	if !p.repo.due(p.Number) && p.repo.Marks.Via.Rank() == model.APIRank {
		c.cutoff = max(c.cutoff, p.repo.Marks.Updated.Add(-eventDelay))
	}
	c.excused = stored.LastAPIRead() == 0 ||
		p.Items >= p.Written && slices.ContainsFunc(stored.Gaps, func(gap model.Gap) bool {
			return gap.Reason == model.GapShort || gap.Reason == model.GapForbidden && gap.Anchor == ""
		})
	return c
}

func byAnchor(r *model.Record) map[string]*model.Item {
	items := make(map[string]*model.Item, len(r.Items))
	for i := range r.Items {
		items[r.Items[i].Anchor] = &r.Items[i]
	}
	return items
}

// note records a difference, unless the other API has shown the same.
func (c *comparison) note(class Class, format string, values ...any) {
	if class == Loss && c.excused {
		class = Gap
	}
	found := finding{class: class, what: fmt.Sprintf(format, values...)}
	if c.source == model.REST {
		found.flags = " --via rest"
	}
	if !c.noted[found.what] {
		c.found, c.noted[found.what] = append(c.found, found), true
	}
}

// dated tells a change since the last sync from a loss, for something that happened at a known time.
func (c *comparison) dated(at model.Time) Class {
	if at > c.cutoff {
		return Change
	}
	return Loss
}

// undated does the same for something that has no time of its own, but moves the pull request's updated_at.
func (c *comparison) undated(live *model.Record) Class {
	if c.moved || live.Pull.UpdatedAt > c.cutoff {
		return Change
	}
	return Loss
}

func (c *comparison) with(live *model.Record) {
	c.source, c.moved = live.Sources(), live.Pull.UpdatedAt != c.stored.Pull.UpdatedAt
	if c.source == model.GraphQL {
		c.edits[model.PullAnchor] = live.Pull.EditedAt
		for i := range live.Items {
			c.edits[live.Items[i].Anchor] = live.Items[i].EditedAt
		}
	}
	if c.moved {
		c.note(c.dated(live.Pull.UpdatedAt), "it was updated at %s, and the archive has it as of %s",
			live.Pull.UpdatedAt, cmp.Or(c.stored.Pull.UpdatedAt, "an unknown time"))
	}
	c.comparePull(live)
	c.compareItems(live)
	c.compareHistory(live)
}

func (c *comparison) compareText(anchor, was, now string) {
	plain := func(text string) string { return strings.TrimRight(strings.ReplaceAll(text, "\r\n", "\n"), "\n") }
	if plain(was) == plain(now) {
		return
	}
	class := Change
	if editedAt, told := c.edits[anchor]; told {
		class = c.dated(editedAt)
	}
	c.note(class, "the text of %s is not what GitHub shows", anchor)
}

func (c *comparison) compareItems(live *model.Record) {
	shown := byAnchor(live)
	// The rules of merging know which items are the same, also after a repository has been renamed.
	merged := merge.Records(c.stored, live)
	for i := range merged.Items {
		it := &merged.Items[i]
		was, now := c.items[it.Anchor], shown[it.Anchor]
		switch {
		case it.Provisional():
		case was == nil:
			c.note(c.classOfMissing(it, live, shown), "%s is not in the archive", describe(it))
		case was.GoneAt == 0 && it.GoneAt != 0 && c.source == model.GraphQL:
			c.note(Change, "GitHub no longer shows %s", describe(it))
		case now != nil && was.GoneAt != 0:
			c.note(Change, "%s is marked as vanished, and GitHub shows it again", describe(it))
		case now != nil && was.Sources.Rank() == model.APIRank:
			c.compareItem(was, now, live)
		}
	}
}

func describe(it *model.Item) string { return fmt.Sprintf("%s (%s)", it.Anchor, it.Kind) }

func (c *comparison) classOfMissing(it *model.Item, live *model.Record, shown map[string]*model.Item) Class {
	read := c.stored.Sources()
	review := shown[model.NewItem(model.Reviewed, it.ReviewID).Anchor]
	switch {
	case read&c.source == 0 && read&it.Kind.Info().ShownBy == 0:
		return Gap
	// A commit's date is not when it was pushed.
	case it.Kind == model.Committed || it.OccurredAt == "":
		return c.undated(live)
	// A review comment is dated when it was drafted, and shown once its review is submitted.
	case review != nil:
		return c.dated(max(it.OccurredAt, review.OccurredAt))
	}
	return c.dated(it.OccurredAt)
}

// compareHistory looks for the earlier texts that GraphQL gives.
func (c *comparison) compareHistory(live *model.Record) {
	type text struct{ anchor, body string }
	have := map[text]bool{}
	for _, r := range c.stored.Revisions {
		have[text{r.Anchor, r.Body}] = true
	}
	for _, r := range live.Revisions {
		if it := c.items[r.Anchor]; have[text{r.Anchor, r.Body}] || it == nil && r.Anchor != model.PullAnchor {
			continue
		}
		class := c.dated(c.edits[r.Anchor])
		if c.stored.Sources()&model.GraphQL == 0 {
			class = Gap
		}
		c.note(class, "an earlier text of %s is not in the archive", r.Anchor)
	}
}
