package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"github.com/prarchive/prarchive/store/model"
)

// Mirror is a bare copy of one repository. Only one goroutine may use it.
type Mirror struct {
	dir     string
	remote  Remote
	lock    *flock.Flock
	objects *process // git cat-file
	differ  *process // git diff-tree
	commits map[string]*commit
	format  objectFormat // known after Update
}

// Remote is where a mirror is fetched from.
type Remote struct {
	URL string
	// Header gives the header that signs a request in, or "". It is asked each time, since an App's token expires.
	Header func(context.Context) (string, error)
	// Local means that the URL is the folder of a Clone. Origin then names the remote whose branches are meant, if any.
	Local  bool
	Origin string
}

// Dir gives the folder of a repository's mirror. With no cache it takes the user's.
func Dir(cache string, repo model.Repo) (string, error) {
	if cache == "" {
		users, err := os.UserCacheDir()
		if err != nil {
			return "", fmt.Errorf("there is no cache folder for git's mirrors (%w). Name one with --git-cache", err)
		}
		cache = filepath.Join(users, "prarchive", "git")
	}
	// The id outlasts a rename.
	return filepath.Abs(filepath.Join(cache,
		fmt.Sprintf("%s_%d.git", url.QueryEscape(cmp.Or(repo.Host, model.PublicHost)), repo.ID)))
}

// Open makes the mirror's folder if there is none, and mends what a killed run has left.
// It waits for any other run that has the mirror.
func Open(ctx context.Context, dir string, remote Remote) (*Mirror, error) {
	// The code may be private.
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fmt.Errorf("cannot make the mirror: %w. Name another folder with --git-cache", err)
	}
	m := &Mirror{dir: dir, remote: remote, lock: flock.New(filepath.Join(dir, lockName)), commits: map[string]*commit{}}
	if _, err := m.lock.TryLockContext(ctx, time.Second); err != nil {
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && leftover.MatchString(entry.Name()) {
			return os.Remove(path)
		}
		return err
	})
	if err != nil {
		m.Close()
		return nil, err
	}
	return m, nil
}

var leftover = regexp.MustCompile(`\.lock$|\.keep$|^tmp_(?:pack|idx|rev|obj)_|^gc\.pid$|^packed-refs\.new$`)

// Close stops git, and lets other runs have the mirror.
func (m *Mirror) Close() {
	m.stopReading()
	_ = m.lock.Close()
}

func (m *Mirror) stopReading() {
	for _, p := range []*process{m.objects, m.differ} {
		if p != nil {
			_ = p.abandon(nil) // It has only read.
		}
	}
}

// CloseWithout is Close, but also deletes the mirror if it holds any of some commits.
// Git cannot give up one commit and keep those after it.
func (m *Mirror) CloseWithout(ctx context.Context, forgotten []string) error {
	ctx = context.WithoutCancel(ctx)
	// If git cannot tell, the mirror goes.
	holds := slices.ContainsFunc(forgotten, func(sha string) bool {
		c, err := m.commit(ctx, sha)
		return c != nil || err != nil
	})
	m.Close()
	if !holds {
		return nil
	}
	_, err := Remove(ctx, m.dir)
	return err
}

// Remove deletes a mirror, and reports whether there was one. It waits for any run that has it.
func Remove(ctx context.Context, dir string) (found bool, err error) {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	lock := flock.New(filepath.Join(dir, lockName))
	if err == nil {
		_, err = lock.TryLockContext(ctx, time.Second)
	}
	for i := 0; i < len(entries) && err == nil; i++ {
		if entries[i].Name() != lockName { // Windows cannot remove it while it is held.
			err = os.RemoveAll(filepath.Join(dir, entries[i].Name()))
		}
	}
	if err = errors.Join(err, lock.Close()); err == nil {
		err = os.RemoveAll(dir)
	}
	if err != nil {
		return true, fmt.Errorf("the mirror %s may hold what was forgotten, and could not be deleted: %w. "+
			"Delete it yourself; it is only a cache", dir, err)
	}
	return true, nil
}

const lockName = "in-use"

var wholeHash = regexp.MustCompile(`^[0-9a-f]{40}(?:[0-9a-f]{24})?$`)

// IsHash reports whether a text can be handed to git as a commit.
func IsHash(text string) bool { return wholeHash.MatchString(text) }
