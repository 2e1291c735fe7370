package store_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/storetest"
)

func doc(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile("../docs/" + name)
	storetest.Must(t, err)
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

// explained gives the names in the first cells of a section's table.
func explained(page, heading string) string {
	_, section, _ := strings.Cut(page, "# "+heading+"\n")
	section, _, _ = strings.Cut(section, "\n#")
	return strings.Join(regexp.MustCompile(`(?m)^\|[^|]*`).FindAllString(section, -1), " ")
}

func TestTheSchemaPageExplainsEveryColumn(t *testing.T) {
	page, path := doc(t, "schema.md"), archiveOf(t, open(1, "x").Snapshot())
	for _, view := range store.Views() {
		own := explained(page, view)
		for _, column := range storetest.Rows(t, path, `SELECT name FROM pragma_table_info('`+view+`')`) {
			if own == "" || !strings.Contains(own+explained(page, "Common columns"), "`"+column+"`") {
				t.Errorf("docs/schema.md does not explain %s.%s", view, column)
			}
		}
	}
}

func TestEveryQueryOfTheCookbookFindsSomething(t *testing.T) {
	path := demoArchive(t)
	queries := regexp.MustCompile("(?s)```sql\n(.*?)```").FindAllStringSubmatch(doc(t, "queries.md"), -1)
	if len(queries) < 10 {
		t.Fatalf("only %d queries", len(queries))
	}
	for _, query := range queries {
		if len(storetest.Rows(t, path, query[1])) == 0 {
			t.Errorf("no rows on the demo:\n%s", query[1])
		}
	}
}
