package why_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/prarchive/prarchive/scrape/githubtest"
	"github.com/prarchive/prarchive/scrape/importer"
	"github.com/prarchive/prarchive/scrape/scrapetest"
	"github.com/prarchive/prarchive/scrape/why"
	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/storetest"
	"github.com/prarchive/prarchive/store/syncstate"
)

// history changes line 5 in #1 and by a direct push, has #2 closed on it, changes line 25 in #3, and renames the file
// in #4.
func history(t *testing.T) *scrapetest.Forge {
	f, bob := scrapetest.NewForge(t), githubtest.Bob
	f.Land(f.Open("Check the length", "a.txt", "5>check the length").Touch("a.txt", 1, 1).
		Review(bob, model.ReviewCommented, "").Thread("@@ -5 +5 @@\n+check the length", "Is it needed?", true))
	f.Open("Drop the check", "a.txt", "5>no check at all").Comment(bob, "It guards the parser.").
		Event(model.ClosedEvent, bob, "")
	f.Land(f.Open("Far away", "a.txt", "25>another matter").Touch("a.txt", 1, 1).
		Review(bob, model.ReviewCommented, "").Thread("@@ -25 +25 @@\n+another matter", "Unrelated", true))
	f.OnMain("Tighten it", "a.txt", "5>check the length twice")
	rename := f.Open("Move it", "b.txt", "1>moved")
	storetest.Must(t, os.Mkdir(filepath.Join(f.Dir, "src"), 0o700))
	f.Git("mv", "a.txt", "src/c.txt")
	f.Commit("")
	f.Land(f.Pushed(rename))
	return f
}

func ask(t *testing.T, a why.Asker, text string) string {
	t.Helper()
	place, err := why.ParsePlace(text)
	storetest.Must(t, err)
	answer, err := a.Ask(t.Context(), place, 0)
	if err != nil {
		return err.Error()
	}
	var got []string
	for _, ch := range answer.Changes {
		got = append(got, ch.Title)
	}
	for _, thread := range answer.Threads {
		got = append(got, "thread "+thread.Comments[0].Body)
	}
	for _, at := range answer.Attempts {
		got = append(got, fmt.Sprint("attempt ", at.Number, " ", at.Words.Body))
	}
	return strings.Join(got, "|") + fmt.Sprint("|", len(answer.Notes), " notes")
}

const (
	talk   = "thread Is it needed?|attempt 2 It guards the parser."
	ofLine = "Tighten it|Check the length|First|" + talk
)

func TestTheStoryOfALineInTheMirrorInACloneAndWithNeither(t *testing.T) {
	f := history(t)
	f.SyncCode()
	archive := storetest.Open(t, f.DB)
	defer archive.Close()
	mirror := why.Asker{Archive: archive, GitCache: f.Options.GitCache, Dir: t.TempDir()}
	neither := why.Asker{Archive: archive, GitCache: t.TempDir()}
	clone := why.Asker{Archive: archive, GitCache: t.TempDir(), Dir: filepath.Join(f.Dir, "src")}
	file := filepath.Join(clone.Dir, "c.txt")
	edited := strings.ReplaceAll("mine\nmine too\n"+storetest.Content(t, file), "\n", "\r\n")
	storetest.Must(t, os.WriteFile(file, []byte(edited), 0o600))
	before := storetest.Content(t, filepath.Join(f.Dir, ".git", "index"))
	for _, c := range []struct {
		asker       why.Asker
		place, want string
	}{
		{mirror, "src/c.txt:5", ofLine + "|0 notes"}, {mirror, "c.txt:4-6", ofLine + "|0 notes"},
		{mirror, "https://github.com/o/r/blob/main/src/c.txt#L5", ofLine + "|0 notes"},
		{clone, "c.txt:7", ofLine + "|0 notes"}, {clone, "../src/c.txt:1", "First|1 notes"},
		{mirror, "src/c.txt", "Move it|Tighten it|Far away|Check the length|First|thread Unrelated|" + talk +
			"|0 notes"},
		{neither, "c.txt:5", "Move it|Far away|Check the length|thread Unrelated|" + talk + "|1 notes"},
		{mirror, "c.txt:99", "the file has 30 lines"}, {mirror, "d.txt", "the file d.txt of o/r is not in"},
	} {
		if got := ask(t, c.asker, c.place); !strings.Contains(got, c.want) || strings.Contains(c.want, "|") &&
			got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.place, got, c.want)
		}
	}
	if found, err := neither.Find(t.Context(), "c.txt"); err != nil || len(found) != 4 {
		t.Errorf("find gives %+v, %v", found, err)
	}
	if storetest.Content(t, filepath.Join(f.Dir, ".git", "index")) != before {
		t.Error("the clone was written to")
	}
}

func TestAnImportedCloneGivesWhatASyncWithGitDoes(t *testing.T) {
	f := history(t)
	stale := filepath.Join(t.TempDir(), "stale")
	f.Git("clone", "-q", "--no-local", "--single-branch", ".", stale)
	f.Land(f.Open("Later", "b.txt", "9>later"))
	f.Git("tag", "v1")
	f.SyncCode()
	offline := f.Other("offline.db")
	offline.Targets = []syncstate.Target{{Name: "o/r"}}
	offline.Sync()
	working := filepath.Join(t.TempDir(), "working")
	f.Git("clone", "-q", ".", working)
	f.Git("-C", working, "commit", "-q", "--allow-empty", "-m", "Never pushed")
	for _, clones := range [][]string{{stale}, {working, stale}} {
		storetest.Write(t, offline.DB, func(w *store.Writer) error {
			_, err := (&importer.Import{Archive: w, GitCache: t.TempDir()}).Run(t.Context(), clones)
			return err
		})
	}
	storetest.Same(t, f.DB, offline.DB, storetest.All("patches", "branch_commits", "prs", "reverts", "gaps")...)
}
