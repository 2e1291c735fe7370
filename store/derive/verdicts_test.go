package derive_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/prarchive/prarchive/scrape/demo"
	"github.com/prarchive/prarchive/store/derive"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/storetest"
)

func TestVerdicts(t *testing.T) {
	say := func(s *demo.Story, by model.Account, text string) *demo.Story {
		return s.After(1).Comment(by, strings.ReplaceAll(text, "HEAD", s.Pull.HeadSHA[:7])).As("MEMBER").After(1)
	}
	reviewed := func() *demo.Story {
		return storetest.Story(1, "x").After(1).Review(bob, model.Approved, "").As("MEMBER").After(1)
	}
	commanded := func() *demo.Story { return say(storetest.Story(1, "x"), bob, "/lgtm") }
	moved := reviewed()
	moved.Commit(ann, "more").Items[1].SHA = moved.Pull.HeadSHA
	begunEarlier := storetest.Story(1, "x")
	old := begunEarlier.Pull.HeadSHA
	begunEarlier.After(1).ForcePush(ann, "x").After(1).Review(bob, model.Approved, "").As("MEMBER").Last().SHA = old
	backAgain := reviewed()
	backAgain.ForcePush(ann, "a slip").After(1).Event(model.ForcePushed, ann, old).Pull.HeadSHA = old
	for name, c := range map[string]struct {
		story *demo.Story
		want  string
	}{
		"a review": {reviewed(), "approved"},
		"a stranger's": {
			storetest.Story(1, "x").Review(bob, model.Approved, "").As("NONE"), "outsiders_only",
		},
		"by whoever lands things": {
			storetest.Story(1, "x").Review(cy, model.Approved, "").As("NONE"), "approved",
		},
		"with no association": {storetest.Story(1, "x").Review(bob, model.Approved, ""), "unknown"},
		"a bot's": {
			storetest.Story(1, "x").Review(app, model.Approved, "").As("MEMBER"), "unapproved",
		},
		"the author's":               {say(storetest.Story(1, "x"), ann, "ACK HEAD"), "unapproved"},
		"dismissed":                  {reviewed().Dismiss(cy, bob), "unapproved"},
		"then a request for changes": {reviewed().Review(bob, model.ChangesRequested, ""), "unapproved"},
		"then a NACK":                {say(reviewed(), bob, "NACK after all"), "unapproved"},
		"then another's NACK":        {say(reviewed(), cy, "NACK"), "approved"},
		"a NACK, then an ACK": {
			say(say(storetest.Story(1, "x"), bob, "NACK"), bob, "ACK HEAD"), "approved",
		},
		"a command that the author cancels": {say(commanded(), ann, "/lgtm cancel"), "unapproved"},
		"one that a stranger cancels":       {commanded().Comment(cy, "/lgtm cancel").As("NONE"), "approved"},
		"a command, then a commit":          {commanded().Commit(ann, "more"), "changed_after_approval"},
		"a command, then a force-push":      {commanded().ForcePush(ann, "x"), "changed_after_approval"},
		"a force-push, then a command": {
			say(storetest.Story(1, "x").ForcePush(ann, "x"), bob, "/lgtm"), "approved",
		},
		"moved on by GitHub":          {moved, "changed_after_approval"},
		"of a head that was replaced": {begunEarlier, "changed_after_approval"},
		"pushed away and back":        {backAgain, "approved"},
		"an ACK of an unknown commit": {
			say(storetest.Story(1, "x"), bob, "ACK 1234abc"), "changed_after_approval",
		},
	} {
		t.Run(name, func(t *testing.T) {
			storetest.Want(t, storetest.Archive(t, c.story.After(1).Merge(cy).Snapshot()), `SELECT verdict FROM merges`,
				c.want)
		})
	}
}

func TestWhatHappensAfterTheLandingChangesNoVerdict(t *testing.T) {
	ack := "ACK " + storetest.Story(1, "x").Pull.HeadSHA
	for want, edit := range map[string][2]string{
		"unapproved|absent|0": {"Will look", ack}, "approved|covers|1": {ack, "~~" + ack + "~~"},
	} {
		s := storetest.Story(1, "x").Comment(bob, edit[0]).As("MEMBER").After(1).Merge(cy)
		path := storetest.Archive(t, s.Snapshot(), s.After(1).Edit(edit[0], edit[1]).Snapshot())
		const query = `
			SELECT verdict, bearing, withdrawn_at IS NOT NULL FROM merges JOIN approvals USING (repo, number)`
		storetest.Want(t, path, query, want)
		storetest.Save(t, path, s.After(1).Delete(edit[1]).Snapshot())
		storetest.Want(t, path, query, want[:len(want)-1]+"1")
	}
	sameSecond := storetest.Story(1, "x").Merge(cy).Review(bob, model.Approved, "").As("MEMBER")
	storetest.Want(t, storetest.Archive(t, sameSecond.Snapshot()), `SELECT verdict FROM merges`, "unapproved")
}

func TestOnlyAGapThatCouldHideAnApprovalMakesAVerdictUnknown(t *testing.T) {
	for reason, want := range map[model.GapReason]string{model.GapShort: "unknown", model.GapCapped: "unapproved"} {
		s := storetest.Story(1, "x").Merge(cy).Snapshot()
		s.Gaps = []model.Gap{{Reason: reason, Detail: "something"}}
		storetest.Want(t, storetest.Archive(t, s), `SELECT verdict FROM merges`, want)
	}
}

func TestLandings(t *testing.T) {
	const url = "https://github.com/demo/lantern/pull/"
	closed := func(s *demo.Story) *demo.Story { return s.Event(model.ClosedEvent, bob, "") }
	testMerge := storetest.Story(1, "x").Merge(bob)
	testMerge.Pull.MergeSHA = demo.Hash("a test merge")
	for name, c := range map[string]struct {
		story *demo.Story
		want  string
	}{
		"a test merge":     {testMerge, "merged|1|bob"},
		"a subject":        {storetest.Story(1, "x").Land(app, "X (#1)"), "commit|1|" + app.Login},
		"a trailer":        {storetest.Story(1, "x").Land(bob, "X\n\nPR-URL: "+url+"1"), "commit|1|bob"},
		"a script's merge": {storetest.Story(1, "x").Land(bob, "Merge demo/lantern#1: X"), "commit|1|bob"},
		"pushed, then closed": {
			closed(storetest.Referenced(storetest.Story(1, "x"), demo.Repo.Name, "merge 1", "X (#1)")), "commit|1|bob",
		},
		"closed, then pushed": {
			storetest.Referenced(closed(storetest.Story(1, "x")), demo.Repo.Name, "merge 1", "X (#1)"), "commit|1|bob",
		},
		"only Closes":       {storetest.Story(1, "x").Land(app, "Y (#2)\n\nCloses #1"), "NULL|NULL|NULL"},
		"another's trailer": {storetest.Story(1, "x").Land(app, "X\n\nPR-URL: "+url+"12"), "NULL|NULL|NULL"},
		"in a fork": {
			closed(storetest.Referenced(storetest.Story(1, "x"), "some/fork", "merge 1", "X (#1)")), "NULL|NULL|NULL",
		},
		"tried, and given up on": {
			closed(storetest.Referenced(storetest.Story(1, "x"), demo.Repo.Name, "merge 1", "X (#1)").After(500)),
			"NULL|NULL|NULL",
		},
	} {
		t.Run(name, func(t *testing.T) {
			storetest.Want(t, storetest.Archive(t, c.story.Snapshot()), `
				SELECT landed_how, landed_sha = '`+demo.MergeHash(1)+`', landed_by FROM prs`, c.want)
		})
	}
}

func TestRulesChangeEveryAnswerAndTravelWithTheArchive(t *testing.T) {
	s := storetest.Story(1, "x").Touch("src/net/a.go", 1, 1).After(1).Comment(cy, "built").After(24*4).
		Comment(bob, "Ship it!").As("NONE").After(1).Merge(ann)
	const answers = `
		SELECT verdict, bot_comments, working_hours_to_land, (SELECT group_concat(owner) FROM pr_owners),
		       (SELECT sum(actor_is_bot) FROM timeline)
		FROM merges JOIN pr_metrics USING (repo, number)`
	path := storetest.Archive(t, s.Snapshot())
	storetest.Want(t, path, answers, "unapproved|0|16.0|NULL|0")
	storetest.SetRules(t, path, `
		bots = ["CY"]
		owners = [{ path = "src", owner = "core" }, { path = "**/net", owner = "net" }]
		working_hours = { zone = "Asia/Tokyo", to = "12:30", holidays = ["2026-01-01"] }
		[repos."Demo/Lantern"]
		approvers = ["bob"]
		approval_patterns = ['(?i)^ship it']`)
	const want = "approved|1|5.5|net|1"
	storetest.Want(t, path, answers, want)
	storetest.Want(t, storetest.Merge(t, storetest.Archive(t), path), answers, want)
	storetest.Save(t, path, s.After(1).Snapshot())
	if !storetest.Check(t, path).Sound() {
		t.Errorf("got %+v", storetest.Check(t, path))
	}
	storetest.Want(t, path, answers, want)
	storetest.Want(t, storetest.SetRules(t, path, ""), answers, "unapproved|0|16.0|NULL|0")
}

func TestBadRulesNameTheirFault(t *testing.T) {
	for text, want := range map[string]string{
		"\nbot = []": `line 2: there is no rule "bot"`, "bots:\n - x": "line 1", `bots = ["@x"]`: "without @",
		`approval_patterns = ['(']`:  "missing closing",
		`approval_patterns = ['x*']`: "empty line", `working_hours.zone = "Local"`: "no time zone",
		`working_hours.from = "18:00"`: "no part of a day",
		`working_hours.days = ["m"]`:   "no day", `owners = [{ path = "[" , owner = "x" }]`: "such as docs",
		`repos.x.approvers = []`: "no repository",
	} {
		if _, err := derive.ParseRules(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}

func TestSuggestedRulesAreRules(t *testing.T) {
	var snapshots []*model.Snapshot
	for n := 1; n <= 12; n++ {
		s := storetest.Story(n, "x").Comment(cy,
			fmt.Sprint("The preview of this change is ready at this address: ", n)).Comment(bob, "LGTM, thanks")
		if n%2 == 0 {
			s.Comment(bob, "ACK "+s.Pull.HeadSHA).As("CONTRIBUTOR")
		}
		snapshots = append(snapshots, s.After(1).Merge(ann).Snapshot())
	}
	archive := storetest.Open(t, storetest.Archive(t, snapshots...))
	defer archive.Close()
	text, err := archive.SuggestRules(t.Context())
	storetest.Must(t, err)
	for _, suggested := range []string{text, strings.ReplaceAll(text, "  # ", "  ")} {
		_, err := derive.ParseRules(suggested)
		storetest.Must(t, err)
	}
	for _, want := range []string{
		"6 of 12 landings have an ACK and no approving review", "bots = [\n  \"cy\",", `# "bob", # approved 6`,
		"# LGTM, on 6 of them",
	} {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in\n%s", want, text)
		}
	}
}

func TestWhoseTurnItIs(t *testing.T) {
	asked := func() *demo.Story { return storetest.Story(1, "x").After(1).Comment(bob, "Why not a map?").After(1) }
	for want, s := range map[string]*demo.Story{
		"NULL unreviewed": storetest.Story(1, "x").After(1).Comment(bob, "Concept ACK").
			Comment(app, "Would you sign this?"),
		"ann feedback":               asked(),
		"bob answered":               asked().Comment(ann, "It has to be ordered."),
		"cy requested, bob answered": asked().ForcePush(ann, "x").Ask(ann, cy),
		"NULL approved": storetest.Story(1, "x").After(1).Review(bob, model.Approved, "Maybe rename it?").As("MEMBER").
			Thread("@@", "nit", false),
		"cy answered": storetest.Story(1, "x").Review(cy, model.Approved, "").After(1).
			ForcePush(ann, "x"),
		"ann label": storetest.Story(1, "x").Event(model.Labeled, app, "Needs rebase"),
	} {
		storetest.Want(t, storetest.Archive(t, s.Snapshot()), `
			SELECT group_concat(coalesce(waiting_on, 'NULL') || ' ' || reason, ', ') FROM turns`, want)
	}
}

func TestACommitWithNoAccountCouldBeAnApprovers(t *testing.T) {
	s := storetest.Story(1, "x").Commit(model.Account{}, "more").Review(bob, model.Approved, "").Merge(cy)
	storetest.Want(t, storetest.Archive(t, s.Snapshot()), `SELECT approver_committed FROM merges`, "NULL")
}
