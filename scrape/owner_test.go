package scrape_test

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/prarchive/prarchive/scrape"
	"github.com/prarchive/prarchive/scrape/scrapetest"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/read"
	"github.com/prarchive/prarchive/store/storetest"
	"github.com/prarchive/prarchive/store/syncstate"
)

// ownerWorld has twelve repositories of the owner o, each with three pull requests that have an event which
// no replay would miss.
func ownerWorld(t *testing.T) *scrapetest.World {
	w := scrapetest.NewWorld(t)
	w.Targets = []syncstate.Target{{Name: "o"}}
	for i := range 11 {
		w.AddRepo(fmt.Sprint("o/r", i))
	}
	for _, repo := range w.Repos {
		for range 3 {
			repo.Open(repo.Name).Event("subscribed", bob, "").Event("subscribed", ann, "").After(1)
		}
	}
	return w
}

const allSubscriptions = `
	SELECT count(*), count(DISTINCT repo) FROM timeline JOIN prs USING (repo, number)
	WHERE kind = 'subscribed' AND title = repo`

func TestAnOwnersRepositoriesShareQueries(t *testing.T) {
	w := ownerWorld(t)
	first := w.Sync()
	w.Want(allSubscriptions, "72|12")
	w.SyncUntilQuiet()
	w.Repos[7].Pulls[0].Event(model.Referenced, bob, "abc")
	night := w.Sync()
	w.Want(`SELECT repo, number FROM timeline WHERE kind = 'referenced'`, "o/r6|1")
	charged := 0
	for _, r := range first.Repos {
		charged += r.Units
	}
	if first.Units > 2*len(w.Repos) || night.Requests >= len(w.Repos) || night.Pulls != 1 || charged < first.Units-3 ||
		charged > first.Units {
		t.Errorf("first %+v, of which %d are charged; night %+v", first.Run, charged, night.Run)
	}
}

func TestAHiddenCapLosesNothingAcrossRepositories(t *testing.T) {
	// At 72, a query about all of them would show exactly the events that are archived, and hide only the new one.
	for _, limit := range []int{5, 30, 72} {
		t.Run(fmt.Sprint(limit), func(t *testing.T) {
			w := ownerWorld(t)
			w.Cap = limit
			w.Sync()
			w.Want(allSubscriptions, "72|12")
			w.SyncUntilQuiet()
			w.Repos[11].Pulls[2].Event(model.Referenced, bob, "abc") // o/r10
			w.Repos[10].Pulls[2].Event(model.Referenced, bob, "abc") // o/r9, which comes last by name
			w.Sync()
			w.Want(`SELECT repo FROM timeline WHERE kind = 'referenced' ORDER BY repo`, "o/r10", "o/r9")
		})
	}
}

func TestARepositoryThatIsRefusedMidwayDoesNotHoldUpTheRest(t *testing.T) {
	w := ownerWorld(t)
	reads := 0
	w.Intercept = func(_ http.ResponseWriter, _ *http.Request, query string) bool {
		if strings.Contains(query, "...Header") {
			reads++
			if reads == 1 {
				w.Repos[4].Name = "hidden/r3"
			}
		}
		return false
	}
	if report := w.Sync(); report.Pulls != 33 || reads >= 11 {
		t.Errorf("%d queries read %d pull requests", reads, report.Pulls)
	}
	w.Want(`SELECT DISTINCT repo FROM gaps`, "o/r3")
	w.Want(`SELECT repo FROM gaps WHERE reason = 'unavailable'`, "o/r3")
	w.Want(allSubscriptions, "66|11")
}

// A copy of the files, made while the sync waits for a reply, is what a kill at that moment would leave.
func TestASharedSyncCanBeKilledAtAnyRequest(t *testing.T) {
	w := ownerWorld(t)
	var killed []*scrapetest.World
	w.Intercept = func(http.ResponseWriter, *http.Request, string) bool {
		left := w.Other(fmt.Sprint(len(killed), ".db"))
		for _, suffix := range []string{"", "-wal"} {
			content, err := os.ReadFile(w.DB + suffix)
			if err := errors.Join(err, os.WriteFile(left.DB+suffix, content, 0o600)); err != nil {
				t.Error(err)
			}
		}
		killed = append(killed, left)
		return false
	}
	w.Sync()
	reads := slices.DeleteFunc(w.Requests(), func(r string) bool { return !strings.Contains(r, "...Header") })
	if len(reads) >= len(w.Repos) {
		t.Errorf("%d queries read the pull requests, so no batch had to span repositories", len(reads))
	}
	w.Intercept = nil
	partlyRead := 0
	for _, left := range killed {
		if read := left.Sync().Pulls; read > 12 && read < 36 {
			partlyRead++
		}
		left.Want(allSubscriptions, "72|12")
		left.Want(`SELECT reason FROM gaps`)
	}
	if partlyRead == 0 {
		t.Errorf("none of %d kills came between two batches whose work was kept", len(killed))
	}
}

func TestNoEventSlipsThroughAChangeOfProbe(t *testing.T) {
	w := ownerWorld(t)
	for i, name := range []string{"o", "o/r", "o"} {
		w.Targets = []syncstate.Target{{Name: name}}
		w.Repo.Pulls[0].Event(model.Referenced, bob, fmt.Sprint(i))
		w.SyncUntilQuiet()
		w.Want(`SELECT count(*) FROM timeline WHERE kind = 'referenced'`, fmt.Sprint(i+1))
	}
}

func TestAPlanCountsWhatIsMissing(t *testing.T) {
	for _, via := range []model.Source{model.GraphQL, model.REST} {
		t.Run(via.String(), func(t *testing.T) {
			w := ownerWorld(t)
			targets := []syncstate.Target{
				{Name: "o", TargetOptions: syncstate.TargetOptions{Exclude: []string{"r1*"}}}, {Name: "o/r"},
			}
			plan, err := scrape.PlanSync(t.Context(), w.Client(), targets, []read.RepoStatus{{Repo: "O/r0", Pulls: 2}},
				scrape.Options{Via: via})
			storetest.Must(t, err)
			if len(plan.Repos) != 10 || plan.ToRead != 28 || (plan.Units > plan.ToRead) != (via == model.REST) {
				t.Errorf("got %+v", plan)
			}
		})
	}
}
