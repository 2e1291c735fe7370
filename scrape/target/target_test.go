package target_test

import (
	"strings"
	"testing"

	"github.com/prarchive/prarchive/scrape/target"
)

func TestParse(t *testing.T) {
	for text, want := range map[string]string{
		"Own":                       " Own ",
		"@own/":                     " own ",
		"\t Own/Repo.js\r\n":        " Own/Repo.js ",
		"own/repo.GIT/":             " own/repo ",
		"own/repo#12":               " own/repo#12 ",
		"own/repo/pull/12":          " own/repo#12 ",
		"own/repo#12#event-3":       " own/repo#12 event-3",
		"own/repo~77#1":             " own/repo~77#1 ",
		"github.com/own/repo":       "github.com own/repo ",
		"git@github.com:own/r.git":  "github.com own/r ",
		"git@ghe.test:1own/r":       "ghe.test 1own/r ",
		"ssh://git@ghe.test:22/o/r": "ghe.test o/r ",
		"ghe.test:8443/o/r":         "ghe.test:8443 o/r ",

		"HTTPS://WWW.GitHub.com/o/r/pull/7/files?w=1#diff-0": "github.com o/r#7 diff-0",
		"<https://github.com/o/r/pull/7#issuecomment-9>":     "github.com o/r#7 issuecomment-9",
		"https://github.com/o/r/pull/7.diff":                 "github.com o/r#7 ",
		"https://github.com/o/r/pulls?q=is%3Aopen":           "github.com o/r ",
		"https://github.com/o/r/tree/main#readme":            "github.com o/r ",
		"https://github.com/orgs/o/repositories":             "github.com o ",
		"https://api.github.com/repos/o/r/pulls/7":           "github.com o/r#7 ",
		"https://x:token@github.com/o/r.git":                 "github.com o/r ",
	} {
		got, err := target.Parse(text)
		if described := got.Host + " " + got.String() + " " + got.Anchor; err != nil || described != want {
			t.Errorf("Parse(%q) = %q, %v; want %q", text, described, err, want)
		}
	}
}

func TestParseRefuses(t *testing.T) {
	for _, text := range []string{
		"", "#1", "o#1", "o/r#x", "o/r#0", "o/r#99999999999", "a/b/c", "o/..", `o/r") { x`, "o r", "https://github.com",
		"https://u:hunter2@github.com/o/r/pull/x",
	} {
		if got, err := target.Parse(text); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("Parse(%q) = %v, %v", text, got, err)
		}
	}
}
