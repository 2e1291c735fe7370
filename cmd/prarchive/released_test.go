package main

import (
	"bufio"
	"cmp"
	"encoding/csv"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/prarchive/prarchive/scrape/githubtest"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/storetest"
)

var record = flag.String("record-surface", "",
	"write the list to this file; $PRARCHIVE_RELEASE can name another build to take it from")

// TestEverythingThatWasReleasedIsStillThere holds the program to the lists in testdata/released.
// Each list was written by this test, from the program of that release.
func TestEverythingThatWasReleasedIsStillThere(t *testing.T) {
	s := surface{
		t: t, db: filepath.Join(t.TempDir(), "demo.db"), program: cmp.Or(os.Getenv("PRARCHIVE_RELEASE"), "prarchive"),
	}
	s.run("demo")
	s.addFlags(nil)
	s.addColumns()
	s.addRoutes()
	s.addJSON()
	if *record != "" {
		storetest.Must(t, os.WriteFile(*record,
			[]byte(strings.Join(slices.Compact(slices.Sorted(slices.Values(s.lines))), "\n")+"\n"), 0o600))
	}
	lists, _ := filepath.Glob("../../testdata/released/surface-v*.txt")
	if len(lists) == 0 {
		t.Fatal("there is no list of what was released")
	}
	for _, list := range lists {
		text, err := os.ReadFile(list)
		storetest.Must(t, err)
		for line := range strings.Lines(string(text)) {
			if !slices.Contains(s.lines, strings.TrimSpace(line)) {
				t.Errorf("%s has %q, which is gone or has changed", filepath.Base(list), strings.TrimSpace(line))
			}
		}
	}
}

// surface lists what other programs can rely on, by running the real program.
type surface struct {
	t           *testing.T
	program, db string
	lines       []string
}

func (s *surface) add(format string, values ...any) {
	s.lines = append(s.lines, fmt.Sprintf(format, values...))
}

func (s *surface) command(arguments ...string) *exec.Cmd {
	command := exec.CommandContext(s.t.Context(), s.program, arguments...)
	command.Env = append(os.Environ(), "PRARCHIVE_DB="+s.db, "GH_TOKEN=test", "GITHUB_TOKEN=test")
	return command
}

// run gives a command's output. One that fails gives too little of it, and so fails the test.
func (s *surface) run(arguments ...string) string {
	out, _ := s.command(arguments...).Output()
	return string(out)
}

var (
	helpFlag    = regexp.MustCompile(`(?m)^  (?:-(\w), |    )--([\w-]+)(?: (\S+))?  `)
	helpCommand = regexp.MustCompile(`(?m)^  (\w+)  `)
)

func (s *surface) addFlags(command []string) {
	name := strings.Join(append([]string{"prarchive"}, command...), " ")
	_, help, _ := strings.Cut(s.run(append(command, "--help")...), "Usage:")
	s.add("command %s", name)
	for _, match := range helpFlag.FindAllStringSubmatch(help, -1) {
		s.add("flag %s --%s takes a value: %t", name, match[2], match[3] != "")
		if match[1] != "" {
			s.add("flag %s -%s", name, match[1])
		}
		for choice := range strings.SplitSeq(match[3], "|") {
			if choice != match[3] {
				s.add("flag %s --%s %s", name, match[2], choice)
			}
		}
	}
	commands, _, _ := strings.Cut(help, "Flags:")
	for _, match := range helpCommand.FindAllStringSubmatch(commands, -1) {
		s.addFlags(append(slices.Clip(command), match[1]))
	}
}

func (s *surface) table(arguments ...string) [][]string {
	rows, err := csv.NewReader(strings.NewReader(s.run(append(arguments, "--format", "csv")...))).ReadAll()
	if err != nil || len(rows) == 0 {
		s.t.Fatalf("%s gave no table: %v", arguments, err)
	}
	return rows
}

// addColumns includes each column's position, because new columns may only be appended.
func (s *surface) addColumns() {
	header := func(name string, arguments ...string) {
		for i, column := range s.table(arguments...)[0] {
			s.add("column %s %02d %s", name, i+1, column)
		}
	}
	for _, view := range s.table("query", "SELECT name FROM sqlite_schema WHERE type = 'view'")[1:] {
		header("view "+view[0], "query", "SELECT * FROM "+view[0])
	}
	for _, report := range s.table("report")[1:] {
		header("report "+report[0], "report", report[0])
	}
	header("reports", "report")
	header("search", "search", "the")
}

func (s *surface) addRoutes() {
	server := s.command("serve", "--addr", "127.0.0.1:0")
	messages, err := server.StderrPipe()
	storetest.Must(s.t, errors.Join(err, server.Start()))
	defer func() { _, _ = server.Process.Kill(), server.Wait() }()
	line, _ := bufio.NewReader(messages).ReadString('\n')
	address := regexp.MustCompile(`http://[\d.:]+`).FindString(line)
	get := func(path string) (status int, contentType, body string) {
		resp, err := http.Get(address + path)
		storetest.Must(s.t, err)
		defer resp.Body.Close()
		text, _ := io.ReadAll(resp.Body)
		return resp.StatusCode, resp.Header.Get("Content-Type"), string(text)
	}
	const repo = "/demo/lantern"
	paths := []string{"/", repo, repo + "/pulls", repo + "/pull/1",
		repo + "/pull/1?at=2026-01-07&all=1", repo + "/reports",
		"/-/pulls", "/-/reports", "/-/digest", "/-/find?q=src", repo + "/digest", repo + "/find?q=src",
		repo + "/pull/1/files", repo + "/pull/1/commits", repo + "/pull/1/checks", repo + "/activity",
		repo + "/why?q=src/limits.go", repo + "/pulls?format=csv"}
	for _, report := range s.table("report")[1:] {
		paths = append(paths, repo+"/reports/"+report[0],
			repo+"/reports/"+report[0]+"?format=csv&since=2026&until=2027")
	}
	for _, path := range paths {
		status, contentType, _ := get(path)
		s.add("route %s %d %s", path, status, contentType)
	}
	// A filter that the list ignores would leave the newest pull request in it.
	for _, filter := range strings.Fields("state=closed author=nobody label=none milestone=none since=2030 " +
		"until=2020 q=zzz q=zzz&history=1 reverted=1 force_pushed=1 " +
		"verdict=unapproved checks=failure landing=commit release=v1.1 base=none landed_since=2030 " +
		"landed_until=2020 page=2") {
		status, _, body := get(repo + "/pulls?" + filter)
		s.add("route %s/pulls?%s %d filters: %t", repo, filter, status, !strings.Contains(body, `/pull/25"`))
	}
}

func (s *surface) addJSON() {
	for number := 1; number <= 7; number++ {
		s.addFields("show", s.run("show", fmt.Sprint(number), "--json"))
	}
	s.addFields("show", s.run("show", "1", "--json", "--at", "2026-01-07"))

	// The second repository has a gap, an oddity, a pull request that GitHub drops, and every filter.
	github := githubtest.New(s.t)
	repo := github.AddRepo("own/repo")
	repo.Open("dropped")
	repo.Open("odd").Ask(githubtest.Ann, model.Account{Login: "own/core", ID: 5, Type: model.Team}).
		Pull.State = model.Closed
	s.db += ".synced"
	sync := []string{
		"sync", "own", "--since", "2020", "--exclude", "x", "--no-forks", "--no-archived", "--shard", "1/1", "--json",
		"--api-url", github.URL, "--web-url", github.URL,
	}
	s.addFields("sync", s.run(sync...))
	repo.Pulls = repo.Pulls[1:]
	s.run(sync...)
	s.addFields("show", s.run("show", "1", "--json"))
	s.addFields("status", s.run("status", "--json"))
	s.addFields("check", s.run("check", "--json"))
	out := s.t.TempDir()
	s.run("export", "--out", out, "--since", "2020", "--until", "2030")
	manifest, _ := os.ReadFile(filepath.Join(out, "manifest.json"))
	s.addFields("manifest", string(manifest))
}

// addFields lists the path and the type of everything in a JSON text.
func (s *surface) addFields(path, text string) {
	var object map[string]json.RawMessage
	var list []json.RawMessage
	var value any
	storetest.Must(s.t, json.Unmarshal([]byte(text), &value))
	s.add("json %s %T", path, value)
	_, _ = json.Unmarshal([]byte(text), &object), json.Unmarshal([]byte(text), &list) // At most one of them fits.
	for name, member := range object {
		s.addFields(path+"."+name, string(member))
	}
	for _, element := range list {
		s.addFields(path+"[]", string(element))
	}
}
