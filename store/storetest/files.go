package storetest

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

// Content gives the bytes of a file.
func Content(t T, path string) string {
	t.Helper()
	bytes, err := os.ReadFile(path)
	Must(t, err)
	return string(bytes)
}

// ProjectFile gives a file of this project by its path from the top folder, from whichever package a test runs in.
func ProjectFile(t T, path string) string {
	t.Helper()
	_, here, _, _ := runtime.Caller(0)
	return Content(t, filepath.Join(filepath.Dir(here), "..", "..", path))
}

// Released gives the path of a copy of the demo that the release of some format wrote.
func Released(t *testing.T, version int) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "released.db")
	content := ProjectFile(t, fmt.Sprintf("testdata/released/demo-v%d.db", version))
	Must(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}
