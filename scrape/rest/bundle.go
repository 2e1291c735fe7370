package rest

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/prarchive/prarchive/scrape/source"
	"github.com/prarchive/prarchive/store/model"
)

// Bundle is REST's answers about one pull request. Files and Commits are nil if they were not asked for.
type Bundle struct {
	Pull     *Pull     `json:"pull"`
	Events   []Event   `json:"events"`
	Comments []Comment `json:"comments"`
	Files    []File    `json:"-"`
	Commits  []Commit  `json:"-"`

	failed []source.Shortfall // the lists that could not be read to their end
}

// Snapshot converts the bundle. It leaves ReadAt and Live to the caller.
func (b *Bundle) Snapshot(from model.Source) *model.Snapshot {
	repo := b.Pull.Base.Repo.repo()
	s := &model.Snapshot{Source: from, Whole: true, Alone: true, Repo: repo, Pull: b.pull(repo)}
	for i := range b.Events {
		s.Items = append(s.Items, b.Events[i].items(repo, i)...)
	}
	b.addAccounts(s.Items)
	s.Items = append(s.Items, reviewComments(b.Comments)...)
	b.addGaps(s)
	return s
}

func (b *Bundle) pull(repo model.Repo) model.Pull {
	p := b.Pull
	pull := model.Pull{
		Number: p.Number, ID: p.ID, Title: p.Title, Body: p.Body, State: p.State, Draft: p.Draft,
		Author:    p.User.account(),
		CreatedAt: p.CreatedAt, UpdatedAt: p.UpdatedAt, ClosedAt: p.ClosedAt, MergedAt: p.MergedAt,
		MergedBy: p.MergedBy.account(),
		BaseRef:  p.Base.Ref, BaseSHA: p.Base.SHA, HeadRepo: p.Head.Repo.FullName, HeadRef: p.Head.Ref,
		HeadSHA:   p.Head.SHA,
		Milestone: p.Milestone.Title, Labels: p.Labels,
		Size:   model.Size{Additions: p.Additions, Deletions: p.Deletions, Files: p.ChangedFiles},
		Detail: source.Detail(&source.PullDetail{Association: p.Association, Locked: p.Locked}),
		Silent: model.FieldChecks | model.FieldCloses | model.FieldReactions,
	}
	// Until the merge, merge_commit_sha is a throwaway test merge.
	if p.MergedAt != "" {
		pull.State, pull.MergeSHA = model.Merged, p.MergeCommitSHA
	}
	pull.Assignees, pull.Reviewers = accounts(p.Assignees), accounts(p.RequestedReviewers)
	for _, t := range p.RequestedTeams {
		pull.Reviewers = append(pull.Reviewers, t.account(repo))
	}
	if b.Files == nil {
		pull.Silent |= model.FieldFiles
	}
	for _, f := range b.Files {
		pull.Files = append(pull.Files, model.File{Path: f.Filename, Additions: f.Additions, Deletions: f.Deletions})
	}
	return pull
}

func accounts(users []*user) []model.Account {
	var all []model.Account
	for _, u := range users {
		if account := u.account(); account.Login != "" {
			all = append(all, account)
		}
	}
	return all
}

// addAccounts gives commits their GitHub accounts. The timeline has only the names that git knows.
func (b *Bundle) addAccounts(items []model.Item) {
	commits := map[string]Commit{}
	for _, c := range b.Commits {
		commits[c.SHA] = c
	}
	for i := range items {
		if c, ok := commits[items[i].Subject]; ok && items[i].Kind == model.Committed {
			items[i].Actor, items[i].Committer = c.Author.account(), c.Committer.account()
			items[i].Silent &^= model.FieldActor | model.FieldCommitter
		}
	}
}

func (b *Bundle) addGaps(s *model.Snapshot) {
	lacks := "REST does not show closing issues, reactions to the description, earlier texts, resolved threads " +
		"or the head before a force-push"
	if s.Source == model.Backup {
		lacks += "; a backup also lacks checks, files and the accounts behind commits"
	}
	s.Gaps = append(s.Gaps, model.Gap{Reason: model.GapSource, Detail: lacks})
	source.AddCapGaps(s, b.Pull.Commits, b.Files != nil)
	for _, short := range b.shortfalls(s) {
		short.AddTo(s)
	}
}

// shortfalls compares each list with the count that the pull request gives for it. The timeline has no count, so its
// comments and its commits are counted instead.
func (b *Bundle) shortfalls(s *model.Snapshot) []source.Shortfall {
	kinds, seen := map[model.Kind]int{}, map[string]bool{}
	for i := range s.Items {
		if it := &s.Items[i]; !seen[it.Anchor] {
			kinds[it.Kind], seen[it.Anchor] = kinds[it.Kind]+1, true
		}
	}
	found := slices.Clone(b.failed)
	hold := func(list string, given, count int, field model.Field) {
		failed := slices.ContainsFunc(b.failed, func(f source.Shortfall) bool {
			return strings.HasSuffix(list, f.List)
		})
		if given < count && !failed {
			found = append(found, source.Shortfall{
				List: list, How: fmt.Sprintf("lists %d of %d", given, count), Field: field,
			})
		}
	}
	hold("comments in the timeline", kinds[model.Commented], b.Pull.Comments, 0)
	hold("commits in the timeline", kinds[model.Committed], min(b.Pull.Commits, source.MaxCommits), 0)
	hold("review comments", kinds[model.ReviewComment], b.Pull.ReviewComments, 0)
	if b.Files != nil {
		hold("files", len(b.Files), min(b.Pull.ChangedFiles, source.MaxFiles), model.FieldFiles)
	}
	return found
}

func (p *Pull) check() error {
	if p.Number <= 0 || p.Base.Repo.FullName == "" || p.CreatedAt == "" {
		return errors.New("it lacks its number, its repository or its time of creation")
	}
	return nil
}

// Check refuses a bundle that is not a pull request.
func (b *Bundle) Check() error {
	if b.Pull == nil {
		return errors.New("it has no pull request")
	}
	return b.Pull.check()
}
