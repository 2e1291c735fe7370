package export_test

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/csv"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/prarchive/prarchive/scrape/demo"
	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/export"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/storetest"
)

// archive is the demo, and a second repository with hostile text and a gap.
func archive(t *testing.T) string {
	t.Helper()
	who := model.Account{Login: "x", ID: 1, Type: model.User}
	hostile := demo.Open(3, who, "2025-01-01T00:00:00Z", "=1+1 <b>", "```\n# forged heading\n<script>\x1b[2J").
		Merge(who).Snapshot()
	hostile.Repo = model.Repo{ID: 5, Name: "other/one"}
	hostile.Gaps = []model.Gap{{Reason: model.GapCapped, Detail: "too long"}}
	path := filepath.Join(t.TempDir(), "a.db")
	storetest.Save(t, path, append(demo.Snapshots(), hostile)...)
	return path
}

func run(t *testing.T, path string, job export.Job) (manifest *export.Manifest, read func(name string) string) {
	t.Helper()
	a := storetest.Open(t, path)
	defer a.Close()
	job.Dir = t.TempDir()
	manifest, err := job.Run(t.Context(), a)
	storetest.Must(t, err)
	return manifest, func(name string) string {
		text, err := os.ReadFile(filepath.Join(job.Dir, name))
		storetest.Must(t, err)
		return string(text)
	}
}

func TestEveryFormatIsWholeRepeatableAndAsItsManifestSays(t *testing.T) {
	path := archive(t)
	for _, format := range export.Formats {
		manifest, read := run(t, path, export.Job{Format: format})
		_, again := run(t, path, export.Job{Format: format})
		if read(export.ManifestName) != again(export.ManifestName) {
			t.Errorf("%s: two exports differ", format)
		}
		if got := fmt.Sprint(manifest.Pulls, manifest.Gaps); got != "26 [{other/one capped too long [3]}]" {
			t.Errorf("%s: %s", format, got)
		}
		for _, file := range manifest.Files {
			content := read(file.Path)
			if fmt.Sprintf("%x", sha256.Sum256([]byte(content))) != file.SHA256 || int64(len(content)) != file.Bytes {
				t.Errorf("%s is not as the manifest says", file.Path)
			}
			if file.View != "" {
				storetest.Want(t, path, "SELECT count(*) FROM "+file.View, fmt.Sprint(rowsIn(t, format, content)))
				storetest.Want(t, path, "SELECT count(*) FROM "+file.View, fmt.Sprint(file.Rows))
			}
		}
	}
}

func openParquet(t *testing.T, content string) *parquet.File {
	t.Helper()
	file, err := parquet.OpenFile(strings.NewReader(content), int64(len(content)))
	storetest.Must(t, err)
	return file
}

func rowsIn(t *testing.T, format export.Format, content string) int {
	t.Helper()
	switch format {
	case export.Parquet:
		return int(openParquet(t, content).NumRows())
	case export.CSV:
		records, err := csv.NewReader(strings.NewReader(content)).ReadAll()
		storetest.Must(t, err)
		return len(records) - 1
	default:
		return strings.Count(content, "\n")
	}
}

func TestPartitionedParquetHasRealTypes(t *testing.T) {
	_, read := run(t, archive(t), export.Job{Format: export.Parquet, Views: []string{"prs"}, Partition: true})
	file := openParquet(t, read("prs/repo=other%2Fone/prs.parquet"))
	schema := file.Schema().String()
	for _, want := range []string{
		"row {\n\toptional int64 number", "boolean draft",
		"int64 created_at (TIMESTAMP(isAdjustedToUTC=true,unit=MICROS))",
	} {
		if !strings.Contains(schema, want) || file.NumRows() != 1 {
			t.Errorf("no %q in %s", want, schema)
		}
	}
}

func TestSelections(t *testing.T) {
	path := archive(t)
	for want, job := range map[string]export.Job{
		"3":     {Filter: storetest.Filter(t, "org:OTHER")},
		"2 4 3": {Filter: storetest.Filter(t, "repo:other/one,demo/lantern#4,demo/lantern#2")},
		"1 2":   {Period: model.Period{Since: "2026-01-08T10:00:00Z", Until: "2026-01-12T23:59:59Z"}},
		"1": {
			Period: model.Period{Since: "2026-01-08T10:00:00Z", Until: "2026-01-12T23:59:59Z"},
			Filter: storetest.Filter(t, "-repo:demo/lantern#2"),
		},
	} {
		job.Format, job.Views = export.CSV, []string{"merges"}
		_, read := run(t, path, job)
		var numbers []string
		for _, line := range strings.Split(strings.TrimSpace(read("merges.csv")), "\n")[1:] {
			numbers = append(numbers, strings.Split(line, ",")[1])
		}
		if got := strings.Join(numbers, " "); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestMarkdownKeepsTextsAsTexts(t *testing.T) {
	_, read := run(t, archive(t), export.Job{Format: export.Markdown, History: true})
	for name, wants := range map[string][]string{
		"other/one/3.md": {
			"# =1+1 &lt;b&gt; (", "``````text\n```\n# forged heading\n<script>␛[2J\n``````",
			"| Note | **its author landed it** |", "- too long",
		},
		"demo/lantern/1.md": {
			"| Approval | demo-reviewer (not known to be an insider) approved ", "commented *(deleted)*",
			"Earlier wording", "### Thread on src/index.go:42 (resolved)", "#2 reverted #1",
		},
	} {
		for _, want := range wants {
			if !strings.Contains(read(name), want) {
				t.Errorf("no %q in\n%s", want, read(name))
			}
		}
	}
}

func TestAnInterruptedExportLeavesNoHalfFileAndNoManifest(t *testing.T) {
	a := storetest.Open(t, archive(t))
	defer a.Close()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	job := export.Job{
		Format: export.Parquet, Dir: t.TempDir(), Views: []string{"commits", "timeline"},
		Progress: func(string, int, int) { cancel() },
	}
	_, err := job.Run(ctx, a)
	left, _ := os.ReadDir(job.Dir)
	if !errors.Is(err, context.Canceled) || len(left) != 1 || left[0].Name() != ".prarchive-export" {
		t.Errorf("left %v, with %v", left, err)
	}
}

func TestParquetKeepsEveryValueAcrossBatches(t *testing.T) {
	who := model.Account{Login: "x", ID: 1, Type: model.User}
	pull := demo.Open(1, who, "2025-01-01T00:00:00Z", "Title", "")
	// Some batches end by their rows, and some by their bytes.
	for i := range 1500 {
		pull.Comment(who, strings.Repeat("é", i%2*i))
	}
	path := filepath.Join(t.TempDir(), "a.db")
	storetest.Save(t, path, pull.Event("closed", who, "").Snapshot())
	_, read := run(t, path, export.Job{Format: export.Parquet, Views: []string{"timeline"}})
	type row struct {
		Seq  *int64  `parquet:"seq"`
		At   *int64  `parquet:"occurred_at"`
		Body *string `parquet:"body"`
	}
	file := read("timeline.parquet")
	rows, err := parquet.Read[row](strings.NewReader(file), int64(len(file)))
	storetest.Must(t, err)
	var got []string
	for _, r := range rows {
		got = append(got, fmt.Sprintf("%d|%d|%s", *r.Seq, *r.At, *cmp.Or(r.Body, new("none"))))
	}
	storetest.Want(t, path, `
		SELECT seq, unixepoch(occurred_at) * 1000000, coalesce(body, 'none') FROM timeline ORDER BY seq`, got...)
}

func TestAllViewsAreOfOneMomentWhileAWriterGoesOn(t *testing.T) {
	path, who := archive(t), model.Account{Login: "x", ID: 1, Type: model.User}
	storetest.Write(t, path, func(w *store.Writer) error {
		stopped := make(chan error, 1)
		go func() {
			var err error
			for number := 100; number < 1000 && err == nil; number++ {
				_, err = w.Save(t.Context(), demo.Open(number, who, "2025-01-01T00:00:00Z", "More", "").Snapshot(), nil)
			}
			stopped <- err
		}()
		for len(stopped) == 0 && !t.Failed() {
			manifest, _ := run(t, path, export.Job{Format: export.CSV, Views: []string{"pr_metrics", "prs"}})
			if files := manifest.Files; files[0].Rows != manifest.Pulls || files[1].Rows != manifest.Pulls {
				t.Errorf("%d pull requests, and %+v", manifest.Pulls, files)
			}
		}
		return <-stopped
	})
}

func TestAnExportThatFailsHalfwayLeavesNoManifest(t *testing.T) {
	a := storetest.Open(t, archive(t))
	defer a.Close()
	job := export.Job{Format: export.CSV, Dir: t.TempDir(), Views: []string{"prs"}}
	_, err := job.Run(t.Context(), a)
	storetest.Must(t, err)
	storetest.Must(t, os.Mkdir(filepath.Join(job.Dir, "timeline.csv"), 0o700))
	job.Views = []string{"prs", "timeline"}
	_, err = job.Run(t.Context(), a)
	if _, statErr := os.Stat(filepath.Join(job.Dir, export.ManifestName)); err == nil || statErr == nil {
		t.Errorf("got %v, and the earlier manifest is there: %t", err, statErr == nil)
	}
}

func TestAnOwnersGapIsExportedWithThatOwner(t *testing.T) {
	path := archive(t)
	storetest.Write(t, path, func(w *store.Writer) error {
		return w.State.SetOwnerGap(t.Context(), "demo", "some are hidden")
	})
	for owner, want := range map[string]bool{"demo": true, "other": false} {
		_, read := run(t, path, export.Job{Format: export.CSV, Filter: storetest.Filter(t, "org:"+owner)})
		if strings.Contains(read("gaps.csv"), "demo/*") != want ||
			strings.Contains(read(export.ManifestName), "some are hidden") != want {
			t.Errorf("%s: got %s", owner, read("gaps.csv"))
		}
	}
}

func TestAnExportIsNoMoreOpenThanItsArchiveAndReplacesTheLast(t *testing.T) {
	a, dir := storetest.Open(t, archive(t)), filepath.Join(t.TempDir(), "out")
	defer a.Close()
	_, err := export.Job{Format: export.Markdown, Dir: dir}.Run(t.Context(), a)
	storetest.Must(t, errors.Join(err, os.WriteFile(filepath.Join(dir, "mine.csv"), nil, 0o600)))
	// This one is stopped when it has written a file, and removed the first one's manifest.
	ctx, stop := context.WithCancel(t.Context())
	if _, err := (export.Job{Format: export.Markdown, Dir: dir, Progress: func(string, int, int) { stop() }}).Run(ctx,
		a); err == nil {
		t.Fatal("the export was not stopped")
	}
	_, err = export.Job{Format: export.Markdown, Dir: dir, Filter: storetest.Filter(t, "org:other")}.Run(t.Context(), a)
	storetest.Must(t, err)
	var names []string
	storetest.Must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, _ error) error {
		info, err := entry.Info()
		names = append(names, name)
		if err == nil && info.Mode().Perm()&0o077 != 0 && runtime.GOOS != "windows" {
			t.Errorf("%s has the mode %v", name, info.Mode())
		}
		return err
	}))
	if got := strings.Join(names, " "); got != ". manifest.json mine.csv other other/one other/one/3.md" {
		t.Errorf("got %s", got)
	}
}

func TestMarkdownHasHistoryOnlyIfAsked(t *testing.T) {
	who := model.Account{Login: "x", ID: 1, Type: model.User}
	s := demo.Open(3, who, "2025-01-01T00:00:00Z", "old title", "old description").Commit(who, "old message").
		Comment(who, "old comment").
		Review(who, model.ReviewCommented, "").Thread("@@ -1 +1 @@\n+old code", "a remark", false)
	oldHead, first := s.Pull.HeadSHA, s.Snapshot()
	s.After(1).Event(model.Renamed, who, "new title").Edit("old description", "new description").Delete("old comment").
		ForcePush(who, "new message")
	other := demo.Open(4, who, "2025-01-01T00:00:00Z", "another", "").MentionedIn(who, 3, "old title").
		Event(model.Referenced, who, oldHead)
	other.Last().Body = "old message"
	path := filepath.Join(t.TempDir(), "a.db")
	storetest.Save(t, path, first, s.Snapshot(), other.Snapshot())
	for _, history := range []bool{true, false} {
		_, read := run(t, path, export.Job{Format: export.Markdown, History: history})
		for name, kinds := range map[string][]string{
			"demo/lantern/3.md": {"title", "description", "message", "comment", "code"},
			"demo/lantern/4.md": {"title", "message"},
		} {
			for _, kind := range kinds {
				if strings.Contains(read(name), "old "+kind) != history {
					t.Errorf("with history %t, %s has the old %s: %t", history, name, kind, !history)
				}
			}
		}
		if !strings.Contains(read("demo/lantern/3.md"), "a remark") {
			t.Error("a comment that stands went with its code")
		}
	}
}
