package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/prarchive/prarchive/store/db"
)

// Backup writes one consistent moment of the archive to a file, also during a sync.
// The file appears whole or not at all. An existing one is replaced only if replace is set.
// The copy has the format that the archive has.
func (a *Reader) Backup(ctx context.Context, path string, replace bool) (err error) {
	source, err := os.Stat(a.path)
	if err != nil {
		return err
	}
	// Writing the backup also removes the files that would go with an archive of that name.
	if slices.ContainsFunc(append(db.Files(path), db.RealPath(path)+".partial"),
		func(file string) bool { return PartOf(a.path, file) }) {
		return fmt.Errorf("%s is the archive itself, or would replace a part of it. Name another file", path)
	}
	switch target, err := os.Stat(path); {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return err

	case !target.Mode().IsRegular():
		return fmt.Errorf("%s is not a plain file. Name the file to write, such as %s", path,
			filepath.Join(path, "backup.db"))
	case !replace:
		return fmt.Errorf("%s exists. Name another file, or add --force to replace it", path)
	}
	lock, err := db.TakeLock(path)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, lock.Release()) }()
	path = db.RealPath(path)
	partial := path + ".partial"
	defer os.Remove(partial)
	if err := a.copyInto(ctx, partial, source.Mode().Perm()); err != nil {
		return err
	}
	// A log left by the file that is being replaced would be applied to the new one.
	for _, suffix := range []string{"-wal", "-shm", "-journal"} {
		_ = os.Remove(path + suffix)
	}
	return os.Rename(partial, path)
}

func (a *Reader) copyInto(ctx context.Context, path string, mode fs.FileMode) error {
	_ = os.Remove(path) // A killed run may have left one.
	// We create the file ourselves, so that the copy is never readable by more people than the archive.
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_EXCL, mode|0o200)
	if err != nil {
		return fmt.Errorf("cannot write the backup: %w", err)
	}
	defer file.Close()
	pool, err := db.Open(a.path, db.ForCopying)
	if err != nil {
		return err
	}
	defer pool.Close()
	absolute, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	_, err = db.Patiently(ctx, func() (sql.Result, error) { return pool.ExecContext(ctx, `VACUUM INTO ?`, absolute) })
	if err != nil {
		return db.Explain(path, err)
	}
	return file.Sync()
}

// Backup does what Reader.Backup does, without first upgrading a copy of an archive of an earlier format.
func Backup(ctx context.Context, archivePath, path string, replace bool) error {
	a, _, err := openAsIs(ctx, archivePath)
	if err != nil {
		return err
	}
	defer a.Close()
	return a.Backup(ctx, path, replace)
}
