package derive_test

import (
	"testing"

	"github.com/prarchive/prarchive/scrape/demo"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/storetest"
)

var ann, bob, cy, app = storetest.Ann, storetest.Bob, storetest.Cy, storetest.App

func TestWhatStoodAtTheMerge(t *testing.T) {
	var nobody model.Account
	approved := func() *demo.Story { return storetest.Story(1, "x").After(1).Review(bob, model.Approved, "").After(1) }
	backdated := approved().Commit(ann, "made long ago, pushed now")
	backdated.Last().OccurredAt = "2020-01-01T00:00:00Z"
	stale := storetest.Story(1, "x").ForcePush(ann, "x").After(1).Review(bob, model.Approved, "")
	stale.Last().SHA = demo.Hash("the head when the review was begun")
	orphan := storetest.Story(1, "x").Review(nobody, model.Approved, "")
	orphan.Pull.Author = nobody
	for name, c := range map[string]struct {
		story *demo.Story
		// approvals, bot approvals, approved head, change requests, unresolved, self-merged, pushed
		// after, approver committed
		want string
	}{
		"plain": {approved().Merge(cy), "1|0|1|0|0|0|0|0"},
		"a later comment": {
			approved().Review(bob, model.ReviewCommented, "nit").Thread("@@", "nit", false).Merge(ann),
			"1|0|1|0|1|1|0|0",
		},
		"twice by one person": {
			approved().Review(bob, model.Approved, "").Merge(cy), "1|0|1|0|0|0|0|0",
		},
		"changed to a request": {
			approved().Review(bob, model.ChangesRequested, "").Merge(cy), "0|0|0|1|0|0|NULL|0",
		},
		"dismissed before": {approved().Dismiss(cy, bob).After(1).Merge(cy), "0|0|0|0|0|0|NULL|0"},
		"dismissed after":  {approved().Merge(cy).After(1).Dismiss(cy, bob), "1|0|1|0|0|0|0|0"},
		"after the merge": {
			storetest.Story(1, "x").Merge(cy).Review(bob, model.Approved, ""), "0|0|0|0|0|0|NULL|0",
		},
		"a bot's": {
			storetest.Story(1, "x").Review(app, model.Approved, "").Merge(app), "0|1|0|0|0|0|NULL|0",
		},
		"all accounts deleted":                {orphan.Merge(nobody), "1|0|1|0|0|NULL|0|0"},
		"an old commit pushed late":           {backdated.Merge(cy), "1|0|0|0|0|0|1|0"},
		"of a head that was already replaced": {stale.Merge(cy), "1|0|0|0|0|0|1|0"},
		"the later of two dismissed": {
			approved().Review(bob, model.Approved, "").Dismiss(cy, bob).After(1).Merge(cy), "0|0|0|0|0|0|NULL|0",
		},
		"force-pushed by approver": {approved().ForcePush(bob, "x").Merge(cy), "1|0|0|0|0|0|1|1"},
	} {
		t.Run(name, func(t *testing.T) {
			storetest.Want(t, storetest.Archive(t, c.story.Snapshot()), `
				SELECT approvals, bot_approvals, approved_head, change_requests, unresolved_threads, self_merged,
				       pushed_after_approval, approver_committed
				FROM merges`, c.want)
		})
	}
}

func TestMetricsAndWaits(t *testing.T) {
	s := storetest.Story(1, "x").Comment(app, "welcome").
		Comment(model.Account{Login: "ci-bot", ID: 9, Type: model.User}, "built").
		After(2).Event(model.ReadyForReview, ann, "").Ask(ann, bob).Ask(ann, cy).Comment(ann, "please look").
		After(3).Comment(cy, "later").After(1).Review(bob, model.ChangesRequested, "").
		Event(model.ConvertToDraft, ann, "").After(4).ForcePush(ann, "x").Event(model.ReadyForReview, ann, "").
		Ask(ann, bob).
		After(2).Review(bob, model.Approved, "").Event(model.AddedToMergeQueue, bob, "").After(0.5).Merge(bob).After(1).
		Review(cy, model.Approved, "")
	path := storetest.Archive(t, s.Snapshot())
	storetest.Want(t, path, `
		SELECT ready_at, hours_to_first_response, hours_to_first_review, hours_to_approval, hours_to_merge,
		       hours_in_draft, hours_in_queue,
		       review_rounds, force_pushes, human_comments, bot_comments, lines_changed FROM pr_metrics`,
		"2026-01-01T02:00:00Z|3.0|4.0|10.0|10.5|6.0|0.5|2|1|2|2|15")
	storetest.Want(t, path, `SELECT reviewer, outcome, hours FROM review_waits`,
		"bob|changes_requested|4.0", "cy|lapsed|10.5", "bob|approved|2.0")
	storetest.Want(t, path, `SELECT state, substr(started_at, 12, 5), substr(until, 12, 5) FROM state_spans`,
		"draft|00:00|02:00", "open|02:00|06:00", "draft|06:00|10:00", "open|10:00|12:30", "merged|12:30|23:59")
}

func TestSpansSayHowItStoodOnADate(t *testing.T) {
	s := storetest.Story(1, "x").Event(model.Labeled, bob, "bug").Event(model.Milestoned, bob, "1.0").
		After(24).Event(model.Unlabeled, bob, "bug").Event(model.Milestoned, bob, "next").
		Event(model.Demilestoned, bob, "1.0").
		After(24).Event(model.Labeled, bob, "bug")
	s.Pull.Milestone = "2.0" // "next", renamed
	path := storetest.Archive(t, s.Snapshot())
	for day, want := range map[string]string{
		"2026-01-01T12": "bug 1.0", "2026-01-02T12": "2.0", "2026-02-01": "bug 2.0",
	} {
		stood := ` WHERE started_at <= '` + day + `' AND until > '` + day + `'`
		storetest.Want(t, path, `
			SELECT group_concat(label, ' ') FROM (SELECT label FROM label_spans`+stood+` UNION ALL SELECT milestone
			FROM milestone_spans`+stood+`)`, want)
	}
}

func TestAnOutdatedDerivationIsRedone(t *testing.T) {
	path := storetest.Archive(t, storetest.Story(1, "x").Review(bob, model.Approved, "").Merge(bob).Snapshot())
	storetest.Tamper(t, path, `
		UPDATE _pulls SET approvals = 7; DELETE FROM _spans; DELETE FROM _settings WHERE name = 'derivation'`)
	storetest.Save(t, path)
	storetest.Want(t, path, `SELECT approvals, (SELECT count(*) FROM state_spans) FROM merges`, "1|2")
}

func TestTheSpansOfOneLabelNeverOverlap(t *testing.T) {
	back := storetest.Story(1, "back with no event").After(1).Event(model.Labeled, bob, "bug").After(1).
		Event(model.Unlabeled, bob, "bug")
	renamed := storetest.Story(2, "renamed to a deleted label").Event(model.Labeled, bob, "defect").After(1).
		Event(model.Labeled, bob, "bug").After(1).Event(model.Unlabeled, bob, "bug")
	back.Pull.Labels, renamed.Pull.Labels = []model.Label{{Name: "bug"}}, []model.Label{{Name: "bug"}}
	storetest.Want(t, storetest.Archive(t, back.Snapshot(), renamed.Snapshot()), `
		SELECT number, substr(started_at, 12, 2), substr(until, 12, 2) FROM label_spans ORDER BY 1, 2`,
		"1|01|02", "1|02|23", "2|01|02", "2|02|23")
}

func TestChecksOutlastGitHubsRecordButNotTheirHead(t *testing.T) {
	s := storetest.Story(1, "x")
	passed := s.Snapshot()
	s.Pull.Checks = ""
	path := storetest.Archive(t, passed, s.After(1).Snapshot())
	storetest.Want(t, path, `SELECT checks_state FROM prs`, "success")
	storetest.Save(t, path, s.After(1).Commit(ann, "unchecked").Snapshot())
	storetest.Want(t, path, `SELECT checks_state FROM prs`, "NULL")
}
