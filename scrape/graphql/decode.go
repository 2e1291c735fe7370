package graphql

import (
	"bytes"
	"slices"

	"github.com/prarchive/prarchive/scrape/jsonread"
	"github.com/prarchive/prarchive/store/model"
)

// This file fills the types of types.go from an answer. The names are those of fragments.graphql.

func readTime(r *jsonread.Reader) model.Time { return model.ParseTime(r.Text()) }

func readPage[T any, P jsonread.Pointer[T]](r *jsonread.Reader, c *connection[T]) {
	for name := range r.Members {
		switch name {
		case "totalCount":
			c.TotalCount = r.Int()
		case "pageInfo":
			r.Object(&c.PageInfo)
		case "nodes":
			for range r.Elements {
				c.Nodes = append(c.Nodes, jsonread.New[T, P](r))
			}
		}
	}
}

func (p *pageEnd) Member(name string, r *jsonread.Reader) {
	switch name {
	case "hasNextPage":
		p.HasNextPage = r.Bool()
	case "endCursor":
		p.EndCursor = r.Text()
	}
}

func (c *count) Member(name string, r *jsonread.Reader) {
	switch name {
	case "totalCount":
		c.TotalCount = r.Int()
	case "filteredCount":
		c.FilteredCount = r.Int()
	}
}

func (o *object) Member(name string, r *jsonread.Reader) {
	switch name {
	case "__typename":
		o.Type = r.Text()
	case "id":
		o.ID = r.Text()
	case "login":
		o.Login = r.Text()
	case "combinedSlug":
		o.CombinedSlug = r.Text()
	case "oid":
		o.OID = r.Text()
	case "message":
		o.Message = r.Text()
	case "name":
		o.Name = r.Text()
	case "color":
		o.Color = r.Text()
	case "number":
		o.Number = r.Int()
	case "title":
		o.Title = r.Text()
	case "repository":
		o.Repository = jsonread.New[repoName](r)
	default:
		jsonread.Put(&o.Rest, name, bytes.Clone(r.Raw()))
	}
}

func (n *repoName) Member(name string, r *jsonread.Reader) {
	if name == "nameWithOwner" {
		n.NameWithOwner = r.Text()
	}
}

func readAccount(r *jsonread.Reader) model.Account {
	return jsonread.Once(r, '}', func(r *jsonread.Reader) model.Account {
		var who object
		r.Object(&who)
		return who.account()
	})
}

// readReactions reads groups, of which GitHub lists all eight, used or not.
func readReactions(r *jsonread.Reader) (all model.Reactions) {
	counts := map[string]*int{
		"THUMBS_UP": &all.ThumbsUp, "THUMBS_DOWN": &all.ThumbsDown, "LAUGH": &all.Laugh, "HOORAY": &all.Hooray,
		"CONFUSED": &all.Confused, "HEART": &all.Heart, "ROCKET": &all.Rocket, "EYES": &all.Eyes,
	}
	for _, group := range jsonread.List[reactionGroup](r) {
		if count := counts[group.Content]; count != nil {
			*count = group.Reactors.TotalCount
		}
	}
	return all
}

// read reports whether the member is one of a text's.
func (t *text) read(name string, r *jsonread.Reader) bool {
	switch name {
	case "id":
		t.ID = r.Text()
	case "author":
		t.Author = readAccount(r)
	case "authorAssociation":
		t.Association = r.Text()
	case "body":
		t.Body = r.Text()
	case "createdAt":
		t.CreatedAt = readTime(r)
	case "lastEditedAt":
		t.LastEditedAt = readTime(r)
	case "minimizedReason":
		t.MinimizedReason = r.Text()
	case "state":
		t.State = r.Text()
	case "reactionGroups":
		t.Reactions = jsonread.Once(r, ']', readReactions)
	default:
		return false
	}
	return true
}

func (g *reactionGroup) Member(name string, r *jsonread.Reader) {
	switch name {
	case "content":
		g.Content = r.Text()
	case "reactors":
		r.Object(&g.Reactors)
	}
}

func (e *edit) Member(name string, r *jsonread.Reader) {
	switch name {
	case "diff":
		if !r.Null() {
			e.Diff = new(r.Text())
		}
	case "editedAt":
		e.EditedAt = readTime(r)
	case "editor":
		e.Editor = readAccount(r)
	}
}

func (c *checks) Member(name string, r *jsonread.Reader) {
	switch name {
	case "statusCheckRollup":
		c.State = r.TextAt("state")
	case "commit":
		r.Object(c)
	}
}

func (p *pullNode) Member(name string, r *jsonread.Reader) {
	if !p.read(name, r) && !p.readList(name, r) {
		p.readHeader(name, r)
	}
}

func (p *pullNode) readHeader(name string, r *jsonread.Reader) {
	switch name {
	case "number":
		p.Number = r.Int()
	case "title":
		p.Title = r.Text()
	case "isDraft":
		p.IsDraft = r.Bool()
	case "locked":
		p.Locked = r.Bool()
	case "updatedAt":
		p.UpdatedAt = readTime(r)
	case "closedAt":
		p.ClosedAt = readTime(r)
	case "mergedAt":
		p.MergedAt = readTime(r)
	case "mergedBy":
		p.MergedBy = readAccount(r)
	case "mergeCommit":
		p.MergeCommit = r.TextAt("oid")
	case "baseRefName":
		p.BaseRefName = r.Text()
	case "baseRefOid":
		p.BaseRefOID = r.Text()
	case "headRefName":
		p.HeadRefName = r.Text()
	case "headRefOid":
		p.HeadRefOID = r.Text()
	case "headRepository":
		r.Object(&p.HeadRepository)
	case "milestone":
		p.Milestone = r.TextAt("title")
	case "additions":
		p.Additions = r.Int()
	case "deletions":
		p.Deletions = r.Int()
	case "changedFiles":
		p.ChangedFiles = r.Int()
	default:
		p.Checks.Member(name, r)
	}
}

func (p *pullNode) readList(name string, r *jsonread.Reader) bool {
	switch name {
	case "timelineItems":
		readPage(r, &p.Timeline)
	case "notEvents":
		p.NotEvents = jsonread.New[count](r)
	case "commits":
		r.Object(&p.Commits)
	case "head":
		readPage(r, &p.Head)
	case "reviewThreads":
		readPage(r, &p.Threads)
	case "files":
		readPage(r, &p.Files)
	case "labels":
		readPage(r, &p.Labels)
	case "assignees":
		readPage(r, &p.Assignees)
	case "reviewRequests":
		readPage(r, &p.Requests)
	case "closingIssuesReferences":
		readPage(r, &p.Closes)
	default:
		return false
	}
	return true
}

func (f *file) Member(name string, r *jsonread.Reader) {
	switch name {
	case "path":
		f.Path = r.Text()
	case "additions":
		f.Additions = r.Int()
	case "deletions":
		f.Deletions = r.Int()
	}
}

func (q *reviewRequest) Member(name string, r *jsonread.Reader) {
	if name == "requestedReviewer" {
		q.Reviewer = jsonread.New[object](r)
	}
}

func (t *thread) Member(name string, r *jsonread.Reader) {
	switch name {
	case "id":
		t.ID = r.Text()
	case "isResolved":
		t.IsResolved = r.Bool()
	case "resolvedBy":
		t.ResolvedBy = r.TextAt("login")
	case "comments":
		readPage(r, &t.Comments)
	}
}

func (c *comment) Member(name string, r *jsonread.Reader) {
	switch name {
	case "path":
		c.Path = r.Text()
	case "line":
		c.Line = r.Int()
	case "originalLine":
		c.OriginalLine = r.Int()
	case "startLine":
		c.StartLine = r.Int()
	case "diffHunk":
		c.DiffHunk = r.Repeated() // by every reply
	case "originalCommit":
		c.OriginalCommit = r.TextAt("oid")
	case "pullRequestReview":
		c.Review = r.TextAt("id")
	default:
		c.read(name, r)
	}
}

func (n *itemNode) Member(name string, r *jsonread.Reader) {
	switch name {
	case "__typename":
		n.Type = r.Text()
	case "actor":
		n.Actor = readAccount(r)
	case "submittedAt":
		n.SubmittedAt = readTime(r)
	case "reviewed", "discussed":
		n.About = r.TextAt("oid")
	case "pushed":
		n.Pushed = jsonread.New[commit](r)
	default:
		if !n.read(name, r) {
			n.readOperand(name, r)
		}
	}
}

func (e *eventFields) readOperand(name string, r *jsonread.Reader) {
	switch name {
	case "label":
		e.Label = jsonread.New[object](r)
	case "milestoneTitle":
		e.MilestoneTitle = r.Text()
	case "currentTitle":
		e.CurrentTitle = r.Text()
	case "previousTitle":
		e.PreviousTitle = r.Text()
	case "currentRefName":
		e.CurrentRefName = r.Text()
	case "previousRefName":
		e.PreviousRefName = r.Text()
	case "assignee":
		e.Assignee = jsonread.New[object](r)
	case "requestedReviewer":
		e.RequestedReviewer = jsonread.New[object](r)
	case "commit":
		e.Commit = jsonread.New[object](r)
	case "beforeCommit":
		e.BeforeCommit = jsonread.New[object](r)
	case "afterCommit":
		e.AfterCommit = jsonread.New[object](r)
	case "source":
		e.Source = jsonread.New[object](r)
	case "willCloseTarget":
		e.WillCloseTarget = r.Bool()
	case "commitRepository":
		e.CommitRepository = jsonread.Once(r, '}', jsonread.New[repoName])
	case "isCrossRepository":
		e.IsCrossRepository = r.Bool()
	case "isDirectReference":
		e.IsDirectReference = r.Bool()
	case "review":
		e.Review = jsonread.New[object](r)
	case "previousReviewState":
		e.PreviousReviewState = r.Text()
	case "dismissalMessage":
		e.DismissalMessage = r.Text()
	default:
		if raw := r.Raw(); !slices.Contains([]string{"null", "false"}, string(raw)) {
			jsonread.Put(&e.Rest, name, bytes.Clone(raw))
		}
	}
}

func (c *commit) Member(name string, r *jsonread.Reader) {
	switch name {
	case "oid":
		c.OID = r.Text()
	case "message":
		c.Message = r.Text()
	case "authoredDate":
		c.AuthoredDate = readTime(r)
	case "committedDate":
		c.CommittedDate = readTime(r)
	case "author":
		r.Object(&c.Author)
	case "committer":
		r.Object(&c.Committer)
	}
}

func (g *gitActor) Member(name string, r *jsonread.Reader) {
	switch name {
	case "name":
		g.Name = r.Text()
	case "email":
		g.Email = r.Text()
	case "user":
		g.User = readAccount(r)
	}
}

func (l *lookedUp) Member(name string, r *jsonread.Reader) {
	switch name {
	case "comments":
		readPage(r, &l.Comments)
	case "userContentEdits":
		readPage(r, &l.Edits)
	}
}
