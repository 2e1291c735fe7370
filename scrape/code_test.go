package scrape_test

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

	"github.com/prarchive/prarchive/scrape"
	"github.com/prarchive/prarchive/scrape/demo"
	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/storetest"
)

func TestWhatAForcePushChanged(t *testing.T) {
	f := newForge(t)
	for i, rewrite := range []func(file string){
		func(string) { f.git("commit", "-q", "--amend", "-m", "Reworded") },
		func(file string) { f.onMain("Upstream", file, "8>upstream, near by"); f.git("rebase", "-q", "main") },
		func(file string) {
			f.onMain("Upstream", file, "28>upstream, far off")
			f.git("rebase", "-q", "main")
			f.commit("", file, "20>slipped in")
		},
		func(file string) { f.commit("", file, "11>  the new line") },
		func(file string) {
			f.onMain("Upstream", "a.txt", "1>upstream, elsewhere")
			f.git("reset", "-q", "--hard", "main")
			f.commit("The same line in another place", file, "25+the new line")
		},
		func(file string) { storetest.Must(t, os.Chmod(filepath.Join(f.dir, file), 0o700)); f.commit("") },
	} {
		file := fmt.Sprint("-", i, ` "ü".txt`)
		f.onMain("Add a file", file, numbered(file))
		s := f.open("x", file, "10+the new line").Review(bob, model.Approved, "").As("MEMBER")
		rewrite(file)
		f.land(f.forcePushed(s))
	}
	f.syncCode()
	f.want(`SELECT change, verdict, interdiff LIKE '%+slipped in%', interdiff LIKE '%upstream,%' FROM force_pushes JOIN merges USING (repo, number) ORDER BY number`,
		"none|approved|NULL|NULL", "rebase|approved|NULL|NULL", "content|changed_after_approval|1|0",
		"content|changed_after_approval|0|0", "content|changed_after_approval|0|0", "content|changed_after_approval|0|0")
	f.want(`SELECT path, patch LIKE '@@ -8,6 +8,7 @@%+the new line%' FROM patches WHERE number = 2`, `-1 "ü".txt|1`)
}

func TestOneLostHeadDoesNotHoldUpTheRestAndIsNotAskedForAgain(t *testing.T) {
	f := newForge(t)
	s := f.open("x", "a.txt", "3>first")
	for i := range 12 {
		f.commit("", "a.txt", fmt.Sprint("3>try ", i))
		if f.forcePushed(s); i%2 == 0 {
			s.Last().Prior = demo.Hash(fmt.Sprint("collected ", i))
		}
	}
	f.syncCode()
	const changes = `SELECT count(change), count(interdiff), (SELECT count(*) FROM gaps WHERE reason = 'code') FROM force_pushes`
	f.want(changes, "6|6|6")
	f.syncCode()
	if asked := strings.Join(f.requests, ""); strings.Contains(asked, "want") || strings.Contains(asked, "have") {
		t.Errorf("a night with nothing new asked for %s", asked)
	}
	// The answers outlive both the mirror and GitHub.
	storetest.Must(t, os.RemoveAll(f.options.GitCache))
	f.git("reflog", "expire", "--expire=now", "--all")
	f.git("gc", "-q", "--prune=now")
	f.options.Full = true
	f.syncCode()
	f.want(changes, "6|6|6")
}

func TestBranchesLandingsAndReleases(t *testing.T) {
	f := newForge(t)
	two := func(title string) *demo.Story {
		s := f.open(title, title+"1.txt", numbered(title))
		f.commit("More", title+"2.txt", "more\n")
		return f.pushed(s)
	}
	rebased, forwarded := two("rebased"), (*demo.Story)(nil)
	f.onMain("Unrelated (#1)", "a.txt", "1>direct")
	f.land(rebased, "cherry-pick", "main.."+rebased.Pull.HeadRef)
	f.git("tag", "-a", "-m", "One", "v9")
	forwarded = two("forwarded")
	f.land(forwarded, "merge", "-q", "--ff-only", forwarded.Pull.HeadRef)
	picked := two("picked")
	f.git("checkout", "-q", "main")
	f.git("cherry-pick", "-x", "main.."+picked.Pull.HeadRef)
	picked.Event(model.ClosedEvent, bob, "")
	f.open("A duplicate", "b.txt", "2>the same fix").Event(model.ClosedEvent, bob, "")
	f.land(f.open("The fix", "b.txt", "2>the same fix"))
	mistake := f.commit("A mistake", "a.txt", "9>oops")
	f.syncCode()
	const brought = `SELECT group_concat(coalesce(number, '-'), '') FROM (SELECT number FROM branch_commits ORDER BY seq)`
	f.want(brought, "--1122335-")
	f.want(`SELECT number, landed_how, released_in, (SELECT count(*) FROM patches WHERE number = p.number) FROM prs AS p ORDER BY 1`,
		"1|merged|v9|2", "2|merged|NULL|2", "3|patch|NULL|2", "4|NULL|NULL|1", "5|merged|NULL|1")

	f.git("reset", "-q", "--hard", "HEAD^")
	f.git("tag", "-d", "v9")
	f.git("tag", "v10")
	f.syncCode()
	f.want(`SELECT sha FROM branch_commits WHERE gone_at IS NOT NULL`, mistake)
	f.want(`SELECT group_concat(released_in) FROM prs`, "v9,v10,v10,v10")

	f.git("branch", "-m", "trunk")
	f.sync()
	f.want(`SELECT branch, count(*) FROM branch_commits GROUP BY 1`, "trunk|10")
}

func TestRevertsByPatch(t *testing.T) {
	f := newForge(t)
	const links = `SELECT reverted_number, coalesce(number, 'pushed'), extent, partial, standing FROM reverts WHERE evidence LIKE '%patch%' ORDER BY 1`
	f.land(f.open("1", "a.txt", "3>a shorter timeout"))
	f.land(f.open("2, with other work in that file", "a.txt", "3>a has its line number 3", "a.txt", "20>other work"))
	f.land(f.open("3", "b.txt", "5+}"))
	f.land(f.open("4, a brace elsewhere", "b.txt", strings.Replace(numbered("b"), "5\n", "5\n}\n", 3)))
	f.land(f.open("5, which only takes that one out", "b.txt", strings.Replace(numbered("b"), "5\n", "5\n}\n", 2)))
	f.land(f.open("6", "c.txt", numbered("c")))
	f.git("rm", "-q", "c.txt")
	f.commit("It moves into another file", "b.txt", "1+"+numbered("b")[:20], "d.txt", numbered("d")+numbered("e")+numbered("c"))
	f.land(f.open("7", "f.txt", numbered("f"), "g.txt", numbered("g")))
	f.git("rm", "-q", "f.txt")
	f.commit("Half of it\n\nThis reverts commit " + f.git("rev-parse", "HEAD") + ".")
	f.syncCode()
	f.want(links, "1|2|whole|1|1", "7|pushed|part|1|0")

	f.land(f.open("8, a quiet reland", "a.txt", "3>a shorter timeout", "a.txt", "20>a has its line number 20"))
	f.syncCode()
	f.want(`SELECT number FROM prs WHERE reverted`, "2")
}

func TestCodeIsForgottenAndMergedLikeAnyOtherData(t *testing.T) {
	f := newForge(t)
	s := f.open("A secrettitle", "a.txt", "3>secretcode")
	f.commit("", "a.txt", "3>secretcode, amended")
	f.land(f.forcePushed(s))
	f.land(f.open("Kept", "b.txt", "3>other"))
	f.syncCode()
	merged := f.other("merged.db")
	mergeIn := func(path string) {
		storetest.Write(t, merged.db, func(w *store.Writer) error {
			_, err := w.MergeArchive(t.Context(), path, func(store.Saved, int, int) {})
			return err
		})
	}
	mergeIn(f.db)
	storetest.Same(t, f.db, merged.db, storetest.Data()...)

	storetest.Write(t, f.db, func(w *store.Writer) error {
		_, err := w.Forget(t.Context(), store.Removal{Repo: "o/r", Number: 1})
		return err
	})
	f.options.Full = true
	f.syncCode()
	mergeIn(f.db)
	for _, w := range []*world{f.world, merged} {
		w.want(`SELECT number, message IS NULL FROM branch_commits ORDER BY seq`, "NULL|0", "1|1", "2|0")
		archive := storetest.Open(t, w.db)
		findings, err := archive.Check(t.Context(), nil)
		content, readErr := os.ReadFile(w.db)
		if storetest.Must(t, errors.Join(err, readErr, archive.Close())); !findings.Sound() || regexp.MustCompile("secret(code|title)").Match(content) {
			t.Errorf("%s is not sound, or still holds what was forgotten: %+v", filepath.Base(w.db), findings)
		}
	}
}

func TestAMirrorHealsAndNamesTheCommitOfALine(t *testing.T) {
	f := newForge(t)
	f.syncCode()
	mirrors, _ := filepath.Glob(filepath.Join(f.options.GitCache, "*.git"))
	for _, left := range []string{"refs/heads/main.lock", "config.lock", "packed-refs.lock"} {
		storetest.Must(t, os.WriteFile(filepath.Join(mirrors[0], left), nil, 0o600))
	}
	s := f.land(f.open("x", "a.txt", "3>new"))
	f.syncCode()
	archive := storetest.Open(t, f.db)
	defer archive.Close()
	repo, err := archive.Repo(t.Context(), "o/r")
	sha, blameErr := scrape.Blame(t.Context(), archive, f.options.GitCache, repo, "a.txt", 3)
	found, findErr := archive.Find(t.Context(), "", sha)
	if storetest.Must(t, errors.Join(err, blameErr, findErr)); sha != s.Pull.HeadSHA || len(found) != 1 || found[0].Number != 1 {
		t.Errorf("got %s and %+v", sha, found)
	}
}

func TestCodeThatIsRefusedIsOneGapAndAStalledFetchIsStopped(t *testing.T) {
	f := newForge(t)
	f.open("x", "a.txt", "3>new")
	f.token = "another"
	f.syncCode()
	f.want(`SELECT number, reason FROM gaps`, "NULL|code")

	ctx, cancel := context.WithCancel(t.Context())
	f.Intercept = func(_ http.ResponseWriter, r *http.Request, _ string) bool {
		if strings.Contains(r.URL.Path, ".git/") {
			cancel()
			<-r.Context().Done() // This only ends once git's helper has gone.
		}
		return ctx.Err() != nil
	}
	if _, err := f.try(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestGitIsAskedOnlyAfterAPush(t *testing.T) {
	f := newForge(t)
	f.targets = append(f.targets, store.Target{Name: f.AddRepo("o/other").Name})
	f.land(f.open("x", "b.txt", "b"))
	f.repo.PushedAt = f.Clock.Now
	f.syncCode()
	f.syncUntilQuiet()
	f.Requests()
	f.syncCode()
	if asked := strings.Join(f.Requests(), " "); strings.Contains(asked, ".git") {
		t.Error("git was asked, although nothing was pushed")
	}
	f.onMain("Direct", "c.txt", "c")
	f.repo.PushedAt = f.Clock.Now
	f.syncCode()
	f.want(`SELECT count(*) FROM branch_commits WHERE message LIKE 'Direct%'`, "1")
}

func TestTheMirrorHasNoRefNamedAfterABranch(t *testing.T) {
	f := newForge(t)
	f.git("branch", "Topic")
	f.git("branch", "topic")
	f.git("tag", "-a", "-m", "First", "aux")
	f.syncCode()
	f.want(`SELECT released_in FROM branch_commits`, "aux")
	mirrors, _ := filepath.Glob(filepath.Join(f.options.GitCache, "*"))
	if names := f.git("--git-dir", mirrors[0], "for-each-ref", "--format=%(refname)"); !regexp.MustCompile(`^(refs/tips/[0-9a-f]{40}\n?){2}$`).MatchString(names) {
		t.Errorf("got %q", names)
	}
}

func TestARepositoryWithLongerHashesIsRead(t *testing.T) {
	f := newForge(t)
	storetest.Must(t, os.RemoveAll(filepath.Join(f.dir, ".git")))
	f.git("init", "-q", "-b", "main", "--object-format=sha256")
	f.git("config", "uploadpack.allowAnySHA1InWant", "true")
	f.commit("First", "a.txt", numbered("a"))
	s := f.open("Change", "a.txt", "3>one")
	f.commit("", "a.txt", "3>two")
	f.land(f.forcePushed(s))
	f.syncCode()
	f.want(`SELECT length(sha), path, (SELECT change FROM force_pushes), (SELECT count(*) FROM branch_commits) FROM patches`, "64|a.txt|content|2")
}

func TestABranchKeepsItsCommitsOnceTheDefaultOneHasThemToo(t *testing.T) {
	f := newForge(t)
	f.git("checkout", "-q", "-b", "release")
	fix := f.commit("Fix", "a.txt", "3>fixed")
	s := f.repo.Open("Fix").Merge(bob)
	s.Pull.BaseRef, s.Pull.MergeSHA = "release", fix
	f.syncCode()
	f.git("merge", "-q", "--ff-only", "release")
	f.git("checkout", "-q", "release")
	f.commit("Later", "a.txt", "4>later")
	f.syncCode()
	f.want(`SELECT message, seq, gone_at FROM branch_commits WHERE branch = 'release' ORDER BY seq`, "Fix|2|NULL", "Later|3|NULL")
}
