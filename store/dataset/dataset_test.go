package dataset_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/prarchive/prarchive/store/dataset"
	"github.com/prarchive/prarchive/store/storetest"
)

func TestEveryTableIsDeclaredWithItsOwner(t *testing.T) {
	var declared []string
	for _, table := range dataset.Tables {
		owner := map[dataset.Owner]string{dataset.OfPull: "repo", dataset.OfRepo: "repo", dataset.OfArchive: "none"}
		// These have a repo, and say why a rename or a removal must not go through them.
		if slices.Contains(strings.Fields("_reverts _backports _tombstones _ledger _sealed _parts _touched"),
			table.Name) {
			owner[dataset.OfArchive] = "repo"
		}
		declared = append(declared, table.Name+"|"+owner[table.Of])
	}
	slices.Sort(declared)
	storetest.Want(t, storetest.Archive(t, storetest.Story(1, "x").Snapshot()), `
		SELECT name || '|' || coalesce((SELECT name FROM pragma_table_info(t.name) WHERE name = 'repo'), 'none')
		FROM sqlite_schema AS t WHERE type = 'table' AND name NOT GLOB '_search*' AND name NOT GLOB 'sqlite*'
		ORDER BY 1`, declared...)
}

// stored says what SQLite calls the values of each type.
var stored = map[dataset.Type]string{
	dataset.Text: "typeof(?) = 'text'", dataset.Integer: "typeof(?) = 'integer'", dataset.Float: "typeof(?) = 'real'",
	dataset.Flag: "? IN (0, 1)", dataset.Time: "? GLOB '[0-9][0-9][0-9][0-9]-*T*Z'",
	dataset.Bytes: "typeof(?) = 'blob'",
}

func TestEveryColumnHasItsTypeItsPrivacyAndItsMeaning(t *testing.T) {
	path := storetest.Demo(t)
	storetest.Want(t, path, `SELECT name FROM sqlite_schema WHERE type = 'view' ORDER BY 1`,
		slices.Sorted(slices.Values(dataset.ViewNames()))...)
	for _, view := range dataset.Views() {
		storetest.Want(t, path, `SELECT name FROM pragma_table_info('`+view.Name+`')`, view.ColumnNames()...)
		var wrong []string
		for _, c := range view.Columns {
			if c.Privacy == 0 || c.Meaning == "" || view.About == "" {
				t.Errorf("%s.%s needs a privacy and a meaning", view.Name, c.Name)
			}
			wrong = append(wrong, strings.ReplaceAll(
				`SELECT '?' FROM `+view.Name+` WHERE ? IS NOT NULL AND NOT `+stored[c.Type], "?", c.Name))
		}
		storetest.Want(t, path, strings.Join(wrong, " UNION "))
	}
}

func TestNoPlainColumnHoldsWhatPeopleChose(t *testing.T) {
	path := storetest.Demo(t)
	for _, view := range dataset.Views() {
		for _, c := range view.Columns {
			// The demo's accounts and its repository all have this word in their names.
			if c.Privacy == dataset.Plain && c.Type == dataset.Text && c.Name != "command" {
				storetest.Want(t, path, fmt.Sprintf(`SELECT %[1]s FROM %[2]s WHERE %[1]s LIKE '%%demo%%'`,
					c.Name, view.Name))
			}
		}
	}
}
