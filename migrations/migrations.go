// Package migrations embeds the SQL that builds an archive.
//
// Tables come from the numbered files, and a released one is never edited. Views hold no data,
// so they live in views/ and are made anew whenever their text differs from the archive's.
package migrations

import (
	"embed"
	"io/fs"
	"strings"
)

//go:embed *.sql views/*.sql
var files embed.FS

// Tables returns the migrations in order. An archive at format version N has run the first N.
func Tables() []string { return read("*.sql") }

// Views returns the statements that create every view.
func Views() string { return strings.Join(read("views/*.sql"), "\n") }

func read(pattern string) []string {
	names, _ := fs.Glob(files, pattern) // the patterns are constant and well formed
	texts := make([]string, len(names))
	for i, name := range names {
		text, _ := files.ReadFile(name) // Glob has just found it
		texts[i] = string(text)
	}
	return texts
}
