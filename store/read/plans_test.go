package read_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/prarchive/prarchive/scrape/demo"
	"github.com/prarchive/prarchive/store/schema"
	"github.com/prarchive/prarchive/store/storetest"
)

// wasteful finds a step that reads a whole table or repository, or builds a copy of a view.
var wasteful = regexp.MustCompile(`SCAN (_\w+|\w\b)($| USING)|\(repo=\?\)|MATERIALIZE|AUTOMATIC`)

func TestOnePullRequestIsReadWithoutAScan(t *testing.T) {
	path := storetest.Archive(t, demo.Snapshots()...)
	for _, view := range schema.Views() {
		if storetest.Rows(t, path, `SELECT 1 FROM pragma_table_info('`+view+`') WHERE name = 'number'`) == nil {
			continue
		}
		queries := []string{`SELECT * FROM ` + view + ` WHERE repo = 'Demo/Lantern' AND number = 1`}
		// SQLite copies a view that is a union, or that unpacks JSON, before a LEFT JOIN.
		if !slices.Contains([]string{"gaps", "reactions", "pr_assignees", "pr_review_requests", "pr_closing_issues"},
			view) {
			queries = append(queries, `
				SELECT * FROM prs AS one LEFT JOIN `+view+` USING (repo, number)
				WHERE one.repo = 'demo/lantern' AND one.number = 1`)
		}
		for _, query := range queries {
			plan := storetest.Rows(t, path, "EXPLAIN QUERY PLAN "+query)
			// A repository has at most a handful of gaps of its own.
			i := slices.IndexFunc(plan, func(step string) bool {
				return wasteful.MatchString(step) && !strings.Contains(step, "_repo_gaps")
			})
			if i >= 0 {
				t.Errorf("%s\n%s", query, plan[i])
			}
		}
	}
	plan := storetest.Rows(t, path, `EXPLAIN QUERY PLAN SELECT * FROM timeline WHERE actor = 'x'`)
	if !slices.ContainsFunc(plan, wasteful.MatchString) {
		t.Errorf("a scan went unnoticed: %q", plan)
	}
}

func TestCommonListsAreCountedFromTheIndex(t *testing.T) {
	path := storetest.Archive(t, demo.Snapshots()...)
	for _, qualifiers := range strings.Fields(
		"is:open is:draft is:merged author:ann author:ghost milestone:v1 label:bug verdict:approved") {
		where := storetest.Filter(t, "repo:demo/lantern "+qualifiers).Where()
		plan := storetest.Rows(t, path, `EXPLAIN QUERY PLAN SELECT count(*) FROM prs AS p WHERE `+where)
		if !strings.Contains(plan[0], "SEARCH p USING COVERING INDEX") {
			t.Errorf("%s\n%s", where, plan[0])
		}
	}
}
