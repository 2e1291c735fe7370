package export_test

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/prarchive/prarchive/scrape/demo"
	"github.com/prarchive/prarchive/store/export"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/storetest"
)

const (
	assets  = "https://github.com/user-attachments/assets/"
	picture = "\x89PNG\x00\xff"
	drawing = "<svg onload='run()'/>"
)

func withUploads(t *testing.T) string {
	t.Helper()
	path, who := filepath.Join(t.TempDir(), "a.db"), model.Account{Login: "x", ID: 1, Type: model.User}
	storetest.Save(t, path,
		demo.Open(1, who, "2025-01-01T00:00:00Z", "One", assets+"picture").Snapshot(),
		demo.Open(2, who, "2025-01-01T00:00:00Z", "Two", assets+"drawing").Snapshot())
	storetest.Attach(t, path, assets+"picture", "image/png", picture)
	storetest.Attach(t, path, assets+"drawing", "image/svg+xml", drawing)
	return path
}

func TestMarkdownLinksToFilesThatCannotRun(t *testing.T) {
	_, read := run(t, withUploads(t), export.Job{Format: export.Markdown})
	for page, want := range map[string]string{"1.md": ".png" + picture, "2.md": ".txt" + drawing} {
		link := regexp.MustCompile(`\]\((attachments/\w+(\.\w+))\)`).FindStringSubmatch(read("demo/lantern/" + page))
		if link == nil || link[2]+read("demo/lantern/"+link[1]) != want {
			t.Errorf("%s links to %q", page, link)
		}
	}
}

func TestOnlyTheChosenPullRequestsBytesAreExported(t *testing.T) {
	one := storetest.Filter(t, "repo:demo/lantern#1")
	_, read := run(t, withUploads(t), export.Job{Format: export.Parquet, Filter: one})
	type row struct {
		Content []byte `parquet:"content,optional"`
	}
	file := read("attachment_contents.parquet")
	rows, err := parquet.Read[row](strings.NewReader(file), int64(len(file)))
	if err != nil || len(rows) != 1 || string(rows[0].Content) != picture {
		t.Errorf("got %q, with %v", rows, err)
	}
}
