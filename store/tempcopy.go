package store

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"

	"github.com/prarchive/prarchive/store/db"
)

// switchToCopy copies the archive to a private temporary folder, upgrades the copy, and reads that from now on.
func (a *Reader) switchToCopy(ctx context.Context) error {
	path, err := a.upgradedCopy(ctx)
	if err != nil {
		return fmt.Errorf("%s was written by another version of prarchive, and making an upgraded copy of it in %s "+
			"failed: %w\n"+
			"Set TMPDIR to a folder with room for a copy, or run `prarchive upgrade` on the archive", a.path,
			os.TempDir(), err)
	}
	pool, err := db.Open(path, db.ReadOnly)
	if err != nil {
		return err
	}
	pool, a.pool = a.pool, pool
	return pool.Close()
}

func (a *Reader) upgradedCopy(ctx context.Context) (path string, err error) {
	removeAbandonedCopies()
	if a.copyDir, err = os.MkdirTemp("", copyPrefix); err != nil {
		return "", err
	}
	a.copyLock = flock.New(filepath.Join(a.copyDir, copyLockName))
	if err := a.copyLock.Lock(); err != nil {
		return "", err
	}
	path = filepath.Join(a.copyDir, "archive.db")
	c, err := db.Connect(ctx, a.pool)
	if err != nil {
		return "", db.Explain(a.path, err)
	}
	defer c.Close()
	if err := c.CopyPages(ctx, path); err != nil {
		return "", db.Explain(path, err)
	}
	w, err := openWriter(ctx, path, true)
	if err != nil {
		return "", err
	}
	a.upgrade = w.Upgraded()
	return path, w.Close()
}

const copyPrefix, copyLockName = "prarchive-copy-", "in-use"

func (a *Reader) removeCopy() error {
	if a.copyLock != nil {
		_ = a.copyLock.Close() // Nothing was written to it.
	}
	return os.RemoveAll(a.copyDir)
}

// removeAbandonedCopies removes the copies that killed runs have left. Those of other users are out of reach, and stay.
func removeAbandonedCopies() {
	entries, _ := os.ReadDir(os.TempDir())
	for _, entry := range entries {
		if !entry.IsDir() || !strings.HasPrefix(entry.Name(), copyPrefix) {
			continue
		}
		dir := filepath.Join(os.TempDir(), entry.Name())
		// The copy is only begun once the lock is held.
		if _, err := os.Stat(filepath.Join(dir, "archive.db")); err != nil {
			continue
		}
		lock := flock.New(filepath.Join(dir, copyLockName))
		if free, _ := lock.TryLock(); free && lock.Close() == nil {
			_ = os.RemoveAll(dir)
		}
	}
}
