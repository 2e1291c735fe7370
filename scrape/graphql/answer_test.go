package graphql

import (
	"encoding/base64"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/prarchive/prarchive/scrape/source"
	"github.com/prarchive/prarchive/scrape/transport"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/storetest"
)

// jobFrom gives a job that has had one answer about pull request 1,
// in which the JSON stands for the pull request's members.
func jobFrom(t *testing.T, members string, errs ...transport.QueryError) *job {
	t.Helper()
	p := part{
		job: newJob(&origin{}, model.Want{Entry: model.Entry{Number: 1}}), lists: []*list{timelineList, threadList},
	}
	p.addAnswer(answerOf(t, members, errs...), false)
	return p.job
}

func answerOf(t *testing.T, members string, errs ...transport.QueryError) batchAnswer {
	t.Helper()
	a := batchAnswer{&transport.Answer[batchData]{Data: &batchData{}, Errors: errs}}
	storetest.Must(t, source.Decode([]byte(`{"repository": {"databaseId": 1, "p1": {`+members+`}}}`), a.Data))
	a.classify(fitFragments(&schema{}, &denials{}))
	return a
}

func (j *job) take() *model.Snapshot {
	return j.snapshot(model.Repo{}, fitFragments(&schema{}, &denials{}))
}

// id gives a node id of the legacy form.
func id(number int) string {
	return strconv.Quote(base64.StdEncoding.EncodeToString(fmt.Appendf(nil, "01:X%d", number)))
}

func timelineOf(nodes string) string { return `"timelineItems": {"nodes": [` + nodes + `]}` }

func TestAPullRequestsOwnValues(t *testing.T) {
	p := jobFrom(t, `"number": 1, "state": "MERGED", "author": {"__typename": "Bot", "login": "helper"}
		, "mergedBy": null, "mergeCommit": {"oid": "abc"},
		"milestone": {"title": "1.0"}, "headRepository": null, "baseRefOid": "base",
		"reactionGroups": [{"content": "EYES", "reactors": {"totalCount": 2}}],
		"head": {"nodes": [{"commit": {"statusCheckRollup": {"state": "FAILURE"}}}]},
		"files": {"nodes": [null, {"path": "a", "additions": 1}]}`).take().Pull
	got := fmt.Sprintln(p.State, p.Author.Login, p.MergedBy.Name(), p.MergeSHA, p.Milestone, p.BaseSHA,
		p.Reactions.Eyes, p.Checks, p.Files)
	if want := "merged helper[bot] ghost abc 1.0 base 2 failure [{a 1 0}]\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestEachNodeBecomesItsRow(t *testing.T) {
	for node, want := range map[string]string{
		`"__typename": "LabeledEvent", "label": {"name": "bug", ` +
			`"color": "f00"}`: `event-7 labeled bug {"label":{"color":"f00"}}`,
		`"__typename": "PullRequestReview", "state": "APPROVED", "reviewed": ` +
			`{"oid": "a"}`: `pullrequestreview-7 reviewed approved a`,
		`"__typename": "PullRequestReview", "state": "PENDING"`: ``,
		`"__typename": "PullRequestRevisionMarker"`:             ``,
		`"__typename": "PullRequestCommit", "pushed": {"oid": "a", "authoredDate": ` +
			`"2026-01-01T02:00:00+02:00"}`: `commit-a committed a {"author":{"date":"2026-01-01T00:00:00Z"}}`,
		`"__typename": "ReferencedEvent", "commit": {"oid": "a"}, "commitRepository": ` +
			`{"nameWithOwner": "f/r"}`: `event-7 referenced a {"commit_repo":"f/r"}`,
		`"__typename": "TimeWarpedEvent", "label__1": "sideways", "speed": {"max": 9}, "off": ` +
			`false, "unset": null`: `event-7 time_warped {"label":"sideways","speed":{"max":9}}`,
	} {
		got := ""
		for _, it := range jobFrom(t, timelineOf(`{"id": `+id(7)+`, `+node+`}`)).take().Items {
			got += strings.Join(strings.Fields(fmt.Sprintln(it.Anchor, it.Kind, it.Subject, it.SHA, it.Detail)), " ")
		}
		if got != want {
			t.Errorf("%s\n got %s\nwant %s", node, got, want)
		}
	}
}

func TestItIsSilentOnACommitThatGitHubNoLongerHas(t *testing.T) {
	it := jobFrom(t, timelineOf(`{"__typename": "HeadRefForcePushedEvent", "id": `+id(7)+
		`, "beforeCommit": null, "afterCommit": null}`)).take().Items[0]
	if want := model.FieldPrior | model.FieldSubject; it.Silent&want != want {
		t.Errorf("it is silent only on %b", it.Silent)
	}
}

func TestWhatIsWithheldIsAGapAndProvesNothing(t *testing.T) {
	denied := func(path ...transport.PathStep) transport.QueryError {
		return transport.QueryError{Type: "FORBIDDEN", Path: append([]transport.PathStep{"repository", "p1"}, path...)}
	}
	s := jobFrom(t, `"files": null`, denied("files")).take()
	if s.Pull.Silent != model.FieldFiles || s.Flawed || len(s.Gaps) != 1 {
		t.Errorf("files: got %+v", s)
	}
	if s := jobFrom(t, `"reviewThreads": null`, denied("reviewThreads")).take(); !s.Flawed || len(s.Gaps) != 1 {
		t.Errorf("threads: got %+v", s)
	}
	s = jobFrom(t, timelineOf("null"), denied("timelineItems", "nodes", "0")).take()
	if !s.Flawed || len(s.Gaps) != 1 {
		t.Errorf("an item: got %+v", s)
	}
}

func TestAJobStartsOverIfItsPullRequestChangesBetweenPages(t *testing.T) {
	const more = `"timelineItems": {"pageInfo": {"hasNextPage": true, "endCursor": "a"}}, "updatedAt": `
	j := jobFrom(t, more+`"2026-01-01T00:00:00Z"`)
	next := j.nextPart(maxFetches, true)
	next.addAnswer(answerOf(t, more+`"2026-01-01T00:00:01Z"`), false)
	if j.pull != nil || j.restarts != 1 {
		t.Errorf("got %+v", j)
	}
}

func TestATimelineThatSharedAnyQueryWasNotReadAlone(t *testing.T) {
	j := jobFrom(t, `"timelineItems": {"pageInfo": {"hasNextPage": true, "endCursor": "a"}}`)
	next := j.nextPart(maxFetches, true)
	next.addAnswer(answerOf(t, timelineOf("")), true)
	if j.take().Alone || !jobFrom(t, timelineOf("")).take().Alone {
		t.Error("it is wrong about which was read alone")
	}
}

func TestEditHistoryLeavesOutTheCurrentTextAndDeletedRevisions(t *testing.T) {
	comment := text{Body: "now"}
	storetest.Must(t, source.Decode([]byte(`{"nodes": [{"diff": "now"}, {"diff": null}, {"diff": `+
		`"deleted", "deletedAt": "2026-01-01T00:00:00Z"}, {"diff": "now"}, {"diff": ""}]}`), &comment.edits))
	if got := comment.revisions(textID{}); len(got) != 2 || got[0].Body != "now" || got[1].Body != "" {
		t.Errorf("got %+v", got)
	}
}

// Archives store fingerprints, so another result would make the next sync read everything again.
func TestFingerprintsAreThoseOfEarlierReleases(t *testing.T) {
	var n entryNode
	storetest.Must(t, source.Decode([]byte(
		`{"title": "t", "state": "OPEN", "updatedAt": "2026-01-02T00:00:00Z", "lastEditedAt": "2026-01-01T00:00:00Z",
		"headRefOid": "h", "totalCommentsCount": 1, "author": {"login": "a"}, "milestone": {"title": "m"},
		"headRepository": {"nameWithOwner": "f/r"},
		"comments": {"totalCount": 2}, "reactions": {"totalCount": 3}, "reviewThreads": {"totalCount": 4},
		"references": {"filteredCount": 5, "totalCount": 6}}`), &n))
	if got := n.entry().Fingerprint; got != "graphql:fff7b43df2263018" {
		t.Errorf("got %s", got)
	}
}

func TestTheLastEditorIsKept(t *testing.T) {
	const editor = `"editor": {"__typename": "User", "login": "bob"}`
	s := jobFrom(t, editor+", "+timelineOf(`{"__typename": "IssueComment", "id": `+id(7)+`, `+editor+`}`)).take()
	if want := `{"edited_by":"bob"}`; s.Pull.Detail != want || s.Items[0].Detail != want {
		t.Errorf("got %s and %s", s.Pull.Detail, s.Items[0].Detail)
	}
}
