package store_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/storetest"
)

func TestOnlyItsOwnerCanReadAnArchive(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no modes")
	}
	open644, shared := storetest.Released(t, 2), storetest.Released(t, 2)
	storetest.Must(t, errors.Join(os.Chmod(open644, 0o644), os.Chmod(shared, 0o640)))
	for path, want := range map[string]fs.FileMode{
		filepath.Join(t.TempDir(), "new.db"): 0o600, open644: 0o600, shared: 0o640,
	} {
		storetest.Save(t, path, storetest.Story(1, "x").Snapshot())
		if info, err := os.Stat(path); err != nil || info.Mode().Perm() != want {
			t.Errorf("got %v and %v, want %o", info.Mode(), err, want)
		}
	}
}

func TestTheLaterWordOnVisibilityCounts(t *testing.T) {
	seen := func(hours float64, v model.Visibility) *model.Snapshot {
		s := storetest.Story(1, "x").After(hours).Snapshot()
		s.Repo.Visibility = v
		return s
	}
	public, private, silent := seen(1, model.Public), seen(2, model.Private), seen(3, "")
	for _, path := range []string{
		storetest.Archive(t, public, private, silent), storetest.Archive(t, private, public),
		storetest.Merge(t, storetest.Archive(t, public), storetest.Archive(t, private)),
	} {
		storetest.Want(t, path, `SELECT visibility FROM repos`, "private")
	}
}

func TestACopyThatAKilledRunLeftIsRemoved(t *testing.T) {
	path, temp := storetest.Released(t, 1), t.TempDir()
	t.Setenv("TMPDIR", temp)
	inUse := storetest.Open(t, path)
	defer inUse.Close()
	left := filepath.Join(temp, "prarchive-copy-1")
	storetest.Must(t, errors.Join(os.Mkdir(left, 0o700), os.WriteFile(filepath.Join(left, "archive.db"), nil, 0o600)))
	storetest.Must(t, storetest.Open(t, path).Close())
	if entries, _ := os.ReadDir(temp); len(entries) != 1 || entries[0].Name() == filepath.Base(left) {
		t.Errorf("only the copy in use should be left, and there are %v", entries)
	}
}
