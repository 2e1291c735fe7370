package githubtest

import (
	"slices"
	"strings"

	"github.com/prarchive/prarchive/store/model"
)

var withheld = failure{"FORBIDDEN", "Resource not accessible by personal access token"}

func (r *Repo) checksOf(sha string, kind model.CheckKind) (found []model.Check) {
	for _, story := range r.Pulls {
		for _, c := range story.Checks {
			if c.SHA == sha && c.Kind == kind {
				found = append(found, c)
			}
		}
	}
	return found
}

func conclusion(c model.Check) any { return orNull(strings.TrimPrefix(c.State, model.CheckPending)) }

// commitNode has a suite for each workflow, and only the last status of each name.
func (r *Repo) commitNode(sha string) object {
	var workflows []string
	runs, statuses := map[string][]model.Check{}, r.checksOf(sha, model.CommitStatus)
	for _, c := range r.checksOf(sha, model.CheckRun) {
		if runs[c.Workflow] = append(runs[c.Workflow], c); len(runs[c.Workflow]) == 1 {
			workflows = append(workflows, c.Workflow)
		}
	}
	model.MarkReplaced(statuses)
	node := object{
		"checkSuites": connection(workflows, func(name string) object { return suiteNode(name, runs[name]) }),
		"status": object{"contexts": each(slices.DeleteFunc(statuses, func(c model.Check) bool { return c.Replaced }),
			func(c model.Check) object {
				return object{
					"id": nodeID("StatusContext", c.ID), "context": c.Name, "state": strings.ToUpper(c.State),
					"createdAt": c.StartedAt,
				}
			})},
	}
	if r.WithholdsRuns {
		node["checkSuites"] = withheld
	}
	return node
}

func suiteNode(workflow string, runs []model.Check) object {
	return object{
		"id": nodeID("CheckSuite", runs[0].ID), "updatedAt": runs[0].StartedAt, "app": named("slug", runs[0].App),
		"workflowRun": object{"workflow": named("name", workflow)},
		"checkRuns": connection(runs, func(c model.Check) object {
			return object{
				"databaseId": c.ID, "name": c.Name, "conclusion": conclusion(c), "startedAt": c.StartedAt,
				"completedAt": orNull(c.CompletedAt),
			}
		}),
	}
}

// runList is a list that REST wraps in an object.
type runList []object

func (r *Repo) checksRoute(sha, list string) any {
	switch {
	case list == "statuses":
		return each(r.checksOf(sha, model.CommitStatus), func(c model.Check) object {
			return object{"id": c.ID, "context": c.Name, "state": c.State, "created_at": c.StartedAt}
		})
	case r.WithholdsRuns:
		return withheld
	}
	return runList(each(r.checksOf(sha, model.CheckRun), func(c model.Check) object {
		return object{
			"id": c.ID, "name": c.Name, "conclusion": conclusion(c), "started_at": c.StartedAt,
			"completed_at": orNull(c.CompletedAt), "app": named("slug", c.App),
		}
	}))
}
