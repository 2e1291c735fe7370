package schema_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/prarchive/prarchive/scrape/demo"
	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/storetest"
)

var ann = storetest.Ann

func TestReadingAnOlderFormatLeavesNoTrace(t *testing.T) {
	path, temp := storetest.Released(t, 1), t.TempDir()
	t.Setenv("TMPDIR", temp)
	t.Setenv("TMP", temp)
	before := storetest.Content(t, path)
	storetest.Must(t, os.Chmod(filepath.Dir(path), 0o500))
	t.Cleanup(func() { _ = os.Chmod(filepath.Dir(path), 0o700) })

	archive := storetest.Open(t, path)
	story, err := archive.Story(t.Context(), model.Ref{Repo: demo.Repo.Name, Number: 1}, "")
	storetest.Must(t, err)
	during, _ := os.ReadDir(temp)
	beside, _ := os.ReadDir(filepath.Dir(path))
	storetest.Must(t, archive.Close())
	after, _ := os.ReadDir(temp)

	if archive.Upgraded() == nil || archive.Upgraded().From != 1 || len(story.Reverts) == 0 {
		t.Errorf("got %+v, and the story %+v", archive.Upgraded(), story)
	}
	if storetest.Content(t, path) != before || len(beside) != 1 || len(during) != 1 || len(after) != 0 {
		t.Errorf("changed: %t. Beside it were %v. The temporary folder held %v, and then %v",
			storetest.Content(t, path) != before, beside, during, after)
	}
}

func TestCheckSeesTheDamageOfAnOlderFileThroughItsCopy(t *testing.T) {
	path := storetest.Released(t, 1)
	// The index now claims other rows than it holds.
	storetest.Tamper(t, path, `
		PRAGMA writable_schema = ON; UPDATE sqlite_schema SET sql = replace(sql, 'IS NOT NULL', 'IS NULL')
		WHERE name = '_vanished'`)
	archive := storetest.Open(t, path)
	defer archive.Close()
	if findings, err := archive.Check(t.Context(), "", nil); err != nil || len(findings.Damage) == 0 {
		t.Errorf("got %+v and %v", findings, err)
	}
}

func TestABackupKeepsTheFormatOfItsArchive(t *testing.T) {
	backup := filepath.Join(t.TempDir(), "backup.db")
	storetest.Must(t, store.Backup(t.Context(), storetest.Released(t, 1), backup, false))
	if got := plainRows(t, backup, `SELECT user_version, count(*) FROM pragma_user_version, prs`); got[0] != "1 25" {
		t.Errorf("got %q", got)
	}
}

func TestAnArchiveOfAnOlderFormatCanBeMergedIn(t *testing.T) {
	old := storetest.Released(t, 1)
	before := storetest.Content(t, old)
	storetest.Same(t, old, storetest.Merge(t, filepath.Join(t.TempDir(), "new.db"), old), storetest.Data()...)
	if storetest.Content(t, old) != before {
		t.Error("the older archive was changed")
	}
}

func TestTheUsersOwnObjectsGiveUpTheirNamesAndNothingElse(t *testing.T) {
	for name, c := range map[string]struct{ own, renamed, query, want string }{
		"a table, which a view uses": {
			`
				CREATE TABLE _Wordings (note); INSERT INTO _wordings VALUES ('mine'); CREATE VIEW notes AS SELECT note
				FROM _wordings`,
			"[{table _Wordings _Wordings_user}]", `SELECT * FROM notes, _wordings_user`, "mine|mine",
		},
		"a view, which a view uses": {
			`
				CREATE VIEW IF NOT EXISTS main."_views"(n) AS SELECT count(*) FROM prs; CREATE VIEW twice AS
				SELECT 2 * n FROM _views`,
			"[{view _views _views_user}]", `SELECT * FROM twice, _views_user`, "50|25",
		},
		"an index, whose first new name is taken": {
			`CREATE TABLE _wordings_of_pull_user (x);
				CREATE UNIQUE INDEX [_wordings_of_pull] ON _wordings_of_pull_user (x)`,
			"[{index _wordings_of_pull _wordings_of_pull_user2}]",
			`SELECT name, "unique" FROM pragma_index_list('_wordings_of_pull_user')`, "_wordings_of_pull_user2|1",
		},
		"a view in place of ours": {
			`DROP VIEW pr_labels; CREATE VIEW pr_labels AS SELECT 7 -- and a comment`,
			"[{view pr_labels pr_labels_user}]", `
				SELECT *, (SELECT count(label) > 0 FROM pr_labels) FROM pr_labels_user`, "7|1",
		},
		"a table in place of our view": {
			`DROP VIEW merges; CREATE TABLE merges AS SELECT 'kept' AS x`,
			"[{table merges merges_user}]", `SELECT x, (SELECT count(approvals) > 0 FROM merges) FROM merges_user`,
			"kept|1",
		},
		"a broken view, beside another": {
			`CREATE VIEW _wordings AS SELECT * FROM dropped; CREATE VIEW other AS SELECT * FROM dropped`,
			"[{view _wordings _wordings_user}]", `SELECT count(*) FROM sqlite_schema WHERE sql LIKE '%FROM dropped%'`,
			"2",
		},
		"triggers on their view and on ours": {
			`
				CREATE VIEW _views AS SELECT 1; CREATE TRIGGER a INSTEAD OF DELETE ON _views BEGIN
				SELECT 1; END; CREATE TRIGGER b INSTEAD OF DELETE ON prs BEGIN SELECT 1; END`,
			"[{view _views _views_user}]", `
				SELECT group_concat(tbl_name, ' ' ORDER BY name) FROM sqlite_schema WHERE name IN ('a', 'b')`,
			"_views_user prs",
		},
		"a name that we do not need": {`CREATE VIEW mine AS SELECT count(*) FROM prs`,
			"[]", `SELECT * FROM mine`, "25"},
	} {
		t.Run(name, func(t *testing.T) {
			path := storetest.Released(t, 1)
			storetest.Tamper(t, path, c.own)
			storetest.Write(t, path, func(w *store.Writer) error {
				if got := fmt.Sprint(w.Upgraded().Renamed); got != c.renamed {
					t.Errorf("renamed %s, want %s", got, c.renamed)
				}
				return nil
			})
			storetest.Want(t, path, c.query, c.want)
			storetest.Want(t, path, `SELECT count(*) FROM prs`, "25")
		})
	}
}

func TestAnUpgradeThatFailsLateChangesNothing(t *testing.T) {
	path := storetest.Released(t, 1)
	// The last thing that an upgrade writes is a setting.
	storetest.Tamper(t, path, `DELETE FROM _settings WHERE name = 'views';
		CREATE TRIGGER refuse BEFORE INSERT ON _settings WHEN new.name = 'views' BEGIN
		SELECT raise(ABORT, 'refused'); END`)
	const state = `
		SELECT user_version, journal_mode, name, sql FROM pragma_user_version, pragma_journal_mode, sqlite_schema`
	before := plainRows(t, path, state)
	if _, err := store.OpenWriter(t.Context(), path); err == nil || !slices.Equal(plainRows(t, path, state), before) {
		t.Errorf("got %v, and the file has %q", err, plainRows(t, path, state)[0])
	}
}

func TestADerivedColumnThatTheFileLacksIsAddedAndFilled(t *testing.T) {
	path := storetest.Archive(t, storetest.Story(1, "x").Commit(ann, "second").Snapshot())
	storetest.Tamper(t, path, `
		ALTER TABLE _pulls DROP COLUMN hashes; UPDATE _settings SET value = 'of an earlier version'
		WHERE name = 'views'`)
	storetest.Save(t, path)
	storetest.Want(t, path, `SELECT length(hashes) FROM _pulls`, "25")
}

func TestAnUpgradeFinishesTheIndexesOfAKilledRun(t *testing.T) {
	path := storetest.Released(t, 1)
	storetest.Tamper(t, path, `DELETE FROM _reverts; INSERT OR REPLACE INTO _settings VALUES ('unsettled', 'yes')`)
	storetest.Want(t, path, `SELECT sum(reverted), (SELECT count(*) FROM _settings WHERE name = 'unsettled') FROM prs`,
		"1|0")
}

func TestAnUpgradeGivesCopilotOneLogin(t *testing.T) {
	path := storetest.Released(t, 1)
	storetest.Tamper(t, path, `UPDATE _items SET actor = 'copilot-pull-request-reviewer[bot]' WHERE kind = 'reviewed';
		UPDATE _pulls SET author = 'copilot-swe-agent[bot]', assignees = '[{"login":"copilot-swe-agent[bot]"}]'`)
	storetest.Want(t, path, `
		SELECT author FROM reviews UNION SELECT author FROM prs UNION SELECT assignee FROM pr_assignees`, "Copilot")
}
