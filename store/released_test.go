package store_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/prarchive/prarchive/migrations"
	"github.com/prarchive/prarchive/store/storetest"
)

// releasedMigrations holds the SHA-256 of each migration that an archive out there may have run.
var releasedMigrations = []string{"f56a8f92d0df3eb995b023c34b3a905b1a30d196948bc61bd8f352f299e9e077"}

func TestReleasedMigrationsAreNeverEdited(t *testing.T) {
	for i, want := range releasedMigrations {
		if got := fmt.Sprintf("%x", sha256.Sum256([]byte(strings.ReplaceAll(migrations.Tables()[i], "\r\n", "\n")))); got != want {
			t.Errorf("migration %d has changed. Undo that, and add a new one", i+1)
		}
	}
}

// TestReleasedArchivesOpenWhole holds each archive under testdata/released to the rows that its own views give.
// Those views are stored in the file, so they are the release's until a writer makes them anew.
func TestReleasedArchivesOpenWhole(t *testing.T) {
	for version := 1; version <= len(releasedMigrations); version++ {
		content, err := os.ReadFile(fmt.Sprintf("../testdata/released/demo-v%d.db", version))
		storetest.Must(t, err)
		asReleased, upgraded := filepath.Join(t.TempDir(), "released.db"), filepath.Join(t.TempDir(), "upgraded.db")
		for _, path := range []string{asReleased, upgraded} {
			storetest.Must(t, os.WriteFile(path, content, 0o600))
		}
		storetest.Save(t, upgraded)
		queries := storetest.Rows(t, asReleased, `
			SELECT 'SELECT ' || (SELECT group_concat('"' || name || '"') FROM pragma_table_info(v.name)) || ' FROM ' || name
			FROM sqlite_schema AS v WHERE type = 'view'`)
		storetest.Same(t, asReleased, upgraded, queries...)
		for _, path := range []string{asReleased, upgraded} {
			storetest.Want(t, path, `SELECT count(*), sum(reverted), (SELECT count(*) FROM revisions), (SELECT count(*) FROM vanished) FROM prs`, "25|1|2|2")
			archive := storetest.Open(t, path)
			findings, err := archive.Check(t.Context(), nil)
			if hits := found(t, path, "wrong branch", true); err != nil || !findings.Sound() || findings.Replayed != 25 || !strings.Contains(hits, "deleted") {
				t.Errorf("version %d: %+v, %q, %v", version, findings, hits, err)
			}
			storetest.Must(t, archive.Close())
		}
		if !slices.ContainsFunc(queries, func(query string) bool { return strings.HasSuffix(query, " FROM timeline") }) {
			t.Errorf("version %d has no views", version)
		}
	}
}
