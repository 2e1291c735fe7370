package demo

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"time"

	"github.com/prarchive/prarchive/scrape/source"
	"github.com/prarchive/prarchive/store/derive"
	"github.com/prarchive/prarchive/store/model"
)

// Clock gives out times and ids. Stories that share one happen in one repository's order.
type Clock struct {
	Now    model.Time
	LastID int64
}

// Story writes a pull request step by step, keeping its state and its events in line.
type Story struct {
	*Clock
	Pull    model.Pull
	Items   []model.Item
	Earlier []model.Revision // the texts that Edit has replaced
	Checks  []model.Check
}

// Open starts a story with a clock of its own.
func Open(number int, author model.Account, at model.Time, title, body string) *Story {
	return (&Clock{at, 5_000_000_000 + int64(number)*1000}).Open(number, author, title, body)
}

// Open starts a story with its first commit.
func (c *Clock) Open(number int, author model.Account, title, body string) *Story {
	s := &Story{Clock: c, Pull: model.Pull{
		Number: number, ID: 4_000_000_000 + int64(number), Title: title, Body: body, State: model.Open, Author: author,
		CreatedAt: c.Now, UpdatedAt: c.Now,
		BaseRef: "main", BaseSHA: Hash("main"), HeadRepo: Repo.Name, HeadRef: fmt.Sprintf("topic-%d", number),
		Checks: "success",
	}}
	return s.Touch("src/lantern.go", 12, 3).Commit(author, title)
}

// Hash makes up a commit hash.
func Hash(seed string) string { return fmt.Sprintf("%.20x", sha256.Sum256([]byte(seed))) }

// After lets hours pass.
func (s *Story) After(hours float64) *Story {
	s.Now = s.Now.Add(time.Duration(hours * float64(time.Hour)))
	return s
}

// Touch sets the changed file.
func (s *Story) Touch(path string, additions, deletions int) *Story {
	s.Pull.Files = []model.File{{Path: path, Additions: additions, Deletions: deletions}}
	s.Pull.Size = model.Size{Additions: additions, Deletions: deletions, Files: 1}
	return s
}

func (s *Story) add(it model.Item, by model.Account) *model.Item {
	it.OccurredAt, it.Actor = s.Now, by
	s.Items = append(s.Items, it)
	// As on GitHub, a reference leaves updated_at alone.
	if it.Kind != model.Referenced && it.Kind != model.CrossReferenced {
		s.Pull.UpdatedAt = s.Now
	}
	return s.Last()
}

func (s *Story) numbered(kind model.Kind, by model.Account) *model.Item {
	s.LastID++
	return s.add(model.NewItem(kind, s.LastID), by)
}

// Last is the latest item.
func (s *Story) Last() *model.Item { return &s.Items[len(s.Items)-1] }

// Event adds an event, and applies it to the pull request.
func (s *Story) Event(kind model.Kind, by model.Account, subject string) *Story {
	it, p := s.numbered(kind, by), &s.Pull
	it.Subject = subject
	switch kind {
	case model.Labeled:
		p.Labels = append(p.Labels, model.Label{Name: subject})
	case model.Unlabeled:
		p.Labels = slices.DeleteFunc(p.Labels, func(l model.Label) bool { return l.Name == subject })
	case model.Milestoned:
		p.Milestone = subject
	case model.Demilestoned:
		p.Milestone = ""
	case model.Renamed:
		it.Prior, p.Title = p.Title, subject
	case model.ReadyForReview, model.ConvertToDraft:
		p.Draft = kind == model.ConvertToDraft
	case model.ClosedEvent:
		p.State, p.ClosedAt = model.Closed, s.Now
	case model.Reopened:
		p.State, p.ClosedAt = model.Open, ""
	}
	return s
}

// Ask requests a review.
func (s *Story) Ask(by, reviewer model.Account) *Story {
	s.Event(model.ReviewRequested, by, reviewer.Login).Last().TargetID = reviewer.ID
	s.Pull.Reviewers = append(s.Pull.Reviewers, reviewer)
	return s
}

// Commit pushes a commit.
func (s *Story) Commit(by model.Account, message string) *Story {
	s.LastID++
	s.Pull.HeadSHA = Hash(fmt.Sprint(s.LastID))
	person := model.GitPerson{Name: by.Login, Date: s.Now}
	it := s.add(model.NewCommit(s.Pull.HeadSHA), by)
	it.Body = message
	it.Committer = by
	it.Detail = source.Detail(&model.CommitDetail{Author: person, Committer: person})
	return s
}

// ForcePush replaces all commits with one.
func (s *Story) ForcePush(by model.Account, message string) *Story {
	before := s.Pull.HeadSHA
	s.Items = slices.DeleteFunc(s.Items, func(it model.Item) bool { return it.Kind == model.Committed })
	s.Commit(by, message).Event(model.ForcePushed, by, s.Pull.HeadSHA).Last().Prior = before
	return s
}

// Comment adds a comment.
func (s *Story) Comment(by model.Account, body string) *Story {
	s.numbered(model.Commented, by).Body = body
	return s
}

// Review adds a review of the head.
func (s *Story) Review(by model.Account, state, body string) *Story {
	it := s.numbered(model.Reviewed, by)
	it.Subject, it.Body, it.SHA = state, body, s.Pull.HeadSHA
	s.Pull.Reviewers = slices.DeleteFunc(s.Pull.Reviewers, by.Is)
	return s
}

// As gives the latest comment or review the association that its author has with the repository, such as MEMBER.
func (s *Story) As(association string) *Story {
	s.Last().Detail = source.CommentDetail{Association: association}.Encode()
	return s
}

// Land closes the pull request with a commit, as a merge bot does.
func (s *Story) Land(by model.Account, message string) *Story {
	s.Event(model.ClosedEvent, by, "").Last().Detail = fmt.Sprintf(
		`{"closer":{"__typename":"Commit","oid":%q,"message":%q}}`, MergeHash(s.Pull.Number), message)
	return s
}

// Dismiss dismisses an account's latest review.
func (s *Story) Dismiss(by, reviewer model.Account) *Story {
	review := s.latest(func(it model.Item) bool { return it.Kind == model.Reviewed && it.Actor.Is(reviewer) })
	id, state := review.ID, review.Subject
	review.Subject = model.Dismissed
	it := s.numbered(model.ReviewDismissed, by)
	it.TargetID, it.Prior = id, state
	return s
}

func (s *Story) latest(matches func(model.Item) bool) *model.Item {
	for i, it := range slices.Backward(s.Items) {
		if matches(it) {
			return &s.Items[i]
		}
	}
	panic("the story has no such item")
}

// Thread starts a thread in the latest review.
func (s *Story) Thread(hunk, body string, resolved bool) *Story {
	review := *s.latest(func(it model.Item) bool { return it.Kind == model.Reviewed })
	it := s.numbered(model.ReviewComment, review.Actor)
	it.ReviewID, it.ThreadID, it.SHA, it.Path, it.Line = review.ID, it.ID, review.SHA, s.Pull.Files[0].Path, 42
	it.Hunk, it.Body, it.Resolved = hunk, body, resolved
	return s
}

// Reply answers the latest thread.
func (s *Story) Reply(by model.Account, body string) *Story {
	first := *s.latest(func(it model.Item) bool { return it.Kind == model.ReviewComment })
	it := s.numbered(model.ReviewComment, by)
	it.ThreadID = first.ThreadID
	it.SHA = first.SHA
	it.Path = first.Path
	it.Line = first.Line
	it.Hunk = first.Hunk
	it.Resolved = first.Resolved
	it.Body = body
	return s
}

// Edit changes the text that is now from.
func (s *Story) Edit(from, to string) *Story {
	p := &s.Pull
	if p.Body == from {
		s.Earlier = append(s.Earlier, model.Revision{
			Anchor: model.PullAnchor, Body: from, WrittenAt: cmp.Or(p.EditedAt, p.CreatedAt),
		})
		p.Body, p.EditedAt, p.UpdatedAt = to, s.Now, s.Now
		return s
	}
	it := s.latest(func(it model.Item) bool { return it.Body == from })
	s.Earlier = append(s.Earlier, model.Revision{
		Anchor: it.Anchor, Body: from, WrittenAt: cmp.Or(it.EditedAt, it.OccurredAt),
	})
	it.Body, it.EditedAt = to, s.Now
	if it.Kind != model.ReviewComment {
		p.UpdatedAt = s.Now
	}
	return s
}

// Delete removes the item with this text.
func (s *Story) Delete(body string) *Story {
	s.Items = slices.DeleteFunc(s.Items, func(it model.Item) bool { return it.Body == body })
	return s
}

// MentionedIn adds a cross-reference from another pull request of the repository.
func (s *Story) MentionedIn(by model.Account, number int, title string) *Story {
	s.add(model.NewCrossReference(model.Ref{Repo: Repo.Name, Number: number}), by).
		Detail = source.Detail(&model.ReferenceDetail{Title: title, PullRequest: true})
	return s
}

// Check starts a check run on the head. Unless its state is pending, it ends six minutes later,
// and so much time passes.
func (s *Story) Check(name, state string) *Story {
	s.LastID++
	c := model.Check{
		SHA: s.Pull.HeadSHA, Kind: model.CheckRun, ID: s.LastID, Name: name, App: model.ActionsApp, Workflow: "CI",
		Event: "pull_request", Suite: s.Pull.ID,
		State: state, StartedAt: s.Now,
	}
	if state != model.CheckPending {
		c.CompletedAt = s.After(0.1).Now
	}
	s.Checks = append(s.Checks, c)
	s.Pull.Checks = derive.CheckState(&model.Record{
		Checks: s.Checks, CheckReads: []model.CheckRead{{SHA: c.SHA, WholeAt: 1}},
	}, c.SHA, model.EndOfTime)
	return s
}

// MergeHash is the hash that Merge gives a pull request.
func MergeHash(number int) string { return Hash(fmt.Sprint("merge ", number)) }

// Merge merges the pull request.
func (s *Story) Merge(by model.Account) *Story {
	p := &s.Pull
	s.Event(model.MergedEvent, by, MergeHash(p.Number)).Event(model.ClosedEvent, by, "")
	p.State, p.MergedAt, p.MergedBy, p.MergeSHA = model.Merged, s.Now, by, MergeHash(p.Number)
	return s
}

// Snapshot is a whole read of the pull request, a minute after the story's present.
func (s *Story) Snapshot() *model.Snapshot {
	pull := s.Pull
	pull.Labels, pull.Reviewers = slices.Clone(pull.Labels), slices.Clone(pull.Reviewers)
	return &model.Snapshot{
		Source: model.GraphQL, ReadAt: s.Now.Add(time.Minute).Instant(), Whole: true, Alone: true,
		Repo: Repo, Pull: pull, Items: slices.Clone(s.Items),
	}
}
