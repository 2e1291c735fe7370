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
	"path/filepath"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// folder writes files so that none is ever seen half done.
type folder struct {
	dir     string
	earlier Manifest

	files []File
}

func newFolder(dir string) *folder {
	f := &folder{dir: dir}
	if text, err := os.ReadFile(filepath.Join(dir, ManifestName)); err == nil {
		_ = json.Unmarshal(text, &f.earlier) // It only serves to count leftovers, so a broken one does no harm.
	}
	return f
}

func (f *folder) write(file File, fill func(io.Writer) (rows int, err error)) error {
	target := filepath.Join(f.dir, filepath.FromSlash(file.Path))
	if !filepath.IsLocal(filepath.FromSlash(file.Path)) {
		return fmt.Errorf("%q cannot be a file's name", file.Path)
	}
	err := f.replace(target, &file, fill)
	if fault, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("cannot write %s: %w. Check --out, its permissions and the free space", target, fault.Err)
	}
	f.files = append(f.files, file)
	return err
}

func (f *folder) replace(target string, file *File, fill func(io.Writer) (int, error)) error {
	if err := os.MkdirAll(filepath.Dir(target), 0o777); err != nil {
		return err
	}
	// The name starts with a dot, so that Spark and the shell's * pass over it.
	partial := filepath.Join(filepath.Dir(target), "."+filepath.Base(target)+".partial")
	defer os.Remove(partial)
	if err := fillFile(partial, file, fill); err != nil {
		return err
	}
	// From the first change on, the earlier manifest would be untrue.
	if len(f.files) == 0 {
		_ = os.Remove(filepath.Join(f.dir, ManifestName))
	}
	return os.Rename(partial, target)
}

func fillFile(path string, file *File, fill func(io.Writer) (int, error)) error {
	out, err := os.Create(path)
	if err != nil {
		return err
	}
	sum := sha256.New()
	buffered := bufio.NewWriter(io.MultiWriter(out, sum))
	file.Rows, err = fill(buffered)
	err = cmp.Or(err, buffered.Flush())
	file.Bytes, _ = out.Seek(0, io.SeekCurrent)
	file.SHA256 = fmt.Sprintf("%x", sum.Sum(nil))
	return cmp.Or(err, out.Close())
}

func (f *folder) finish(m *Manifest) error {
	slices.SortStableFunc(f.files, func(a, b File) int { return cmp.Compare(a.View, b.View) })
	m.Files = f.files
	written := map[string]bool{}
	for _, file := range f.files {
		written[file.Path] = true
	}
	for _, file := range f.earlier.Files {
		if _, err := os.Stat(filepath.Join(f.dir, file.Path)); err == nil && !written[file.Path] {
			m.Leftovers++
		}
	}
	return f.write(File{Path: ManifestName}, func(to io.Writer) (int, error) {
		if err := json.MarshalWrite(to, m, jsontext.WithIndent("  ")); err != nil {
			return 0, err
		}
		return io.WriteString(to, "\n")
	})
}
