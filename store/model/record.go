package model

import (
	"iter"
	"slices"
	"strings"
)

// Read says when one source last read a pull request.
type Read struct {
	Source  Source  `json:"source"`
	At      Instant `json:"at"`
	WholeAt Instant `json:"whole_at,omitzero"` // the last read that reached the end of every list
	ProofAt Instant `json:"proof_at,omitzero"` // the last read that is a Proof
	Lists   List    `json:"lists,omitzero"`    // those that it gave, if it is one of the Fragments
}

// Proof is a complete read of one pull request alone, with no errors. An item that it lacks had been deleted by then.
type Proof struct {
	Source Source  `json:"source"`
	At     Instant `json:"at"`
}

// Wording is one version of a title or a text, with the period in which the sources of one rank showed it.
type Wording struct {
	Anchor      string // that of its item, or PullAnchor
	Field       Field  // FieldBody, or FieldSubject for the pull request's title
	Rank        Rank
	Text        string
	EditedAt    Time // when it was written, if a source said so
	First, Last Instant
}

// Silenced is all that is kept of a forgotten text that gave or withdrew an approval.
type Silenced struct {
	Anchor string
	At     Time
}

// Around is what the repository's own data says about one pull request. It is loaded with a record.
type Around struct {
	HeadPushes []Push // those of its own branch, the oldest first
	// BasePushes are those around its closing, and BaseActivity says whether they are all.
	// Both are only loaded if it was closed without a merge.
	BasePushes   []Push
	BaseActivity Activity
	BranchRules  []BranchRule // every version for its base branch
}

// Record is all that an archive holds of one pull request.
type Record struct {
	Repo      Repo
	Pull      Pull
	Items     []Item // the timeline in order, vanished items in their places, then review comments
	Revisions []Revision
	Gaps      []Gap
	Reads     []Read
	// EarlierProofs are those before each source's last one. They date the deletion of an item that an old file brings.
	EarlierProofs []Proof
	// Wordings are the versions of each text that was seen in more than one. Observed revisions follow from them.
	Wordings []Wording
	// Checks are those of every head that a sync has seen, and CheckReads says when they were read.
	Checks     []Check
	CheckReads []CheckRead
	// SeenHeads date the heads that were pushed without an event.
	SeenHeads []SeenHead
	// Silenced are the forgotten texts that gave or withdrew an approval.
	Silenced []Silenced
	// Comparisons, Found and Findings come from git. They are loaded with a record, but saved by themselves.
	Comparisons []Comparison
	Found       Found
	Findings    []Finding
	Around      Around
	// FormerNames are the other names that its repository has had.
	FormerNames []string
	// Rules are those of the archive for its repository. What is derived from a record depends on them.
	Rules RepoRules
}

// HasName reports whether the record's repository has or had a name. In the record's own texts such a name stands for
// that repository, even if another has taken it since.
func (r *Record) HasName(name string) bool {
	return strings.EqualFold(name, r.Repo.Name) ||
		slices.ContainsFunc(r.FormerNames, func(former string) bool { return strings.EqualFold(name, former) })
}

// Ref names the record's pull request.
func (r *Record) Ref() Ref { return Ref{r.Repo.Name, r.Pull.Number} }

// Item finds the item at anchor, or gives nil.
func (r *Record) Item(anchor string) *Item {
	if i := slices.IndexFunc(r.Items, func(it Item) bool { return it.Anchor == anchor }); i >= 0 {
		return &r.Items[i]
	}
	return nil
}

// Standing yields the items of some kinds that have not vanished.
func (r *Record) Standing(kinds ...Kind) iter.Seq[*Item] {
	return func(yield func(*Item) bool) {
		for i := range r.Items {
			if it := &r.Items[i]; it.GoneAt == 0 && slices.Contains(kinds, it.Kind) && !yield(it) {
				return
			}
		}
	}
}

// ByAnother reports whether a person other than the author did something. If both accounts are deleted, that is only
// sure of an approval or a change request, which GitHub does not let authors give on their own work.
func (r *Record) ByAnother(it *Item) bool {
	actor, author := it.Who(), r.Pull.Who()
	if actor.Login == "" && author.Login == "" {
		return it.Kind == Reviewed && it.Subject != ReviewCommented && it.Subject != ""
	}
	return !r.Rules.IsBot(actor) && !actor.Is(author) && it.Origin.Knows(FieldActor)
}

// Sources is the set of sources that have read the pull request.
func (r *Record) Sources() Source {
	var all Source
	for _, read := range r.Reads {
		all |= read.Source
	}
	return all
}

// LastRead is the latest read by any of the given sources.
func (r *Record) LastRead(sources Source) Instant {
	var last Instant
	for _, read := range r.Reads {
		if read.Source&sources != 0 {
			last = max(last, read.At)
		}
	}
	return last
}

// LastAPIRead gives the latest read by a source of the API's rank, or 0 if there was none.
func (r *Record) LastAPIRead() Instant { return r.LastRead(APIRank.Sources()) }

// TitleAt is the title that the pull request had at a moment.
func (r *Record) TitleAt(at Time) string {
	for i := range r.Items {
		if it := &r.Items[i]; it.Kind == Renamed && it.OccurredAt > at && it.Prior != "" {
			return it.Prior
		}
	}
	return r.Pull.Title
}

// CleanText makes a text storable: SQLite's functions stop at a NUL, and other programs refuse invalid UTF-8.
func CleanText(text string) string {
	return strings.ReplaceAll(strings.ToValidUTF8(text, "\ufffd"), "\x00", "\ufffd")
}

func (r *Record) cleanTexts() {
	clean := func(texts ...*string) {
		for _, text := range texts {
			*text = CleanText(*text)
		}
	}
	p := &r.Pull
	p.Labels, p.Files = slices.Clone(p.Labels), slices.Clone(p.Files)
	clean(&p.Title, &p.Body, &p.Milestone, &p.BaseRef, &p.HeadRef)
	for i := range p.Labels {
		clean(&p.Labels[i].Name)
	}
	for i := range p.Files {
		clean(&p.Files[i].Path)
	}
	for i := range r.Items {
		it := &r.Items[i]
		clean(&it.Anchor, &it.Subject, &it.Body, &it.Prior, &it.Path, &it.Hunk)
	}
	for i := range r.Revisions {
		clean(&r.Revisions[i].Subject, &r.Revisions[i].Body)
	}
}
