package migrationarchive

import (
	"errors"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// gitMember matches the files that make up a repository's history. Its configuration, its hooks and its
// pointers to other folders are left out, since they could make git do anything.
var gitMember = regexp.MustCompile(`^(?:[^/]+/)?repositories/([\w-]+/[\w.-]+)\.git/` +
	`(HEAD|packed-refs|refs/.+|objects/[0-9a-f]{2}/[0-9a-f]+|objects/pack/pack-[0-9a-f]+\.(?:pack|idx))$`)

// keepCode unpacks the repositories that have pull requests into a temporary folder, and has them read.
func (r *reader) keepCode(members Members) error {
	wanted := map[string]string{}
	for _, p := range r.order {
		if name := strings.ToLower(p.repo.Name); r.hasCode[name] {
			wanted[name] = p.repo.Name
		}
	}
	if len(wanted) == 0 {
		return nil
	}
	dir, err := os.MkdirTemp("", "prarchive-import-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	err = members(func(name string, _ int64, content io.Reader) error {
		m := gitMember.FindStringSubmatch(name)
		if m == nil || wanted[strings.ToLower(m[1])] == "" {
			return nil
		}
		return unpack(root, strings.ToLower(m[1]), m[2], content)
	})
	if err != nil {
		return r.PassOver("its code", err)
	}
	for _, folder := range slices.Sorted(maps.Keys(wanted)) {
		err := r.PassOver("the code of "+wanted[folder],
			r.SaveCode(filepath.Join(dir, folder), wanted[folder]))
		if err != nil {
			return err
		}
	}
	return nil
}

func unpack(root *os.Root, repo, name string, content io.Reader) error {
	name = path.Join(repo, name)
	// Git wants the folder refs even if all refs are packed.
	err := errors.Join(root.MkdirAll(path.Join(repo, "refs"), 0o700),
		root.MkdirAll(path.Dir(name), 0o700))
	if err != nil {
		return err
	}
	file, err := root.Create(name)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Close())
}
