package githubtest

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/prarchive/prarchive/scrape/demo"
	"github.com/prarchive/prarchive/store/model"
)

func nodeID(typeName string, id int64) string {
	return base64.StdEncoding.EncodeToString(fmt.Appendf(nil, "0%d:%s%d", len(typeName), typeName, id))
}

func typeOf(kind model.Kind) string {
	name := ""
	for word := range strings.SplitSeq(string(kind), "_") {
		name += strings.ToUpper(word[:1]) + word[1:]
	}
	if kind == model.ReviewComment {
		return "PullRequestReviewComment"
	}
	return cmp.Or(kind.Info().GraphQLType, name+"Event")
}

func (e *execution) root() object {
	return object{
		"rateLimit": object{"cost": 1},
		"repository": resolver(func(args arguments) any {
			if r := e.repo(fmt.Sprint(args["owner"], "/", args["name"])); r != nil {
				return e.repository(r)
			}
			return failure{"NOT_FOUND", "Could not resolve to a Repository."}
		}),
		"node": resolver(func(args arguments) any { return e.node(args["id"].(string)) }),
	}
}

func (e *execution) node(id string) any {
	for _, r := range e.Repos {
		for _, story := range r.Pulls {
			if id == nodeID("PullRequest", story.Pull.ID) {
				return e.pullRequest(r, story)
			}
			for _, it := range story.Items {
				switch id {
				case nodeID(typeOf(it.Kind), it.ID):
					return itemNode(r, story, it)
				case nodeID("PullRequestReviewThread", it.ThreadID):
					return threadNode(r, story, it)
				}
			}
		}
	}
	return failure{"NOT_FOUND", "Could not resolve to a node."}
}

func (e *execution) repository(r *Repo) object {
	return object{
		"databaseId": r.ID, "nameWithOwner": r.Name, "url": model.Address(r.Host, "/"+r.Name),
		"pushedAt": orNull(r.PushedAt), "visibility": strings.ToUpper(string(cmp.Or(r.Visibility, model.Public))),
		"labels":           connection(r.Labels, labelNode),
		"defaultBranchRef": r.refNode(defaultBranch),
		"ref": resolver(func(args arguments) any {
			return r.refNode(strings.TrimPrefix(args["qualifiedName"].(string), "refs/heads/"))
		}),
		"object": resolver(func(args arguments) any { return r.commitNode(args["oid"].(string)) }),
		"pullRequest": resolver(func(args arguments) any {
			if story := r.pull(int(args["number"].(int64))); story != nil {
				return e.pullRequest(r, story)
			}
			return failure{"NOT_FOUND", "Could not resolve to a PullRequest."}
		}),
		"issue": resolver(func(args arguments) any { return r.wholeIssueNode(int(args["number"].(int64))) }),
		"pullRequests": resolver(func(args arguments) any {
			order, _ := args["orderBy"].(arguments)
			byUpdate := order["field"] == "UPDATED_AT"
			return connection(r.ordered(byUpdate), func(story *demo.Story) object {
				return e.pullRequest(r, story)
			})(args)
		}),
	}
}

func (r *Repo) ordered(byUpdate bool) []*demo.Story {
	if !byUpdate {
		return r.Pulls
	}
	return slices.SortedStableFunc(slices.Values(r.Pulls), func(a, b *demo.Story) int {
		return cmp.Compare(b.Pull.UpdatedAt, a.Pull.UpdatedAt)
	})
}

func actorNode(a model.Account) object {
	typeName := map[model.AccountType]string{model.User: "User", model.Bot: "Bot", model.Team: "Team"}[a.Type]
	if typeName == "" {
		return nil
	}
	return object{
		"__typename": typeName, "id": nodeID(typeName, a.ID), "login": strings.TrimSuffix(a.Login, "[bot]"),
		"combinedSlug": a.Login,
	}
}

func labelNode(l model.Label) object { return object{"id": nodeID("Label", l.ID), "name": l.Name} }

func named(key, value string) object {
	if value == "" {
		return nil
	}
	return object{key: value}
}

func issueNode(ref model.Ref) object {
	return object{
		"__typename": "Issue", "number": ref.Number, "title": "", "repository": object{"nameWithOwner": ref.Repo},
	}
}

func textNode(story *demo.Story, it model.Item) object {
	var edits []model.Revision
	for _, earlier := range story.Earlier {
		if earlier.Anchor == it.Anchor {
			edits = append(edits, earlier)
		}
	}
	edits = append(edits, model.Revision{Body: it.Body, WrittenAt: it.EditedAt})
	slices.Reverse(edits)
	return object{
		"author": actorNode(it.Actor), "body": it.Body, "createdAt": it.OccurredAt, "lastEditedAt": orNull(it.EditedAt),
		"reactionGroups": reactionGroups(it.Reactions), "authorAssociation": orNull(it.FirstStanding().Association),
		"userContentEdits": connection(edits, func(r model.Revision) object {
			return object{"diff": r.Body, "editedAt": r.WrittenAt, "editor": actorNode(it.Actor)}
		}),
	}
}

func (e *execution) pullRequest(r *Repo, story *demo.Story) object {
	p := story.Pull
	comments, inline := len(ofKind(story.Items, model.Commented)), ofKind(story.Items, model.ReviewComment)
	threads := slices.CompactFunc(slices.SortedStableFunc(slices.Values(inline), func(a, b model.Item) int {
		return cmp.Compare(a.ThreadID, b.ThreadID)
	}),
		func(a, b model.Item) bool { return a.ThreadID == b.ThreadID })
	node := textNode(story, model.Item{
		Anchor: model.PullAnchor, Actor: p.Author, Body: p.Body, OccurredAt: p.CreatedAt, EditedAt: p.EditedAt,
		Reactions: p.Reactions,
	})
	maps.Copy(node, object{
		"__typename": "PullRequest", "id": nodeID("PullRequest", p.ID), "number": p.Number, "title": p.Title,
		"state":   strings.ToUpper(string(p.State)),
		"isDraft": p.Draft, "updatedAt": p.UpdatedAt, "closedAt": orNull(p.ClosedAt), "mergedAt": orNull(p.MergedAt),
		"mergedBy":    actorNode(p.MergedBy),
		"mergeCommit": named("oid", p.MergeSHA), "baseRefName": p.BaseRef, "baseRefOid": p.BaseSHA,
		"headRefName": p.HeadRef, "headRefOid": p.HeadSHA,
		"headRepository": named("nameWithOwner", p.HeadRepo), "milestone": named("title", p.Milestone),
		"statusCheckRollup": named("state", strings.ToUpper(p.Checks)),
		"additions":         p.Size.Additions, "deletions": p.Size.Deletions, "changedFiles": p.Size.Files,
		"totalCommentsCount": comments + len(inline),
		"commits":            object{"totalCount": len(ofKind(story.Items, model.Committed))},
		"comments":           object{"totalCount": comments},
		"timelineItems":      e.timeline(r, story),
		"reviewThreads":      connection(threads, func(first model.Item) object { return threadNode(r, story, first) }),
		"files": connection(p.Files, func(f model.File) object {
			return object{"path": f.Path, "additions": f.Additions, "deletions": f.Deletions}
		}),
		"labels": connection(p.Labels, func(l model.Label) object {
			return labelNode(r.label(l.Name))
		}),
		"assignees": connection(p.Assignees, actorNode),
		"reviewRequests": connection(p.Reviewers, func(a model.Account) object {
			return object{"requestedReviewer": actorNode(a)}
		}),
		"closingIssuesReferences": connection(p.Closes, issueNode),
	})
	if r.WithholdsRuns {
		node["statusCheckRollup"] = withheld
	}
	return node
}

func (e *execution) timeline(r *Repo, story *demo.Story) resolver {
	var shown []model.Item
	return func(args arguments) any {
		if shown == nil {
			shown = only(story.Items, func(it model.Item) bool {
				return it.Kind != model.ReviewComment && !e.drops(it)
			})
		}
		matching := shown
		if types, ok := args["itemTypes"].([]any); ok {
			matching = only(shown, func(it model.Item) bool {
				return it.Kind == model.CrossReferenced || len(types) > 1 && !it.Kind.IssueEvent()
			})
		}
		page := connection(matching, func(it model.Item) object { return itemNode(r, story, it) })(args).(object)
		page["totalCount"] = len(shown)
		return page
	}
}

func (e *execution) drops(it model.Item) bool {
	if e.timelines < 2 || !it.Kind.IssueEvent() {
		return false
	}
	e.events++
	return e.Cap > 0 && e.events > e.Cap || e.Drop != nil && e.Drop(it)
}

func threadNode(r *Repo, story *demo.Story, member model.Item) object {
	comments := only(story.Items, func(it model.Item) bool { return it.ThreadID == member.ThreadID })
	return object{
		"__typename": "PullRequestReviewThread", "id": nodeID("PullRequestReviewThread", member.ThreadID),
		"isResolved": member.Resolved,
		"comments":   connection(comments, func(it model.Item) object { return itemNode(r, story, it) }),
	}
}

func itemNode(r *Repo, story *demo.Story, it model.Item) object {
	source, _ := model.ParseRef(it.Subject)
	person := object{"name": it.Actor.Login, "user": actorNode(it.Actor)}
	node := textNode(story, it)
	maps.Copy(node, object{
		"__typename": typeOf(it.Kind), "id": nodeID(typeOf(it.Kind), it.ID), "actor": actorNode(it.Actor),
		"state": strings.ToUpper(it.Subject), "submittedAt": it.OccurredAt, "source": issueNode(source),
		"label": labelNode(r.label(it.Subject)), "milestoneTitle": it.Subject, "currentTitle": it.Subject,
		"previousTitle": it.Prior, "currentRefName": it.Subject, "previousRefName": it.Prior,
		"requestedReviewer": actorNode(reviewerOf(it)), "previousReviewState": strings.ToUpper(it.Prior),
		"review": object{"id": nodeID("PullRequestReview", it.TargetID)}, "beforeCommit": named("oid", it.Prior),
		"afterCommit": named("oid", it.Subject),
		"commit": object{
			"oid": cmp.Or(it.SHA, it.Subject), "message": it.Body, "authoredDate": it.OccurredAt,
			"committedDate": it.OccurredAt, "author": person, "committer": person,
		},
		"path": it.Path, "line": it.Line, "diffHunk": it.Hunk, "originalCommit": named("oid", it.SHA),
	})
	if it.ReviewID != 0 {
		node["pullRequestReview"] = object{"id": nodeID("PullRequestReview", it.ReviewID)}
	}
	if it.Kind == model.Referenced {
		node["commitRepository"] = object{"nameWithOwner": r.Name}
	}
	if it.Kind == "warped" {
		node["label"], node["factor"] = "sideways", 9
	}
	return node
}

func reviewerOf(it model.Item) model.Account {
	if strings.Contains(it.Subject, "/") {
		return model.Account{Login: it.Subject, ID: it.TargetID, Type: model.Team}
	}
	return model.Account{Login: it.Subject, ID: it.TargetID, Type: model.User}
}

// reactionGroups lists all eight, as GitHub does.
func reactionGroups(r model.Reactions) (groups []object) {
	counts := []int{r.ThumbsUp, r.ThumbsDown, r.Laugh, r.Hooray, r.Confused, r.Heart, r.Rocket, r.Eyes}
	for i, name := range []string{
		"THUMBS_UP", "THUMBS_DOWN", "LAUGH", "HOORAY", "CONFUSED", "HEART", "ROCKET", "EYES",
	} {
		groups = append(groups, object{"content": name, "reactors": object{"totalCount": counts[i]}})
	}
	return groups
}
