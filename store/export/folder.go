package export

import (
	"bufio"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/go-json-experiment/json"

	"github.com/prarchive/prarchive/store"
)

// journalName lists, while an export is unfinished, the files that the folder may hold. The next export goes by it.
const journalName = ".prarchive-export"

// folder writes files so that none is ever seen half done, and removes those of earlier exports.
type folder struct {
	dir     string
	mode    fs.FileMode
	root    *os.Root // nil until the first file
	journal *os.File
	earlier []string
	files   []File
}

func newFolder(dir string, mode fs.FileMode) (*folder, error) {
	f := &folder{dir: dir, mode: mode}
	if text, err := os.ReadFile(filepath.Join(dir, journalName)); err == nil {
		f.earlier = strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' })
	}
	text, err := os.ReadFile(filepath.Join(dir, ManifestName))
	if err != nil {
		return f, nil //nolint:nilerr // If the folder cannot be used, the first write says so.
	}
	var earlier Manifest
	if json.Unmarshal(text, &earlier) != nil || !slices.Contains(Formats, earlier.Format) {
		return nil, fmt.Errorf("%s is not an export's manifest, or is damaged. "+
			"Move it, or name another folder with --out", filepath.Join(dir, ManifestName))
	}
	for _, file := range earlier.Files {
		f.earlier = append(f.earlier, file.Path)
	}
	return f, nil
}

func (f *folder) open() (err error) {
	if err := os.MkdirAll(f.dir, store.FolderMode(f.mode)); err != nil {
		return err
	}
	if f.root, err = os.OpenRoot(f.dir); err != nil {
		return err
	}
	if f.journal, err = f.root.OpenFile(journalName, os.O_WRONLY|os.O_CREATE|os.O_APPEND, f.mode); err != nil {
		return err
	}
	_, err = fmt.Fprintln(f.journal, strings.Join(f.earlier, "\n"))
	return err
}

func (f *folder) close() {
	if f.root != nil {
		_, _ = f.journal.Close(), f.root.Close() // Finish reports the errors that matter.
	}
}

func (f *folder) write(file File, fill func(io.Writer) (rows int, err error)) error {
	if !filepath.IsLocal(filepath.FromSlash(file.Path)) {
		return fmt.Errorf("%q cannot be a file's name", file.Path)
	}
	err := f.replace(&file, fill)
	f.files = append(f.files, file)
	return f.explain(file.Path, err)
}

func (f *folder) explain(name string, err error) error {
	if fault, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("cannot write %s: %w. Check --out, its permissions and the free space",
			filepath.Join(f.dir, name), fault.Err)
	}
	return err
}

// partialName starts with a dot, so that Spark and the shell's * pass over it.
func partialName(name string) string {
	return path.Join(path.Dir(name), "."+path.Base(name)+".partial")
}

func (f *folder) replace(file *File, fill func(io.Writer) (int, error)) error {
	if f.root == nil {
		if err := f.open(); err != nil {
			return err
		}
	}
	if _, err := fmt.Fprintln(f.journal, file.Path); err != nil {
		return err
	}
	if err := f.root.MkdirAll(path.Dir(file.Path), store.FolderMode(f.mode)); err != nil {
		return err
	}
	partial := partialName(file.Path)
	_ = f.root.Remove(partial) // One that a killed run has left would keep its own mode.
	defer func() { _ = f.root.Remove(partial) }()
	if err := f.fill(partial, file, fill); err != nil {
		return err
	}
	// The earlier manifest is removed before the first file changes, since it would no longer be true.
	if len(f.files) == 0 {
		_ = f.root.Remove(ManifestName)
	}
	return f.root.Rename(partial, file.Path)
}

func (f *folder) fill(name string, file *File, fill func(io.Writer) (int, error)) error {
	out, err := f.root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, f.mode)
	if err != nil {
		return err
	}
	sum := sha256.New()
	buffered := bufio.NewWriter(io.MultiWriter(out, sum))
	file.Rows, err = fill(buffered)
	if err == nil {
		err = buffered.Flush()
	}
	file.Bytes, _ = out.Seek(0, io.SeekCurrent)
	file.SHA256 = fmt.Sprintf("%x", sum.Sum(nil))
	return cmp.Or(err, out.Close())
}

func (f *folder) finish(m *Manifest) error {
	slices.SortStableFunc(f.files, func(a, b File) int { return cmp.Compare(a.View, b.View) })
	m.Files = f.files
	err := f.write(File{Path: ManifestName}, func(to io.Writer) (int, error) {
		if err := json.MarshalWrite(to, m, jsontext.WithIndent("  ")); err != nil {
			return 0, err
		}
		return io.WriteString(to, "\n")
	})
	if err != nil {
		return err
	}
	if m.Removed, err = f.removeEarlier(); err != nil {
		return err
	}
	return f.explain(journalName, cmp.Or(f.journal.Close(), f.root.Remove(journalName)))
}

func (f *folder) removeEarlier() (removed int, err error) {
	written := map[string]bool{}
	for _, file := range f.files {
		written[file.Path] = true
	}
	for _, name := range f.earlier {
		// Anyone can have edited the manifest, and it must not reach what no export writes.
		if written[name] || !exported.MatchString(name) || !filepath.IsLocal(name) {
			continue
		}
		_ = f.root.Remove(partialName(name))
		err := f.root.Remove(name)
		switch {
		case err == nil:
			removed++
		case !errors.Is(err, fs.ErrNotExist):
			return removed, f.explain(name, err)
		}
		// Removing a folder fails unless it is empty.
		for dir := path.Dir(name); dir != "." && f.root.Remove(dir) == nil; {
			dir = path.Dir(dir)
		}
	}
	return removed, nil
}

var exported = regexp.MustCompile(
	`\.(?:csv|jsonl|parquet)$|(?:/\d+|/direct-pushes|^changed)\.md$|/attachments/[0-9a-f]{64}\.\w+$`)
