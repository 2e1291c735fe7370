package derive_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/prarchive/prarchive/scrape/demo"
	"github.com/prarchive/prarchive/scrape/source"
	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/forget"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/storetest"
)

var (
	dee     = model.Account{Login: "dee", ID: 5, Type: model.User}
	copilot = model.Account{Login: "Copilot", ID: 6, Type: model.Bot}
)

func opened() *demo.Story { return storetest.Story(1, "x").After(1) }

func says(s *demo.Story, by model.Account, text string) *demo.Story {
	return s.Comment(by, text).As("MEMBER").After(1)
}

func approves(s *demo.Story, by model.Account) *demo.Story {
	return s.Review(by, model.Approved, "").As("MEMBER").After(1)
}

// judged is what a verdict rests on: the verdict, and for each approval its approver, its reason and their part.
const judged = `
	SELECT verdict || coalesce((SELECT group_concat(' ' || approver || ':' || why || coalesce(':' || part, ''), '')
	                            FROM approvals), '') FROM merges`

func wantJudged(t *testing.T, cases map[string]*demo.Story) {
	t.Helper()
	for want, s := range cases {
		_, want, _ = strings.Cut(want, " = ")
		if s.Pull.State == model.Open {
			s.Merge(cy)
		}
		path := filepath.Join(t.TempDir(), "a.db")
		storetest.Write(t, path, func(w *store.Writer) error { return demo.Save(t.Context(), w, s) })
		storetest.Want(t, path, judged, want)
	}
}

func TestWhoIsIndependent(t *testing.T) {
	updated := opened().Commit(bob, "Bring it up to date")
	updated.Last().Detail = source.Detail(&model.CommitDetail{Parents: 2})
	asked := func() *demo.Story {
		s := demo.Open(1, copilot, "2026-01-01T00:00:00Z", "x", "")
		return s.Event(model.Assigned, copilot, dee.Login).After(1)
	}
	named := demo.Open(1, copilot, "2026-01-01T00:00:00Z", "x\n\nCo-authored-by: Dee <5+dee@users.noreply.github.com>",
		"")
	wantJudged(t, map[string]*demo.Story{
		"a commit = self_approved bob:same_head:wrote": approves(opened().Commit(bob, "more"), bob),
		"and another = approved bob:same_head:wrote dee:same_head": approves(
			approves(opened().Commit(bob, "more"), bob), dee),
		"the base merged in = approved bob:same_head":            approves(updated, bob),
		"an agent's asker = self_approved dee:same_head:asked":   approves(asked(), dee),
		"named by the agent = self_approved dee:same_head:asked": approves(named, dee),
		"not its asker = approved bob:same_head":                 approves(asked(), bob),
	})
	pushed := opened().ForcePush(ann, "x")
	pushed.Last().Actor = bob
	wantJudged(t, map[string]*demo.Story{"a force-push = self_approved bob:same_head:pushed": approves(pushed, bob)})
}

func TestCommandsAsTheirBotsReadThem(t *testing.T) {
	talk := func(lines ...string) *demo.Story {
		s, who := opened(), map[string]model.Account{"ann": ann, "bob": bob, "dee": dee}
		for _, line := range lines {
			login, text, _ := strings.Cut(line, ": ")
			says(s, who[login], text)
		}
		return s
	}
	wantJudged(t, map[string]*demo.Story{
		"passed on = approved bob:same_head":        talk("bob: r=me after the nit", "ann: @bors r=bob"),
		"with no word = unapproved":                 talk("dee: r=me", "ann: @bors r=bob"),
		"an offer alone = unapproved":               talk("bob: r=me"),
		"an offer taken back = unapproved":          talk("bob: r=me", "bob: NACK", "ann: @bors r=bob"),
		"delegated = approved bob:same_head":        talk("bob: bors d+", "ann: bors r+"),
		"not delegated = unapproved":                talk("bob: r=me", "ann: bors r+"),
		"a reviewer's own = approved dee:same_head": talk("dee: @bors r=bob"),
		"only one's own = approved bob:same_head dee:withdrawn": talk(
			"bob: /approve", "dee: /approve", "dee: /approve cancel"),
		"every /lgtm, and no /approve = approved bob:withdrawn bob:same_head": talk(
			"bob: /lgtm\n/approve", "bob: /lgtm cancel"),
	})
}

func TestACommitsDateIsNotWhenItWasPushed(t *testing.T) {
	several := func() *demo.Story { return opened().Commit(ann, "more").After(1) }
	wantJudged(t, map[string]*demo.Story{
		"nothing dates it = unknown bob:undated_push":       says(several(), bob, "/lgtm"),
		"a check does = approved bob:same_head":             says(several().Check("test", "success"), bob, "/lgtm"),
		"a later check does not = unknown bob:undated_push": says(several(), bob, "utACK").Check("test", "success"),
		"a review does = approved bob:same_head": says(several().Review(dee, model.ReviewCommented, "Hm"),
			bob, "ACK"),
		"the bot made sure = approved bob:same_head": says(several(), bob, "bors r+").Merge(app),
	})

	s := opened()
	heldBack := s.Pull.HeadSHA
	s.Commit(ann, "held back")
	last := s.Pull.HeadSHA
	says(s.After(1), bob, "/lgtm")
	seen := s.Snapshot()
	seen.Pull.HeadSHA, seen.Items = heldBack, slices.Delete(seen.Items, 1, 2)
	path := storetest.Archive(t, seen, s.After(1).Merge(cy).Snapshot())
	storetest.Want(t, path, `SELECT why, sha = '`+last+`' FROM approvals`, "other_head|0")
}

func TestWhoEditedItInAndWhen(t *testing.T) {
	edited := func(editor string, hoursBeforeMerge float64, withHistory bool) string {
		s := says(opened(), bob, "/lgtm").After(10)
		it := s.Last()
		it.EditedAt = s.Now.Add(-time.Duration(hoursBeforeMerge) * time.Hour)
		it.Detail = source.CommentDetail{Association: "MEMBER", EditedBy: editor}.Encode()
		first := model.Revision{Anchor: it.Anchor, Kind: it.Kind, Body: "Why?", WrittenAt: it.OccurredAt, Editor: bob}
		read := s.Merge(cy).After(5).Snapshot()
		if withHistory {
			read.Revisions = []model.Revision{first}
		}
		return storetest.Archive(t, read)
	}
	for want, path := range map[string]string{
		"approved bob:same_head":     edited("bob", 1, true),
		"unapproved":                 edited("ann", 1, true),
		"unapproved bob:late":        edited("bob", -1, true),
		"unknown bob:undated_edit":   edited("bob", -1, false),
		"unknown bob:unknown_editor": edited("", 1, false),
	} {
		storetest.Want(t, path, judged, want)
	}
}

func TestAPageShowsAnEditAndNotItsTime(t *testing.T) {
	for want, detail := range map[string]source.CommentDetail{
		"approved bob:same_head":   {Association: "MEMBER"},
		"unknown bob:undated_edit": {Association: "MEMBER", Edited: true},
	} {
		s := says(opened(), bob, "/lgtm")
		s.Last().Detail = detail.Encode()
		storetest.Want(t, storetest.Archive(t, s.Merge(cy).After(1).Snapshot()), judged, want)
	}
}

func TestADeletionIsDatedByItsEvent(t *testing.T) {
	for want, ending := range map[string]func(*demo.Story){
		"unknown bob:undated_removal": func(s *demo.Story) { s.Merge(cy) },
		"unapproved bob:withdrawn": func(s *demo.Story) {
			s.Event(model.CommentDeleted, bob, "").After(1).Merge(cy)
		},
		"approved bob:same_head": func(s *demo.Story) {
			s.Merge(cy).After(1).Event(model.CommentDeleted, bob, "")
		},
	} {
		s := says(opened(), bob, "utACK")
		first := s.Snapshot()
		ending(s.After(1).Delete("utACK"))
		storetest.Want(t, storetest.Archive(t, first, s.After(1).Snapshot()), judged, want)
	}
}

func TestStandingIsKeptAsFirstSeen(t *testing.T) {
	marked := func(association string, canPush bool) *model.Snapshot {
		s := approves(opened(), bob)
		s.Last().Detail = source.CommentDetail{Association: association, CanPush: &canPush}.Encode()
		return s.Merge(cy).Snapshot()
	}
	for want, reads := range map[string][2]*model.Snapshot{
		"approved":       {marked("CONTRIBUTOR", true), marked("NONE", false)},
		"outsiders_only": {marked("NONE", false), marked("MEMBER", true)},
	} {
		reads[1].ReadAt += 1e6
		for _, order := range storetest.Permutations(reads[:]) {
			storetest.Want(t, storetest.Archive(t, order...), `SELECT verdict FROM merges`, want)
		}
	}
	landsLater := storetest.Story(2, "y").After(100).Merge(bob)
	storetest.Want(t, storetest.Archive(t, marked("NONE", false), landsLater.Snapshot()),
		`SELECT verdict FROM merges WHERE number = 1`, "outsiders_only")
}

func TestForgettingATextLeavesUnsureOnlyWhatItCouldDecide(t *testing.T) {
	for text, want := range map[string]string{"NACK": "unknown bob:forgotten", "A password": "approved bob:same_head"} {
		s := says(approves(opened(), bob), bob, text)
		comment := s.Last().Anchor
		read := s.Merge(cy).Snapshot()
		for _, request := range []forget.Request{{Account: "bob"}, {Repo: demo.Repo.Name, Number: 1, Item: comment}} {
			path := storetest.Forget(t, storetest.Archive(t, read), request)
			storetest.Want(t, path, judged, want)
			storetest.Save(t, path, s.After(1).Snapshot())
			storetest.Want(t, storetest.Merge(t, storetest.Archive(t), path), judged, want)
		}
	}
}

func TestWhatAPartialSourceCannotShowIsNull(t *testing.T) {
	const answers = `
		SELECT verdict, approvals, force_pushes, answered, (SELECT count(*) FROM gaps WHERE detail LIKE '%reviews%')
		FROM merges JOIN pr_metrics USING (repo, number)`
	for want, lists := range map[string]model.List{
		"unknown|NULL|NULL|NULL|1": model.ListComments,
		"unapproved|0|0|0|0":       model.ListTexts | model.ListEvents | model.ListPushes,
	} {
		read := storetest.Via(model.GitHubBackup, opened().Merge(cy).Snapshot())
		read.Lists, read.Whole = lists, false
		storetest.Want(t, storetest.Archive(t, read), answers, want)
	}
}

func TestImportedRulesReachOnlyTheRepositoriesThatTheyCameWith(t *testing.T) {
	stranger := func() *model.Snapshot {
		return opened().Review(bob, model.Approved, "").As("NONE").Merge(cy).Snapshot()
	}
	theirs := storetest.Archive(t, storetest.In(model.Repo{ID: 9, Name: "other/tool"}, stranger()))
	storetest.SetRules(t, theirs, "approvers = ['bob']\napproval_patterns = ['^ship']\nworking_hours.zone = "+
		"'Asia/Tokyo'")
	for _, ours := range []string{"", "bots = ['dee']\n[repos.'third/one']\napprovers = ['cy']"} {
		path := storetest.Merge(t, storetest.SetRules(t, storetest.Archive(t, stranger()), ours), theirs, theirs)
		storetest.Want(t, path, `SELECT repo, verdict FROM merges ORDER BY 1`,
			"demo/lantern|outsiders_only", "other/tool|approved")
	}
}
