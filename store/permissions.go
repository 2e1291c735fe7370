package store

import (
	"fmt"
	"io/fs"
	"os"
	"runtime"

	"github.com/prarchive/prarchive/store/db"
)

// Mode gives the permissions for a file that is made from the archive, which must be no more open than it is.
func (a *Reader) Mode() (fs.FileMode, error) {
	info, err := os.Stat(a.path)
	if err != nil {
		return 0, err
	}
	return info.Mode().Perm()&0o666 | 0o600, nil
}

// FolderMode gives the permissions for a folder of files that have some mode.
func FolderMode(file fs.FileMode) fs.FileMode { return file | file&0o444>>2 }

// ownerOnly is the mode of a new archive. It can hold private repositories, and what people have deleted.
const ownerOnly = 0o600

func createForOwner(path string) error {
	file, err := os.OpenFile(db.RealPath(path), os.O_WRONLY|os.O_CREATE, ownerOnly)
	if err != nil {
		return fmt.Errorf("cannot make the archive: %w. Name another file with --db", err)
	}
	return file.Close()
}

// closeToOthers takes the rights of others away from a file that everyone can read, and reports whether it has.
func closeToOthers(path string) bool {
	info, err := os.Stat(path)
	// Windows has no such modes, and only the file's owner can change them.
	return err == nil && runtime.GOOS != "windows" && info.Mode()&0o004 != 0 &&
		os.Chmod(path, info.Mode()&^0o077) == nil
}
