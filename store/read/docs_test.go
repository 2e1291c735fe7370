package read_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/prarchive/prarchive/store/storetest"
)

func doc(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile("../../docs/" + name)
	storetest.Must(t, err)
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

func TestEveryQueryOfTheCookbookFindsSomething(t *testing.T) {
	path := storetest.Demo(t)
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
