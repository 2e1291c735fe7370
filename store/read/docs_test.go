package read_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/prarchive/prarchive/store/storetest"
)

// cookbook has, for each query of the manual in order, a pattern for all its rows on the demo, with a space after each.
var cookbook = []string{
	`13\|2026-03-07T13:00:00Z\|approved\|Handle Windows line endings 14\|.* 15\|.* ` +
		`16\|2026-03-30T01:00:00Z\|approved\|[^|]*`,
	`6\|demo-regular\|2026-03-14T16:00:00Z\|Rewrite the tokenizer `,
	`2 8 `,
	`1\|demo-reviewer\|review\|\w{40}\|1 3\|\S* 5\|.* 28\|demo-reviewer\|ack\|\w{40}\|1 ` +
		`29\|demo-lead\|command\|\w{40}\|1 ` +
		`30\|demo-passer-by\|review\|\w{40}\|0 31\|\S* 33\|\S* `,
	`src/index.go\|1 `,
	`1\|demo-regular\|Start-up drops from 4 s to 2 s here.\|Start-up drops from 4 s to 0.3 s here. `,
}

func TestEveryQueryOfTheCookbookGivesItsRows(t *testing.T) {
	path, page := storetest.Demo(t), storetest.ProjectFile(t, "docs/queries.md")
	queries := regexp.MustCompile("(?s)```sql\r?\n(.*?)```").FindAllStringSubmatch(page, -1)
	if len(queries) != len(cookbook) {
		t.Fatalf("the manual has %d queries, and this test %d", len(queries), len(cookbook))
	}
	for i, query := range queries {
		got := strings.Join(storetest.Rows(t, path, query[1]), " ") + " "
		if !regexp.MustCompile("^" + cookbook[i] + "$").MatchString(got) {
			t.Errorf("%s\n got %s\nwant %s", query[1], got, cookbook[i])
		}
	}
}
