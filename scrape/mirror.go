package scrape

import (
	"context"

	"github.com/prarchive/prarchive/scrape/internal/git"
	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/model"
)

// ErrNoMirror means that a repository has not been synced with its code into this cache.
var ErrNoMirror = git.ErrNoMirror

// MirrorDir gives the folder in which a sync keeps a repository's mirror. Cache is as in Options.
func MirrorDir(cache string, repo model.Repo) (string, error) { return git.Dir(cache, repo) }

// Blame gives the commit that last changed a line of a file, as of the archived tip of the default branch. It needs the mirror, and no network.
func Blame(ctx context.Context, archive *store.Archive, cache string, repo model.Repo, path string, line int) (string, error) {
	tip, err := archive.DefaultTip(ctx, repo.Name)
	if err != nil {
		return "", err
	}
	dir, err := git.Dir(cache, repo)
	if err != nil {
		return "", err
	}
	return git.Blame(ctx, dir, tip, path, line)
}
