package db

import (
	"os"
	"path/filepath"
)

// RealPath follows symbolic links, as SQLite does. Unlike filepath.EvalSymlinks it also follows one to a file
// that does not exist yet.
func RealPath(path string) string {
	const mostLinks = 40
	for range mostLinks {
		folder, name := filepath.Split(path)
		if resolved, err := filepath.EvalSymlinks(folder + "."); err == nil {
			folder, path = resolved, filepath.Join(resolved, name)
		}
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		path = target
		if !filepath.IsAbs(target) {
			path = folder + string(filepath.Separator) + target
		}
	}
	return path
}

// Files lists an archive's file, and those that SQLite and the lock keep beside it.
func Files(path string) []string {
	path = RealPath(path)
	return []string{path, path + "-wal", path + "-shm", path + "-journal", path + ".lock"}
}

// SameFile reports whether two paths lead to one file, or would once it exists.
func SameFile(a, b string) bool {
	a, b = RealPath(a), RealPath(b)
	return sameExisting(a, b) || filepath.Base(a) == filepath.Base(b) && sameExisting(filepath.Dir(a), filepath.Dir(b))
}

func sameExisting(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}
