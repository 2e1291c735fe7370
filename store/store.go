package store

import (
	"errors"
	"fmt"
	"slices"

	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/schema"
)

// ErrNoArchive means that the file is missing or empty.
var ErrNoArchive = errors.New("there is no archive")

// Upgrade says what was done to bring an archive up to date when it was opened.
type Upgrade struct {
	From    int              // the format version that the file had
	Renamed []schema.Renamed // the user's own objects that had to give up their names
	Closed  bool             // everyone on the machine could read the file, and now only its owner can
}

func noArchive(path string) error {
	return fmt.Errorf("%w at %s. Make one with `prarchive sync owner/repo` or `prarchive demo`, or name another "+
		"with --db", ErrNoArchive, path)
}

func isFolder(path string) error {
	return fmt.Errorf("%s is a folder, %w. Name a file with --db", path, db.ErrNotArchive)
}

// PartOf reports whether a path names an archive, or one of the files that lie beside it while it is written.
func PartOf(archive, path string) bool {
	return slices.ContainsFunc(db.Files(archive), func(own string) bool { return db.SameFile(own, path) })
}
