// Package events reads GitHub's public events: GH Archive's hours, dumps of the Events API,
// and rows exported from BigQuery.
package events

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/prarchive/prarchive/scrape/importer/format"
	"github.com/prarchive/prarchive/scrape/rest"
	"github.com/prarchive/prarchive/scrape/source"
	"github.com/prarchive/prarchive/store/model"
)

const lacks = "GitHub's public events have no commits, force-pushes, review requests, milestone changes, deletions " +
	"or checks, and some events are lost"

type event struct {
	Type  string `json:"type"`
	Actor struct {
		ID    number `json:"id"`
		Login string `json:"login"`
	} `json:"actor"`
	Repo struct {
		ID   number `json:"id"`
		Name string `json:"name"`
		URL  string `json:"url"`
	} `json:"repo"`
	Public    *bool          `json:"public"`
	CreatedAt string         `json:"created_at"`
	Payload   jsontext.Value `json:"payload"`
}

// number is an id, which BigQuery exports as a string.
type number int64

func (n *number) UnmarshalJSON(text []byte) error {
	return source.Decode(bytes.Trim(text, `"`), (*int64)(n))
}

type payload struct {
	Action   string          `json:"action"`
	Pull     format.Fragment `json:"pull_request"`
	Issue    format.Fragment `json:"issue"`
	Comment  jsontext.Value  `json:"comment"`
	Review   *rest.Event     `json:"review"`
	Label    model.Label     `json:"label"`
	Labels   []model.Label   `json:"labels"`
	Assignee model.Account   `json:"assignee"`
}

// withinSecond lists the types that concern pull requests. Of two events in one second, the one further down counts.
var withinSecond = []string{
	"IssueCommentEvent", "PullRequestReviewCommentEvent", "PullRequestReviewEvent", "PullRequestEvent",
}

// snapshot gives nil for a comment on an issue.
func (e *event) snapshot() (*model.Snapshot, error) {
	p, err := e.payload()
	if err != nil {
		return nil, err
	}
	object := &p.Pull
	if e.Type == "IssueCommentEvent" {
		object = &p.Issue
		if !object.IsIssue() {
			return nil, nil
		}
	}
	at := model.ParseTime(strings.Replace(e.CreatedAt, " UTC", "Z", 1))
	if object.Number <= 0 || at == "" {
		return nil, errors.New("it lacks its time or its pull request's number")
	}
	lists, err := p.lists(e.Type)
	if err != nil {
		return nil, err
	}
	repo := model.Repo{
		ID: int64(e.Repo.ID), Name: e.Repo.Name, Host: format.RepoAt(cmp.Or(object.HTMLURL, e.Repo.URL)).Host,
	}
	if e.Public != nil {
		repo.Visibility = model.VisibilityOf(new(!*e.Public))
	}
	s := object.Snapshot(model.Events, repo, lists, lacks)
	for _, c := range lists.Comments {
		// A reply comes without the first comment of its thread, and old events do not mark replies.
		it := &s.Items[0]
		if c.InReplyTo != 0 {
			it.ThreadID = c.InReplyTo
		} else if c.Association == "" && object.Has("title") {
			it.ThreadID, it.Silent = 0, it.Silent|model.FieldThread
		}
	}

	if e.Type == "PullRequestEvent" {
		p.addDeed(s, model.NewAccount(e.Actor.Login, int64(e.Actor.ID), accountType(e.Actor.Login)), at)
	} else if s.LatestTime() == "" {
		s.ReadAt = at.Instant()
	}
	s.ReadAt += model.Instant(slices.Index(withinSecond, e.Type))
	return s, nil
}

func accountType(login string) string {
	if login == "Copilot" {
		return "bot"
	}
	return "user"
}

func (e *event) payload() (p payload, err error) {
	// In BigQuery's tables it is a string of JSON.
	if e.Payload.Kind() == '"' {
		var text string
		if err := source.Decode(e.Payload, &text); err != nil {
			return p, err
		}
		e.Payload = jsontext.Value(text)
	}
	err = source.Decode(e.Payload, &p)
	return p, err
}

func (p *payload) lists(eventType string) (l format.Lists, err error) {
	switch eventType {
	case "IssueCommentEvent":
		l.Events = make([]rest.Event, 1)
		err = source.Decode(p.Comment, &l.Events[0])
		l.Events[0].Event = string(model.Commented)
	case "PullRequestReviewCommentEvent":
		l.Comments = make([]rest.Comment, 1)
		err = source.Decode(p.Comment, &l.Comments[0])
	case "PullRequestReviewEvent":
		if p.Review == nil {
			return l, errors.New("it lacks its review")
		}
		p.Review.Event = string(model.Reviewed)
		l.Events = []rest.Event{*p.Review}
	}
	return l, err
}

// addDeed adds what a PullRequestEvent says was done. Such rows have no id.
func (p *payload) addDeed(s *model.Snapshot, actor model.Account, logged model.Time) {
	pull, cutDown := &s.Pull, !p.Pull.Has("title")
	// GitHub can log an event some time after it happened. But a dump shows the pull request as it was when it was
	// fetched, which can be far later.
	at := logged
	own := cmp.Or(pull.ClosedAt, pull.UpdatedAt)
	if own <= logged && own >= logged.Add(-time.Hour) && (p.Action == "closed" || pull.ClosedAt == "") {
		at = own
	}
	add := func(kind model.Kind, by model.Account, subject string) {
		it := model.NewProvisional(kind, fmt.Sprintf("%s-%s-%s", kind, at, subject))
		it.OccurredAt, it.Actor, it.Subject = at, by, subject
		it.Silent = it.Empty()
		s.Items = append(s.Items, it)
	}
	switch p.Action {
	case "merged", "closed":
		// In the shortened payloads, the actor of a merge can be the author and not the one who merged.
		if p.Action == "merged" || pull.MergedAt == at {
			actor = pull.MergedBy
			add(model.MergedEvent, actor, pull.MergeSHA)
		}
		add(model.ClosedEvent, actor, "")
	case "reopened":
		add(model.Reopened, actor, "")
	case "labeled", "unlabeled":
		add(model.Kind(p.Action), actor, p.Label.Name)
	case "assigned", "unassigned":
		add(model.Kind(p.Action), actor, p.Assignee.Login)
	}
	s.ReadAt = max(s.LatestTime(), at).Instant()
	if cutDown {
		p.inferState(s, actor, at)
	}
}

// inferState fills in what only the action tells, in the payloads since October 2025.
func (p *payload) inferState(s *model.Snapshot, actor model.Account, at model.Time) {
	pull, known := &s.Pull, model.FieldState|model.FieldClosed
	switch p.Action {
	case "opened":
		pull.State, pull.Author, pull.CreatedAt, known = model.Open, actor, at, known|model.FieldActor|model.FieldTime
		// An opening is older than anything else that is known of the pull request, however late GitHub logged it.
		s.ReadAt = at.Add(-time.Hour).Instant()
	case "reopened":
		pull.State = model.Open
	case "closed":
		pull.State, pull.ClosedAt = model.Closed, at
	case "merged":
		pull.State, pull.ClosedAt, pull.MergedAt, known = model.Merged, at, at, known|model.FieldMerged
		pull.FieldTimes.Set(model.FieldClosed|model.FieldMerged, model.Inferred)
	default:
		known = 0
	}
	if p.Labels != nil {
		pull.Labels, known = p.Labels, known|model.FieldLabels
	}
	pull.Silent &^= known
}
