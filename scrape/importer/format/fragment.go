package format

import (
	"cmp"
	"slices"
	"strings"

	"github.com/prarchive/prarchive/scrape/rest"
	"github.com/prarchive/prarchive/scrape/source"
	"github.com/prarchive/prarchive/scrape/target"
	"github.com/prarchive/prarchive/store/model"
)

// Other tools' files hold REST's objects of any age, so any of their fields can be missing.

// Fragment is a pull request, or the issue that stands for it.
type Fragment struct {
	rest.Pull
	members source.Rest
	silent  model.Field
}

// needs says, for each field, which JSON member must be there for the field to be known.
var needs = map[model.Field]string{
	model.FieldSubject: "title", model.FieldBody: "body", model.FieldActor: "user", model.FieldDraft: "draft",
	model.FieldClosed: "closed_at",
	model.FieldMerged: "merged_at", model.FieldMilestone: "milestone", model.FieldLabels: "labels",
	model.FieldAssignees: "assignees",
	model.FieldReviewers: "requested_reviewers", model.FieldSize: "changed_files",
	model.FieldDetail: "author_association",
}

// UnmarshalJSON also notes which members there are.
func (o *Fragment) UnmarshalJSON(text []byte) error {
	if err := cmp.Or(source.Decode(text, &o.members), source.Decode(text, &o.Pull)); err != nil {
		return err
	}
	// The cut-down events since October 2025 name the fork only by its address.
	var head struct {
		Repo struct {
			URL string `json:"url"`
		} `json:"repo"`
	}
	if o.Head.Repo.FullName == "" && source.Decode(o.members["head"], &head) == nil {
		o.Head.Repo.FullName = RepoAt(head.Repo.URL).Name
	}
	if o.IsIssue() {
		var inner struct {
			Pull source.Rest `json:"pull_request"`
		}
		if err := source.Decode(text, &inner); err != nil {
			return err
		}
		if merged, ok := inner.Pull["merged_at"]; ok {
			o.members["merged_at"], o.MergedAt = merged, model.ParseTime(strings.Trim(string(merged), `"`))
		}
		o.ID = 0 // It is the issue's.
	}
	for field, member := range needs {
		if !o.Has(member) {
			o.silent |= field
		}
	}
	return nil
}

// Has reports whether the object has a member, even if that is null.
func (o *Fragment) Has(member string) bool { return o.members[member] != nil }

// IsIssue reports whether the object is the issue that stands for a pull request.
func (o *Fragment) IsIssue() bool { return o.members["pull_request"].Kind() == '{' }

// Lists are what a file has of a pull request's conversation.
type Lists struct {
	Events   []rest.Event // with the comments, reviews and commits, as in a timeline
	Comments []rest.Comment
	Accounts []rest.Commit
}

// Snapshot converts an object with its lists. Lacks says what the source does not show.
func (o *Fragment) Snapshot(from model.Source, repo model.Repo, lists Lists, lacks string) *model.Snapshot {
	bundle := rest.Bundle{Pull: &o.Pull, Events: lists.Events, Comments: lists.Comments, Commits: lists.Accounts}
	bundle.Pull.Base.Repo.FullName = repo.Name
	s := bundle.Snapshot(from)
	repo.Visibility = cmp.Or(repo.Visibility, s.Repo.Visibility)
	s.Repo, s.Whole, s.Flawed, s.Gaps = repo, false, false, []model.Gap{{Reason: model.GapSource, Detail: lacks}}
	p := &s.Pull
	// Before 2017, merge_commit_sha can still be the test merge.
	if p.MergedAt < "2017" {
		p.MergeSHA = ""
	}
	const alwaysFilled = model.FieldID | model.FieldState | model.FieldTime | model.FieldUpdated | model.FieldBaseRef |
		model.FieldHeadRef | model.FieldMergeSHA
	p.Silent = o.silent | model.FieldChecks | model.FieldCloses | model.FieldReactions | model.FieldFiles |
		p.Empty()&alwaysFilled
	if !o.Has("merged_by") {
		p.Silent |= model.FieldMergedBy
	}
	Finish(s)
	for _, c := range lists.Comments {
		s.ReadAt = max(s.ReadAt, c.UpdatedAt.Instant())
	}
	return s
}

// Finish puts a snapshot's items in the order of their times, makes them silent on what they lack, takes what a merged
// event tells, and dates the snapshot by its content.
func Finish(s *model.Snapshot) {
	slices.SortStableFunc(s.Items, func(a, b model.Item) int {
		return cmp.Or(cmp.Compare(a.OccurredAt, b.OccurredAt), cmp.Compare(rankInSecond(&a), rankInSecond(&b)),
			cmp.Compare(a.ID, b.ID))
	})
	for i := range s.Items {
		it, p := &s.Items[i], &s.Pull
		it.Silent |= it.Empty() &^ model.FieldActor
		if it.Kind.Info().Text {
			it.Silent &^= model.FieldBody
		}
		if it.Kind == model.MergedEvent {
			// The event can trail the merge.
			p.FieldTimes.Set(model.FieldMerged&p.Empty(), model.Inferred)
			p.State = model.Merged
			p.MergedAt = cmp.Or(p.MergedAt, it.OccurredAt)
			p.MergedBy = cmp.Or(p.MergedBy, it.Actor)
			p.MergeSHA = cmp.Or(p.MergeSHA, it.Subject)
			p.Silent &^= (model.FieldState | model.FieldMerged | model.FieldMergedBy | model.FieldMergeSHA) &^ p.Empty()
		}
	}
	s.ReadAt = max(s.LatestTime(), "1970-01-01T00:00:01Z").Instant()
}

// rankInSecond puts a comment before the close that came with it.
func rankInSecond(it *model.Item) int {
	if it.Kind.IssueEvent() {
		return 1
	}
	return 0
}

// RepoAt reads a repository's name and web host from the address of anything in it, on the web or in the API.
func RepoAt(address string) model.Repo {
	t, _ := target.Parse(address) // What cannot be read names no repository.
	if t.Repo == "" {
		return model.Repo{}
	}
	return model.Repo{Name: t.RepoName(), Host: strings.TrimPrefix(t.Host, "api.")}
}
