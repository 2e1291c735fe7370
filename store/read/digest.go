package read

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/dataset"
	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/rows"
)

// Digest is what a run, or the time since some moment, has brought. Each list has the latest first.
type Digest struct {
	Host        string     `json:"host"`
	Since       model.Time `json:"since,omitzero"`
	Run         *store.Run `json:"run,omitzero"` // the last one, if no time was given
	Opened      []News     `json:"opened"`
	Landed      []News     `json:"landed"`
	Reverted    []News     `json:"reverted"`
	ForcePushed []News     `json:"force_pushed_after_approval"`
	Edited      []News     `json:"edited"`
	Deleted     []News     `json:"deleted"`
}

// News is one thing in a Digest.
type News struct {
	model.Ref
	What        string     `json:"-"`
	Title       string     `json:"title"`
	At          model.Time `json:"occurred_at"`
	FirstSeenAt model.Time `json:"first_seen_at,omitzero"` // the start of the run that brought it
	Actor       string     `json:"actor,omitzero"`         // for an edit or a deletion, who wrote the text
	// Detail is who approved, what reverted it, or with history the start of the text that is gone.
	Detail  string `json:"detail,omitzero"`
	Verdict string `json:"verdict,omitzero"`
	Checks  string `json:"checks_at_merge,omitzero"`
}

// Digest tells what the time since sel.Since has brought to the selected repositories, or with no time what the last run did.
// Only with history does it quote what was edited away or deleted.
func (a *Archive) Digest(ctx context.Context, sel Selection, history bool) (Digest, error) {
	return store.Ask(ctx, a.Reader, func(c *db.Conn) (d Digest, err error) {
		whole, _, err := sel.resolve(c)
		if err != nil {
			return d, err
		}
		if d.Host, err = rows.Host(c); err != nil {
			return d, err
		}
		runs, err := lastRuns(c)
		var found []dataset.NewsItem
		switch d.Host, d.Since = cmp.Or(d.Host, "github.com"), sel.Since; {
		case err != nil:
		case d.Since != "":
			found, err = dataset.NewsSince(c, d.Since, whole, history)
		case len(runs) > 0:
			d.Run = &runs[0]
			found, err = dataset.NewsOfRun(c, d.Run.ID, whole, history)
		}
		lists := map[string]*[]News{
			"opened": &d.Opened, "landed": &d.Landed, "reverted": &d.Reverted, "force_pushed": &d.ForcePushed, "edited": &d.Edited, "deleted": &d.Deleted,
		}
		for _, item := range found {
			*lists[item.What] = append(*lists[item.What], News(item))
		}
		return d, err
	})
}

// Section is a part of a Digest, for a reader.
type Section struct {
	Heading string
	News    []News
}

// Sections gives the parts that are not empty, with what needs a look first.
func (d Digest) Sections() []Section {
	var approved, others []News
	for _, n := range d.Landed {
		if n.Verdict == "approved" && n.Checks != model.CheckFailure {
			approved = append(approved, n)
		} else {
			others = append(others, n)
		}
	}
	return slices.DeleteFunc([]Section{
		{"Landed without approval, or with failed checks", others}, {"Reverted", d.Reverted}, {"Force-pushed after approval", d.ForcePushed},
		{"Landed with approval", approved}, {"Opened", d.Opened}, {"Edited", d.Edited}, {"Deleted", d.Deleted},
	}, func(s Section) bool { return len(s.News) == 0 })
}

// Remark sums up who did it and how.
func (n News) Remark() string {
	var parts []string
	add := func(before, value string) {
		if value != "" {
			parts = append(parts, before+value)
		}
	}
	switch n.What {
	case "landed":
		add("by ", n.Actor)
		add("", strings.ReplaceAll(n.Verdict, "_", " "))
		if n.Detail != "" {
			parts[len(parts)-1] += " (" + n.Detail + ")"
		}
		add("checks: ", n.Checks)
	case "edited", "deleted":
		add("written by ", n.Actor)
		add("was: ", strings.Join(strings.Fields(n.Detail), " "))
	default:
		add("by ", n.Actor)
		add("", n.Detail)
	}
	return strings.Join(parts, "; ")
}
