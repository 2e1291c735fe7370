// Package store keeps the archive, which is one SQLite file. With its subfolders it is the only place with SQL.
//
// Open gives an Archive for reading, and OpenWriter gives a Writer. Writer.Save shows the way that all data takes:
// it loads what is stored (internal/rows), merges the new snapshot into it (package merge), derives what follows
// (internal/derive), and writes the rows that changed. The connection is in internal/db, and upgrades of
// the file's format are in internal/schema.
package store

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/prarchive/prarchive/store/internal/db"
	"github.com/prarchive/prarchive/store/internal/hint"
	"github.com/prarchive/prarchive/store/internal/repos"
	"github.com/prarchive/prarchive/store/internal/schema"
)

// Errors that callers tell apart with errors.Is.
var (
	ErrNoArchive  = errors.New("there is no archive")
	ErrNotArchive = db.ErrNotArchive   // the file is something else
	ErrLocked     = db.ErrLocked       // another writer has the archive
	ErrNotFound   = db.ErrNotFound     // the archive does not have what was named
	ErrOtherHost  = repos.ErrOtherHost // the data is from another GitHub than the archive's
	ErrBeingRead  = db.ErrBeingRead    // another program's reading kept the last changes out of the file
	ErrFile       = db.ErrFile         // the file or its disk has failed, so there is no point in going on
)

// FormatVersion gives the version of the archives that this program writes.
func FormatVersion() int { return schema.Current() }

// Views lists the names of the archive's views.
func Views() []string { return schema.Views() }

// Columns lists the columns of one of Views. It needs no archive.
func Columns(ctx context.Context, view string) ([]string, error) { return schema.Columns(ctx, view) }

// Nearest gives the candidate that a wrong name most likely meant. There must be at least one candidate.
func Nearest(wrong string, candidates []string) string { return hint.Nearest(wrong, candidates) }

// Upgrade says what was done to bring an archive up to date when it was opened.
type Upgrade struct {
	From    int       // the format version that the file had
	Renamed []Renamed // the user's own objects that had to give up their names
	Closed  bool      // everyone on the machine could read the file, and now only its owner can
}

// Renamed is a table, view or index of the user's own that had a name which prarchive needs.
type Renamed struct{ Type, From, To string }

func noArchive(path string) error {
	return fmt.Errorf("%w at %s. Make one with `prarchive sync owner/repo` or `prarchive demo`, or name another with --db", ErrNoArchive, path)
}

func isFolder(path string) error {
	return fmt.Errorf("%s is a folder, %w. Name a file with --db", path, ErrNotArchive)
}

// PartOf reports whether a path names an archive, or one of the files that lie beside it while it is written.
func PartOf(archive, path string) bool {
	return slices.ContainsFunc(db.Files(archive), func(own string) bool { return db.SameFile(own, path) })
}
