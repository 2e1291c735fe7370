package syncstate_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/prarchive/prarchive/scrape/demo"
	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/storetest"
	"github.com/prarchive/prarchive/store/syncstate"
)

func TestAFailedPullRequestWaitsForTheNextRun(t *testing.T) {
	path, ctx := storetest.Archive(t, storetest.Story(1, "x").Snapshot()), t.Context()
	wantDue := func(state *syncstate.State, want string) {
		t.Helper()
		wants, err := state.Due(demo.Repo, 0, 10)
		got := ""
		for _, w := range wants {
			got += fmt.Sprintf("%d %s %t;", w.Number, w.Cause, w.Alone)
		}
		if err != nil || got != want {
			t.Errorf("got %q, want %q: %v", got, want, err)
		}
	}
	storetest.Write(t, path, func(w *store.Writer) error {
		storetest.Must(t, w.State.Queue(ctx, demo.Repo, []model.Want{
			{Entry: model.Entry{Number: 2}, Cause: model.CauseNew},
			{Entry: model.Entry{Number: 3}, Cause: model.CauseNew},
			{Entry: model.Entry{Number: 2}, Cause: model.CauseChanged, Alone: true},
		}, &model.Marks{Counted: 3}))
		storetest.Must(t, w.State.Fail(ctx, model.Ref{Repo: demo.Repo.Name, Number: 3}, errors.New("too slow")))
		wantDue(w.State, "2 it is new true;")
		return nil
	})
	storetest.Want(t, path, `SELECT number, reason FROM gaps ORDER BY number`, "2|unread", "3|failed")
	storetest.Write(t, path, func(w *store.Writer) error {
		marks, err := w.State.BeginRepo(ctx, demo.Repo, true)
		if marks.Counted != 3 {
			t.Errorf("the marks are %+v", marks)
		}
		wantDue(w.State, "3 it is new false;2 it is new true;")
		return err
	})
}

func TestTheEndOfASyncReplacesTheGapsOfItsRepository(t *testing.T) {
	path := storetest.Archive(t, storetest.Story(1, "x").Snapshot())
	end := func(whole bool, gaps ...model.Gap) {
		storetest.Write(t, path, func(w *store.Writer) error {
			return w.State.EndRepo(t.Context(), demo.Repo, whole, whole, gaps)
		})
	}
	end(true, model.Gap{Reason: model.GapForbidden, Detail: "feeds"},
		model.Gap{Reason: model.GapForbidden, Detail: "checks"})
	end(false)
	storetest.Want(t, path, `SELECT reason, detail FROM gaps`, "forbidden|feeds; checks")
	end(true)
	storetest.Want(t, path, `SELECT reason FROM gaps`)
}
