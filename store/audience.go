package store

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"runtime"

	"github.com/prarchive/prarchive/store/internal/db"
)

// Audience says who can read a repository on GitHub.
type Audience struct {
	Repo   string
	Former []string
	// Public means that a source has said so, and that GitHub still serves it.
	Public bool
	// Private means that a source has said so, or that it may well be: GitHub no longer serves it, or a token read it and did not tell.
	// A repository is neither if it is only known from files that do not say.
	Private bool
}

// Audiences lists all repositories by name.
func (a *Archive) Audiences(ctx context.Context) ([]Audience, error) {
	return read(ctx, a, func(c *db.Conn) ([]Audience, error) {
		return db.All(c, `
			SELECT repo, former_names, visibility IS 'public' AND NOT withdrawn, withdrawn OR coalesce(visibility = 'private',
				EXISTS (SELECT 1 FROM _pulls WHERE repo = r.repo AND (instr(reads, '"graphql"') OR instr(reads, '"rest"')))
				AND NOT EXISTS (SELECT 1 FROM _runs WHERE command = 'demo' AND targets = r.repo))
			FROM (SELECT *, EXISTS (SELECT 1 FROM _repo_gaps WHERE repo = _repos.repo AND reason = 'unavailable') AS withdrawn FROM _repos) AS r
			ORDER BY repo`, nil, func(a *Audience) db.Args { return db.Args{&a.Repo, db.JSON(&a.Former), &a.Public, &a.Private} })
	})
}

// Mode gives the permissions for a file that is made from the archive, which must be no more open than it is.
func (a *Archive) Mode() (fs.FileMode, error) {
	info, err := os.Stat(a.path)
	if err != nil {
		return 0, err
	}
	return info.Mode().Perm()&0o666 | 0o600, nil
}

// FolderMode gives the permissions for a folder of files that have some mode.
func FolderMode(file fs.FileMode) fs.FileMode { return file | file&0o444>>2 }

// ownerOnly is the mode of a new archive. It can hold private repositories, and what people have deleted.
const ownerOnly = 0o600

func createForOwner(path string) error {
	file, err := os.OpenFile(db.RealPath(path), os.O_WRONLY|os.O_CREATE, ownerOnly)
	if err != nil {
		return fmt.Errorf("cannot make the archive: %w. Name another file with --db", err)
	}
	return file.Close()
}

// closeToOthers takes the rights of others away from a file that everyone can read, and reports whether it has.
func closeToOthers(path string) bool {
	info, err := os.Stat(path)
	// Windows has no such modes, and only the file's owner can change them.
	return err == nil && runtime.GOOS != "windows" && info.Mode()&0o004 != 0 && os.Chmod(path, info.Mode()&^0o077) == nil
}
