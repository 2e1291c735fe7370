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
	for _, c := range slices.Concat(r.checksOf(sha, model.CheckRun), r.checksOf(sha, model.CheckSuite)) {
		runs[c.Workflow] = append(runs[c.Workflow], c)
		if len(runs[c.Workflow]) == 1 {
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
	first := runs[0]
	if first.Kind == model.CheckSuite {
		runs = nil
	}
	return object{
		"id": nodeID("CheckSuite", first.ID), "databaseId": first.Suite, "app": named("slug", first.App),
		"createdAt": first.StartedAt, "updatedAt": first.StartedAt, "conclusion": conclusion(first),
		"workflowRun": object{"event": first.Event, "workflow": named("name", workflow)},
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
			"completed_at": orNull(c.CompletedAt), "app": named("slug", c.App), "check_suite": object{"id": c.Suite},
		}
	}))
}

func (r *Repo) workflowRuns(sha string) object {
	checks := slices.Concat(r.checksOf(sha, model.CheckRun), r.checksOf(sha, model.CheckSuite))
	return object{"workflow_runs": each(checks, func(c model.Check) object {
		return object{
			"check_suite_id": c.Suite, "name": c.Workflow, "event": c.Event, "conclusion": conclusion(c),
			"created_at": c.StartedAt,
		}
	})}
}
