package githubtest

import (
	"strings"

	"github.com/prarchive/prarchive/store/model"
)

func (r *Repo) issue(number int) model.Issue {
	return find(r.Issues, func(one model.Issue) bool { return one.Number == number })
}

func (r *Repo) wholeIssueNode(number int) any {
	one := r.issue(number)
	if one.Number == 0 {
		return failure{"NOT_FOUND", "Could not resolve to an Issue."}
	}
	return object{
		"__typename": "Issue", "title": one.Title, "body": one.Body, "state": strings.ToUpper(string(one.State)),
		"createdAt": one.CreatedAt, "updatedAt": one.UpdatedAt, "closedAt": orNull(one.ClosedAt),
		"author": actorNode(one.Author),
		"labels": connection(one.Labels, func(name string) object { return object{"name": name} }),
	}
}

func issueJSON(one model.Issue) object {
	return object{
		"number": one.Number, "title": one.Title, "body": one.Body, "state": one.State, "created_at": one.CreatedAt,
		"updated_at": one.UpdatedAt, "closed_at": orNull(one.ClosedAt),
		"user":   object{"login": one.Author.Login, "id": one.Author.ID, "type": "User"},
		"labels": each(one.Labels, func(name string) object { return object{"name": name} }),
	}
}
