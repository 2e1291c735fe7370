package store

import (
	"errors"
	"fmt"

	codes "modernc.org/sqlite/lib"
)

// Errors that callers tell apart with errors.Is.
var (
	ErrNoArchive  = errors.New("there is no archive")
	ErrNotArchive = errors.New("not a prarchive archive")
	ErrLocked     = errors.New("another prarchive is writing")
	ErrNotFound   = errors.New("not in the archive")
	ErrOtherHost  = errors.New("an archive holds one GitHub")
	// ErrFile marks a fault of the file or its disk, after which there is no point in going on.
	ErrFile = errors.New("cannot use")
)

func noArchive(path string) error {
	return fmt.Errorf("%w at %s. Make one with `prarchive sync owner/repo` or `prarchive demo`, or name another with --db", ErrNoArchive, path)
}

func isFolder(path string) error {
	return fmt.Errorf("%s is a folder, %w. Name a file with --db", path, ErrNotArchive)
}

var advice = map[int]string{
	codes.SQLITE_FULL:     "the disk is full. All that was archived before is intact: free some space and run the command again",
	codes.SQLITE_IOERR:    "the disk refused a read or a write, as it does when it is full or a quota is reached. All that was archived before is intact: check the disk and run the command again",
	codes.SQLITE_CORRUPT:  "the file is damaged. Restore it from a backup, or rescue its rows with the sqlite3 shell's .recover",
	codes.SQLITE_CANTOPEN: "the file cannot be opened. Check that its folder exists and that you may use both",
	codes.SQLITE_READONLY: "the file or its folder is read-only. Check their permissions",
	codes.SQLITE_BUSY:     "another program has kept it locked. End that program's query or transaction, and run the command again",
}

// sqliteError comes from the driver or from package direct.
type sqliteError interface {
	error
	Code() int
}

// explain adds the cause and the next step to SQLite's errors about the file.
func explain(path string, err error) error {
	fault, ok := errors.AsType[sqliteError](err)
	if !ok || errors.Is(err, ErrFile) {
		return err
	}
	code := fault.Code() & 0xff
	if code == codes.SQLITE_NOTADB {
		return fmt.Errorf("%s is %w: it is no SQLite file, and was left untouched. Name another file with --db", path, ErrNotArchive)
	}
	if text, ok := advice[code]; ok {
		return fmt.Errorf("%w %s: %s (%w)", ErrFile, path, text, err)
	}
	return err
}
