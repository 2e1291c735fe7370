package web

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/prarchive/prarchive/store/storetest"
)

func TestOnlyOwnFilesInTheFolderAreTouched(t *testing.T) {
	outside := t.TempDir()
	dir := filepath.Join(outside, "site")
	storetest.Must(t, errors.Join(os.Mkdir(dir, 0o700),
		os.WriteFile(filepath.Join(dir, "index.html"), []byte("mine"), 0o600)))
	f, err := openFolder(dir, 0o666)
	storetest.Must(t, err)
	for _, name := range []string{"index.html", "../x", "a\nindex.html"} {
		if f.Put(name, []byte("ours")) == nil {
			t.Errorf("%q was written", name)
		}
	}
	storetest.Must(t, f.Put("a/b/killed.html", nil))
	f.Close()

	f, err = openFolder(dir, 0o666)
	storetest.Must(t, err)
	defer f.Close()
	_, _, removed, err := f.Finish()
	if left, _ := os.ReadDir(dir); err != nil || removed != 1 || len(left) != 2 {
		t.Errorf("after a run that did not finish, %d were removed and %v are left: %v", removed, left, err)
	}
}
