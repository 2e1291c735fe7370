package graphql

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/prarchive/prarchive/scrape/source"
	"github.com/prarchive/prarchive/store/model"
)

// operands says how an event's own fields fill an item's columns, for the kinds that have any.
var operands = map[model.Kind]func(*itemNode, *model.Item){
	model.Commented:       func(n *itemNode, it *model.Item) { n.fill(it, source.CommentDetail{}) },
	model.Reviewed:        fillReview,
	model.Committed:       fillCommit,
	model.CrossReferenced: fillCrossReference,
	model.Labeled:         fillLabel,
	model.Unlabeled:       fillLabel,
	model.Milestoned:      fillMilestone,
	model.Demilestoned:    fillMilestone,
	model.Renamed: func(n *itemNode, it *model.Item) {
		it.Subject, it.Prior = take(&n.CurrentTitle), n.PreviousTitle
	},
	model.BaseChanged: func(n *itemNode, it *model.Item) {
		it.Subject, it.Prior = take(&n.CurrentRefName), n.PreviousRefName
	},
	model.Assigned:             fillPerson,
	model.Unassigned:           fillPerson,
	model.ReviewRequested:      fillPerson,
	model.ReviewRequestRemoved: fillPerson,
	model.ReviewDismissed:      fillDismissal,
	model.MergedEvent:          func(n *itemNode, it *model.Item) { fillHash(take(&n.Commit), it) },
	model.Referenced:           fillReference,
	model.ForcePushed:          fillForcePush,
	model.BaseForcePushed:      fillForcePush,
}

// take gives a field's value and clears the field, so that the value is not repeated in the event's detail.
func take[T any](field *T) T {
	var zero T
	value := *field
	*field = zero
	return value
}

// start gives the item its identity. It reports false for a node that is no timeline row.
func (n *itemNode) start(position int) (model.Item, bool) {
	id := source.DatabaseID(n.ID)
	switch {
	case n.kind == model.Reviewed && n.State == "PENDING" || slices.Contains(notRows, n.Type):
		return model.Item{}, false
	case n.kind == model.Committed && n.Pushed != nil:
		return model.NewCommit(n.Pushed.OID), true
	case n.kind == model.CrossReferenced && n.Source != nil:
		return model.NewCrossReference(n.Source.ref()), true
	case id == 0:
		return model.NewProvisional(n.kind, fmt.Sprintf("%s-%d", n.kind, position)), true
	default:
		return model.NewItem(n.kind, id), true
	}
}

// complete fills in an item that start gave. It can be called only once for a node.
func (n *itemNode) complete(it *model.Item) {
	// An event has many fields that are null or false, and they would only clutter its detail.
	maps.DeleteFunc(n.Rest, func(_ string, value jsontext.Value) bool {
		return value.Kind() == 'n' || value.Kind() == 'f'
	})
	it.OccurredAt, it.Actor = n.CreatedAt, n.Actor.account()
	if fill, ok := operands[n.kind]; ok {
		fill(n, it)
	}
	if it.Detail == "" {
		it.Detail = n.detail()
	}
}

func (e *eventFields) detail() string { return aliasSuffix.ReplaceAllString(source.Detail(e), `":`) }

// account reads an account or a team. A team that the token may not see has a type but no login.
func (o *object) account() model.Account {
	switch {
	case o == nil:
		return model.Account{}
	case strings.HasSuffix(o.Type, "Team"):
		return model.Account{Login: o.CombinedSlug, ID: source.DatabaseID(o.ID), Type: model.Team}
	}
	return model.NewAccount(o.Login, source.DatabaseID(o.ID), o.Type)
}

func (o *object) ref() model.Ref {
	return model.Ref{Repo: cmp.Or(o.Repository, &repoName{}).NameWithOwner, Number: o.Number}
}

func (t *text) fill(it *model.Item, detail source.CommentDetail) {
	it.OccurredAt, it.Actor = t.CreatedAt, t.Author.account()
	it.Body, it.EditedAt, it.Reactions = t.Body, t.LastEditedAt, t.Reactions.counts()
	detail.Association, detail.Minimized = t.Association, strings.ToLower(t.MinimizedReason)
	detail.EditedBy = t.Editor.account().Login
	it.Detail = detail.Encode()
}

func fillReview(n *itemNode, it *model.Item) {
	n.fill(it, source.CommentDetail{CanPush: n.CanPush})
	it.OccurredAt, it.Subject, it.SHA = n.SubmittedAt, strings.ToLower(n.State), n.Reviewed.OID
	it.Silent |= model.FieldPrior
}

func fillCommit(n *itemNode, it *model.Item) {
	c := cmp.Or(n.Pushed, &commit{})
	it.OccurredAt, it.Body = c.CommittedDate, c.Message
	it.Actor, it.Committer = c.Author.User.account(), c.Committer.User.account()
	it.Detail = source.Detail(&model.CommitDetail{
		Author:    model.GitPerson{Name: c.Author.Name, Email: c.Author.Email, Date: c.AuthoredDate},
		Committer: model.GitPerson{Name: c.Committer.Name, Email: c.Committer.Email, Date: c.CommittedDate},
		Parents:   c.Parents.TotalCount,
	})
}

func fillCrossReference(n *itemNode, it *model.Item) {
	from := cmp.Or(n.Source, &object{})
	it.Detail = source.Detail(&model.ReferenceDetail{
		Title: from.Title, PullRequest: from.Type == "PullRequest", WillClose: n.WillCloseTarget,
		Visibility: cmp.Or(from.Repository, &repoName{}).Visibility.model(),
	})
}

func fillLabel(n *itemNode, it *model.Item) {
	label := cmp.Or(n.Label, &object{})
	it.Subject, it.TargetID = label.Name, source.DatabaseID(label.ID)
	n.Label = &object{Color: label.Color}
}

func fillMilestone(n *itemNode, it *model.Item) { it.Subject = take(&n.MilestoneTitle) }

func fillPerson(n *itemNode, it *model.Item) {
	person := cmp.Or(n.Assignee, n.RequestedReviewer).account()
	it.Subject, it.TargetID = person.Login, person.ID
	switch {
	case person.Login != "":
		n.Assignee, n.RequestedReviewer = nil, nil
	case person.Type == model.Team:
		it.Silent |= model.FieldSubject | model.FieldTarget
	}
}

func fillDismissal(n *itemNode, it *model.Item) {
	it.TargetID = source.DatabaseID(cmp.Or(take(&n.Review), &object{}).ID)
	it.Prior, it.Body = strings.ToLower(n.PreviousReviewState), take(&n.DismissalMessage)
}

// fillHash is silent on a commit that GitHub no longer has, so that the archive keeps the hash that it saw earlier.
func fillHash(commit *object, it *model.Item) {
	if commit != nil {
		it.Subject, it.Body = commit.OID, commit.Message
	}
	it.Silent |= it.Empty() & (model.FieldSubject | model.FieldBody)
}

// mention is a model.MentionDetail as GraphQL gives it.
type mention struct {
	Repo       string           `json:"commit_repo,omitzero"`
	Visibility model.Visibility `json:"visibility,omitzero"`
	Direct     bool             `json:"isDirectReference,omitzero"`
	Rest       source.Rest      `json:",embed"`
}

func fillReference(n *itemNode, it *model.Item) {
	fillHash(take(&n.Commit), it)
	if from := take(&n.CommitRepository); from != nil {
		it.Detail = source.Detail(&mention{from.NameWithOwner, from.Visibility.model(), n.IsDirectReference, n.Rest})
	}
}

func fillForcePush(n *itemNode, it *model.Item) {
	fillHash(take(&n.AfterCommit), it)
	if n.BeforeCommit == nil {
		it.Silent |= model.FieldPrior
		return
	}
	it.Prior = take(&n.BeforeCommit).OID
}

func (t *thread) appendItems(items []model.Item) []model.Item {
	first := len(items)
	for c := range t.Comments.all {
		if c.State == "PENDING" {
			continue
		}
		items = append(items, model.NewItem(model.ReviewComment, source.DatabaseID(c.ID)))
		it := &items[len(items)-1]
		c.fill(it, source.CommentDetail{
			OriginalLine: c.OriginalLine, StartLine: c.StartLine, ResolvedBy: t.ResolvedBy.Login,
		})
		it.ReviewID, it.ThreadID, it.Resolved = source.DatabaseID(c.Review.ID), items[first].ID, t.IsResolved
		it.Path, it.Line, it.Hunk, it.SHA = c.Path, cmp.Or(c.Line, c.OriginalLine), c.DiffHunk, c.OriginalCommit.OID
	}
	return items
}

func (n *itemNode) commitComments() []model.Item {
	var items []model.Item
	for c := range n.comments.all {
		it := model.NewItem(model.CommitCommented, source.DatabaseID(c.ID))
		c.fill(&it, source.CommentDetail{})
		it.Subject, it.Path = n.Discussed.OID, c.Path
		items = append(items, it)
	}
	return items
}
