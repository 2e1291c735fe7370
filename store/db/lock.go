package db

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/gofrs/flock"
)

// Lock keeps other writers out. It is a file of its own, because on some systems a lock on the archive would collide
// with SQLite's. The system drops it when the process dies.
type Lock struct{ file *flock.Flock }

// TakeLock locks the archive at path. If another writer has it, TakeLock fails at once with ErrLocked.
func TakeLock(path string) (Lock, error) {

	for range 3 {
		file := flock.New(RealPath(path) + ".lock")
		got, err := file.TryLock()
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return Lock{}, fmt.Errorf(
				"cannot create %s: its folder does not exist. Create the folder, or name another file with --db", path)
		case err != nil:
			return Lock{}, fmt.Errorf("cannot write %s: %w. Check the permissions of its folder", path, err)
		case !got:
			return Lock{}, locked(path)
		case stillNamed(file):
			return Lock{file}, nil
		}
		// The last holder removed the file between our opening and our locking it.
		_ = file.Close()
	}
	return Lock{}, locked(path)
}

func locked(path string) error {
	return fmt.Errorf("%w to %s. Wait for it to end; reading works meanwhile", ErrLocked, path)
}

func stillNamed(file *flock.Flock) bool {
	opened, openedErr := file.Stat()
	named, namedErr := os.Stat(file.Path())
	return openedErr == nil && namedErr == nil && os.SameFile(opened, named)
}

// Release removes the lock.
func (l Lock) Release() error {
	// A file with something in it is the user's own, and only happens to have our name.
	if info, err := l.file.Stat(); err == nil && info.Size() == 0 {
		_ = os.Remove(l.file.Path()) // Windows cannot remove an open file, and there a leftover does no harm.
	}
	return l.file.Close()
}
