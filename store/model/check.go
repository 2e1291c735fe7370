package model

import (
	"cmp"
	"slices"
)

// CheckKind tells GitHub's two ways of reporting on a commit apart. It numbers them separately.
type CheckKind string

// The kinds of check.
const (
	CheckRun     CheckKind = "run"
	CommitStatus CheckKind = "status"
	// CheckSuite stands for a workflow that ended before any of its runs began.
	CheckSuite CheckKind = "suite"
)

// The states that sum up a head's checks. A single check can also have any other of GitHub's conclusions.
const (
	CheckSuccess = "success"
	CheckFailure = "failure"
	CheckPending = "pending"
)

// Check is one attempt of a check run, or one commit status.
type Check struct {
	SHA         string    `json:"-"`
	Kind        CheckKind `json:"kind"`
	ID          int64     `json:"github_id"`
	Name        string    `json:"name"`
	App         string    `json:"app,omitzero"`
	Workflow    string    `json:"workflow,omitzero"` // only GitHub Actions has it, and a token may not see it
	Event       string    `json:"event,omitzero"`    // what started its workflow
	Suite       int64     `json:"suite_id,omitzero"`
	State       string    `json:"state"` // its conclusion in lower case, or CheckPending
	StartedAt   Time      `json:"started_at,omitzero"`
	CompletedAt Time      `json:"completed_at,omitzero"`
	URL         string    `json:"url,omitzero"`
	Replaced    bool      `json:"replaced"` // a later attempt has taken its place; MarkReplaced sets it
}

// Outcome sorts the check's state into CheckSuccess, CheckFailure or CheckPending, as GitHub's merge box does.
func (c Check) Outcome() string {
	if c.Kind == CheckSuite && c.State == "action_required" {
		return CheckPending // It waits for someone to let it run.
	}
	switch c.State {
	case CheckSuccess, "skipped", "neutral":
		return CheckSuccess
	case CheckPending, "expected", "stale":
		return CheckPending
	}
	return CheckFailure
}

// Manual reports whether someone started the check by hand. Such a run is not among a pull request's checks.
func (c Check) Manual() bool { return c.Event == "workflow_dispatch" }

// attempts names some checks that can be tries of one another.
type attempts struct {
	sha             string
	kind            CheckKind
	name, app       string
	workflow, event string
	suite           int64
	ran             bool // only those that were not skipped
}

// ActionsApp has a suite for each run of a workflow. Any other app has one suite for a commit.
const ActionsApp = "github-actions"

func (c Check) namesakes() attempts {
	return attempts{sha: c.SHA, kind: c.Kind, name: c.Name, app: c.App}
}

// groups lists the attempts that the check is surely one of.
func (c Check) groups() (all []attempts) {
	own := c.namesakes()
	switch {
	case c.Kind == CommitStatus:
		own.app = "" // Anyone's status replaces the last one of that name.
		return []attempts{own}
	case c.Kind == CheckSuite:
		own = attempts{sha: c.SHA}
	case c.App != ActionsApp && c.Workflow == "":
		return []attempts{own}
	}
	inWorkflow := own
	if c.Workflow != "" {
		inWorkflow.workflow, inWorkflow.event = c.Workflow, c.Event
		all = append(all, inWorkflow)
	}
	own.suite = c.Suite
	if c.Suite != 0 {
		all = append(all, own)
	}
	return all
}

// MarkReplaced sets Replaced on each check that was tried again.
//
// Two jobs can share a name, and a workflow can run for both the push and the pull request. Both count then. So a run
// is only replaced within its own workflow, by one that began after it had ended, or if it was cancelled. A skip
// replaces nothing but a pass.
func MarkReplaced(checks []Check) {
	last := map[attempts]Check{}
	for _, c := range checks {
		groups := c.groups()
		ofSuite := c
		if c.Kind == CheckRun {
			ofSuite.Kind = CheckSuite
			groups = append(groups, ofSuite.groups()...)
		}
		for _, group := range groups {
			for _, group.ran = range []bool{false, c.State != "skipped"} {
				if known, ok := last[group]; !ok || compareAttempts(c, known) > 0 {
					last[group] = c
				}
			}
		}
	}
	for i, c := range checks {
		checks[i].Replaced = slices.ContainsFunc(c.groups(), func(group attempts) bool {
			group.ran = c.Outcome() == CheckFailure
			later, ok := last[group]
			return ok && later.replaces(c)
		})
	}
}

// MayBeReplaced gives a test of whether a later run could be another try of a check. That is so if the workflow of
// either is not known.
func MayBeReplaced(checks []Check) func(Check) bool {
	last, lastUnnamed := map[attempts]Check{}, map[attempts]Check{}
	for _, c := range slices.SortedFunc(slices.Values(checks), compareAttempts) {
		if c.App != ActionsApp || c.State == "skipped" || c.Manual() {
			continue
		}
		last[c.namesakes()] = c
		if c.Workflow == "" || c.Event == "" {
			lastUnnamed[c.namesakes()] = c
		}
	}
	return func(c Check) bool {
		later, ok := lastUnnamed[c.namesakes()]
		if c.Workflow == "" || c.Event == "" {
			later, ok = last[c.namesakes()]
		}
		return ok && later.replaces(c) && (c.Workflow == "" || later.Workflow == "" || c.Workflow == later.Workflow)
	}
}

func (c Check) replaces(earlier Check) bool {
	ended := earlier.CompletedAt != "" && earlier.CompletedAt <= c.begin()
	return compareAttempts(c, earlier) > 0 &&
		(ended || c.Kind == CommitStatus || c.ID == earlier.ID || earlier.State == "cancelled")
}

// begin takes a run that is still queued to be the newest.
func (c Check) begin() Time { return cmp.Or(c.StartedAt, c.CompletedAt, EndOfTime) }

func compareAttempts(a, b Check) int {
	return cmp.Or(cmp.Compare(a.begin(), b.begin()), cmp.Compare(a.ID, b.ID),
		cmp.Compare(cmp.Or(a.CompletedAt, EndOfTime), cmp.Or(b.CompletedAt, EndOfTime)))
}

// CompareChecks gives the order in which a record holds checks: by head and name, with the attempts in order.
func CompareChecks(a, b Check) int {
	return cmp.Or(cmp.Compare(a.SHA, b.SHA), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Kind, b.Kind),
		compareAttempts(a, b), cmp.Compare(a.State, b.State))
}

// CheckRead says when the checks of one head were last read.
type CheckRead struct {
	SHA     string
	At      Instant
	WholeAt Instant // the last read from which GitHub withheld nothing
	Basis   string  // see Head
	// Digest lets the source that made it tell cheaply whether anything has changed.
	// It is "" while a run is unfinished.
	Digest  string
	Refusal string // why GitHub withheld some of them
}

// Head is a commit whose checks are to be read.
type Head struct {
	Number              int
	SHA                 string
	UpdatedAt, ClosedAt Time // those of its pull request
	// Basis sums up how the pull request stands. Its checks are read again whenever that changes.
	Basis     string
	Last      CheckRead // zero if they were never read
	HasChecks bool      // the archive has some
}

// ReplacedBasis is the Basis of a head that is no longer the last.
const ReplacedBasis = "replaced"
