package importer

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/prarchive/prarchive/scrape/git"
	"github.com/prarchive/prarchive/scrape/importer/migrationarchive"
	"github.com/prarchive/prarchive/store"
)

// Input is one file to import.
type Input struct {
	Path      string
	InFolder  bool // it was found in a folder, and not named by the user
	Migration bool // it is the folder of an unpacked migration archive
	Clone     bool // it is the folder of a git repository
	// Files gives what a clone's working tree holds, in case that is what was meant.
	Files func() []Input
	Err   error // why its folder could not be listed
}

// Expand replaces each folder with the files in it. It leaves out hidden ones, and the folder that a browser saves
// beside a page. Clones come last, since only the pull requests tell whose code they are.
func Expand(paths []string) (inputs []Input) {
	for _, root := range paths {
		if info, err := os.Stat(root); root == "-" || err != nil || !info.IsDir() {
			inputs = append(inputs, Input{Path: root})
			continue
		}
		clone, isClone := git.CloneAt(root)
		switch {
		case !isClone || has(root, "pulls", "issues", "repositories") || migrationarchive.IsFolder(root):
			inputs = append(inputs, walk(root)...)
		case clone.Top == "":
			inputs = append(inputs, Input{Path: root, Clone: true})
		default:
			inputs = append(inputs, Input{Path: root, Clone: true, Files: func() []Input { return walk(root) }})
		}
	}
	return clonesLast(inputs)
}

func clonesLast(inputs []Input) []Input {
	clones := slices.DeleteFunc(slices.Clone(inputs), func(in Input) bool { return !in.Clone })
	return append(slices.DeleteFunc(inputs, func(in Input) bool { return in.Clone }), clones...)
}

func walk(root string) (inputs []Input) {
	// The final separator makes WalkDir follow a link to a folder.
	start := filepath.Clean(root) + string(filepath.Separator)
	_ = filepath.WalkDir(start, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			inputs = append(inputs, Input{Path: path, Err: err})
		case entry.IsDir() && migrationarchive.IsFolder(path):
			inputs = append(inputs, Input{Path: filepath.Clean(path), Migration: true})
			return filepath.SkipDir
		case path == start:
		case entry.IsDir() && (hidden(path) || besideBackup(path)):
			if _, isClone := git.CloneAt(path); isClone && entry.Name() == "repository" {
				inputs = append(inputs, Input{Path: path, InFolder: true, Clone: true})
			}
			return filepath.SkipDir
		// Opening the log of an archive that is in use would drop SQLite's locks on it.
		case !strings.HasPrefix(entry.Name(), ".") && !strings.HasSuffix(path, "-wal") &&
			!strings.HasSuffix(path, "-shm"):
			if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
				inputs = append(inputs, Input{Path: path, InFolder: true})
			}
		}
		return nil
	})
	return clonesLast(inputs)
}

// Stray reports whether a file that could not be imported just lies in a folder, and so is not worth a complaint.
func (in Input) Stray(err error) bool {
	likely := slices.Contains([]string{".html", ".htm", ".mhtml", ".mht", ".txt", ".json", ".gz"},
		strings.ToLower(filepath.Ext(in.Path)))
	return in.InFolder &&
		(errors.Is(err, ErrOtherJSON) || errors.Is(err, store.ErrSameFile) || errors.Is(err, ErrUnknownKind) && !likely)
}

// besideBackup reports whether a folder is one of python-github-backup's that holds no pull requests.
// Its clones and attachments can hold any JSON or HTML.
func besideBackup(dir string) bool {
	parent := filepath.Dir(dir)
	switch filepath.Base(dir) {
	case "repository", "wiki", "attachments", "releases", "discussions", "gists":
		// A repository can have one of these names too.
		isRepo := has(dir, "pulls", "issues", "repository") && !has(dir, ".git", "HEAD") &&
			!has(parent, "pulls", "issues")
		inBackup := has(parent, "pulls", "issues", "repositories", "starred", "last_update") ||
			has(dir, ".git", "HEAD") ||
			slices.Contains([]string{"pulls", "issues"}, filepath.Base(parent)) ||
			filepath.Base(filepath.Dir(parent)) == "repositories"
		return inBackup && !isRepo
	}
	return false
}

// hidden reports whether a folder is a tool's or a browser's own.
// The backup of a repository such as .github is neither.
func hidden(dir string) bool {
	name := filepath.Base(dir)
	return (strings.HasPrefix(name, ".") || strings.HasSuffix(name, "_files")) && !has(dir, "pulls", "issues")
}

func has(dir string, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		_, err := os.Stat(filepath.Join(dir, name))
		return err == nil
	})
}
