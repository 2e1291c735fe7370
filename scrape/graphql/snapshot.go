package graphql

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/prarchive/prarchive/scrape/source"
	"github.com/prarchive/prarchive/store/model"
)

// snapshot converts a finished job. It can be called only once.
func (j *job) snapshot(repo model.Repo, f *fragmentSet) *model.Snapshot {
	denied := f.denied
	s := &model.Snapshot{
		Source: model.GraphQL, ReadAt: j.at, Live: true, Whole: true, Alone: !j.shared, Flawed: j.flawed,
		Repo: repo, Pull: j.pull.convert(), Gaps: slices.Clone(j.gaps),
	}
	s.Pull.Silent, s.Items = j.withheld, make([]model.Item, 0, len(j.pull.Timeline.Nodes))
	for _, short := range j.shortfalls() {
		short.AddTo(s)
	}
	for position, n := range j.pull.Timeline.Nodes {
		if n != nil && n.withheld == "" {
			n.withheld = f.refusedOf(n)
		}
		addItem(s, n, position, denied)
	}
	for t := range j.pull.Threads.all {
		s.Items = t.appendItems(s.Items)
	}
	for id, t := range j.texts {
		s.Revisions = append(s.Revisions, t.revisions(id)...)
	}
	if slices.ContainsFunc(s.Pull.Reviewers, func(a model.Account) bool { return a.Login == "" }) &&
		denied.scopeOf("Team") != "" {
		s.Gaps = append(s.Gaps, scopeGap(denied.scopeOf("Team"), "the names of teams", model.PullAnchor, 0))
	}
	if denied.refused["PullRequest.statusCheckRollup"] {
		s.Pull.Silent |= model.FieldChecks
	}
	source.AddCapGaps(s, j.pull.Commits.TotalCount, true)
	return s
}

// addItem adds a timeline node to a snapshot, with a gap for whatever GitHub withheld of it.
func addItem(s *model.Snapshot, n *itemNode, position int, denied *denials) {
	if n == nil {
		s.Flawed = true
		s.Gaps = append(s.Gaps, model.Gap{
			Reason: model.GapForbidden, Detail: "GitHub withholds a timeline item from this token",
		})
		return
	}
	if n.kind == model.CommitCommented {
		s.Items = append(s.Items, n.commitComments()...)
		return
	}
	started, ok := n.start(position)
	if !ok {
		return
	}
	s.Items = append(s.Items, started)
	it := &s.Items[len(s.Items)-1]
	n.complete(it)
	switch {
	case len(denied.scopes) > 0 && it.OccurredAt == "" && denied.scopeOf(n.Type) != "":
		it.Silent = it.Empty()
		s.Gaps = append(s.Gaps, scopeGap(denied.scopeOf(n.Type), "project events", it.Anchor, model.FieldTime))
	case it.Subject == "" && n.RequestedReviewer != nil && denied.scopeOf(n.RequestedReviewer.Type) != "":
		s.Gaps = append(s.Gaps,
			scopeGap(denied.scopeOf(n.RequestedReviewer.Type), "the names of teams", it.Anchor, model.FieldSubject))
	case n.withheld != "":
		it.Silent |= it.Empty()
		s.Gaps = append(s.Gaps, model.Gap{
			Reason: model.GapForbidden, Anchor: it.Anchor, Field: it.Silent & (model.FieldTime | model.FieldSubject),
			Detail: fmt.Sprintf("GitHub withholds part of a %s event: %s", it.Kind, n.withheld),
		})
		// Without its source or its hash it cannot be matched with what is archived.
		s.Flawed = s.Flawed || !it.Kind.IssueEvent()
	}
}

func scopeGap(scope, what, anchor string, field model.Field) model.Gap {
	return model.Gap{
		Reason: model.GapScope, Anchor: anchor, Field: field,
		Detail: fmt.Sprintf("%s need a token with the %s scope", what, scope),
	}
}

func (p *pullNode) convert() model.Pull {
	pull := model.Pull{
		Number: p.Number, ID: source.DatabaseID(p.ID), Title: p.Title, Body: p.Body, EditedAt: p.LastEditedAt,
		State: model.State(strings.ToLower(p.State)), Draft: p.IsDraft, Author: p.Author.account(),
		CreatedAt: p.CreatedAt, UpdatedAt: p.UpdatedAt, ClosedAt: p.ClosedAt, MergedAt: p.MergedAt,
		MergedBy: p.MergedBy.account(),
		BaseRef:  p.BaseRefName, BaseSHA: p.BaseRefOID, HeadRepo: p.HeadRepository.NameWithOwner,
		HeadRef:   p.HeadRefName,
		HeadSHA:   p.HeadRefOID,
		Milestone: p.Milestone.Title, Checks: p.checksState(), Reactions: p.Reactions.counts(),
		Size: model.Size{Additions: p.Additions, Deletions: p.Deletions, Files: p.ChangedFiles},
		Detail: source.Detail(&source.PullDetail{
			Association: p.Association, Locked: p.Locked, EditedBy: p.Editor.account().Login,
		}),
	}
	if pull.State == model.Merged {
		pull.MergeSHA = p.MergeCommit.OID
	}
	for l := range p.Labels.all {
		pull.Labels = append(pull.Labels, model.Label{ID: source.DatabaseID(l.ID), Name: l.Name})
	}
	for f := range p.Files.all {
		pull.Files = append(pull.Files, model.File(*f))
	}
	for a := range p.Assignees.all {
		pull.Assignees = append(pull.Assignees, a.account())
	}
	for r := range p.Requests.all {
		if reviewer := r.Reviewer.account(); reviewer != (model.Account{}) {
			pull.Reviewers = append(pull.Reviewers, reviewer)
		}
	}
	for issue := range p.Closes.all {
		pull.Closes = append(pull.Closes, issue.ref())
	}
	return pull
}

func (p *pullNode) checksState() string {
	state := p.Rollup.State
	for head := range p.Head.all {
		state = cmp.Or(state, head.Commit.Rollup.State)
	}
	return strings.ToLower(state)
}

// watch gives the digest of a model.Watch.
func (p *pullNode) watch() string {
	parts := []string{p.checksState()}
	for t := range p.Threads.all {
		parts = append(parts, strconv.FormatBool(t.IsResolved))
	}
	return source.Fingerprint(model.GraphQL, parts...)
}

// revisions turns GitHub's edit history, which runs from the current text back to the first, into earlier texts.
func (t *text) revisions(of textID) []model.Revision {
	var earlier []model.Revision
	for i, e := range t.edits.Nodes {
		if e != nil && e.Diff != nil && e.DeletedAt == "" && (i > 0 || *e.Diff != t.Body) {
			earlier = append(earlier, model.Revision{
				Anchor: of.anchor, Kind: of.kind, ID: of.id, Body: *e.Diff, WrittenAt: e.EditedAt,
				Editor: e.Editor.account(),
			})
		}
	}
	return earlier
}
