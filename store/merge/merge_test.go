package merge_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/prarchive/prarchive/scrape/demo"
	"github.com/prarchive/prarchive/store/merge"
	"github.com/prarchive/prarchive/store/model"
)

var (
	ann = model.Account{Login: "ann", ID: 1, Type: model.User}
	bob = model.Account{Login: "bob", ID: 2, Type: model.User}
)

func open() *demo.Story { return demo.Open(1, ann, "2026-01-01T00:00:00Z", "title", "description") }

// read takes a snapshot an hour later, as a source would, and lets the test change it.
func read(s *demo.Story, source model.Source, changes ...func(*model.Snapshot)) *model.Record {
	snapshot := s.After(1).Snapshot()
	snapshot.Source = source
	for _, change := range changes {
		change(snapshot)
	}
	return snapshot.Record()
}

func mergeAll(records ...*model.Record) (result merge.Result) {
	for _, r := range records {
		result = merge.Records(result.Record, r)
	}
	return result
}

// want holds what describe says of the merged records to a text, in their order and in the reverse one.
func want(t *testing.T, describe func(*model.Record) string, text string, records ...*model.Record) {
	t.Helper()
	for range 2 {
		if got := describe(mergeAll(records...).Record); got != text {
			t.Errorf("got %q, want %q", got, text)
		}
		slices.Reverse(records)
	}
}

func milestone(r *model.Record) string { return r.Pull.Milestone }

func timeline(r *model.Record) string {
	var rows []string
	for _, it := range r.Items[1:] {
		rows = append(rows, strings.TrimSpace(it.Subject+it.Body+" "+hour(it.GoneAt.Time())))
	}
	return strings.Join(rows, ", ")
}

func history(r *model.Record) string {
	var rows []string
	for _, rev := range r.Revisions {
		rows = append(rows, strings.TrimSpace(cmp.Or(rev.Body, rev.Subject)+" "+hour(rev.WrittenAt)))
	}
	return strings.Join(rows, ", ")
}

func gaps(r *model.Record) (list string) {
	for _, gap := range r.Gaps {
		list += string(gap.Reason) + " "
	}
	return list
}

func hour(t model.Time) string {
	if t == "" {
		return ""
	}
	return fmt.Sprint("@", t.Std().Hour())
}

func withMilestone(title string) func(*model.Snapshot) {
	return func(s *model.Snapshot) { s.Pull.Milestone = title }
}

func silentOnMilestone(s *model.Snapshot) { s.Pull.Silent = model.FieldMilestone }
func batched(s *model.Snapshot)           { s.Alone = false }

func undated(s *model.Snapshot) {
	s.Pull.EditedAt = ""
	for i := range s.Items {
		s.Items[i].EditedAt = ""
	}
}

func withGap(reason model.GapReason) func(*model.Snapshot) {
	return func(s *model.Snapshot) { s.Gaps = append(s.Gaps, model.Gap{Reason: reason}) }
}

func TestWhoseWordCounts(t *testing.T) {
	s := open()
	want(t, milestone, "later", read(s, model.REST, withMilestone("earlier")),
		read(s, model.GraphQL, withMilestone("later")))
	want(t, milestone, "", read(s, model.Backup), read(s, model.Page, withMilestone("a page's")))
	want(t, milestone, "a page's", read(s, model.Page, withMilestone("a page's")),
		read(s, model.Backup, silentOnMilestone))
}

func TestASilentReadDoesNotMakeAnOldValueNew(t *testing.T) {
	s := open()
	first := read(s, model.REST, withMilestone("old"))
	second := read(s, model.REST, withMilestone("new"))
	silent := read(s, model.REST, silentOnMilestone)
	want(t, milestone, "new", first, silent, second)
}

func TestALabelKeepsTheNameThatCameWithItsID(t *testing.T) {
	s := open().Event(model.Labeled, bob, "name of the day")
	current := func(name string) func(*model.Snapshot) {
		return func(s *model.Snapshot) { s.Items[1].Subject, s.Items[1].TargetID = name, 7 }
	}
	first, second := read(s, model.GraphQL, current("second name")), read(s, model.GraphQL, current("third name"))
	want(t, timeline, "third name", first,
		read(s, model.REST, func(s *model.Snapshot) { s.Items[1].Silent = model.FieldTarget }), second)
}

func TestADeletionIsDatedByTheFirstProofAfterTheLastSight(t *testing.T) {
	s := open().Comment(bob, "doomed")
	seen, withIt := read(s, model.Backup), slices.Clone(s.Items)
	first, second := read(s.Delete("doomed"), model.Backup), read(s, model.Backup)
	want(t, timeline, "doomed @2", seen, first, second)
	s.Items = withIt
	want(t, timeline, "doomed", seen, first, second, read(s, model.Backup))
	want(t, timeline, "doomed @2", seen, first, read(s, model.Page))
}

func TestOnlyASourceThatShowsAKindProvesItGone(t *testing.T) {
	s := open().MentionedIn(bob, 9, "elsewhere")
	seen := read(s, model.GraphQL)
	s.Items = s.Items[:1]
	want(t, timeline, "demo/lantern#9", seen, read(s, model.REST))
	want(t, timeline, "demo/lantern#9 @3", seen, read(s, model.GraphQL))
}

func TestABatchThatLacksAnItemOnlyRaisesADoubt(t *testing.T) {
	s := open().Comment(bob, "comment").Event(model.Labeled, bob, "label")
	seen, complete := read(s, model.GraphQL), read(s, model.GraphQL, batched)
	s.Items = s.Items[:1]
	short := read(s, model.GraphQL, batched)
	result := mergeAll(seen, short)
	if !result.Doubted || timeline(result.Record) != "comment, label" || mergeAll(seen, complete).Doubted {
		t.Errorf("doubted: %t, with %q", result.Doubted, timeline(result.Record))
	}
	// An old file does not bring a comment back, since a batch loses only issue events.
	if got := timeline(mergeAll(short, seen).Record); got != "comment @3, label" {
		t.Errorf("got %q", got)
	}
}

func TestACrossReferenceFollowsARenamedRepository(t *testing.T) {
	s := open().MentionedIn(bob, 9, "elsewhere")
	want(t, timeline, "new/name#9", read(s, model.GraphQL), read(s, model.GraphQL, func(s *model.Snapshot) {
		moved := model.NewCrossReference(model.Ref{Repo: "new/name", Number: 9})
		s.Items[1].Anchor, s.Items[1].Subject = moved.Anchor, moved.Subject
	}))
}

func TestAnUndatedEditIsDatedByItsFirstSight(t *testing.T) {
	s := open()
	want(t, history, "description @0, second @2",
		read(s, model.Backup), read(s.Edit("description", "second"), model.Backup, undated),
		read(s, model.Backup, undated), read(s.Edit("second", "third"), model.Backup, undated))
}

func TestATextThatIsChangedBackHasBothRevisions(t *testing.T) {
	s := open()
	first := read(s, model.Page)
	second := read(s.Edit("description", "other"), model.Page, undated)
	third := read(s.Edit("other", "description"), model.Page, undated)
	want(t, history, "description @0, other @2", first, third, second)
}

func TestAnotherSpellingIsNoRevision(t *testing.T) {
	s := open()
	spelled := func(body string) func(*model.Snapshot) { return func(s *model.Snapshot) { s.Pull.Body = body } }
	want(t, history, "", read(s, model.Page, spelled("**Description** :")), read(s, model.REST))
	want(t, history, "", read(s, model.Backup, spelled("a\r\nb\r\n")), read(s, model.REST, spelled("a\nb")))
	// Two pages disagree, but GraphQL says that the text was never edited.
	want(t, history, "", read(s, model.Page, spelled("old layout")), read(s, model.Page, spelled("new layout")),
		read(s, model.GraphQL))
}

func TestAnEditBetweenTwoPagesSurvivesTheAPI(t *testing.T) {
	s := open()
	before, after := read(s, model.Page), read(s.Edit("description", "reworded"), model.Page, undated)
	want(t, history, "description @0", before, after, read(s, model.Backup))
	// GitHub's own history has the same text in the API's spelling.
	want(t, history, "*description* @0", before, after, read(s, model.GraphQL, func(s *model.Snapshot) {
		s.Revisions = []model.Revision{
			{Anchor: model.PullAnchor, Body: "*description*", WrittenAt: s.Pull.CreatedAt, Editor: ann},
		}
	}))
}

func TestATitleIsARevisionOnlyIfNoEventHoldsIt(t *testing.T) {
	s := open()
	first, renamed := read(s, model.REST), read(s.Event(model.Renamed, ann, "second"), model.REST)
	s.Pull.Title = "third"
	want(t, history, "second", first, renamed, read(s, model.REST))
}

func TestGapsCloseWhenABetterReadComes(t *testing.T) {
	s := open()
	want(t, gaps, "capped ", read(s, model.REST, withGap(model.GapForbidden)),
		read(s, model.REST, withGap(model.GapCapped)))
	want(t, gaps, "", read(s, model.Page, withGap(model.GapHidden)), read(s, model.Backup))
	want(t, gaps, "source ", read(s, model.GraphQL), read(s, model.REST, withGap(model.GapSource)))
	// The same page, saved before and after "Load more".
	want(t, gaps, "source ", read(s, model.Page, withGap(model.GapSource), withGap(model.GapHidden)),
		read(s.After(-1), model.Page, withGap(model.GapSource)))
}

func TestARenamedAccountIsReportedAndADeletedOneRemembered(t *testing.T) {
	s := open().Comment(bob, "text")
	as := func(a model.Account) func(*model.Snapshot) { return func(s *model.Snapshot) { s.Items[1].Actor = a } }
	before := read(s, model.GraphQL)
	renamed := mergeAll(before, read(s, model.GraphQL, as(model.Account{Login: "rob", ID: bob.ID})))
	deleted := mergeAll(before, read(s, model.GraphQL, as(model.Account{})))
	if !slices.Equal(renamed.Changed, []model.Account{bob}) || deleted.Items[1].FormerActor != bob {
		t.Errorf("got %v and %v", renamed.Changed, deleted.Items[1].FormerActor)
	}
}

func TestForgettingReachesCopiesInOtherPullRequests(t *testing.T) {
	r := read(open().MentionedIn(bob, 9, "secret title").MentionedIn(bob, 8, "other title"), model.GraphQL)
	merge.Forget(r, model.NewTombstones(model.Tombstone{Repo: demo.Repo, Number: 9}))
	if r.Items[1].Detail != "" || !strings.Contains(r.Items[2].Detail, "other title") {
		t.Errorf("got %q and %q", r.Items[1].Detail, r.Items[2].Detail)
	}
}

func TestAPagesWordingIsARevisionOnceTheAPIShowsItReplaced(t *testing.T) {
	noHistory := func(s *model.Snapshot) { s.Revisions = nil }
	for _, source := range []model.Source{model.Capture, model.Page} {
		s := open().Comment(bob, "first wording")
		page := read(s, source)
		edited := read(s.After(1).Edit("first wording", "second wording"), model.REST, noHistory)
		want(t, history, "first wording "+hour(edited.Items[1].OccurredAt), page, edited)
		want(t, history, "first wording "+hour(edited.Items[1].OccurredAt), page, read(s, model.GraphQL))
	}
	// REST does not say whether a description was edited, so only other words show that it was.
	s := open()
	page := read(s, model.Page, func(s *model.Snapshot) {
		s.Pull.Body = "*Description*, [#3](https://github.com/o/r/issues/3)"
	})
	want(t, history, "", page, read(s, model.REST))
	page = read(s, model.Page, func(s *model.Snapshot) { s.Pull.Body = "a draft" })
	want(t, history, "a draft "+hour(s.Pull.CreatedAt), page, read(s, model.REST))
}

func TestRESTDoesNotProveGoneWhatATokenMayNotSee(t *testing.T) {
	s := open().MentionedIn(bob, 2, "other").Event("connected", bob, "").Event("added_to_project_v2", bob, "").
		Event(model.Labeled, bob, "bug")
	local := func(snapshot *model.Snapshot) { snapshot.Repo.Name, _, _ = strings.Cut(s.Items[1].Subject, "#") }
	wide := read(s, model.REST, local)
	narrow := read(s, model.REST, local, func(s *model.Snapshot) { s.Items = s.Items[:1] })
	gone := func(r *model.Record) (kinds string) {
		for _, it := range r.Items {
			if it.GoneAt != 0 {
				kinds += string(it.Kind)
			}
		}
		return kinds
	}
	want(t, gone, "labeled", wide, narrow)
}
