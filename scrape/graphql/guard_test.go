package graphql

import (
	"context"
	"errors"
	"math"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/prarchive/prarchive/scrape/githubtest"
	"github.com/prarchive/prarchive/scrape/transport"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/storetest"
)

type noCache struct{}

func (noCache) Cached(string) (string, error)               { return "", nil }
func (noCache) Cache(context.Context, string, string) error { return nil }

// readings is a Sink that keeps each pull request's latest snapshot, until that is doubted.
type readings map[int]*model.Snapshot

func (r readings) Got(want model.Want, s *model.Snapshot, _ string) error {
	r[want.Number] = s
	return nil
}
func (readings) Missing(model.Want, model.Instant, bool) error { return errors.New("missing") }
func (readings) Failed(_ model.Want, cause error) error        { return cause }

func (r readings) Doubt(numbers []int) error {
	for _, number := range numbers {
		delete(r, number)
	}
	return nil
}

// setUp gives a GitHub whose pull requests each have a commit and three events that no replay would miss.
func setUp(t *testing.T, pulls int) (*githubtest.Server, *Collector, func() readings) {
	t.Helper()
	server := githubtest.New(t)
	repo := server.AddRepo("o/r")
	var wants []model.Want
	for range pulls {
		story := repo.Open("x").Event("subscribed", githubtest.Bob, "").Event("mentioned", githubtest.Bob, "").
			Event("subscribed", githubtest.Ann, "").After(1)
		wants = append(wants, model.Want{Entry: model.Entry{Number: story.Pull.Number, Items: 4}})
	}
	address, _ := url.Parse(server.URL)
	client, err := transport.New(transport.Config{API: address, Web: address, Token: "test"})
	storetest.Must(t, err)
	c := New(client, noCache{}, nil)
	c.guard.untilSample = math.MaxInt
	return server, c, func() readings {
		got := readings{}
		storetest.Must(t, c.Read(t.Context(), repo.Repo, wants, got))
		return got
	}
}

func (r readings) short() (count int) {
	for _, s := range r {
		if len(s.Items) != 4 {
			count++
		}
	}
	return count
}

func TestCountingAloneFindsEveryLossUnderACap(t *testing.T) {
	for _, limit := range []int{1, 4, 10, 59, 60} {
		server, _, read := setUp(t, 20)
		server.Cap = limit
		if got := read(); len(got) != 20 || got.short() != 0 {
			t.Errorf("under a cap of %d, %d of %d are short", limit, got.short(), len(got))
		}
	}
}

func TestOnlyABatchClearlyUnderTheProvenSizeGoesUnproved(t *testing.T) {
	for proven, wantProof := range map[int]bool{53: false, 52: true} { // The batch has 42 issue events.
		server, c, read := setUp(t, 14)
		c.guard.proven = proven
		read()
		proved := strings.Contains(strings.Join(server.Requests(), ""), "timelineItems(first: 1) { totalCount }")
		if proved != wantProof {
			t.Errorf("with %d proven, the batch was proved: %t", proven, proved)
		}
	}
}

func TestTheRandomSecondReadingFindsALossThatNothingElseCan(t *testing.T) {
	server, c, read := setUp(t, 20)
	server.Drop = func(it model.Item) bool { return it.Kind == "mentioned" }
	c.guard.untilSample = 1
	if got := read(); got.short() != 0 || c.guard.maxTimelines >= maxTimelines {
		t.Errorf("%d short readings stand, and a batch may hold %d", got.short(), c.guard.maxTimelines)
	}
}

func TestIssueEventsAreBoundedWhileATimelineIsOnlyPartlyRead(t *testing.T) {
	const page = `"timelineItems": {"totalCount": 10, "nodes": [{"__typename": "ClosedEvent"}, null, {"__typename": ` +
		`"IssueComment"}]}`
	for members, want := range map[string][2]int{page: {2, 9}, page + `, "notEvents": {"filteredCount": 6}`: {4, 4}} {
		j := newJob(&origin{}, model.Want{Entry: model.Entry{Number: 1}})
		if least, most := issueEvents(j, answerOf(t, members).pull(j)); [2]int{least, most} != want {
			t.Errorf("got %d to %d, want %v", least, most, want)
		}
	}
}

func TestBatchesOfOneSizeNeedOnlyOneProof(t *testing.T) {
	server, _, read := setUp(t, 150)
	read()
	counts := slices.DeleteFunc(server.Requests(), func(q string) bool {
		return !strings.Contains(q, "timelineItems(first: 1) { totalCount }")
	})
	if len(counts) != 2 {
		t.Errorf("%d queries counted again, and one proof takes two", len(counts))
	}
}
