package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// Backup writes one consistent moment of the archive to a file, also during a sync.
// The file appears whole or not at all. An existing one is replaced only if replace is set.
func (a *Archive) Backup(ctx context.Context, path string, replace bool) (err error) {
	source, err := os.Stat(a.path)
	if err != nil {
		return err
	}
	switch target, err := os.Stat(path); {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return err
	case os.SameFile(source, target):
		return fmt.Errorf("%s is the archive itself. Name another file", path)
	case !target.Mode().IsRegular():
		return fmt.Errorf("%s is not a plain file. Name the file to write, such as %s", path, filepath.Join(path, "backup.db"))
	case !replace:
		return fmt.Errorf("%s exists. Name another file, or add --force to replace it", path)
	}
	held, err := acquire(path)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, held.release()) }()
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

func (a *Archive) copyInto(ctx context.Context, path string, mode fs.FileMode) error {
	_ = os.Remove(path) // a leftover of a killed run
	// Created first, so that the copy is never readable by more people than the archive.
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_EXCL, mode|0o200)
	if err != nil {
		return fmt.Errorf("cannot write the backup: %w", err)
	}
	defer file.Close()
	db, err := connect(a.path, "mode=ro")
	if err != nil {
		return err
	}
	defer db.Close()
	absolute, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	if _, err := db.ExecContext(ctx, `VACUUM INTO ?`, absolute); err != nil {
		return explain(path, err)
	}
	return file.Sync()
}
