package model

import "slices"

// Snapshot is what one source showed of one pull request at one moment.
type Snapshot struct {
	Source Source
	// ReadAt is by GitHub's clock. For a file it is the latest moment that the content proves.
	ReadAt Instant
	Live   bool // read from GitHub just now, and so newer than anything archived
	Whole  bool // every list was read to its end
	Flawed bool // the source withheld or failed to show some item
	Alone  bool // no other timeline shared its requests
	Lists  List // those that it gives, if its source is one of the Fragments

	Repo      Repo
	Pull      Pull
	Items     []Item // in GitHub's order
	Revisions []Revision
	Gaps      []Gap
}

// Revision is an earlier text.
type Revision struct {
	Anchor    string // of its item, or PullAnchor
	Kind      Kind
	ID        int64
	Subject   string
	Body      string
	TitleOnly bool // an earlier title, in Subject, that no renamed event holds
	WrittenAt Time
	Editor    Account
	Observed  bool // set by the store if the revision comes from comparing reads, not from GitHub's edit history
}

// GapReason says why an archive falls short.
type GapReason string

// The reasons.
const (
	GapUnread      GapReason = "unread"      // due to be read
	GapUnfinished  GapReason = "unfinished"  // a sync of the repository began and has not ended
	GapFailed      GapReason = "failed"      // reading was tried and failed
	GapPartial     GapReason = "partial"     // only part of the repository was asked for
	GapUnavailable GapReason = "unavailable" // GitHub no longer serves the repository to us
	GapScope       GapReason = "scope"       // the token lacks a scope
	GapForbidden   GapReason = "forbidden"   // GitHub withheld something from the token
	GapShort       GapReason = "short"       // a list has fewer entries than its own count, or could not be read
	GapCapped      GapReason = "capped"      // GitHub lists no more than so many
	GapSource      GapReason = "source"      // the source does not show it
	GapHidden      GapReason = "hidden"      // a page leaves items out
	GapRolledUp    GapReason = "rolled_up"   // a page shows several events as one
	GapAttachment  GapReason = "attachment"  // an upload could not be had
	GapCode        GapReason = "code"        // git could not give a commit, or the repository
	GapPushes      GapReason = "pushes"      // GitHub did not give the pushes of a branch
	GapRules       GapReason = "rules"       // GitHub did not give the rules of a branch
	GapIssues      GapReason = "issues"      // GitHub did not give the issues that pull requests close
	GapMissing     GapReason = "missing"     // no source has given all of some list
	GapStale       GapReason = "stale"       // a page is ahead of the last API read
)

// Gap is one place where a pull request's record falls short.
type Gap struct {
	Reason GapReason
	Detail string
	// If Field is set, the gap closes once another source speaks of that field
	// of the item at Anchor, or of the pull request when Anchor is PullAnchor.
	Anchor string
	Field  Field
	Source Source // set by the store
}

// LatestTime is the last moment that the snapshot's content proves had passed.
// Commit dates are left out, because their authors can set them freely.
func (s *Snapshot) LatestTime() Time {
	p := &s.Pull
	latest := max(p.CreatedAt, p.UpdatedAt, p.EditedAt, p.ClosedAt, p.MergedAt)
	for i := range s.Items {
		if it := &s.Items[i]; it.Kind != Committed {
			latest = max(latest, it.Earliest(), it.EditedAt)
		}
	}
	return latest
}

var pullFields, itemFields = allFields(PullSlots), allFields(ItemSlots)

// Record turns the snapshot into the record of a pull request that only it has seen.
func (s *Snapshot) Record() *Record {
	rank := s.Source.Rank()
	r := &Record{
		Repo: s.Repo, Pull: s.Pull, Revisions: slices.Clone(s.Revisions), Gaps: slices.Clone(s.Gaps),
		Reads: []Read{s.read()},
	}
	r.Pull.Origin[rank], r.Pull.Silent = Claim{pullFields &^ s.Pull.Silent &^ s.Pull.lost(), s.ReadAt}, 0

	if r.Pull.Checks != "" {
		r.Pull.ChecksHead = r.Pull.HeadSHA
	}
	// A file is dated by its last item, so only one with all its items shows that the head was there by then.
	if s.Pull.State == Open && s.Pull.HeadSHA != "" && rank == APIRank && (s.Live || s.Whole || s.Source == Events) {
		r.SeenHeads = []SeenHead{{s.Pull.HeadSHA, s.ReadAt, s.ReadAt, s.LatestTime()}}
	}
	r.Items = make([]Item, 0, len(s.Items))
	seen := make(map[string]bool, len(s.Items))
	for _, it := range s.Items {
		// An item can come twice when a list changes between two of its pages.
		if seen[it.Anchor] {
			continue
		}
		seen[it.Anchor] = true
		it.Sources = s.Source
		it.Origin[rank], it.Silent = Claim{itemFields &^ it.Silent &^ it.lost(), s.ReadAt}, 0
		r.Items = append(r.Items, it)
	}
	for i := range r.Gaps {
		r.Gaps[i].Source = s.Source
	}
	r.cleanTexts()
	return r
}

// lost gives the fields that are empty only because GitHub no longer has them. A read is taken to be silent on those.
func (p *Pull) lost() Field {
	lasting := FieldHeadRepo | FieldHeadSHA | FieldBaseSHA
	if p.State == Merged {
		lasting |= FieldMergeSHA | FieldMerged
	}
	return lasting & p.Empty()
}

func (it *Item) lost() Field { return (it.Kind.Info().Lasting | FieldTime) & it.Empty() }

func (s *Snapshot) read() Read {
	read := Read{Source: s.Source, At: s.ReadAt, Lists: s.Lists}
	if s.Whole {
		read.WholeAt = s.ReadAt
	}
	if s.Whole && s.Alone && !s.Flawed && s.Source.ProvesGone() {
		read.ProofAt = s.ReadAt
	}
	return read
}
