package forget_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/prarchive/prarchive/scrape/demo"
	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/forget"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/rows"
	"github.com/prarchive/prarchive/store/storetest"
)

var bob, cy = storetest.Bob, storetest.Cy

func TestAForgottenTitleLeavesEveryEventUnderEveryNameOfItsRepository(t *testing.T) {
	renamed, other := model.Repo{ID: demo.Repo.ID, Name: "demo/torch"}, model.Repo{ID: 7, Name: "demo/other"}
	for _, removal := range []forget.Request{{Repo: renamed.Name, Number: 2}, {Repo: renamed.Name}, {Account: "cy"}} {
		pointing := storetest.Story(1, "x").MentionedIn(bob, 2, "secretword").Event("connected", bob, "")
		pointing.Last().
			Detail = `{"subject":{"number":2,"title":"secretword","repository":{"nameWithOwner":"demo/torch"}}}`
		secret := storetest.Story(2, "x")
		secret.Pull.Title, secret.Pull.Author = "secretword", cy
		path := storetest.Forget(t, storetest.Archive(t, pointing.Snapshot(), storetest.In(other, pointing.Snapshot()),
			storetest.In(renamed, secret.Snapshot())), removal)
		storetest.Save(t, path, storetest.In(other, pointing.After(1).Snapshot()))
		if strings.Contains(storetest.Content(t, path), "secretword") {
			t.Errorf("%+v leaves the title in the file", removal)
		}
	}
}

func TestATombstoneLeavesAloneWhatOnlyHasTheSameName(t *testing.T) {
	theirs := storetest.Forget(t, storetest.Archive(t, storetest.Story(1, "theirs").Snapshot()),
		forget.Request{Repo: demo.Repo.Name})
	ours := storetest.Archive(t, storetest.In(model.Repo{ID: 7, Name: demo.Repo.Name},
		storetest.Story(1, "ours").MentionedIn(bob, 2, "a title").Snapshot()))
	storetest.Want(t, storetest.Merge(t, ours, theirs), `
		SELECT id, title, t.detail ->> 'title' FROM repos, prs, timeline AS t WHERE seq = 2`, "7|ours|a title")
}

func TestTheTombstonesOfAnotherGitHubAreRefused(t *testing.T) {
	story := storetest.Story(1, "x").Comment(bob, "kept")
	theirs := storetest.Forget(t,
		storetest.Archive(t, storetest.In(model.Repo{ID: 7, Name: "corp/tool", Host: "ghe.example.com"},
			story.Snapshot())), forget.Request{Account: "bob"})
	ours := storetest.Archive(t, storetest.In(model.Repo{ID: 8, Name: "o/r", Host: "github.com"}, story.Snapshot()))
	storetest.Write(t, ours, func(w *store.Writer) error {
		_, err := w.MergeArchive(t.Context(), theirs, nil, func(store.Saved, int, int) {})
		if !errors.Is(err, rows.ErrOtherHost) {
			t.Errorf("got %v", err)
		}
		return nil
	})
	storetest.Want(t, ours, `SELECT body FROM timeline WHERE seq = 2`, "kept")
}

func TestALoginThatTwoAccountsHaveHadNeedsItsID(t *testing.T) {
	path := storetest.Archive(t, storetest.Story(1, "x").Comment(bob, "first").
		Comment(model.Account{Login: "bob", ID: 9}, "second").Snapshot())
	archive := storetest.Open(t, path)
	_, err := archive.Preview(t.Context(), forget.Request{Account: "bob"})
	storetest.Must(t, archive.Close())
	if err == nil || !strings.Contains(err.Error(), "bob~9, bob~2") {
		t.Errorf("got %v", err)
	}
	storetest.Want(t, storetest.Forget(t, path, forget.Request{Account: "bob~2"}), `
		SELECT body FROM timeline WHERE seq > 1`, "", "second")
}

func TestTheNextWriterErasesWhatARemovalCouldNot(t *testing.T) {
	path := storetest.Archive(t, storetest.Story(1, "x").Comment(bob, strings.Repeat("secretword ", 9999)).Snapshot())
	storetest.Tamper(t, path, `
		PRAGMA secure_delete = OFF; DELETE FROM _items WHERE seq = 2; INSERT INTO _settings
		VALUES ('erase pending', 'yes')`)
	before := strings.Contains(storetest.Content(t, path), "secretword")
	storetest.Save(t, path)
	if !before || strings.Contains(storetest.Content(t, path), "secretword") {
		t.Errorf("the file held the text before: %t. It must not any more", before)
	}
}

func TestAForgottenPullRequestIsNotQueued(t *testing.T) {
	path := storetest.Forget(t, storetest.Archive(t, storetest.Story(1, "x").Snapshot()),
		forget.Request{Repo: demo.Repo.Name, Number: 1})
	storetest.Write(t, path, func(w *store.Writer) error {
		return w.State.Queue(t.Context(), demo.Repo,
			[]model.Want{{Entry: model.Entry{Number: 1}}, {Entry: model.Entry{Number: 2}}}, nil)
	})
	storetest.Want(t, path, `SELECT number FROM gaps`, "2")
}

func TestImportingOneRepositoryLeavesTheOthersAlone(t *testing.T) {
	other := model.Repo{ID: 7, Name: "demo/other"}
	both := func() string {
		return storetest.Archive(t, storetest.Story(1, "x").Comment(cy, "ours").Snapshot(),
			storetest.In(other, storetest.Story(1, "x").Comment(cy, "theirs").Snapshot()))
	}
	for _, removal := range []forget.Request{
		{Repo: demo.Repo.Name}, {Repo: demo.Repo.Name, Number: 1}, {Account: "cy"},
	} {
		ours, theirs := both(), storetest.Forget(t, both(), removal)
		storetest.Write(t, ours, func(w *store.Writer) error {
			_, err := w.MergeArchive(t.Context(), theirs, func(repo string) bool {
				return repo == other.Name
			}, func(store.Saved, int, int) {})
			return err
		})
		want := []string{"ours", "theirs"}
		if removal.Account != "" {
			want = want[:1]
		}
		storetest.Want(t, ours, `SELECT body FROM timeline WHERE kind = 'commented' AND body <> '' ORDER BY repo`,
			want...)
	}
}

func TestACopyThatComesAfterAForgetGoesToo(t *testing.T) {
	s := storetest.Story(1, "x").Comment(bob, "the key is secretword")
	path := storetest.Forget(t, storetest.Archive(t, s.Snapshot()), forget.Request{
		Repo: demo.Repo.Name, Number: 1, Item: s.Last().Anchor,
	})
	const message = "Merge #1: a title\n\nthe key is secretword\nand more"
	elsewhere := storetest.Story(2, "x").Event(model.Referenced, bob, demo.MergeHash(1))
	elsewhere.Last().Body = message
	s.After(1).Comment(cy, "> the key is secretword\n\nRotate it").Land(cy, message)
	storetest.Save(t, path, elsewhere.Snapshot(), s.Snapshot(), s.After(1).Snapshot())
	if strings.Contains(storetest.Content(t, path), "secretword") {
		t.Error("the text is in the file again")
	}
	storetest.Want(t, path, `SELECT body FROM timeline WHERE kind IN ('commented', 'referenced') ORDER BY number`,
		">\n\nRotate it", "Merge #1: a title\n\n\nand more")
	storetest.Want(t, path, `SELECT count(*), (SELECT landed_how FROM merges) FROM revisions`, "0|commit")
}

func TestWordsThatAnotherRepeatsAreListed(t *testing.T) {
	const words = "the old key was secretword"
	s, again := storetest.Story(1, "x").Comment(bob, words), storetest.Story(2, "x").Comment(cy, "Note that "+words+".")
	storetest.Write(t, storetest.Archive(t, s.Snapshot(), again.Snapshot()), func(w *store.Writer) error {
		loss, err := w.Forget(t.Context(), forget.Request{Repo: demo.Repo.Name, Number: 1, Item: s.Last().Anchor})
		if want := []string{"demo/lantern#2 --item " + again.Last().Anchor}; !slices.Equal(loss.Repeats, want) {
			t.Errorf("got %q, want %q", loss.Repeats, want)
		}
		return err
	})
}

func TestAPullRequestWithTheWrongBaseTakesNoOtherCommitsWithIt(t *testing.T) {
	first, spam := storetest.Story(1, "x").Commit(bob, "real work"), storetest.Story(2, "x")
	spam.Items = append(spam.Items, first.Items...)
	path := storetest.Forget(t, storetest.Archive(t, first.Snapshot(), spam.Snapshot()),
		forget.Request{Repo: demo.Repo.Name, Number: 2})
	storetest.Want(t, path, `SELECT count(*) FROM commits WHERE message <> ''`, "2")
}

func TestAnAccountCanBeForgottenAfterGitHubHasDeletedIt(t *testing.T) {
	story := storetest.Story(1, "x").Comment(bob, "personal")
	before := story.Snapshot()
	story.After(1).Last().Actor = model.Account{}
	path := storetest.Archive(t, before, story.Snapshot())
	storetest.Write(t, path, func(w *store.Writer) error {
		_, err := w.Forget(t.Context(), forget.Request{Account: "bob"})
		return err
	})
	storetest.Save(t, path, story.After(1).Snapshot())
	storetest.Want(t, path, `SELECT actor, body FROM timeline WHERE kind = 'commented'`, "NULL|")
}
