package schema_test

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/prarchive/prarchive/scrape/demo"
	"github.com/prarchive/prarchive/store/schema"
	"github.com/prarchive/prarchive/store/storetest"
)

func TestTheStockShellGivesTheSameRows(t *testing.T) {
	if _, err := exec.LookPath("sqlite3"); err != nil {
		t.Skip("the sqlite3 shell is not installed")
	}
	path := storetest.Archive(t, demo.Snapshots()...)
	queries := []string{"PRAGMA integrity_check"}
	for _, view := range schema.Views() {
		// Versions of SQLite print fractions to different lengths.
		cells := storetest.Rows(t, path, `
			SELECT iif(name LIKE 'hours%', 'round(' || name || ', 6)', '"' || name || '"')
			FROM pragma_table_info('`+view+`')`)
		queries = append(queries, "SELECT "+strings.Join(cells, ", ")+" FROM "+view)
	}
	for _, query := range queries {
		printed, err := exec.Command("sqlite3", "-batch", "-init", "/dev/null", "-readonly", "-list", "-noheader",
			"-nullvalue", "NULL", path, query).Output()
		want := strings.Join(storetest.Rows(t, path, query), "\n")
		if err != nil || strings.TrimSpace(string(printed)) != want {
			t.Errorf("%s\n got %.300s (%v)\nwant %.300s", query, printed, err, want)
		}
	}
}
