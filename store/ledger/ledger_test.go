package ledger_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/dataset"
	"github.com/prarchive/prarchive/store/forget"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/storetest"
)

var ann, bob = storetest.Ann, storetest.Bob

func copyOf(t *testing.T, path string) string {
	t.Helper()
	other := filepath.Join(t.TempDir(), "copy.db")
	storetest.Must(t, os.WriteFile(other, []byte(storetest.Content(t, path)), 0o600))
	return other
}

// fullDemo has rows in the tables that the demo leaves empty, as far as a user's commands fill them.
func fullDemo(t *testing.T) string {
	path := storetest.SetRules(t, storetest.Demo(t), "bots = ['helper']\napprovers = ['demo-lead']\n")
	return storetest.Forget(t, path, forget.Request{Repo: "demo/lantern", Number: 7})
}

func TestAChangeToAnyStoredValueIsCaught(t *testing.T) {
	path := fullDemo(t)
	for _, table := range dataset.Tables {
		// The search index's own bookmark is tested by what the index holds.
		if table.Name == "_indexed" || storetest.Rows(t, path, `SELECT count(*) FROM `+table.Name)[0] == "0" {
			continue
		}
		t.Run(table.Name, func(t *testing.T) {
			t.Parallel()
			columns := storetest.Rows(t, path, `SELECT '"' || name || '"' FROM pragma_table_info('`+table.Name+`')`)
			first := fmt.Sprintf(`(%[1]s) IS (SELECT %[1]s FROM %[2]s LIMIT 1)`, strings.Join(columns, ", "),
				table.Name)
			statements := []string{`DELETE FROM ` + table.Name + ` WHERE ` + first}
			for _, column := range columns {
				// These only tell rows apart within the file, and say whether a run is at work.
				if name := table.Name + "." + column; name != `_ledger."id"` && name != `_parts."open"` {
					statements = append(statements, fmt.Sprintf(`UPDATE %[1]s SET %[2]s = %[3]s WHERE %[4]s`,
						table.Name, column, otherValue(t, path, table.Name, column), first))
				}
			}
			for _, statement := range statements {
				doctored := copyOf(t, path)
				storetest.Tamper(t, doctored, `PRAGMA ignore_check_constraints = ON; `+statement)
				if passes(t, doctored) {
					t.Errorf("check passes after %.90s", statement)
				}
			}
		})
	}
}

func otherValue(t *testing.T, path, table, column string) string {
	kind := storetest.Rows(t, path, `SELECT type FROM pragma_table_info('`+table+`') WHERE name = `+
		strings.ReplaceAll(column, `"`, `'`))[0]
	switch kind {
	case "TEXT":
		return `coalesce(` + column + `, '') || ' '`
	case "BLOB":
		return `CAST(coalesce(` + column + `, '') || 'x' AS BLOB)`
	}
	return `iif(` + column + ` = 1 AND '` + kind + `' = 'BOOLEAN', 0, coalesce(` + column + `, 0) + 1000001)`
}

func passes(t *testing.T, path string) bool {
	archive, err := store.OpenReader(t.Context(), path)
	if err != nil {
		return false
	}
	defer archive.Close()
	findings, err := archive.Check(t.Context(), "", nil)
	return err == nil && findings.Sound()
}

func TestTheManualsScriptGivesTheSeal(t *testing.T) {
	if _, err := exec.LookPath("python3"); err != nil {
		t.Skip("python3 is not on the PATH")
	}
	script := storetest.ProjectFile(t, "docs/seal.py")
	path := copyOf(t, fullDemo(t))
	renamed := storetest.Story(40, "After a rename").Snapshot()
	storetest.Save(t, path, storetest.In(model.Repo{ID: renamed.Repo.ID, Name: "demo/torch"}, renamed))
	run := func() string {
		out, _ := exec.Command("python3", "-c", script, path).CombinedOutput()
		return strings.TrimSpace(string(out))
	}
	storetest.Want(t, path, `SELECT seal FROM syncs ORDER BY id DESC LIMIT 1`, run())
	storetest.Tamper(t, path, `UPDATE _pulls SET title = 'Other' WHERE number = 2`)
	if got := run(); got != "changed: ('demo/torch', 2)" {
		t.Errorf("got %s", got)
	}
}

func TestNoCommandButANewReadSealsAForgedApproval(t *testing.T) {
	story := storetest.Story(1, "Unapproved").Comment(bob, "not yet").As("MEMBER").After(1).Merge(ann)
	path := storetest.Archive(t, story.Snapshot())
	storetest.Tamper(t, path, `UPDATE _items SET body = 'ACK `+story.Pull.HeadSHA+`' WHERE body = 'not yet'`)
	storetest.Write(t, path, func(w *store.Writer) error { return w.Rederive(t.Context()) })
	storetest.SetRules(t, path, "bots = ['helper']")
	if f := storetest.Check(t, path); len(f.Doctored) != 1 || f.Doctored[0].Number != 1 {
		t.Fatalf("got %+v", f)
	}
	storetest.Write(t, storetest.Archive(t), func(w *store.Writer) error {
		if _, err := w.MergeArchive(t.Context(), path, nil, func(store.Saved, int, int) {}); err == nil {
			t.Error("a doctored archive was merged")
		}
		return nil
	})
	storetest.Save(t, path, story.After(1).Snapshot())
	storetest.Want(t, path, `
		SELECT action, verdict, (SELECT count(*) FROM revisions) FROM ledger ORDER BY run DESC LIMIT 1`,
		"repaired|unapproved|0")
	if f := storetest.Check(t, path); !f.Sound() {
		t.Errorf("got %+v", f)
	}
}

func TestOnlyWhatHasChangedGetsARow(t *testing.T) {
	first := storetest.Story(1, "Cache").Review(bob, model.Approved, "").As("NONE").After(1).Merge(ann)
	second := storetest.Story(2, "Theme").Comment(bob, "a secret")
	path := storetest.Archive(t, first.Snapshot(), second.Snapshot())
	seal := storetest.Check(t, path).Seal
	storetest.Save(t, path, first.After(24).Snapshot(), second.After(24).Snapshot())
	storetest.Forget(t, path, forget.Request{Repo: "demo/lantern", Number: 2})
	storetest.SetRules(t, path, "approvers = ['bob']")
	storetest.Want(t, path, `SELECT number, action, digest IS NULL, verdict FROM ledger ORDER BY run, number`,
		"1|saved|0|outsiders_only", "2|saved|0|NULL", "2|forgotten|1|NULL", "1|derived|0|approved")
	archive := storetest.Open(t, path)
	defer archive.Close()
	findings, err := archive.Check(t.Context(), seal, nil)
	storetest.Must(t, err)
	if got := findings.Since.Landings; !findings.Sound() || len(got) != 1 || got[0].Was != "outsiders_only" {
		t.Errorf("got %+v", got)
	}
	if findings, _ = archive.Check(t.Context(), strings.Repeat("0", 64), nil); findings.Sound() {
		t.Error("a seal that the file never had passes")
	}
}
