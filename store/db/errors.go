package db

import (
	"errors"
	"fmt"

	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"
)

// The errors that callers tell apart with errors.Is.
var (
	ErrNotArchive = errors.New("not a prarchive archive")
	ErrLocked     = errors.New("another prarchive is writing")
	ErrNotFound   = errors.New("not in the archive")
	// ErrBeingRead means that another program's reading kept the last changes out of the file.
	ErrBeingRead = errors.New(
		"another program is reading the archive. End its query or transaction, and run the command again")
	// ErrFile means that the file or its disk has failed, so there is no point in going on.
	ErrFile = errors.New("cannot use")
)

var advice = map[int]string{
	codes.SQLITE_FULL: "the disk is full. All that was archived before is intact: " +
		"free some space and run the command again",
	codes.SQLITE_IOERR: "the disk refused a read or a write, as it does when it is full or a quota is reached. " +
		"All that was archived before is intact: check the disk and run the command again",
	codes.SQLITE_CORRUPT: "the file is damaged. " +
		"Restore it from a backup, or rescue its rows with the sqlite3 shell's .recover",
	codes.SQLITE_CANTOPEN: "the file cannot be opened. Check that its folder exists and that you may use both",
	codes.SQLITE_READONLY: "the file or its folder is read-only. Check their permissions",
	codes.SQLITE_BUSY: "another program has kept it locked. " +
		"End that program's query or transaction, and run the command again",
}

// Explain adds the cause and the next step to SQLite's errors about the file. It leaves other errors as they are.
func Explain(path string, err error) error {
	fault, ok := errors.AsType[*sqlite.Error](err)
	if !ok || errors.Is(err, ErrFile) {
		return err
	}
	code := fault.Code() & 0xff // The higher bits only refine the code.
	if code == codes.SQLITE_NOTADB {
		return fmt.Errorf("%s is %w: it is no SQLite file, and was left untouched. Name another file with --db", path,
			ErrNotArchive)
	}
	if text, ok := advice[code]; ok {
		return fmt.Errorf("%w %s: %s (%w)", ErrFile, path, text, err)
	}
	return err
}
