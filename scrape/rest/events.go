package rest

import (
	"cmp"
	"fmt"
	"maps"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/prarchive/prarchive/scrape/source"
	"github.com/prarchive/prarchive/store/model"
)

// operands says, for the kinds that have any, how an event's own fields fill an item.
var operands = map[model.Kind]func(*Event, *model.Item, model.Repo){
	model.Commented:            fillComment,
	model.Reviewed:             fillReview,
	model.Committed:            fillCommit,
	model.CrossReferenced:      fillCrossReference,
	model.Labeled:              fillLabel,
	model.Unlabeled:            fillLabel,
	model.Milestoned:           fillMilestone,
	model.Demilestoned:         fillMilestone,
	model.Renamed:              fillRename,
	model.Assigned:             fillPerson,
	model.Unassigned:           fillPerson,
	model.ReviewRequested:      fillPerson,
	model.ReviewRequestRemoved: fillPerson,
	model.ReviewDismissed:      fillDismissal,
	model.MergedEvent:          fillHash,
	model.Referenced:           fillHash,
	model.ForcePushed:          fillHash,
	model.BaseForcePushed:      fillHash,
	model.BaseChanged: func(_ *Event, it *model.Item, _ model.Repo) {
		it.Silent |= model.FieldSubject | model.FieldPrior
	},
}

// items gives the timeline rows that an event stands for, which can be none or several.
func (e *Event) items(repo model.Repo, position int) []model.Item {
	kind := model.KindOfEvent(e.Event)
	switch {
	case kind == "line_commented" || kind == model.Reviewed && strings.EqualFold(e.State, "pending"):
		return nil
	case kind == model.CommitCommented:
		return commitComments(e.Comments)
	}
	it := e.start(cmp.Or(kind, model.Unknown), position)
	it.OccurredAt, it.Actor = e.CreatedAt, cmp.Or(e.Actor, e.User).account()
	if fill, ok := operands[kind]; ok {
		fill(e, &it, repo)
	} else {
		e.keep("commit_id", e.CommitID)
	}
	if it.Detail == "" {
		it.Detail = e.detail()
	}
	// REST says less of an event than GraphQL does, and must not wipe out what GraphQL has said.
	if it.Detail == "" && kind.IssueEvent() {
		it.Silent |= model.FieldDetail
	}
	return []model.Item{it}
}

func (e *Event) start(kind model.Kind, position int) model.Item {
	switch {
	case kind == model.Committed:
		return model.NewCommit(e.SHA)
	case kind == model.CrossReferenced:
		return model.NewCrossReference(e.Source.Issue.ref())
	case e.ID == 0:
		return model.NewProvisional(kind, fmt.Sprintf("%s-%d", kind, position))
	}
	return model.NewItem(kind, e.ID)
}

// keep adds a value to the event's detail.
func (e *Event) keep(name, value string) {
	if value == "" {
		return
	}
	if e.Rest == nil {
		e.Rest = source.Rest{}
	}
	e.Rest[name], _ = jsontext.AppendQuote(nil, model.CleanText(value))
}

// detail keeps the fields that the code does not know, without the ones that only repeat a column.
func (e *Event) detail() string {
	maps.DeleteFunc(e.Rest, func(name string, value jsontext.Value) bool {
		repeats := name == "node_id" || name == "_links" || name == "review_requester" || name == "assigner" ||
			name == "performed_via_github_app"
		return repeats || value.Kind() == 'n' || strings.HasSuffix(name, "url") && name != "commit_url"
	})
	if url, ok := e.Rest["commit_url"]; ok {
		delete(e.Rest, "commit_url")
		if _, path, ok := strings.Cut(string(url), "/repos/"); ok && e.Event == string(model.Referenced) {
			name, _, _ := strings.Cut(path, "/commits/")
			e.keep("commit_repo", name)
		}
	}
	return source.Detail(&e.Rest)
}

func (e *Event) association() string {
	text, _ := strconv.Unquote(string(e.Rest["author_association"]))
	return text
}

func fillText(it *model.Item, body string, reactions *model.Reactions) {
	it.Body = body
	if reactions == nil {
		it.Silent |= model.FieldReactions
	} else {
		it.Reactions = *reactions
	}
}

func fillComment(e *Event, it *model.Item, _ model.Repo) {
	fillText(it, e.Body, e.Reactions)
	it.Actor = cmp.Or(e.User, e.Actor).account()
	if e.UpdatedAt > e.CreatedAt {
		it.EditedAt = e.UpdatedAt
	}
	it.Detail = source.Detail(&source.CommentDetail{Association: e.association()})
}

func fillReview(e *Event, it *model.Item, _ model.Repo) {
	fillText(it, e.Body, e.Reactions)
	it.OccurredAt, it.Subject, it.SHA = e.SubmittedAt, strings.ToLower(e.State), e.CommitID
	it.Silent |= model.FieldPrior
	it.Detail = source.Detail(&source.CommentDetail{Association: e.association()})
}

func fillCommit(e *Event, it *model.Item, _ model.Repo) {
	it.OccurredAt, it.Body = e.Committer.Date, e.Message
	it.Silent |= model.FieldActor | model.FieldCommitter
	it.Detail = source.Detail(&model.CommitDetail{Author: e.Author, Committer: e.Committer, Parents: len(e.Parents)})
}

func fillCrossReference(e *Event, it *model.Item, _ model.Repo) {
	from := &e.Source.Issue
	it.Detail = source.Detail(&model.ReferenceDetail{
		Title: from.Title, PullRequest: from.PullRequest != nil,
		Visibility: model.VisibilityOf(from.Repository.Private),
	})
}

// fillLabel is silent on the label's id, which REST does not give. The name is the one that the label had on the day.
func fillLabel(e *Event, it *model.Item, _ model.Repo) {
	it.Silent |= model.FieldTarget
	if e.Label != nil {
		it.Subject = e.Label.Name
		e.keep("color", e.Label.Color)
	}
}

func fillMilestone(e *Event, it *model.Item, _ model.Repo) { it.Subject = e.Milestone.Title }

func fillRename(e *Event, it *model.Item, _ model.Repo) {
	it.Subject, it.Prior = e.Rename.To, e.Rename.From
	e.keep("from", e.Rename.From)
}

func fillPerson(e *Event, it *model.Item, repo model.Repo) {
	person := cmp.Or(e.Assignee, e.RequestedReviewer).account()
	if e.RequestedTeam != nil {
		person = e.RequestedTeam.account(repo)
	}
	it.Subject, it.TargetID = person.Login, person.ID
}

func fillDismissal(e *Event, it *model.Item, _ model.Repo) {
	d := e.DismissedReview
	it.Prior, it.TargetID, it.Body = strings.ToLower(d.State), d.ReviewID, d.Message
}

func fillHash(e *Event, it *model.Item, _ model.Repo) {
	it.Subject = e.CommitID
	it.Silent |= model.FieldBody | model.FieldPrior
	// Older Enterprise servers leave the hash out of a force-push.
	if e.CommitID == "" {
		it.Silent |= model.FieldSubject
	}
}

func (c *Comment) item(kind model.Kind) model.Item {
	it := model.NewItem(kind, c.ID)
	it.OccurredAt, it.Actor = c.CreatedAt, c.User.account()
	fillText(&it, c.Body, c.Reactions)
	it.Detail = source.Detail(&source.CommentDetail{
		Association: c.Association, OriginalLine: c.OriginalLine, StartLine: c.StartLine,
	})
	return it
}

func commitComments(comments []Comment) []model.Item {
	items := make([]model.Item, len(comments))
	for i, c := range comments {
		items[i] = c.item(model.CommitCommented)
		items[i].Subject, items[i].Path = c.CommitID, c.Path
	}
	return items
}

func reviewComments(comments []Comment) []model.Item {
	// A thread is named after its first comment. If that was deleted, the replies may still point to it.
	first := map[int64]int64{}
	for _, c := range comments {
		root := cmp.Or(c.InReplyTo, c.ID)
		first[root] = min(cmp.Or(first[root], c.ID), c.ID)
	}
	items := make([]model.Item, len(comments))
	for i, c := range comments {
		it := c.item(model.ReviewComment)
		it.ReviewID, it.ThreadID = c.ReviewID, first[cmp.Or(c.InReplyTo, c.ID)]
		it.Path, it.Line, it.Hunk, it.SHA = c.Path, cmp.Or(c.Line, c.OriginalLine), c.DiffHunk, c.OriginalCommitID
		it.Silent |= model.FieldResolved
		items[i] = it
	}
	return items
}
