// Package story arranges a pull request's record for reading: for show, for the Markdown export and for the web pages.
package story

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/prarchive/prarchive/store/backport"
	"github.com/prarchive/prarchive/store/derive"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/revert"
)

// Story is a pull request as it stands, or as it stood. Its JSON is the output of show --json.
type Story struct {
	model.Ref
	URL       string     `json:"url"`
	At        model.Time `json:"at,omitzero"` // the moment that it is told for, if that is not now
	Title     string     `json:"title"`
	State     string     `json:"state"` // draft, open, closed, merged, or "" if not known
	Author    string     `json:"author"`
	CreatedAt model.Time `json:"created_at"`
	MergedAt  model.Time `json:"merged_at,omitzero"`
	MergedBy  string     `json:"merged_by,omitzero"`
	MergeSHA  string     `json:"merge_sha,omitzero"`
	GoneAt    model.Time `json:"gone_at,omitzero"`
	BaseRef   string     `json:"base_ref"`
	HeadRef   string     `json:"head_ref"`
	Labels    []string   `json:"labels"`
	Milestone string     `json:"milestone"`
	Size      *Size      `json:"size,omitzero"` // left out for a moment in the past
	Text
	Timeline []Entry       `json:"timeline"`
	Reverted bool          `json:"reverted"`
	Reverts  []revert.Link `json:"reverts"`
	Gaps     []string      `json:"gaps"`

	Checks        []HeadChecks       `json:"checks"`
	ChecksAtMerge string             `json:"checks_at_merge,omitzero"`
	Attachments   []Attachment       `json:"attachments"`
	Head          string             `json:"head_sha,omitzero"` // at the story's moment, or at the landing
	Landing       *Landing           `json:"landing,omitzero"`
	Approvals     []Approval         `json:"approvals"`
	Pushes        []Push             `json:"pushes,omitzero"`
	Closes        []Issue            `json:"closes"`
	Backports     []backport.Outcome `json:"backports"`

	ID         int64             `json:"-"`
	Unsure     Unsure            `json:"-"`
	Phases     []derive.Phase    `json:"-"` // up to the story's moment
	Base       string            `json:"-"` // the commit that the Patches start from
	PatchedSHA string            `json:"-"` // the one that they lead to
	Hidden     []string          `json:"-"` // those of the gaps that say what a page has hidden
	Host       string            `json:"-"`
	States     []derive.Span     `json:"-"`
	Metrics    derive.Metrics    `json:"-"`
	Audit      derive.Audit      `json:"-"`
	Files      []model.File      `json:"-"`
	Patches    []model.Patch     `json:"-"`
	Interdiffs []model.Interdiff `json:"-"`
	ReadAt     model.Time        `json:"-"`

	lastHead      string
	uncounted     []derive.Uncounted
	patchesAreOld bool                    // they are of an earlier head, since those of the last could not be had
	uploads       map[string]model.Upload // by address
	notPassed     []string                // the checks that had not passed at the landing
}

// Size is the extent of the diff.
type Size struct {
	Additions int `json:"additions"`
	Deletions int `json:"deletions"`
	Files     int `json:"changed_files"`
}

// ErrTooEarly means that the pull request did not exist yet.
var ErrTooEarly = errors.New("was not opened until")

// builder is a record with the moment for which its story is wanted.
type builder struct {
	*model.Record
	facts     *derive.Facts
	at        model.Time
	reviews   derive.Reviews
	earlier   map[string][]Wording  // by anchor
	lastHeads map[model.Kind]string // what the last force-push of each kind so far has brought
}

func newBuilder(r *model.Record, at model.Time) builder {
	t := builder{r, derive.From(r), at, derive.ReviewsOf(r), map[string][]Wording{}, map[model.Kind]string{}}
	for _, revision := range r.Revisions {
		if !revision.TitleOnly {
			t.earlier[revision.Anchor] = append(t.earlier[revision.Anchor], Wording{
				revision.Body, revision.WrittenAt, revision.Editor.Login,
			})
		}
	}
	return t
}

// Tell arranges a record as it stood at a moment, or as it stands if that is "".
func Tell(r *model.Record, chain []revert.Link, at model.Time) (*Story, error) {
	p, t := &r.Pull, newBuilder(r, cmp.Or(at, model.EndOfTime))
	if t.at < p.CreatedAt {
		return nil, fmt.Errorf("%s %w %s", r.Ref(), ErrTooEarly, p.CreatedAt)
	}
	s := &Story{
		Ref: r.Ref(), At: at, Title: r.TitleAt(t.at), Author: t.name(p.Author, p.Origin), CreatedAt: p.CreatedAt,
		BaseRef: t.base(), HeadRef: p.HeadRef,
		Text: t.description(), Timeline: t.timeline(), GoneAt: t.past(p.GoneAt.Time()),
		lastHead: p.HeadSHA, Host: t.host(), Checks: t.checks(), Metrics: t.facts.Metrics,
		ReadAt: r.LastRead(r.Sources()).Time(), ID: p.ID, Unsure: t.unsure(), Phases: derive.Phases(t.facts, t.at),
	}
	s.URL = s.PullURL(s.Host, "")
	t.addSpans(s)
	if s.State == string(model.Merged) {
		s.MergedAt, s.MergedBy, s.MergeSHA = p.MergedAt, p.MergedBy.Login, p.MergeSHA
	}
	t.addEvidence(s)
	t.markPushedLater(s)
	if at == "" && p.Origin.Knows(model.FieldSize) {
		s.Size, s.Files = &Size{p.Size.Additions, p.Size.Deletions, p.Size.Files}, p.Files
	}
	s.Reverts = slices.DeleteFunc(chain, func(l revert.Link) bool { return l.At > t.at })
	s.Reverted = reverted(s.Reverts, s.Ref, at == "", len(chain))
	for _, gap := range r.Gaps {
		if gap.Reason == model.GapHidden {
			s.Hidden = append(s.Hidden, gap.Detail)
		}
		if !slices.Contains(s.Gaps, gap.Detail) {
			s.Gaps = append(s.Gaps, gap.Detail)
		}
	}
	return s, nil
}

// reverted reports whether a pull request was reverted. For the present, the links already say which of them stand. For
// the past, it follows the links that existed then, to a bounded depth.
func reverted(links []revert.Link, ref model.Ref, now bool, depth int) bool {
	return slices.ContainsFunc(links, func(l revert.Link) bool {
		if l.Of != ref || now {
			return l.Of == ref && l.Standing
		}
		return l.Landed && l.Extent != model.ExtentPart &&
			(depth == 0 || !reverted(links, l.By, false, min(depth, 8)-1))
	})
}

func (t builder) host() string { return cmp.Or(t.Repo.Host, model.PublicHost) }

// past gives a time if it has come, and otherwise "".
func (t builder) past(at model.Time) model.Time {
	if at > t.at {
		return ""
	}
	return at
}

// name gives "ghost" for a deleted account, and "" for one that no source has shown.
func (t builder) name(account model.Account, origin model.Origin) string {
	if account.Login == "" && !origin.Knows(model.FieldActor) {
		return ""
	}
	return account.Name()
}

func (t builder) base() string {
	for i := range t.Items {
		if it := &t.Items[i]; it.Kind == model.BaseChanged && it.OccurredAt > t.at && it.Prior != "" {
			return it.Prior
		}
	}
	return t.Pull.BaseRef
}

func (t builder) addSpans(s *Story) {
	for _, span := range t.facts.Spans {
		if span.Sort == derive.StateSpan && span.Start <= t.at {
			span.End = t.past(span.End)
			s.States = append(s.States, span)
		}
		switch {
		case !span.Holds(t.at):
		case span.Sort == derive.LabelSpan:
			s.Labels = append(s.Labels, span.Name)
		case span.Sort == derive.MilestoneSpan:
			s.Milestone = span.Name
		case span.Sort == derive.StateSpan && t.Pull.State != "":
			s.State = span.Name
		}
	}
	slices.Sort(s.Labels)
}
