package checks

import (
	"cmp"
	"context"
	"strings"

	"github.com/prarchive/prarchive/scrape/source"
	"github.com/prarchive/prarchive/scrape/transport"
	"github.com/prarchive/prarchive/store/model"
)

// Result is what was found out about one head.
type Result struct {
	Head   model.Head
	Checks []model.Check
	At     model.Instant
	Digest string // see model.CheckRead
	// Unchanged means that the digest showed that nothing is new, so Checks is not the whole list.
	Unchanged bool
	Refusal   string // why GitHub withheld some of them
	Err       error  // why they could not be read this time
}

// Reader reads the checks of one repository.
type Reader struct {
	Client *transport.Client
	Repo   model.Repo
	// Got takes each result. An error from it ends the read.
	Got func(Result) error

	refused map[string]string // GitHub's reason for each of REST's lists that it has refused
}

// run is a check run. GraphQL's aliases give its fields the names that they have in REST.
type run struct {
	ID          int64      `json:"id"`
	Name        string     `json:"name"`
	Conclusion  string     `json:"conclusion"`
	StartedAt   model.Time `json:"started_at"`
	CompletedAt model.Time `json:"completed_at"`
	URL         string     `json:"details_url"`
	App         app        `json:"app"`
	Suite       struct {
		ID int64 `json:"id"`
	} `json:"check_suite"`
}

// workflowRun is what is known of a suite, under the names that REST gives the run of a workflow.
type workflowRun struct {
	Suite      int64      `json:"check_suite_id"`
	Name       string     `json:"name"`
	Event      string     `json:"event"`
	Conclusion string     `json:"conclusion"`
	CreatedAt  model.Time `json:"created_at"`
}

// neverStarted gives the check that stands for a suite with no runs. It reports false for one that says nothing, such
// as those of apps that run no checks.
func (w workflowRun) neverStarted(app string) (model.Check, bool) {
	c := model.Check{
		Kind: model.CheckSuite, ID: w.Suite, Suite: w.Suite, Name: cmp.Or(w.Name, app, "a workflow"), App: app,
		Workflow: w.Name, Event: w.Event, State: strings.ToLower(w.Conclusion), StartedAt: w.CreatedAt,
		CompletedAt: w.CreatedAt,
	}
	return c, c.State == "startup_failure" || c.State == "action_required"
}

type app struct {
	Slug string `json:"slug"`
}

func (r run) check() model.Check {
	c := model.Check{
		Kind: model.CheckRun, ID: r.ID, Name: r.Name, App: r.App.Slug, State: model.CheckPending,
		StartedAt: r.StartedAt, URL: r.URL, Suite: r.Suite.ID,
	}
	if r.Conclusion != "" {
		c.State, c.CompletedAt = strings.ToLower(r.Conclusion), cmp.Or(r.CompletedAt, r.StartedAt)
	}
	return c
}

// status is a commit status, likewise.
type status struct {
	ID        int64      `json:"id"`
	NodeID    string     `json:"node_id"`
	Context   string     `json:"context"`
	State     string     `json:"state"`
	CreatedAt model.Time `json:"created_at"`
	URL       string     `json:"target_url"`
	Creator   struct {
		Login string `json:"login"`
	} `json:"creator"`
}

// check uses the status's time of creation as both its start and its end. A status never changes: a service posts
// another one instead.
func (s status) check() model.Check {
	c := model.Check{
		Kind: model.CommitStatus, ID: cmp.Or(s.ID, source.DatabaseID(s.NodeID)), Name: s.Context,
		App:   strings.TrimSuffix(s.Creator.Login, "[bot]"),
		State: strings.ToLower(s.State), StartedAt: s.CreatedAt, URL: s.URL,
	}
	if c.Outcome() != model.CheckPending {
		c.CompletedAt = s.CreatedAt
	}
	return c
}

// deliver hands a result on, unless its error ends the whole run.
func (r *Reader) deliver(ctx context.Context, result Result) error {
	if result.Err != nil && (transport.Fatal(result.Err) || ctx.Err() != nil) {
		return cmp.Or(context.Cause(ctx), result.Err)
	}
	return r.Got(result)
}
