package git_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/prarchive/prarchive/scrape/demo"
	"github.com/prarchive/prarchive/scrape/githubtest"
	"github.com/prarchive/prarchive/scrape/scrapetest"
	"github.com/prarchive/prarchive/scrape/why"
	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/forget"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/storetest"
	"github.com/prarchive/prarchive/store/syncstate"
)

var bob = githubtest.Bob

func TestWhatAForcePushChanged(t *testing.T) {
	f := scrapetest.NewForge(t)
	for i, rewrite := range []func(file string){
		func(string) { f.Git("commit", "-q", "--amend", "-m", "Reworded") },
		func(file string) { f.OnMain("Upstream", file, "8>upstream, near by"); f.Git("rebase", "-q", "main") },
		func(file string) {
			f.OnMain("Upstream", file, "28>upstream, far off")
			f.Git("rebase", "-q", "main")
			f.Commit("", file, "20>slipped in")
		},
		func(file string) { f.Commit("", file, "11>  the new line") },
		func(file string) {
			f.OnMain("Upstream", "a.txt", "1>upstream, elsewhere")
			f.Git("reset", "-q", "--hard", "main")
			f.Commit("The same line in another place", file, "25+the new line")
		},
		func(file string) { storetest.Must(t, os.Chmod(filepath.Join(f.Dir, file), 0o700)); f.Commit("") },
	} {
		file := fmt.Sprint("-", i, ` "ü".txt`)
		f.OnMain("Add a file", file, scrapetest.Numbered(file))
		s := f.Open("x", file, "10+the new line").Review(bob, model.Approved, "").As("MEMBER")
		rewrite(file)
		f.Land(f.ForcePushed(s))
	}
	f.SyncCode()
	f.Want(`
		SELECT change, verdict, interdiff LIKE '%+slipped in%', interdiff LIKE '%upstream,%'
		FROM force_pushes JOIN merges USING (repo, number) ORDER BY number`,
		"none|approved|NULL|NULL", "rebase|approved|NULL|NULL", "content|changed_after_approval|1|0",
		"content|changed_after_approval|0|0", "content|changed_after_approval|0|0",
		"content|changed_after_approval|0|0")
	f.Want(`SELECT path, patch LIKE '@@ -8,6 +8,7 @@%+the new line%' FROM patches WHERE number = 2`, `-1 "ü".txt|1`)
}

func TestOneLostHeadDoesNotHoldUpTheRestAndIsNotAskedForAgain(t *testing.T) {
	f := scrapetest.NewForge(t)
	s := f.Open("x", "a.txt", "3>first")
	for i := range 12 {
		f.Commit("", "a.txt", fmt.Sprint("3>try ", i))
		f.ForcePushed(s)
		if i%2 == 0 {
			s.Last().Prior = demo.Hash(fmt.Sprint("collected ", i))
		}
	}
	f.SyncCode()
	const changes = `
		SELECT count(change), count(interdiff), (SELECT count(*) FROM gaps WHERE reason = 'code') FROM force_pushes`
	f.Want(changes, "6|6|6")
	f.SyncCode()
	if asked := strings.Join(f.GitRequests, ""); strings.Contains(asked, "want") || strings.Contains(asked, "have") {
		t.Errorf("a night with nothing new asked for %s", asked)
	}
	// The answers outlive both the mirror and GitHub.
	storetest.Must(t, os.RemoveAll(f.Options.GitCache))
	f.Git("reflog", "expire", "--expire=now", "--all")
	f.Git("gc", "-q", "--prune=now")
	f.Options.Full = true
	f.SyncCode()
	f.Want(changes, "6|6|6")
}

func TestBranchesLandingsAndReleases(t *testing.T) {
	f := scrapetest.NewForge(t)
	two := func(title string) *demo.Story {
		s := f.Open(title, title+"1.txt", scrapetest.Numbered(title))
		f.Commit("More", title+"2.txt", "more\n")
		return f.Pushed(s)
	}
	rebased, forwarded := two("rebased"), (*demo.Story)(nil)
	f.OnMain("Unrelated (#1)", "a.txt", "1>direct")
	f.Land(rebased, "cherry-pick", "main.."+rebased.Pull.HeadRef)
	f.Git("tag", "-a", "-m", "One", "v9")
	forwarded = two("forwarded")
	f.Land(forwarded, "merge", "-q", "--ff-only", forwarded.Pull.HeadRef)
	picked := two("picked")
	f.Git("checkout", "-q", "main")
	f.Git("cherry-pick", "-x", "main.."+picked.Pull.HeadRef)
	picked.Event(model.ClosedEvent, bob, "")
	f.Open("A duplicate", "b.txt", "2>the same fix").Event(model.ClosedEvent, bob, "")
	f.Land(f.Open("The fix", "b.txt", "2>the same fix"))
	mistake := f.Commit("A mistake", "a.txt", "9>oops")
	f.SyncCode()
	const brought = `
		SELECT group_concat(coalesce(number, '-'), '') FROM (SELECT number FROM branch_commits ORDER BY seq)`
	f.Want(brought, "--1122335-")
	f.Want(`
		SELECT number, landed_how, released_in, (SELECT count(*) FROM patches WHERE number = p.number) FROM prs AS p
		ORDER BY 1`,
		"1|merged|v9|2", "2|merged|NULL|2", "3|patch|NULL|2", "4|NULL|NULL|1", "5|merged|NULL|1")

	f.Git("reset", "-q", "--hard", "HEAD^")
	f.Git("tag", "-d", "v9")
	f.Git("tag", "v10")
	f.SyncCode()
	f.Want(`SELECT sha FROM branch_commits WHERE gone_at IS NOT NULL`, mistake)
	f.Want(`SELECT group_concat(released_in) FROM prs`, "v9,v10,v10,v10")

	f.Git("branch", "-m", "trunk")
	f.Sync()
	f.Want(`SELECT branch, count(*) FROM branch_commits GROUP BY 1`, "trunk|10")
}

func TestRevertsByPatch(t *testing.T) {
	f := scrapetest.NewForge(t)
	const links = `
		SELECT reverted_number, coalesce(number, 'pushed'), extent, partial, standing FROM reverts
		WHERE evidence LIKE '%patch%' ORDER BY 1`
	f.Land(f.Open("1", "a.txt", "3>a shorter timeout"))
	f.Land(f.Open("2, with other work in that file", "a.txt", "3>a has its line number 3", "a.txt", "20>other work"))
	f.Land(f.Open("3", "b.txt", "5+}"))
	f.Land(f.Open("4, a brace elsewhere", "b.txt", strings.Replace(scrapetest.Numbered("b"), "5\n", "5\n}\n", 3)))
	f.Land(f.Open("5, which only takes that one out", "b.txt",
		strings.Replace(scrapetest.Numbered("b"), "5\n", "5\n}\n", 2)))
	f.Land(f.Open("6", "c.txt", scrapetest.Numbered("c")))
	f.Git("rm", "-q", "c.txt")
	f.Commit("It moves into another file", "b.txt", "1+"+scrapetest.Numbered("b")[:20], "d.txt",
		scrapetest.Numbered("d")+scrapetest.Numbered("e")+scrapetest.Numbered("c"))
	f.Land(f.Open("7", "f.txt", scrapetest.Numbered("f"), "g.txt", scrapetest.Numbered("g")))
	f.Git("rm", "-q", "f.txt")
	f.Commit("Half of it\n\nThis reverts commit " + f.Git("rev-parse", "HEAD") + ".")
	f.SyncCode()
	f.Want(links, "1|2|whole|1|1", "7|pushed|part|1|0")

	f.Land(f.Open("8, a quiet reland", "a.txt", "3>a shorter timeout", "a.txt", "20>a has its line number 20"))
	f.SyncCode()
	f.Want(`SELECT number FROM prs WHERE reverted`, "2")
}

func TestCodeIsForgottenAndMergedLikeAnyOtherData(t *testing.T) {
	f := scrapetest.NewForge(t)
	s := f.Open("A secrettitle", "a.txt", "3>secretcode")
	f.Commit("", "a.txt", "3>secretcode, amended")
	f.Land(f.ForcePushed(s))
	f.Land(f.Open("Kept", "b.txt", "3>other"))
	f.SyncCode()
	merged := f.Other("merged.db")
	mergeIn := func(path string) {
		storetest.Write(t, merged.DB, func(w *store.Writer) error {
			_, err := w.MergeArchive(t.Context(), path, nil, func(store.Saved, int, int) {})
			return err
		})
	}
	mergeIn(f.DB)
	storetest.Same(t, f.DB, merged.DB, storetest.Data()...)

	storetest.Write(t, f.DB, func(w *store.Writer) error {
		_, err := w.Forget(t.Context(), forget.Request{Repo: "o/r", Number: 1})
		return err
	})
	f.Options.Full = true
	f.SyncCode()
	mergeIn(f.DB)
	for _, w := range []*scrapetest.World{f.World, merged} {
		w.Want(`SELECT number, message IS NULL FROM branch_commits ORDER BY seq`, "NULL|0", "1|1", "2|0")
		archive := storetest.Open(t, w.DB)
		findings, err := archive.Check(t.Context(), "", nil)
		content, readErr := os.ReadFile(w.DB)
		storetest.Must(t, errors.Join(err, readErr, archive.Close()))
		if !findings.Sound() || regexp.MustCompile("secret(code|title)").Match(content) {
			t.Errorf("%s is not sound, or still holds what was forgotten: %+v", filepath.Base(w.DB), findings)
		}
	}
}

func TestAMirrorHealsAndNamesTheCommitOfALine(t *testing.T) {
	f := scrapetest.NewForge(t)
	f.SyncCode()
	mirrors, _ := filepath.Glob(filepath.Join(f.Options.GitCache, "*.git"))
	for _, left := range []string{"refs/heads/main.lock", "config.lock", "packed-refs.lock"} {
		storetest.Must(t, os.WriteFile(filepath.Join(mirrors[0], left), nil, 0o600))
	}
	s := f.Land(f.Open("x", "a.txt", "3>new"))
	f.SyncCode()
	archive := storetest.Open(t, f.DB)
	defer archive.Close()
	found, err := why.Asker{Archive: archive, GitCache: f.Options.GitCache}.Find(t.Context(), "a.txt:3")
	if err != nil || len(found) != 1 || found[0].Number != 1 || found[0].What != s.Pull.HeadSHA {
		t.Errorf("got %+v, %v", found, err)
	}
}

func TestCodeThatIsRefusedIsOneGapAndAStalledFetchIsStopped(t *testing.T) {
	f := scrapetest.NewForge(t)
	f.Open("x", "a.txt", "3>new")
	f.Token = "another"
	f.SyncCode()
	f.Want(`SELECT number, reason FROM gaps`, "NULL|code")

	ctx, cancel := context.WithCancel(t.Context())
	f.Intercept = func(_ http.ResponseWriter, r *http.Request, _ string) bool {
		if strings.Contains(r.URL.Path, ".git/") {
			cancel()
			<-r.Context().Done() // This only ends once git's helper has gone.
		}
		return ctx.Err() != nil
	}
	if _, err := f.Try(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestGitIsAskedOnlyAfterAPush(t *testing.T) {
	f := scrapetest.NewForge(t)
	f.Targets = append(f.Targets, syncstate.Target{Name: f.AddRepo("o/other").Name})
	f.Land(f.Open("x", "b.txt", "b"))
	f.Repo.PushedAt = f.Clock.Now
	f.SyncCode()
	f.SyncUntilQuiet()
	f.Requests()
	f.SyncCode()
	if asked := strings.Join(f.Requests(), " "); strings.Contains(asked, ".git") {
		t.Error("git was asked, although nothing was pushed")
	}
	f.OnMain("Direct", "c.txt", "c")
	f.Repo.PushedAt = f.Clock.Now
	f.SyncCode()
	f.Want(`SELECT count(*) FROM branch_commits WHERE message LIKE 'Direct%'`, "1")
}

func TestTheMirrorHasNoRefNamedAfterABranch(t *testing.T) {
	f := scrapetest.NewForge(t)
	f.Git("branch", "Topic")
	f.Git("branch", "topic")
	f.Git("tag", "-a", "-m", "First", "aux")
	f.SyncCode()
	f.Want(`SELECT released_in FROM branch_commits`, "aux")
	mirrors, _ := filepath.Glob(filepath.Join(f.Options.GitCache, "*"))
	names := f.Git("--git-dir", mirrors[0], "for-each-ref", "--format=%(refname)")
	if !regexp.MustCompile(`^(refs/tips/[0-9a-f]{40}\n?){2}$`).MatchString(names) {
		t.Errorf("got %q", names)
	}
}

func TestARepositoryWithLongerHashesIsRead(t *testing.T) {
	f := scrapetest.NewForge(t)
	storetest.Must(t, os.RemoveAll(filepath.Join(f.Dir, ".git")))
	f.Git("init", "-q", "-b", "main", "--object-format=sha256")
	f.Git("config", "uploadpack.allowAnySHA1InWant", "true")
	f.Commit("First", "a.txt", scrapetest.Numbered("a"))
	s := f.Open("Change", "a.txt", "3>one")
	f.Commit("", "a.txt", "3>two")
	f.Land(f.ForcePushed(s))
	f.SyncCode()
	f.Want(`
		SELECT length(sha), path, (SELECT change FROM force_pushes), (SELECT count(*) FROM branch_commits)
		FROM patches`, "64|a.txt|content|2")
}

func TestABranchKeepsItsCommitsOnceTheDefaultOneHasThemToo(t *testing.T) {
	f := scrapetest.NewForge(t)
	f.Git("checkout", "-q", "-b", "release")
	fix := f.Commit("Fix", "a.txt", "3>fixed")
	s := f.Repo.Open("Fix").Merge(bob)
	s.Pull.BaseRef, s.Pull.MergeSHA = "release", fix
	f.SyncCode()
	f.Git("merge", "-q", "--ff-only", "release")
	f.Git("checkout", "-q", "release")
	f.Commit("Later", "a.txt", "4>later")
	f.SyncCode()
	f.Want(`SELECT message, seq, gone_at FROM branch_commits WHERE branch = 'release' ORDER BY seq`,
		"Fix|2|NULL", "Later|3|NULL")
}
