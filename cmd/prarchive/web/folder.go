package web

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/prarchive/prarchive/store"
)

// A site touches only the files that it has written itself, which it knows by a list in the folder.

const listName = ".prarchive-site"

// siteFolder is one run over a folder.
type siteFolder struct {
	root    *os.Root
	list    *os.File
	ours    map[string]bool  // true once this run has put it
	sizes   map[string]int64 // of the files that this run has put or kept
	trusted map[string]int64 // see Trust
	written int
	mode    fs.FileMode
}

// openFolder creates the folder if need be. Its files are to be no more open than mode.
func openFolder(dir string, mode fs.FileMode) (*siteFolder, error) {
	if err := os.MkdirAll(dir, store.FolderMode(mode)); err != nil {
		return nil, explain(err)
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, explain(err)
	}
	f := &siteFolder{root: root, ours: map[string]bool{}, sizes: map[string]int64{}, mode: mode}
	if f.list, err = root.OpenFile(listName, os.O_RDWR|os.O_CREATE|os.O_APPEND, mode); err != nil {
		return nil, errors.Join(explain(err), root.Close())
	}
	lines := bufio.NewScanner(f.list)
	for lines.Scan() {
		f.ours[lines.Text()] = false
	}
	return f, explain(lines.Err())
}

func explain(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot write the site: %w. Check --out, its permissions and the free space", err)
}

// Put writes a file, unless it has that content already. The name has slashes, and cannot lead out of the folder.
func (f *siteFolder) Put(name string, content []byte) error {
	if !fs.ValidPath(name) || strings.ContainsAny(name, "\r\n") {
		return fmt.Errorf("%q cannot be a file's name", name)
	}
	old, err := f.root.ReadFile(name)
	same := err == nil && bytes.Equal(old, content)
	if _, listed := f.ours[name]; !listed {
		if err == nil && !same {
			return fmt.Errorf("%s is in the way, and prarchive did not write it. "+
				"Move it, or name another folder with --out", filepath.Join(f.root.Name(), name))
		}
		// It is listed first, so that a later run can remove it even if this one is killed.
		if _, err := fmt.Fprintln(f.list, name); err != nil {
			return explain(err)
		}
	}
	if info, err := f.root.Stat(name); err == nil && info.Mode().Perm()&^f.mode != 0 {
		if err := f.root.Chmod(name, info.Mode()&f.mode); err != nil {
			return explain(err)
		}
	}
	f.ours[name], f.sizes[name] = true, int64(len(content))
	if same {
		return nil
	}
	f.written++
	if err := f.root.MkdirAll(path.Dir(name), store.FolderMode(f.mode)); err != nil {
		return explain(err)
	}
	return explain(f.root.WriteFile(name, content, f.mode))
}

// Trust gives the sizes that the last run's files had. They can then be kept.
func (f *siteFolder) Trust(sizes map[string]int64) { f.trusted = sizes }

// Keep counts files of the last run as put. It keeps none unless all are still there with the same size.
func (f *siteFolder) Keep(names ...string) bool {
	for _, name := range names {
		if f.ours[name] {
			continue
		}
		size, trusted := f.trusted[name]
		info, err := f.root.Stat(name)
		if !trusted || err != nil || info.Size() != size || info.Mode().Perm()&^f.mode != 0 {
			return false
		}
	}
	for _, name := range names {
		if !f.ours[name] {
			f.ours[name], f.sizes[name] = true, f.trusted[name]
		}
	}
	return true
}

// Remove removes a file if it is there.
func (f *siteFolder) Remove(name string) error {
	if err := f.root.Remove(name); !errors.Is(err, fs.ErrNotExist) {
		return explain(err)
	}
	return nil
}

// Finish removes the files of earlier runs that this one has not put, and counts what was done.
func (f *siteFolder) Finish() (files, written, removed int, err error) {
	var list bytes.Buffer
	for _, name := range slices.Sorted(maps.Keys(f.ours)) {
		if f.ours[name] {
			files++
			list.WriteString(name + "\n")
			continue
		}
		if err := f.Remove(name); err != nil {
			return 0, 0, 0, err
		}
		removed++
		// Removing a folder fails unless it is empty.
		for dir := path.Dir(name); dir != "." && f.root.Remove(dir) == nil; {
			dir = path.Dir(dir)
		}
	}
	if err := f.list.Close(); err != nil {
		return 0, 0, 0, explain(err)
	}
	if err := f.root.WriteFile(listName+".new", list.Bytes(), f.mode); err != nil {
		return 0, 0, 0, explain(err)
	}
	return files, f.written, removed, explain(f.root.Rename(listName+".new", listName))
}

// Close frees the folder. Finish reports the errors that matter.
func (f *siteFolder) Close() { _, _ = f.list.Close(), f.root.Close() }
