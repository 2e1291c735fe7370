package derive_test

import (
	"fmt"
	"testing"

	"github.com/prarchive/prarchive/store/derive"
	"github.com/prarchive/prarchive/store/model"
)

// run makes a check that began and ended at these minutes of an hour. An end of 0 leaves it unfinished.
func run(name, state string, start, end int) model.Check {
	c := model.Check{
		SHA: "h", Kind: model.CheckRun, ID: int64(start), Name: name, State: state, StartedAt: minute(start),
	}
	if end > 0 {
		c.CompletedAt = minute(end)
	}
	return c
}

func minute(n int) model.Time { return model.Time(fmt.Sprintf("2026-03-01T12:%02d:00Z", n)) }

func in(workflow string, c model.Check) model.Check {
	c.App, c.Workflow, c.Event = model.ActionsApp, workflow, "pull_request"
	return c
}

func on(event string, c model.Check) model.Check {
	c.Event = event
	return c
}

func ofSuite(id int64, c model.Check) model.Check {
	c.Suite = id
	return c
}

func TestCheckStateAtAMoment(t *testing.T) {
	const byHand = "workflow_dispatch"
	passes, neverStarted := run("a", "success", 3, 4), in("x", run("x", "startup_failure", 1, 1))
	neverStarted.Kind = model.CheckSuite
	for _, test := range []struct {
		name, want string
		checks     []model.Check
	}{
		{"none", "", nil},
		{
			"passed or left out", "success",
			[]model.Check{run("a", "success", 1, 2), run("b", "skipped", 1, 1), run("c", "neutral", 1, 2)},
		},
		{"ended at that very second", "success", []model.Check{run("a", "success", 1, 30)}},
		{"passed later", "pending", []model.Check{run("a", "success", 1, 31)}},
		{"began later", "", []model.Check{run("a", "success", 31, 32)}},
		{"another began later", "success", []model.Check{run("a", "success", 1, 2), run("deploy", "failure", 31, 32)}},
		{"failed and running", "failure", []model.Check{run("a", "timed_out", 1, 2), run("b", "pending", 1, 0)}},
		{"tried again before", "success", []model.Check{run("a", "failure", 1, 2), run("a", "success", 3, 4)}},
		{"being tried again", "pending", []model.Check{run("a", "failure", 1, 2), run("a", "success", 29, 33)}},
		{"tried again after", "failure", []model.Check{run("a", "failure", 1, 2), run("a", "success", 31, 32)}},
		{"two of one name at once", "failure", []model.Check{run("a", "failure", 1, 9), run("a", "success", 2, 5)}},
		{
			"cancelled by its successor", "success",
			[]model.Check{run("a", "cancelled", 1, 3), run("a", "success", 2, 5)},
		},
		{"cancelled for good", "failure", []model.Check{run("a", "cancelled", 1, 3)}},
		{
			"one name in two workflows", "failure",
			[]model.Check{in("x", run("a", "failure", 1, 2)), in("y", run("a", "success", 3, 4))},
		},
		{"one workflow is not known", "", []model.Check{in("", run("a", "failure", 1, 2)), in("y", passes)}},
		{
			"tried again in one suite with no name", "success",
			[]model.Check{ofSuite(7, in("", run("a", "failure", 1, 2))), ofSuite(7, in("", passes))},
		},
		{"skipped after a failure", "failure", []model.Check{run("a", "failure", 1, 2), run("a", "skipped", 3, 3)}},
		{
			"passed, and then skipped", "success",
			[]model.Check{run("a", "failure", 1, 2), passes, run("a", "skipped", 5, 5)},
		},
		{"a pass by hand", "failure", []model.Check{in("x", run("a", "failure", 1, 2)), on(byHand, in("x", passes))}},
		{"a failure by hand", "success", []model.Check{on(byHand, in("x", run("b", "failure", 1, 2))), passes}},
		{"another event's pass", "failure", []model.Check{in("x", run("a", "failure", 1, 2)),
			on("push", in("x", passes))}},
		{"a workflow that could not start", "failure", []model.Check{neverStarted, in("y", passes)}},
		{"one that started when tried again", "success", []model.Check{neverStarted, in("x", passes)}},
	} {
		r := &model.Record{Checks: test.checks, CheckReads: []model.CheckRead{{SHA: "h", WholeAt: 1}}}
		if got := derive.CheckState(r, "h", minute(30)); got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}
