// Package pythonbackup reads the files that python-github-backup writes: one of REST's objects,
// with lists added under keys that end in _data.
package pythonbackup

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/prarchive/prarchive/scrape/decode"
	"github.com/prarchive/prarchive/scrape/importer/format"
	"github.com/prarchive/prarchive/scrape/rest"
	"github.com/prarchive/prarchive/scrape/source"
	"github.com/prarchive/prarchive/store/model"
)

// Recognise reports whether a file is a pull request, or the issue that stands for one.
func Recognise(start format.Outline) bool {
	o := start.First
	return !o.InList && o.Has("number") && (o.Has("head") && o.Has("base") || o.HasObject("pull_request"))
}

const lacks = "python-github-backup has no files, checks, resolved threads, earlier texts or heads before " +
	"a force-push, and only the lists that it was told to fetch"

type file struct {
	URL string `json:"url"`
	// Comments are review comments in a pull request's file, and those of the conversation in an issue's.
	Comments     jsontext.Value `json:"comment_data"`
	Conversation []rest.Event   `json:"comment_regular_data"`
	Reviews      []rest.Event   `json:"review_data"`
	Events       []rest.Event   `json:"event_data"`
	Timeline     []rest.Event   `json:"timeline_data"`
	Commits      []commit       `json:"commit_data"`
}

type commit struct {
	rest.Commit
	Git     rest.Event `json:"commit"`
	Parents []struct{} `json:"parents"`
}

// Parse reads one file.
func Parse(text []byte) (*model.Snapshot, error) {
	if err := decode.CheckJSON(text); err != nil {
		return nil, err
	}
	var object format.Fragment
	var f file
	err := cmp.Or(source.Decode(text, &object), source.Decode(text, &f))
	lists, listsErr := f.lists(object.IsIssue())
	repo := format.RepoAt(cmp.Or(object.HTMLURL, f.URL))
	repo.ID, repo.Name = object.Base.Repo.ID, cmp.Or(object.Base.Repo.FullName, repo.Name)
	if err = cmp.Or(err, listsErr); err == nil && (object.Number <= 0 || repo.Name == "") {
		err = errors.New("it lacks its number or its repository")
	}
	if err != nil {
		return nil, fmt.Errorf("it looks like a file of python-github-backup, but cannot be used: %w", err)
	}
	s := object.Snapshot(model.GitHubBackup, repo, lists, lacks)
	s.Lists = f.given(object.IsIssue())
	// Replies were not marked before author_association came, so each would pass for a thread of its own.
	if !slices.ContainsFunc(lists.Comments,
		func(c rest.Comment) bool { return c.Association != "" || c.InReplyTo != 0 }) {
		for i := range s.Items {
			s.Items[i].ThreadID, s.Items[i].Silent = 0, s.Items[i].Silent|model.FieldThread
		}
	}
	return s, nil
}

// given says which lists the tool was told to fetch. One that it fetched and found empty is still there.
func (f *file) given(isIssue bool) (lists model.List) {
	const events = model.ListEvents | model.ListPushes
	for list, there := range map[model.List]bool{
		model.ListComments:       f.Conversation != nil || isIssue && f.Comments != nil,
		model.ListReviewComments: !isIssue && f.Comments != nil,
		model.ListReviews:        f.Reviews != nil, model.ListCommits: f.Commits != nil, events: f.Events != nil,
		events | model.ListComments | model.ListReviews | model.ListCommits: f.Timeline != nil,
	} {
		if there {
			lists |= list
		}
	}
	return lists
}

func (f *file) lists(isIssue bool) (l format.Lists, err error) {
	switch {
	case f.Comments == nil:
	case isIssue:
		err = source.Decode(f.Comments, &f.Conversation)
	default:
		err = source.Decode(f.Comments, &l.Comments)
	}
	// Of two copies of an item the first counts, and the timeline's is the fuller.
	add := func(kind model.Kind, events ...rest.Event) {
		for _, e := range events {
			e.Event = cmp.Or(string(kind), e.Event)
			l.Events = append(l.Events, e)
		}
	}
	add(model.Commented, f.Conversation...)
	add(model.Reviewed, f.Reviews...)
	add("", f.Timeline...)
	add("", f.Events...)
	for _, c := range f.Commits {
		c.Git.SHA, c.Git.Parents, l.Accounts = c.SHA, c.Parents, append(l.Accounts, c.Commit)
		add(model.Committed, c.Git)
	}
	return l, err
}
