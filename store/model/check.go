package model

import "cmp"

// CheckKind tells GitHub's two ways of reporting on a commit apart. It numbers them separately.
type CheckKind string

// The kinds of check.
const (
	CheckRun     CheckKind = "run"
	CommitStatus CheckKind = "status"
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
	Workflow    string    `json:"workflow,omitzero"` // only GraphQL gives it, and only for GitHub Actions
	State       string    `json:"state"`             // its conclusion in lower case, or CheckPending
	StartedAt   Time      `json:"started_at,omitzero"`
	CompletedAt Time      `json:"completed_at,omitzero"`
	URL         string    `json:"url,omitzero"`
	Replaced    bool      `json:"replaced"` // a later attempt has taken its place; MarkReplaced sets it
}

// Outcome sorts the check's state into CheckSuccess, CheckFailure or CheckPending, as GitHub's merge box does.
func (c Check) Outcome() string {
	switch c.State {
	case CheckSuccess, "skipped", "neutral":
		return CheckSuccess
	case CheckPending, "expected", "stale":
		return CheckPending
	}
	return CheckFailure
}

// MarkReplaced sets Replaced on each check that was tried again.
//
// Two jobs can share a name, and a workflow can run for both the push and the pull request. Such runs overlap in time,
// and both count. So a run is only replaced by one that began after it had ended, or if it was cancelled.
func MarkReplaced(checks []Check) {
	type name struct {
		sha                 string
		kind                CheckKind
		name, app, workflow string
	}
	const anyWorkflow = "\x00"
	nameOf := func(c Check, workflow string) name {
		if c.Kind == CommitStatus {
			c.App = "" // Anyone's status replaces the last one of that name.
		}
		return name{c.SHA, c.Kind, c.Name, c.App, workflow}
	}
	last := map[name]Check{}
	for _, c := range checks {
		for _, n := range []name{nameOf(c, c.Workflow), nameOf(c, anyWorkflow)} {
			if known, ok := last[n]; !ok || compareAttempts(c, known) > 0 {
				last[n] = c
			}
		}
	}
	for i, c := range checks {
		// REST does not name workflows, so a run that has none could be of any.
		replacedIn := func(workflow string) bool {
			later, ok := last[nameOf(c, workflow)]
			return ok && later.replaces(c)
		}
		checks[i].Replaced = replacedIn(c.Workflow) || replacedIn("") || c.Workflow == "" && replacedIn(anyWorkflow)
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
