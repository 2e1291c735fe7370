package revert_test

import (
	"os"
	"testing"

	"github.com/prarchive/prarchive/scrape/demo"
	"github.com/prarchive/prarchive/scrape/importer/listing"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/storetest"
)

var ann, bob, app = storetest.Ann, storetest.Bob, storetest.App

func undoing(sha string) string { return "Undo it\n\nThis reverts commit " + sha + "." }

const links = `
	SELECT coalesce(number, 'commit') || '>' || coalesce(reverted_number,
	           'commit') || ' ' || landed || partial || ' ' || evidence FROM reverts ORDER BY occurred_at`

func TestEachKindOfEvidence(t *testing.T) {
	target := storetest.Change(1, "Add a cache", "", "Add a cache")
	first := target.Pull.HeadSHA
	second := target.Commit(ann, "Test the cache").Pull.HeadSHA
	merge := demo.MergeHash(1)
	branched := func(name string) *demo.Story {
		s := storetest.Change(2, "Calm down", "", "x")
		s.Pull.HeadRef = name
		return s
	}
	for name, c := range map[string]struct {
		by   *demo.Story
		want string // number>reverted, landed and partial, evidence
	}{
		"button": {storetest.Change(2, "x", "Reverts demo/lantern#1", "x"), "2>1 10 button"},
		"branch": {branched("revert-1-topic-1"), "2>1 10 branch"},
		"title":  {storetest.Change(2, `Revert "Add a cache"`, "", "x"), "2>1 10 title"},
		"title of a squash": {
			storetest.Change(2, `[ci] Revert "Another wording (#1)" (#2)`, "", "x"), "2>1 10 title",
		},
		"title with a number": {storetest.Change(2, "revert #1", "", "x"), "2>1 10 title"},
		"Angular's":           {storetest.Change(2, "revert: Add a cache", "", "x"), "2>1 10 title"},
		"Flutter's": {
			storetest.Change(2, `Reverts "Add a cache (#1)"`, "<!-- start -->\nReverts: demo/lantern#1\n"+
				"<!-- start_revert_body -->\nReverts demo/lantern#9", "x"), "2>1 10 button,title",
		},
		"prose": {
			storetest.Change(2, "x", "It broke. This reverts PR #1.", "x").Commit(ann, "more"), "2>1 10 prose",
		},
		"merge hash": {
			storetest.Change(2, "x", "", "x\n\nThis reverts commit "+merge+", reversing\nchanges made to "+first+"."),
			"2>1 10 commit",
		},
		"short hash": {
			storetest.Change(2, "x", "", "x\n\nThis reverts commit "+merge[:7]+" (Add a cache, 2026-01-01)."),
			"2>1 10 commit",
		},
		"all its commits": {
			storetest.Change(2, "x", "", undoing(second)).Commit(ann, undoing(first)), "2>1 10 commit",
		},
		"one of its commits": {
			storetest.Change(2, `Revert "Add a cache"`, "", undoing(first)), "2>1 11 commit,title",
		},
		"with other work": {
			storetest.Change(2, "x", "", undoing(merge)).Commit(ann, "Add a feature"), "2>1 11 commit",
		},
		"said to be partial":   {storetest.Change(2, "x", "This partially reverts #1", "x"), "2>1 11 prose"},
		"another repository's": {storetest.Change(2, "x", "Reverts far/away#1", "x"), "2>1 10 button"},

		"a plain word": {
			storetest.Change(2, "Revert to the default font", "We may need to revert #1 later.", "x"), "",
		},
		"a hand-named twig": {branched("revert-1-line-of-docs"), ""},
		"a quotation": {
			storetest.Change(2, "x", "> Reverts demo/lantern#1\n```\nThis reverts commit "+merge+".\n```", "x"), "",
		},
		"a bump": {
			storetest.Change(2, "Bump yaml from 1 to 2", "- Reverts #1\n\nThis reverts commit "+merge+".", "x"), "",
		},
		"its own commit": {func() *demo.Story {
			s := storetest.Change(2, "x", "", "Add a cache")
			return s.Commit(ann, "Revert \"Add a cache\"\n\nThis reverts commit "+s.Pull.HeadSHA+".")
		}(), ""},
	} {
		t.Run(name, func(t *testing.T) {
			path := storetest.Archive(t, c.by.Merge(bob).Snapshot(), storetest.Change(1, "Add a cache", "",
				"Add a cache").Commit(ann, "Test the cache").Merge(bob).Snapshot())
			storetest.Want(t, path, `
				SELECT coalesce(group_concat(link), '')
				FROM (SELECT number || '>' || coalesce(reverted_number,
				           '?') || ' ' || landed || partial || ' ' || evidence AS link FROM reverts)`, c.want)
		})
	}
}

func TestChainsInAnyOrder(t *testing.T) {
	chain := []*model.Snapshot{
		storetest.Change(1, "X", "", "X").Merge(bob).Snapshot(),
		storetest.Change(2, `Revert "X"`, "", undoing(demo.MergeHash(1))).Merge(bob).Snapshot(),
		storetest.Change(3, `Reland "X"`, "", "X again\n\nThis is a reland of commit "+demo.MergeHash(1)).Merge(bob).
			Snapshot(),
		storetest.Change(4, `Revert "Reland "X""`, "", "x").Merge(bob).Snapshot(),
	}
	const reverted = `SELECT group_concat(reverted, '') FROM (SELECT reverted FROM prs ORDER BY number)`
	for length, want := range []string{"0", "10", "010", "1010"} {
		for _, order := range storetest.Permutations(chain[:length+1]) {
			storetest.Want(t, storetest.Archive(t, order...), reverted, want)
		}
	}
	unmerged := storetest.Change(2, `Revert "X"`, "Reverts demo/lantern#1", "x").Event(model.ClosedEvent, ann, "").
		Snapshot()
	storetest.Want(t, storetest.Archive(t, chain[0], unmerged), `
		SELECT landed, (SELECT sum(reverted) FROM prs) FROM reverts`, "0|0")
}

func TestRevertsPushedStraightToTheBranch(t *testing.T) {
	message := undoing(demo.MergeHash(1))
	s := storetest.Referenced(storetest.Change(1, "X", "", "X").Merge(bob), "someone/fork", "in a fork", message)
	storetest.Want(t, storetest.Archive(t, s.Snapshot()), links)
	path := storetest.Archive(t, storetest.Referenced(s, demo.Repo.Name, "bare", message).Snapshot())
	storetest.Want(t, path, links, "commit>1 10 commit")
	storetest.Want(t, path, `SELECT reverted FROM prs`, "1")
	storetest.Save(t, path, storetest.Referenced(s, demo.Repo.Name, "back",
		"Reapply \"X (#1)\"\n\nThis reverts commit "+demo.Hash("bare")+".").Snapshot())
	storetest.Want(t, path, `SELECT reverted FROM prs`, "0")
}

func TestAMergeBotsRevertAndSecondLanding(t *testing.T) {
	s := storetest.Referenced(storetest.Change(1, "X", "", "X"), demo.Repo.Name, "landing", "X (#1)").
		Event(model.ClosedEvent, app, "")
	storetest.Referenced(s, demo.Repo.Name, "revert", "Revert \"X (#1)\"\n\nThis reverts commit "+demo.Hash("landing")+
		".\n\nReverted https://github.com/demo/lantern/pull/1 on behalf of someone").
		Comment(app, "@ann your PR has been successfully reverted.").Event(model.Reopened, app, "")
	path := storetest.Archive(t, s.Snapshot())
	storetest.Want(t, path, links, "commit>1 10 bot,commit")
	storetest.Want(t, path, `SELECT reverted FROM prs`, "1")
	storetest.Save(t, path, storetest.Referenced(s, demo.Repo.Name, "again", "X (#1)").
		Event(model.ClosedEvent, app, "").Snapshot())
	storetest.Want(t, path, `SELECT reverted FROM prs`, "0")
}

func TestAListingAloneShowsARevert(t *testing.T) {
	text, err := os.ReadFile("../../testdata/saved/listing.txt")
	storetest.Must(t, err)
	snapshot, err := listing.Parse(string(text))
	storetest.Must(t, err)
	path := storetest.Archive(t, snapshot)
	storetest.Want(t, path, links, "9>8 10 commit,cross-reference")
	storetest.Want(t, path, `SELECT reverted FROM prs`, "1")
}
