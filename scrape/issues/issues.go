// Package issues reads the issues that pull requests close.
package issues

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/prarchive/prarchive/scrape/rest"
	"github.com/prarchive/prarchive/scrape/source"
	"github.com/prarchive/prarchive/scrape/transport"
	"github.com/prarchive/prarchive/store/model"
)

// PerQuery is how many issues one query asks for. Each has one connection, so that is one point.
const PerQuery = 100

const fragment = `fragment Said on Issue {
  title body state createdAt updatedAt closedAt labels(first: 100) { nodes { name } }
  author { __typename login ... on Node { id } }
}`

type issueNode struct {
	Title     string     `json:"title"`
	Body      string     `json:"body"`
	State     string     `json:"state"`
	CreatedAt model.Time `json:"createdAt"`
	UpdatedAt model.Time `json:"updatedAt"`
	ClosedAt  model.Time `json:"closedAt"`
	Author    struct {
		Type  string `json:"__typename"`
		Login string `json:"login"`
		ID    string `json:"id"`
	} `json:"author"`
	Labels struct {
		Nodes []struct {
			Name string `json:"name"`
		} `json:"nodes"`
	} `json:"labels"`
}

type answerData struct {
	Repos map[string]*struct {
		Visibility string     `json:"visibility"`
		Issue      *issueNode `json:"issue"`
	} `json:",embed"` // by alias
}

// ReadGraphQL reads any number of issues, PerQuery at a time. It leaves out those that the token may not read.
func ReadGraphQL(ctx context.Context, client *transport.Client, refs []model.Ref) (read []model.Issue, err error) {
	for some := range slices.Chunk(refs, PerQuery) {
		answer, err := transport.Ask[answerData](ctx, client, query(some), transport.Insist)
		if err != nil {
			return nil, err
		}
		missing := map[string]bool{}
		for _, e := range answer.Errors {
			switch {
			case len(e.Path) == 0 || e.Type != "NOT_FOUND" && e.Type != "FORBIDDEN":
				return nil, fmt.Errorf("%w: %s", transport.ErrServer, e.Message)
			case len(e.Path) == 2 && e.Type == "NOT_FOUND":
				missing[string(e.Path[0])] = true
			}
		}
		for i, ref := range some {
			repo := cmp.Or(answer.Data, &answerData{}).Repos[alias(i)]
			switch {
			case missing[alias(i)]:
				read = append(read, model.Issue{Ref: ref, GoneAt: answer.At.Time()})
			case repo != nil && repo.Issue != nil:
				read = append(read, repo.Issue.issue(ref, repo.Visibility))
			}
		}
	}
	return read, nil
}

func alias(i int) string { return fmt.Sprint("a", i) }

func query(refs []model.Ref) string {
	var s strings.Builder
	for i, ref := range refs {
		owner, name := model.Repo{Name: ref.Repo}.Split()
		fmt.Fprintf(&s, "%s: repository(owner: %q, name: %q) { visibility issue(number: %d) { ...Said } }\n", alias(i),
			owner, name, ref.Number)
	}
	return "query { rateLimit { cost }\n" + s.String() + "}\n" + fragment
}

func (n *issueNode) issue(ref model.Ref, visibility string) model.Issue {
	one := model.Issue{
		Ref: ref, Visibility: model.VisibilityOf(new(visibility != "PUBLIC")), Title: n.Title, Body: n.Body,
		Author:    model.NewAccount(n.Author.Login, source.DatabaseID(n.Author.ID), n.Author.Type),
		State:     model.State(strings.ToLower(n.State)),
		CreatedAt: n.CreatedAt, UpdatedAt: n.UpdatedAt, ClosedAt: n.ClosedAt,
	}
	for _, label := range n.Labels.Nodes {
		one.Labels = append(one.Labels, label.Name)
	}
	return one
}

// Object is an issue as REST gives it, and as backups keep it.
type Object struct {
	URL       string      `json:"html_url"`
	Number    int         `json:"number"`
	Title     string      `json:"title"`
	Body      string      `json:"body"`
	State     model.State `json:"state"`
	CreatedAt model.Time  `json:"created_at"`
	UpdatedAt model.Time  `json:"updated_at"`
	ClosedAt  model.Time  `json:"closed_at"`
	User      struct {
		Type  string `json:"type"`
		Login string `json:"login"`
		ID    int64  `json:"id"`
	} `json:"user"`
	Labels []struct {
		Name string `json:"name"`
	} `json:"labels"`
	Pull *struct{} `json:"pull_request"`
}

// Issue gives it as that of a repository.
func (o Object) Issue(repo string) model.Issue {
	one := model.Issue{
		Ref: model.Ref{Repo: repo, Number: o.Number}, Title: o.Title, Body: o.Body, State: o.State,
		Author:    model.NewAccount(o.User.Login, o.User.ID, o.User.Type),
		CreatedAt: o.CreatedAt, UpdatedAt: o.UpdatedAt, ClosedAt: o.ClosedAt,
	}
	for _, label := range o.Labels {
		one.Labels = append(one.Labels, label.Name)
	}
	return one
}

// ReadREST is ReadGraphQL at a request for each. REST's "not found" can also mean "not for this token",
// so only "gone" counts as a deletion.
func ReadREST(ctx context.Context, client *transport.Client, refs []model.Ref) (read []model.Issue, err error) {
	for _, ref := range refs {
		var o Object
		_, err := rest.One(ctx, rest.New(client), fmt.Sprintf("repos/%s/issues/%d", ref.Repo, ref.Number), &o)
		status, _ := errors.AsType[*transport.StatusError](err)
		switch {
		case status != nil && status.Status == http.StatusGone:
			read = append(read, model.Issue{Ref: ref, GoneAt: model.TimeOf(time.Now())})
		case errors.Is(err, transport.ErrUnavailable):
		case err != nil:
			return nil, err
		// The address of a transferred issue leads to its new place.
		case o.Pull == nil && o.Number == ref.Number:
			read = append(read, o.Issue(ref.Repo))
		}
	}
	return read, nil
}
