package export_test

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/prarchive/prarchive/store/export"
	"github.com/prarchive/prarchive/store/forget"
	"github.com/prarchive/prarchive/store/storetest"
)

func TestTheManualsNightlyLoadGivesAFreshExport(t *testing.T) {
	if _, err := exec.LookPath("duckdb"); err != nil {
		t.Skip("duckdb is not on the PATH")
	}
	_, load, _ := strings.Cut(storetest.ProjectFile(t, "docs/scale.md"), "-- DuckDB, for each view\n")
	load, _, _ = strings.Cut(load, "```")
	changed := storetest.Story(1, "Cache")
	path := storetest.Archive(t, changed.Snapshot(), storetest.Story(2, "x").Snapshot(), storetest.Story(3, "y").
		Snapshot())
	dir := t.TempDir()
	write := func(name string, after *int64) *export.Manifest {
		archive := storetest.Open(t, path)
		defer archive.Close()
		job := export.Job{Format: export.Parquet, Dir: filepath.Join(dir, name), Views: []string{"timeline"},
			After: after}
		manifest, err := job.Run(t.Context(), archive)
		storetest.Must(t, err)
		return manifest
	}
	first := write("whole", nil)
	storetest.Save(t, path, changed.After(1).Comment(storetest.Bob, "news").Snapshot())
	storetest.Forget(t, path, forget.Request{Repo: "demo/lantern", Number: 2})
	write("night", &first.Run)
	write("fresh", nil)
	duckdb := exec.Command("duckdb", "-list", "-noheader", "-c", `
		CREATE TABLE timeline AS FROM 'whole/timeline.parquet';`+load+`
		SELECT list(number ORDER BY number), (SELECT count(*) FROM 'night/timeline.parquet'),
		       (SELECT count(*) FROM (FROM timeline EXCEPT FROM 'fresh/timeline.parquet'))
		FROM timeline`)
	duckdb.Dir = dir
	if out, err := duckdb.CombinedOutput(); err != nil || strings.TrimSpace(string(out)) != "[1, 1, 3]|2|0" {
		t.Errorf("got %s, %v", out, err)
	}
}
