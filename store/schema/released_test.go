package schema_test

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/prarchive/prarchive/migrations"
	"github.com/prarchive/prarchive/scrape/demo"
	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/schema"
	"github.com/prarchive/prarchive/store/storetest"
)

// plainRows runs a query with the driver alone, so that nothing is upgraded on the way.
func plainRows(t *testing.T, path, query string) (found []string) {
	t.Helper()
	pool, err := db.Open(path, db.ReadOnly)
	storetest.Must(t, err)
	defer pool.Close()
	rows, err := pool.Query(query) //nolint:rowserrcheck // EachRow checks it.
	storetest.Must(t, err)
	storetest.Must(t, db.EachRow(rows, func(values []any) error {
		found = append(found, strings.TrimSpace(fmt.Sprintln(values...)))
		return nil
	}))
	return found
}

// releasedMigrations holds the SHA-256 of each migration that an archive out there may have run.
var releasedMigrations = []string{
	"f56a8f92d0df3eb995b023c34b3a905b1a30d196948bc61bd8f352f299e9e077",
	"851e8ae77d8442da729e3ee7d6811d6966a9ceade70c2eb836fb7db920d27230",
	"a92fca59b7d307ecb85d39d788573ff5230e55fca3a8f6f479593caa7bc9df3a",
}

// The checksum alone could be changed along with the migration. The archive that the release wrote cannot.
func TestReleasedMigrationsAreNeverEdited(t *testing.T) {
	archives, _ := filepath.Glob("../../testdata/released/demo-v*.db")
	if len(archives) != len(releasedMigrations) || len(archives) < max(schema.Current()-1, 1) {
		t.Fatalf("there are %d checksums for %d released archives, at format %d. Only the newest format may lack them",
			len(releasedMigrations), len(archives), schema.Current())
	}
	built := filepath.Join(t.TempDir(), "built.db")
	for i, want := range releasedMigrations {
		script := strings.ReplaceAll(migrations.Tables()[i], "\r\n", "\n")
		if got := fmt.Sprintf("%x", sha256.Sum256([]byte(script))); got != want {
			t.Errorf("migration %d has changed. Undo that, and add a new one", i+1)
		}
		storetest.Tamper(t, built, script)
		// A writer appends derived columns to _pulls, and indexes them. So that table is compared by the columns that
		// come before those.
		const tables = `
			SELECT type, name, iif(name = '_pulls', '', sql) FROM sqlite_schema
			WHERE type <> 'view' AND NOT (type = 'index' AND tbl_name = '_pulls') ORDER BY name`
		const columns = `SELECT * FROM pragma_table_info('_pulls')`
		archive, own := storetest.Released(t, i+1), plainRows(t, built, columns)
		if !slices.Equal(plainRows(t, built, tables), plainRows(t, archive, tables)) ||
			!slices.Equal(own, plainRows(t, archive, fmt.Sprint(columns, " LIMIT ", len(own)))) {
			t.Errorf("the first %d migrations no longer build the tables of that release's archive", i+1)
		}
	}
}

// An archive holds the views of the release that wrote it, so its rows are the measure for the upgraded one.
func TestReleasedArchivesOpenWhole(t *testing.T) {
	for version := 1; version <= len(releasedMigrations); version++ {
		asReleased, upgraded := storetest.Released(t, version), storetest.Released(t, version)
		storetest.Save(t, upgraded)
		// The changelog names two changes. The demo's #31 was only rebased, which is no longer a push after approval.
		// And #28 and #29 were approved in comments, which now makes a round of review.
		queries := plainRows(t, asReleased, `
			SELECT 'SELECT ' || (
				SELECT group_concat(CASE WHEN name GLOB '*pushed_after_approval' THEN name || ' AND number <> 31'
				                         WHEN name = 'review_rounds' THEN name || ' * (number NOT IN (28, 29))'
				                         ELSE '"' || name || '"' END)
				FROM pragma_table_info(v.name)) || ' FROM ' || name
				|| iif(name = 'syncs', ' WHERE command <> ''upgrade''', '')
			FROM sqlite_schema AS v WHERE type = 'view'`)
		if len(queries) < 20 {
			t.Fatalf("version %d has only %d views", version, len(queries))
		}
		for _, query := range queries {
			if want, got := plainRows(t, asReleased, query), plainRows(t, upgraded, query); !slices.Equal(got, want) {
				t.Errorf("%s\n got %.300q\nwant %.300q", query, got, want)
			}
		}
		pulls := []int{25, 33, 34}[version-1]
		for _, path := range []string{asReleased, upgraded} {
			storetest.Want(t, path, `
				SELECT count(*), sum(reverted), (SELECT count(*) FROM revisions), (SELECT count(*) FROM vanished)
				FROM prs`, []string{"25|1|2|2", "33|2|2|2", "34|2|2|2"}[version-1])
			archive := storetest.Open(t, path)
			findings, err := archive.Check(t.Context(), "", nil)
			hits := storetest.Found(t, path, "wrong branch", true)
			if err != nil || !findings.Sound() || findings.Replayed != pulls || !strings.Contains(hits, "deleted") {
				t.Errorf("version %d: %+v, %q, %v", version, findings, hits, err)
			}
			storetest.Must(t, archive.Close())
		}
	}
}

func TestReadingTheSameThingsAgainAfterAnUpgradeChangesNoView(t *testing.T) {
	before, after := storetest.Released(t, 1), storetest.Released(t, 1)
	storetest.Save(t, after, demo.Snapshots()...)
	storetest.Same(t, before, after, storetest.Data()...)
}
